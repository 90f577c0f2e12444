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

// Rulebook is one published version of the policy.
type Rulebook struct {
	Version int
	Policy  *policy.Policy
}

// Ruling is what a rulebook says of one call.
type Ruling struct {
	// Rule is nil if the policy failed on the call.
	Rule *policy.Rule
	// Refusal is set if the policy failed on the call or denies it.
	Refusal *Refusal
}

// Allows reports whether the call needs no person.
func (r Ruling) Allows() bool {
	return r.Refusal == nil && r.Rule != nil && r.Rule.Effect == policy.Allow
}

// Rule finds the rule for one action of a request.
func (b Rulebook) Rule(request *Request, act Action) Ruling {
	rule, err := b.Policy.Match(request.policyCall(act))
	if failed, ok := errors.AsType[*policy.EvalError](err); ok {
		return Ruling{Refusal: refuse(PolicyError, "Rule %q of policy version %d could not be applied: %s", failed.Rule, b.Version, sentence(failed.Cause))}
	} else if err != nil {
		return Ruling{Refusal: refuse(PolicyError, "Policy version %d could not be applied.", b.Version)}
	}
	if rule.Effect == policy.Deny {
		return Ruling{Rule: rule, Refusal: refuse(PolicyDenied, "Rule %q of policy version %d forbids this call.", rule.Name, b.Version)}
	}
	return Ruling{Rule: rule}
}

// Terms works out who must approve a request. A batch's members must be loaded.
func (b Rulebook) Terms(request *Request) (Terms, *Refusal) {
	terms := Terms{PolicyVersion: b.Version, ReasonCode: request.ReasonCode}
	include := func(act Action) (*policy.Rule, *Refusal) {
		ruling := b.Rule(request, act)
		if ruling.Refusal != nil {
			return nil, ruling.Refusal
		}
		terms.add(b, ruling.Rule, request)
		return ruling.Rule, missingPreconditions(ruling.Rule, act.Preconditions)
	}
	tools := request.Tools()
	switch request.Kind {
	case Batch:
		for _, member := range request.Members {
			if _, refusal := include(member.Action); refusal != nil {
				return Terms{}, refuse(refusal.Code, "Member %q: %s", member.ActionID, refusal.Cause)
			}
		}
		terms.Title = fmt.Sprintf("Batch of %d: %s", len(request.Members), someOf(tools))
	case Scoped:
		for _, tool := range tools {
			rules := b.Policy.ScopeRules(request.Client, request.ClientProfile, tool)
			rules = slices.DeleteFunc(slices.Clone(rules), func(r *policy.Rule) bool { return r.Effect == policy.Deny })
			if len(rules) == 0 {
				return Terms{}, refuse(OutOfScope, "No rule of policy version %d allows a scope for the tool %q.", b.Version, tool)
			}
			for _, rule := range rules {
				terms.add(b, rule, request)
			}
		}
		terms.Title = "Scope for future calls: " + someOf(tools)
	default:
		rule, refusal := include(request.Action)
		if refusal != nil {
			return Terms{}, refusal
		}
		terms.Title = b.Policy.Asking(rule).Title(request.policyCall(request.Action))
	}
	terms.Title = visible.Line(terms.Title)
	terms.ReasonCode = cmp.Or(terms.ReasonCode, defaultReasonCode)
	return terms, nil
}

// NeedsRouting reports whether a pending approval has yet to meet this policy version.
func (a *Approval) NeedsRouting(version int) bool {
	return a.Status == Pending && a.Terms.PolicyVersion != version
}

// Reroute puts a pending approval under book. It goes stale if book would not take the request at all, and is
// granted if the votes already cast are now enough. Its deadline stays, and nothing masked is unmasked.
func (a *Approval) Reroute(book Rulebook, people Authorities, now time.Time) {
	terms, refusal := book.Terms(&a.Request)
	if a.Unreadable {
		refusal = refuse(PolicyChanged, "Its masked values cannot be decrypted, so policy version %d cannot be applied to it.", book.Version)
	}
	if refusal != nil {
		if refusal.Code != PolicyDenied {
			refusal.Code = PolicyChanged
		}
		a.spoil(refusal, now)
		return
	}
	if redact := union(a.Terms.Redact, terms.Redact); len(redact) > len(terms.Redact) {
		terms.Redact = redact
		if a.Kind == Single {
			rule := book.Policy.Asking(book.Rule(&a.Request, a.Action).Rule)
			terms.Title = visible.Line(rule.Title(a.policyCall(a.withoutListed(redact))))
		}
	}
	a.Terms = terms
	a.GrantIfMet(people, now)
}

func (b Rulebook) routeFor(matched *policy.Rule) Route {
	rule := b.Policy.Asking(matched)
	return Route{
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
