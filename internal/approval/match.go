package approval

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

// RuleMatch is what a policy says of one call. For a batch it holds only the sum of the members' charges.
type RuleMatch struct {
	// Rule is nil if the policy failed on the call.
	Rule *policy.Rule
	// Refusal is set if the policy failed on the call or denies it.
	Refusal *Refusal
	Subject Subject
	// MayBeHeld says that the policy gives subjects to calls of this tool, so that a standing denial may hold this one.
	MayBeHeld bool
	Charges   []Charge
	// RememberKey is equal for the calls that one remembered approval covers. It is empty if none could.
	RememberKey string
}

// Allows reports whether the call's rule needs no person.
func (r RuleMatch) Allows() bool {
	return r.Refusal == nil && r.Rule != nil && r.Rule.Effect == policy.Allow
}

// Keyed replaces the digests that identify the subject and the totals, which would confirm a guess at a masked value.
func (r RuleMatch) Keyed(key func(digest string) string) RuleMatch {
	if r.Subject.Key != "" {
		r.Subject.Key = key(r.Subject.Key)
	}
	r.Charges = slices.Clone(r.Charges)
	for i, charge := range r.Charges {
		r.Charges[i].Total = key(charge.Total)
	}
	return r
}

// WithoutValues hides what people would see of the subject and the totals.
func (r RuleMatch) WithoutValues() RuleMatch {
	r.Subject.Text, r.Charges = maskedUnlessEmpty(r.Subject.Text), slices.Clone(r.Charges)
	for i, charge := range r.Charges {
		r.Charges[i].Key, r.Charges[i].Masked = maskedUnlessEmpty(charge.Key), true
	}
	return r
}

// MasksLessThan reports whether an approval masks a value that the policy no longer does. What a match shows could then
// give that value away.
func (v VersionedPolicy) MasksLessThan(a *Approval) bool {
	if len(a.Requirement.Redact) == 0 {
		return false
	}
	listed := v.Policy.Redact()
	return slices.ContainsFunc(a.Requirement.Redact, func(pointer string) bool { return !slices.Contains(listed, pointer) })
}

// Match applies the policy to a request at a time. It says nothing of a scope, whose calls are not known yet.
func (v VersionedPolicy) Match(request *Request, now time.Time) (match RuleMatch) {
	switch request.Kind {
	case Scoped:
	case Batch:
		match.Charges = v.batchCharges(request, now)
	default:
		match = v.matchCall(request.policyCall(request.Call, new(policy.Budget), now))
		match.MayBeHeld = match.Refusal == nil && v.Policy.NamesSubjects(request.Client, request.Tool)
	}
	return match
}

// matchCall applies the policy to one call of a request. All the calls of a request must share one budget.
func (v VersionedPolicy) matchCall(call policy.Call) RuleMatch {
	if call.OfAdmin {
		return v.matchChange(call)
	}
	rule, err := v.Policy.Match(call)
	if err != nil {
		return v.failedMatch(err)
	}
	subject, err := v.Policy.Subject(rule, call)
	if rule.Effect == policy.Deny {
		match := RuleMatch{Rule: rule, Refusal: refuse(PolicyDenied, "Rule %q of policy version %d forbids this call.", rule.Name, v.Version)}
		v.describe(&match, call, subject, nil)
		return match
	}
	if err != nil {
		return v.failedMatch(err)
	}
	charges, err := v.Policy.Charges(call)
	if err != nil {
		return v.failedMatch(err)
	}
	match := RuleMatch{Rule: rule, RememberKey: v.rememberKey(rule, call)}
	v.describe(&match, call, subject, charges)
	return match
}

func (v VersionedPolicy) failedMatch(err error) RuleMatch {
	failed, ok := errors.AsType[*policy.EvalError](err)
	if !ok {
		return RuleMatch{Refusal: refuse(PolicyError, "Policy version %d could not be applied.", v.Version)}
	}
	kind := "Rule"
	if failed.Limit != "" {
		kind = "Limit"
	}
	return RuleMatch{Refusal: refuse(PolicyError, "%s %q of policy version %d could not be applied: %s",
		kind, cmp.Or(failed.Limit, failed.Rule), v.Version, sentence(failed.Cause))}
}

// describe gives a match its subject and charges. What people see of them is worked out again from the masked call,
// because an expression can take a part of a secret that would no longer be recognized.
func (v VersionedPolicy) describe(match *RuleMatch, call policy.Call, subject string, charges []policy.Charge) {
	if subject == "" && len(charges) == 0 {
		return
	}
	masked := v.masked(call)
	hasSecrets := masked.Arguments != call.Arguments || masked.Preconditions != call.Preconditions

	if match.Subject.Key = subjectKey(subject); match.Subject.Key != "" {
		var err error
		if hasSecrets {
			subject, err = v.Policy.Subject(match.Rule, masked)
		}
		match.Subject.Text, match.Subject.Source = shownValue(subject, err), match.Rule.SubjectSource()
	}
	for _, charge := range charges {
		match.Charges = append(match.Charges, v.chargeOf(charge, masked, hasSecrets))
	}
}

// masked hides what any rule would. Its budget is a copy, so that a failure on it does not use up the call's own.
func (v VersionedPolicy) masked(call policy.Call) policy.Call {
	redact := v.Policy.Redact()
	call.Arguments, call.Preconditions = mask.JSON(call.Arguments.Mask(redact)), mask.JSON(call.Preconditions.Mask(redact))
	call.Budget = new(*call.Budget)
	return call
}

const maxShownValue = 200

// shownValue fits a value from a masked call on one line. It is a mask if the value could not be worked out.
func shownValue(value string, err error) string {
	if err != nil {
		return action.MaskText
	}
	return visible.Line(policy.Shorten(mask.Text(value), maxShownValue))
}
