package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Forecast is what a policy does with a request that has no approval yet.
type Forecast struct {
	// Effect is Deny for every refusal, and Refusal then says why.
	Effect  policy.Effect
	Refusal *Refusal
	// Rule is nil for a batch or a scope, and where the policy failed on the call.
	Rule *policy.Rule
	// Requirement is set where people would be asked.
	Requirement Requirement
	// OnBehalfOf is whom the call would be for, and Subject what it is about, masked.
	OnBehalfOf, Subject string
	// Limits is how it stands against the limits that match it. Over names those that stop it.
	Limits []LimitUse
	Over   []string
	// applied holds the settings that would bear on the call, and is nil for a refusal.
	applied *policy.Rule
	opened  *Approval
}

// Foresee puts a request before the judge as if it were new. facts needs at least its Now, Policy and Match. With asked,
// the caller wants a person whatever the policy says.
func Foresee(request Request, asked bool, facts Facts) Forecast {
	attempt, match := &Attempt{Request: request, RequireApproval: asked}, facts.Match
	if request.Kind != Single {
		attempt.Intent = Ask
	}
	f := Forecast{Rule: match.Rule, OnBehalfOf: request.OnBehalfOf, Subject: match.Subject.Text, Limits: facts.Totals.Uses(match.Charges)}
	switch judgement := Judge(attempt, facts); judgement.Result {
	case ReleaseCall:
		f.Effect, f.applied = policy.Allow, f.Rule.SettingsWhenAllowed()
	case OpenRequest:
		f.Effect, f.opened, f.Requirement = policy.RequireApproval, judgement.Approval, judgement.Approval.Requirement
		f.Over = f.Requirement.LimitsOver()
		if f.applied = appliedSettings(facts.Policy.askingRules(&request, f.Rule, facts.Now), f.Requirement); request.TTL > 0 {
			f.applied.DecideWithin = 0
		}
	case ShowApproval:
		f.Effect, f.Refusal = policy.Deny, judgement.Approval.whyEnded()
	default:
		f.Effect, f.Refusal = policy.Deny, judgement.Refusal
		for _, charge := range match.Charges {
			if f.Refusal.Code == OverLimit && charge.Limit.Over == policy.Deny && facts.Totals.Over(charge) {
				f.Over = append(f.Over, charge.Limit.Name)
			}
		}
	}
	return f
}

// Held reports whether a denial on the same subject adds its approvers.
func (f Forecast) Held() bool { return len(f.Requirement.holds()) > 0 }

// General leaves out all that belongs to the one call, so that the forecast can stand for many.
func (f Forecast) General() Forecast {
	f.OnBehalfOf, f.Subject, f.Limits, f.opened = "", "", nil, nil
	f.Requirement.Title, f.Requirement.Subject, f.Requirement.Limits = "", "", nil
	switch {
	case f.Refusal == nil:
	case f.Refusal.Code == OverLimit:
		f.Refusal = refuse(OverLimit, "It would pass the limit %q.", f.Over[0])
	case f.Refusal.Code == WasDenied:
		f.Refusal = refuse(WasDenied, "A denial of the same call would still stand.")
	}
	return f
}

// ChangesTo lists the settings that would differ for a call that both forecasts allow, or that both ask people about.
func (f Forecast) ChangesTo(after Forecast) []policy.Change {
	if f.Effect != after.Effect || f.Effect == policy.Deny {
		return nil
	}
	return f.applied.ChangesTo(after.applied)
}

// ChangesUnder lists the settings that would differ for an open approval if next replaced current and gave it this requirement.
func (a *Approval) ChangesUnder(current, next VersionedPolicy, requirement Requirement) []policy.Change {
	applied := func(versioned VersionedPolicy, requirement Requirement) *policy.Rule {
		rule := appliedSettings(versioned.askingRules(&a.Request, nil, a.ReadAt), requirement)
		if a.Status == Granted {
			// A grant keeps its requirement. Only the time for reporting is read at the release.
			return &policy.Rule{ReportWithin: rule.ReportWithin}
		}
		rule.DecideWithin = 0 // Its deadline is already set.
		return rule
	}
	// An approval keeps the subject that it was opened with.
	return slices.DeleteFunc(applied(current, a.Requirement).ChangesTo(applied(next, requirement)), func(c policy.Change) bool { return c.Key == "subject" })
}

