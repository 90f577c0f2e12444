package approval

import (
	"cmp"
	"errors"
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

// RuleMatch is what a policy says of one call.
type RuleMatch struct {
	// Rule is nil if the policy failed on the call.
	Rule *policy.Rule
	// Refusal is set if the policy failed on the call or denies it.
	Refusal *Refusal
}

// Allows reports whether the call needs no person.
func (r RuleMatch) Allows() bool {
	return r.Refusal == nil && r.Rule != nil && r.Rule.Effect == policy.Allow
}

// Match finds the rule for a request's only call.
func (v VersionedPolicy) Match(request *Request, call Call) RuleMatch {
	return v.matchWithin(new(policy.Budget), request, call)
}

// matchWithin finds the rule for one call of a request. All the calls of a request must share one budget.
func (v VersionedPolicy) matchWithin(budget *policy.Budget, request *Request, call Call) RuleMatch {
	rule, err := v.Policy.Match(request.policyCall(call, budget))
	if failed, ok := errors.AsType[*policy.EvalError](err); ok {
		return RuleMatch{Refusal: refuse(PolicyError, "Rule %q of policy version %d could not be applied: %s", failed.Rule, v.Version, sentence(failed.Cause))}
	} else if err != nil {
		return RuleMatch{Refusal: refuse(PolicyError, "Policy version %d could not be applied.", v.Version)}
	}
	if rule.Effect == policy.Deny {
		return RuleMatch{Rule: rule, Refusal: refuse(PolicyDenied, "Rule %q of policy version %d forbids this call.", rule.Name, v.Version)}
	}
	return RuleMatch{Rule: rule}
}

// RequirementFor works out who must approve a request. A batch's members must be loaded.
func (v VersionedPolicy) RequirementFor(request *Request) (Requirement, *Refusal) {
	requirement := Requirement{PolicyVersion: v.Version, ReasonCode: request.ReasonCode}
	budget := new(policy.Budget)
	include := func(call Call) (*policy.Rule, *Refusal) {
		match := v.matchWithin(budget, request, call)
		if match.Refusal != nil {
			return nil, match.Refusal
		}
		requirement.add(v, match.Rule, request)
		return match.Rule, missingPreconditions(match.Rule, call.Preconditions)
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
		rule, refusal := include(request.Call)
		if refusal != nil {
			return Requirement{}, refusal
		}
		requirement.Title = v.Policy.Asking(rule).Title(request.policyCall(request.Call, budget))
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
	requirement, refusal := versioned.RequirementFor(&a.Request)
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
		requirement.Redact = redact
		if a.Kind == Single {
			budget := new(policy.Budget)
			rule := versioned.Policy.Asking(versioned.matchWithin(budget, &a.Request, a.Call).Rule)
			requirement.Title = visible.Line(rule.Title(a.policyCall(a.withoutListed(redact), budget)))
		}
	}
	a.Requirement = requirement
	a.GrantIfMet(people, now)
}

func (v VersionedPolicy) quorumFor(matched *policy.Rule) Quorum {
	rule := v.Policy.Asking(matched)
	return Quorum{
		Rule: rule.Name, Require: rule.Require, Authority: rule.Authority, Channels: rule.Channels,
		OverrideRole: rule.OverrideRole, Fallback: matched.Effect == policy.Allow,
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
