package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Treatment is what a rulebook does with a request that has no history: no approval, denial or earlier release.
type Treatment struct {
	// Effect is Deny for every refusal, and Refusal then says why.
	Effect  policy.Effect
	Refusal *Refusal
	// Rule is nil for a batch or a scope, and where the policy failed on the call.
	Rule *policy.Rule
	// Terms are set where people would be asked.
	Terms Terms
	// OnBehalfOf is whom the call would be for.
	OnBehalfOf string
	// applied holds the settings that would bear on the call, and is nil for a refusal.
	applied *policy.Rule
}

// Treat puts a request before the judge as if it were new. With asked, the caller wants a person whatever the policy says.
func (b Rulebook) Treat(request Request, asked bool) Treatment {
	return b.TreatFor(Beneficiary{}, request, asked)
}

// TreatFor is Treat with what is known of the person that the request is for.
func (b Rulebook) TreatFor(whom Beneficiary, request Request, asked bool) Treatment {
	attempt, facts := &Attempt{Request: request, RequireApproval: asked}, Facts{Book: b, For: whom}
	if request.Kind == Single {
		facts.Ruling = b.Rule(&request, request.Action)
	} else {
		attempt.Intent = Ask
	}
	t := Treatment{Rule: facts.Ruling.Rule, OnBehalfOf: request.OnBehalfOf}
	switch judgement := Judge(attempt, facts); judgement.Result {
	case ReleaseCall:
		t.Effect, t.applied = policy.Allow, &policy.Rule{ReportWithin: t.Rule.ReportWithin, Redact: b.Policy.Asking(t.Rule).Redact}
	case OpenRequest:
		t.Effect, t.Terms = policy.RequireApproval, judgement.Approval.Terms
		if t.applied = appliedSettings(b.askingRules(&request, t.Rule), t.Terms); request.TTL > 0 {
			t.applied.DecideWithin = 0
		}
	default:
		t.Effect, t.Refusal = policy.Deny, judgement.Refusal
	}
	return t
}

// ChangesTo lists the settings that would differ for a call that both treatments allow, or that both ask people about.
func (t Treatment) ChangesTo(after Treatment) []policy.Change {
	if t.Effect != after.Effect || t.Effect == policy.Deny {
		return nil
	}
	return t.applied.ChangesTo(after.applied)
}

// ChangesUnder lists the settings that would differ for an open approval if next replaced current and gave it these terms.
func (a *Approval) ChangesUnder(current, next Rulebook, terms Terms) []policy.Change {
	applied := func(book Rulebook, terms Terms) *policy.Rule {
		rule := appliedSettings(book.askingRules(&a.Request, nil), terms)
		if a.Status == Granted {
			// A grant keeps its terms. Only the time for reporting is read at the release.
			return &policy.Rule{ReportWithin: rule.ReportWithin}
		}
		rule.DecideWithin = 0 // Its deadline is already set.
		return rule
	}
	return applied(current, a.Terms).ChangesTo(applied(next, terms))
}

// askingRules lists the rules under which people are asked about a request. matched is a single call's rule, if it is known.
func (b Rulebook) askingRules(request *Request, matched *policy.Rule) (rules []*policy.Rule) {
	switch {
	case matched != nil:
		rules = append(rules, matched)
	case request.Kind == Batch:
		for _, member := range request.Members {
			rules = append(rules, b.Rule(request, member.Action).Rule)
		}
	case request.Kind == Scoped:
		for _, tool := range request.Scope.Tools {
			rules = append(rules, b.Policy.ScopeRules(request.Client, request.ClientProfile, tool)...)
		}
	default:
		rules = append(rules, b.Rule(request, request.Action).Rule)
	}
	rules = slices.DeleteFunc(rules, func(rule *policy.Rule) bool { return rule == nil || rule.Effect == policy.Deny })
	for i, rule := range rules {
		rules[i] = b.Policy.Asking(rule)
	}
	return rules
}

// appliedSettings gathers into one rule the settings that bear on a request. Of several rules, the first gives what the
// terms do not hold, and the shortest time for reporting counts.
func appliedSettings(rules []*policy.Rule, terms Terms) *policy.Rule {
	var applied policy.Rule
	if len(rules) > 0 {
		applied = *rules[0]
	}
	for _, rule := range rules {
		if rule.ReportWithin > 0 {
			applied.ReportWithin = shorter(applied.ReportWithin, rule.ReportWithin)
		}
	}
	applied.Risk, applied.ReasonCode, applied.Redact, applied.SlackChannel = terms.Risk, terms.ReasonCode, terms.Redact, terms.SlackChannel
	applied.DecideWithin, applied.UseWithin, applied.DenyFor = terms.DecideWithin, terms.UseWithin, terms.DenyFor
	// These show as other approvers or as a refusal, or not at all.
	applied.Require, applied.RequirePreconditions, applied.AllowScope = nil, nil, false
	return &applied
}

// AsksForPerson reports whether the caller wants a person whatever the policy says.
func (a *Attempt) AsksForPerson() bool { return a.Intent == Ask || a.RequireApproval }

// RefusedByPolicy reports whether a refusal with this code was the policy's answer to a new call, which Treat can repeat.
func (a *Attempt) RefusedByPolicy(code problem.Code) bool {
	return a.Intent != Consume && a.ApprovalID == "" &&
		slices.Contains([]problem.Code{PolicyDenied, PolicyError, PreconditionMissing, OutOfScope}, code)
}

// HoldsMask reports whether a masked request has a mask where a condition could read it.
func (r *Request) HoldsMask() bool { return r.ImitatesMask() }

// RuleName names the rules behind the treatment, if any decided it.
func (t Treatment) RuleName() string {
	if t.Effect == policy.RequireApproval || t.Rule == nil {
		return t.Terms.Rule()
	}
	return t.Rule.Name
}

// Rerouted returns a copy of a pending approval as Reroute would leave it.
func (a *Approval) Rerouted(book Rulebook, people Authorities, now time.Time) *Approval {
	after := *a
	after.Decisions = slices.Clone(a.Decisions)
	after.Reroute(book, people, now)
	return &after
}