// askingRules lists the rules under which people are asked about a request. matched is a single call's rule, if it is known.
func (v VersionedPolicy) askingRules(request *Request, matched *policy.Rule, now time.Time) (rules []*policy.Rule) {
	switch {
	case matched != nil:
		rules = append(rules, matched)
	case request.Kind == Batch:
		budget := new(policy.Budget)
		for _, member := range request.Members {
			rules = append(rules, v.matchCall(request.policyCall(member.Call, budget, now)).Rule)
		}
	case request.Kind == Scoped:
		for _, tool := range request.Scope.Tools {
			rules = append(rules, v.Policy.ScopeRules(request.Client, request.ClientProfile, tool)...)
		}
	default:
		rules = append(rules, v.Match(request, now).Rule)
	}
	rules = slices.DeleteFunc(rules, func(rule *policy.Rule) bool { return rule == nil || rule.Effect == policy.Deny })
	for i, rule := range rules {
		rules[i] = v.Policy.Asking(rule)
	}
	return rules
}

// appliedSettings gathers into one rule the settings that bear on a request. Of several rules, the first gives what the
// requirement does not hold, and the shortest time for reporting counts.
func appliedSettings(rules []*policy.Rule, requirement Requirement) *policy.Rule {
	var applied policy.Rule
	if len(rules) > 0 {
		applied = *rules[0]
	}
	for _, rule := range rules {
		if rule.ReportWithin > 0 {
			applied.ReportWithin = shorter(applied.ReportWithin, rule.ReportWithin)
		}
	}
	applied.Risk, applied.ReasonCode, applied.Redact, applied.SlackChannel = requirement.Risk, requirement.ReasonCode, requirement.Redact, requirement.SlackChannel
	applied.DecideWithin, applied.UseWithin, applied.DenyFor = requirement.DecideWithin, requirement.UseWithin, requirement.DenyFor
	// A change to these is reported as a change of approvers or as a refusal, so it is not listed as a setting.
	applied.Require, applied.LaterStages, applied.RequirePreconditions, applied.AllowScope = nil, nil, nil, false
	return &applied
}

// AsksForPerson reports whether the caller wants a person whatever the policy says.
func (a *Attempt) AsksForPerson() bool { return a.Intent == Ask || a.RequireApproval }

// RefusedByPolicy reports whether a refusal with this code was the policy's answer to a new call, which a Rehearsal can repeat.
func (a *Attempt) RefusedByPolicy(code problem.Code) bool {
	return a.Intent != Consume && a.ApprovalID == "" &&
		slices.Contains([]problem.Code{PolicyDenied, PolicyError, PreconditionMissing, OutOfScope, OverLimit}, code)
}

// HoldsMask reports whether a masked request has a mask where a condition could read it.
func (r *Request) HoldsMask() bool { return r.ImitatesMask() }

// RuleName names the rules behind the forecast, if any decided it. A limit or a hold does not hide the call's own rule.
func (f Forecast) RuleName() string {
	if f.Rule == nil || f.Effect == policy.RequireApproval && len(f.Over) == 0 && !f.Held() {
		return f.Requirement.Rule()
	}
	return f.Rule.Name
}

// Rerouted returns a copy of a pending approval as Reroute would leave it.
func (a *Approval) Rerouted(versioned VersionedPolicy, people Authorities, now time.Time) *Approval {
	after := *a
	after.Decisions = slices.Clone(a.Decisions)
	after.Reroute(versioned, people, now)
	return &after
}
