package api

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

func (s *server) simulationRoutes() {
	const tag = "Policy"
	routeWithBody(s, operation{
		id: "simulatePolicy", method: http.MethodPost, path: "/policy/simulate", tag: tag, summary: "Forecast what a draft of the policy would change",
		description: adminsOnly + " Open approvals and recent calls are judged, masked and in order, under the draft and under the current policy. Nothing is changed.",
	}, s.simulatePolicy)
	routeWithBody(s, operation{
		id: "tryPolicy", method: http.MethodPost, path: "/policy/try", tag: tag, summary: "Try a sample call",
		description: adminsOnly + " The call is judged against the present totals and holds, as if it were new and came with one of its client's keys. Nothing is changed.",
	}, s.tryPolicy)
}

type forecastSize struct {
	Calls int `query:"calls" minimum:"0" maximum:"5000" doc:"How many of the latest requests, and of the latest releases, to take: 500 by default."`
}

func (s *server) simulatePolicy(r *request, p forecastSize, draft yamlText) (client.Simulation, error) {
	found, err := s.Administration.ForecastPolicy(r.ctx, r.caller, draft, p.Calls)
	return client.Simulation{
		AgainstVersion: found.Against, Calls: showTally(found.Calls), Open: showTally(found.Open), Partial: found.Partial,
		CallShifts: convertAll(found.CallImpacts, showCallShift), OpenShifts: convertAll(found.ApprovalImpacts, showOpenShift),
		Understaffed: convertAll(found.Understaffed, showCoverage), Rules: convertAll(found.Rules, showRuleChange),
		Limits:         convertAll(found.Limits, showLimitChange),
		ChangesNothing: found.ChangesNothing(), LeftOut: client.LeftOut(found.Skipped), Caveats: found.Caveats(),
	}, err
}

func (s *server) tryPolicy(r *request, _ nothing, in client.Trial) (client.Treatment, error) {
	call, err := attemptOf(client.Request{Call: in.Call})
	if err != nil {
		return client.Treatment{}, err
	}
	call.Client, call.RequireApproval = in.Client, in.RequireApproval
	var draft []byte
	if in.Policy != "" {
		draft = []byte(in.Policy)
	}
	trial, err := s.Administration.Try(r.ctx, r.caller, draft, call, in.Now)
	shown := showTreatment(trial.Forecast)
	shown.Subject, shown.HeldBy, shown.Masked = trial.Subject, trial.Requirement.HeldBy(), trial.Masked
	for _, use := range trial.Limits {
		shown.Limits = append(shown.Limits, client.TrialLimit{
			Name: use.Name, Key: use.Key, PerSeconds: int(use.Per / time.Second), Over: use.Over(), Masked: use.Masked,
			Used: json.Number(use.Used.String()), Amount: json.Number(use.Amount.String()), Max: json.Number(use.Max.String()),
		})
	}
	return shown, err
}

func showLimitChange(l admin.LimitImpact) client.LimitChange {
	return client.LimitChange{
		Limit: l.Limit.Name, Edit: string(l.Edit), Changes: convertAll(l.Changes, showChange),
		StartsEmpty: l.StartsEmpty(), CallsOver: l.Over, Notes: l.Notes(),
	}
}

func showRuleChange(c policy.RuleChange) client.RuleChange {
	return client.RuleChange{Rule: c.Rule, Edit: string(c.Edit), Changes: convertAll(c.Changes, showChange)}
}

func showChange(c policy.Change) client.SettingChange { return client.SettingChange(c) }

func showTally(tally admin.Tally) client.ShiftTally {
	shown := client.ShiftTally{Total: tally.Total, Masked: tally.Masked, Shifts: map[client.Shift]int{}}
	for shift, count := range tally.Impacts {
		shown.Shifts[client.Shift(shift)] = count
	}
	return shown
}

func showCallShift(s admin.CallImpact) client.CallShift {
	return client.CallShift{
		Shift: client.Shift(s.Impact), Client: s.Client, Tool: s.Tool, Count: s.Count, Masked: s.Masked, Changes: convertAll(s.Changes, showChange),
		Before: showTreatment(s.Before), After: showTreatment(s.After), ApprovalIDs: s.Examples,
	}
}

func showOpenShift(s admin.ApprovalImpact) client.OpenShift {
	return client.OpenShift{
		Shift: client.Shift(s.Impact), ApprovalID: s.ApprovalID, Title: s.Title, Client: s.Client,
		Status: client.Status(s.Status), Code: client.Code(s.Code), Detail: s.Detail, Masked: s.Masked, Changes: convertAll(s.Changes, showChange),
	}
}

func showTreatment(t approval.Forecast) client.Treatment {
	shown := client.Treatment{
		Outcome: client.Outcome(t.Effect), Rule: t.RuleName(), OnBehalfOf: t.OnBehalfOf, OverLimits: t.Over, Held: t.Held(),
		Require: convertAll(t.Requirement.Seats(), showSeat), Title: t.Requirement.Title, Risk: string(t.Requirement.Risk),
		Stages: showStageSeats(t.Requirement.Stages()), Escalations: convertAll(t.Requirement.Escalations(), showEscalation),
	}
	if t.Refusal != nil {
		shown.Code, shown.Detail = client.Code(t.Refusal.Code), t.Refusal.Cause
	}
	return shown
}
