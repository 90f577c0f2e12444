package api

import (
	"encoding/json"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

func (s *server) approvalURL(id string) string { return s.URL + "/approvals/" + id }

// showing converts a use case's approval for the reply, or returns its error.
func (s *server) showing(a *approval.Approval, err error) (client.Approval, error) {
	if err != nil {
		return client.Approval{}, err
	}
	return s.show(a), nil
}

func (s *server) show(a *approval.Approval) client.Approval {
	shown := client.Approval{
		ApprovalID: a.ID, ApprovalURL: s.approvalURL(a.ID), Kind: client.Kind(a.Kind), Status: client.Status(a.Status),
		StaleReason: client.Code(a.StaleReason), Summary: a.Summary(), Title: a.Requirement.Title, Headline: a.Headline(), OperationHash: a.Hash,
		Client: a.Client, ClientProfile: a.ClientProfile, Tool: a.Tool, ToolVersion: a.ToolVersion, ArgumentsSummary: raw(a.Arguments),
		OnBehalfOf: a.OnBehalfOf, RunID: a.RunID, TraceID: a.TraceID, OperationKey: a.OperationKey, IdempotencyKey: a.IdempotencyKey,
		Preconditions: raw(a.Preconditions), ObservedAt: utc(a.ObservedAt), Prompt: a.Prompt, ReasonCode: a.Requirement.ReasonCode,
		Evidence:   convertAll(a.Evidence, func(e approval.Evidence) client.Evidence { return client.Evidence(e) }),
		TTLSeconds: int(a.TTL / time.Second), Metadata: raw(action.JSON(a.Metadata)),
		Members: convertAll(a.Members, showMember), MemberCount: a.MemberCount, Replaces: a.Replaces,
		Editable: a.Requirement.Editable, Amends: a.Amends, AmendedTo: a.AmendedTo,
		Remember: showOffer(a), Remembered: a.Remembered, RememberedFrom: a.RememberedFrom,
		RequestedAt: a.RequestedAt.UTC(), ExpiresAt: a.ExpiresAt.UTC(), DecidedAt: utc(a.DecidedAt), DeniedUntil: utc(a.DeniedUntil),
		ErasedAt: utc(a.ErasedAt), PolicyVersion: a.Requirement.PolicyVersion, Rule: a.Requirement.Rule(), Risk: string(a.Requirement.Risk),
		Require: convertAll(a.Requirement.Seats(), showSeat),
		Subject: a.Requirement.Subject, OverLimits: a.Requirement.LimitsOver(), HeldBy: a.Requirement.HeldBy(), Limits: showLimitUses(a),
		Decisions: convertAll(a.Decisions, showDecision), Executions: convertAll(a.Executions, showExecution),
	}
	showPath(&shown, a)
	if a.Requirement.StepUp() {
		shown.StepUp = string(policy.Passkey)
	}
	shown.ProposedBy = a.ProposedBy()
	if a.Kind != approval.Single {
		showAllowance(&shown, a)
	}
	return shown
}

func showAllowance(shown *client.Approval, a *approval.Approval) {
	shown.MaxCount, shown.Remaining = a.Caps.MaxCount, &client.Remaining{}
	if count, counted := a.RemainingCount(); counted {
		shown.Remaining.Count = &count
	}
	if total := a.Caps.MaxTotal; total != nil {
		shown.MaxTotal = &client.Total{Pointer: total.Pointer, Value: exact(total.Value)}
		shown.Remaining.Total = exact(a.RemainingTotal())
	}
	if scope := a.Scope; scope != nil {
		shown.Scope = &client.Scope{
			Tools: scope.Tools, MaxRisk: string(scope.MaxRisk), MaxCount: shown.MaxCount, MaxTotal: shown.MaxTotal,
			Targets: map[string][]json.RawMessage{},
		}
		for pointer, values := range scope.Targets {
			shown.Scope.Targets[pointer] = convertAll(values, raw)
		}
	}
}

func showOffer(a *approval.Approval) *client.RememberOffer {
	offer := a.Requirement.Remember
	if offer == nil {
		return nil
	}
	return &client.RememberOffer{
		Bounds: offer.Bounds(a.Tool), ForSeconds: int(offer.For / time.Second), Count: offer.Count, Version: offer.Version,
		Same: convertAll(offer.Same, func(same approval.SameValue) client.SameValue { return client.SameValue(same) }),
	}
}

func showAmendment(amendment *approval.Amendment) *client.Amendment {
	if amendment == nil {
		return nil
	}
	return &client.Amendment{ApprovalID: amendment.ApprovalID, Arguments: raw(amendment.Arguments)}
}

func showSeat(seat policy.Seat) client.Seat { return client.Seat(seat) }

func showMember(m approval.Member) client.BatchMember {
	return client.BatchMember{
		ActionID: m.ActionID, Status: string(m.Status), OperationHash: m.Hash, Tool: m.Tool, ToolVersion: m.ToolVersion,
		ArgumentsSummary: raw(m.Arguments), Preconditions: raw(m.Preconditions),
	}
}

func showDecision(d approval.Decision) client.Decision {
	return client.Decision{
		Email: d.Email, Name: d.Name, Decision: client.Choice(d.Choice), Role: d.Role, RoleSource: d.RoleSource,
		PolicyVersion: d.PolicyVersion, Channel: string(d.Channel), OperationHash: d.OperationHash, Reason: d.Reason,
		Remember: d.Remember, Assertion: showAssertion(d.Assertion), DecidedAt: d.DecidedAt.UTC(),
	}
}

func showExecution(e approval.Execution) client.Execution {
	return client.Execution{
		ExecutionID: e.ID, ApprovalID: e.ApprovalID, ActionID: e.ActionID, Status: client.ExecutionStatus(e.Status),
		Reference: e.Reference, Detail: e.Detail, ReleasedAt: e.ReleasedAt.UTC(), ReportBy: utc(e.ReportBy),
		ReportedAt: utc(e.ReportedAt), ReportedBy: e.ReportedBy,
	}
}

func raw(value action.JSON) json.RawMessage {
	if value == "" {
		return nil
	}
	return json.RawMessage(value)
}

func utc(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

// optionalTime is nil for a time that was left out.
func optionalTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func convertAll[From, To any](all []From, convert func(From) To) (converted []To) {
	for _, one := range all {
		converted = append(converted, convert(one))
	}
	return converted
}

// nextCursor is null on the last page.
func nextCursor(cursor string) *string {
	if cursor == "" {
		return nil
	}
	return &cursor
}

func (s *server) showPendingChange(waits *approval.ChangeWaits) client.PendingChange {
	a := waits.Approval
	return client.PendingChange{
		ApprovalID: a.ID, ApprovalURL: s.approvalURL(a.ID), Title: a.Requirement.Title, ExpiresAt: a.ExpiresAt.UTC(), Detail: waits.Error(),
	}
}
