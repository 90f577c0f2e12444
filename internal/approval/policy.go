package approval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

// VersionedPolicy is a compiled policy with its version number.
type VersionedPolicy struct {
	Version int
	Policy  *policy.Policy
}

// RequirementFor works out whom the rules ask to approve a request. A batch's members must be loaded.
func (v VersionedPolicy) RequirementFor(request *Request, now time.Time) (Requirement, *Refusal) {
	requirement := Requirement{PolicyVersion: v.Version, ReasonCode: request.ReasonCode}
	budget := new(policy.Budget)
	include := func(call Call) (RuleMatch, *Refusal) {
		match := v.matchCall(request.policyCall(call, budget, now))
		if match.Refusal != nil {
			return match, match.Refusal
		}
		if asking := v.Policy.Asking(match.Rule); request.Kind == Batch && len(asking.LaterStages) > 0 {
			return match, refuse(OutOfScope, "Rule %q has stages, so a batch cannot cover this call. Ask for it by itself.", asking.Name)
		}
		requirement.add(v, match.Rule, request)
		return match, missingPreconditions(match.Rule, call.Preconditions)
	}
	tools := request.Tools()
	switch request.Kind {
	case Batch:
		for _, member := range request.Members {
			if _, refusal := include(member.Call); refusal != nil {
				return Requirement{}, refuse(refusal.Code, "Member %q: %s", member.ActionID, refusal.Cause)
			}
		}
		requirement.Title = fmt.Sprintf("Batch of %d: %s", len(request.Members), someOf(tools))
	case Scoped:
		for _, tool := range tools {
			rules := v.Policy.ScopeRules(request.Client, request.ClientProfile, tool)
			rules = slices.DeleteFunc(slices.Clone(rules), func(r *policy.Rule) bool { return r.Effect == policy.Deny })
			if len(rules) == 0 {
				return Requirement{}, refuse(OutOfScope, "No rule of policy version %d allows a scope for the tool %q.", v.Version, tool)
			}
			for _, rule := range rules {
				requirement.add(v, rule, request)
			}
		}
		requirement.Title = "Scope for future calls: " + someOf(tools)
	default:
		match, refusal := include(request.Call)
		if refusal != nil {
			return Requirement{}, refusal
		}
		rule, call := v.Policy.Asking(match.Rule), request.policyCall(request.Call, budget, now)
		requirement.Title, requirement.Editable, requirement.Remember = rule.Title(call), rule.Editable, v.offerFor(match, call)
	}
	requirement.Title = visible.Line(requirement.Title)
	requirement.ReasonCode = cmp.Or(requirement.ReasonCode, defaultReasonCode)
	return requirement, nil
}

// NeedsRouting reports whether a pending approval has yet to meet this policy version.
func (a *Approval) NeedsRouting(version int) bool {
	return a.Status == Pending && a.Requirement.PolicyVersion != version
}

// Reroute puts a pending approval under a new policy. It goes stale if that policy would not take the request at all, and is
// granted if the votes already cast are now enough. Its deadline stays, and nothing masked is unmasked.
func (a *Approval) Reroute(versioned VersionedPolicy, people Authorities, now time.Time) {
	requirement, refusal := versioned.RequirementFor(&a.Request, now)
	if a.Unreadable {
		refusal = refuse(PolicyChanged, "Its masked values cannot be decrypted, so policy version %d cannot be applied to it.", versioned.Version)
	}
	if refusal != nil {
		if refusal.Code != PolicyDenied {
			refusal.Code = PolicyChanged
		}
		a.makeStale(refusal, now)
		return
	}
	if redact := union(a.Requirement.Redact, requirement.Redact); len(redact) > len(requirement.Redact) {
		requirement.Redact, requirement.Remember = redact, requirement.Remember.withoutValues()
		if a.Kind == Single {
			requirement.Title = versioned.titleOf(versioned.Match(&a.Request, now).Rule, &a.Request, redact, now)
		}
	}
	if a.Amends != "" && requirement.Quorums[0].Fallback && !slices.ContainsFunc(a.Requirement.Quorums, isFallback) {
		// An amendment that its rule allows stays with the original's approvers.
		requirement.Quorums, requirement.Editable = slices.Clone(a.Requirement.Quorums), a.Requirement.Editable
	}
	if requirement.Remember.version() != a.Requirement.Remember.version() {
		// Those who voted to remember saw other bounds.
		for i := range a.Decisions {
			a.Decisions[i].Remember = false
		}
	}
	requirement.carryOver(a.Requirement, versioned.Policy)
	before := a.ProgressAt(people, now)
	requirement.TurnSetAt = a.Requirement.TurnSetAt
	a.Requirement = requirement
	if !a.ProgressAt(people, now).sameTurn(before) {
		a.Requirement.TurnSetAt = now
	}
	a.GrantIfMet(people, now)
}

// titleOf makes a single call's title without the values at some more pointers than the rule's own.
func (v VersionedPolicy) titleOf(rule *policy.Rule, request *Request, redact []string, now time.Time) string {
	return visible.Line(v.Policy.Asking(rule).Title(request.policyCall(request.withoutListed(redact), nil, now)))
}

// carryOver keeps what a request owes to the calls before it, which the rules alone cannot tell: its holds, and the
// seats of those limits that it was over and that still ask for people.
func (r *Requirement) carryOver(earlier Requirement, next *policy.Policy) {
	if earlier.Author != nil {
		r.Author, r.Title = earlier.Author, earlier.Title
	}
	quorums := earlier.holds()
	for _, quorum := range earlier.Quorums {
		if limit := next.Limit(quorum.Limit); limit != nil && limit.Over == policy.RequireApproval {
			rule := r.Quorums[0]
			if rule.Fallback {
				rule.Rule = quorum.Rule
			}
			quorums = append(quorums, limitQuorum(limit, rule))
		}
	}
	r.demand(quorums, slices.ContainsFunc(earlier.Quorums, isFallback))
	r.Subject, r.SubjectSource, r.Limits = earlier.Subject, earlier.SubjectSource, slices.Clone(earlier.Limits)
	if len(r.Redact) > len(earlier.Redact) {
		// These may have been made from a value that is masked now.
		r.Subject = maskedUnlessEmpty(r.Subject)
		for i, use := range r.Limits {
			r.Limits[i] = use.WithoutValues()
		}
	}
}

func maskedUnlessEmpty(text string) string {
	if text == "" {
		return ""
	}
	return action.MaskText
}

func (v VersionedPolicy) quorumFor(matched *policy.Rule) Quorum {
	rule := v.Policy.Asking(matched)
	return Quorum{
		Rule: rule.Name, Require: rule.Require, LaterStages: rule.LaterStages, Escalate: rule.Escalate, Authority: rule.Authority, Channels: rule.Channels,
		OverrideRole: rule.OverrideRole, Fallback: matched.Effect == policy.Allow,
		StepUp: rule.StepUp,
	}
}

func missingPreconditions(rule *policy.Rule, preconditions action.JSON) *Refusal {
	for _, name := range rule.RequirePreconditions {
		if _, ok := preconditions.At(action.PointerTo(name)); !ok {
			return refuse(PreconditionMissing, "Rule %q needs the precondition %q.", rule.Name, name)
		}
	}
	return nil
}

func someOf(tools []string) string {
	const shown = 3
	if len(tools) > shown {
		return fmt.Sprintf("%s and %d more tools", strings.Join(tools[:shown], ", "), len(tools)-shown)
	}
	return strings.Join(tools, ", ")
}
