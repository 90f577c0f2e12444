package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// testRunner runs tests, and notes the rules and limits that they meet.
type testRunner struct {
	policy              *policy.Policy
	rulesMet, limitsMet map[string]bool
}

// run stops at the first call that fails, since the calls after it would meet other totals than their author meant.
func (r testRunner) run(test policy.Test) (result testResult) {
	rehearsal := approval.VersionedPolicy{Policy: r.policy}.Rehearse()
	for _, sample := range test.Sequence {
		for made := 1; made <= sample.Repeat; made++ {
			result = r.call(rehearsal, sample)
			result.Name, result.Line = test.Name, test.Line
			for i := range result.Failures {
				result.Failures[i] = whichCall(sample, made) + result.Failures[i]
			}
			if len(result.Failures) > 0 {
				result.Line = sample.Line
				return result
			}
		}
	}
	return result
}

func whichCall(sample policy.Sample, made int) (prefix string) {
	if sample.Name != "" {
		prefix = sample.Name + ": "
	}
	if sample.Repeat > 1 {
		prefix += fmt.Sprintf("call %d of %d: ", made, sample.Repeat)
	}
	return prefix
}

func (r testRunner) call(rehearsal *approval.Rehearsal, sample policy.Sample) testResult {
	call := sample.Call
	var attempt approval.Attempt
	attempt.Client, attempt.ClientProfile, attempt.OnBehalfOf, attempt.RunID = call.Client, call.ClientProfile, call.OnBehalfOf, call.RunID
	attempt.Call = approval.Call{Tool: call.Tool, ToolVersion: call.ToolVersion, Arguments: call.Arguments, Preconditions: call.Preconditions}
	attempt.ReasonCode = call.ReasonCode
	if err := attempt.Prepare(); err != nil {
		return testResult{Result: "invalid_request", Failures: []string{err.Error()}}
	}
	got := rehearsal.Foresee(attempt.Request, false, call.Now)
	remembered := rehearsal.SpendRemembered(got, call.Now)
	switch {
	case remembered || got.Effect == policy.Allow || sample.Decision == policy.SampleApproved || sample.Decision == policy.SampleRemembered:
		rehearsal.Release(&attempt.Request, call.Now)
	case sample.Decision == policy.SampleDenied:
		rehearsal.Deny(got, call.Now)
	}

	result, cause := testResult{Result: string(got.Effect), Rule: got.RuleName()}, causeOf(got)
	if got.Refusal != nil && got.Refusal.Code != approval.PolicyDenied {
		result.Result = string(got.Refusal.Code)
	}
	if remembered {
		result.Result = policy.ExpectRemembered
	}
	if result.Result == string(approval.PolicyError) {
		result.Rule, cause = r.whyPolicyFailed(call)
	}
	r.rulesMet[result.Rule] = true
	for _, limit := range got.Over {
		r.limitsMet[limit] = true
	}
	if result.Result == sample.Expect {
		result.Failures = unmetExpectations(sample, got, result.Rule)
		if sample.Decision == policy.SampleRemembered && !rehearsal.Remember(got, call.Now) {
			result.Failures = append(result.Failures, "it cannot be remembered: that takes a rule with `remember`, a `run_id`, and a value for each of `same`")
		}
	} else {
		result.Failures = []string{strings.TrimSuffix(fmt.Sprintf("expected %s, got %s: %s", sample.Expect, result.Result, cause), ": ")}
	}
	return result
}

// causeOf is empty where the call's rule alone decided it.
func causeOf(got approval.Forecast) string {
	switch over := slices.IndexFunc(got.Limits, func(use approval.LimitUse) bool { return slices.Contains(got.Over, use.Name) }); {
	case over >= 0 && got.Limits[over].Masked:
		return fmt.Sprintf("it goes over the limit %q", got.Limits[over].Name)
	case over >= 0:
		use := got.Limits[over]
		return fmt.Sprintf("the limit %q has %s of %s used, and the call adds %s", use.Name, use.Used, use.Max, use.Amount)
	case got.Held():
		return "a denial holds its subject"
	case got.Refusal != nil && got.Refusal.Code != approval.PolicyDenied:
		return got.General().Refusal.Cause
	default:
		return ""
	}
}

// whyPolicyFailed is needed because the judge's words name a published version, and do not give the rule by itself.
func (r testRunner) whyPolicyFailed(call policy.Call) (ruleName, cause string) {
	rule, err := r.policy.Match(call)
	if err == nil {
		_, badSubject := r.policy.Subject(rule, call)
		_, badCharge := r.policy.Charges(call)
		ruleName, err = rule.Name, cmp.Or(badSubject, badCharge)
	}
	if failure, ok := errors.AsType[*policy.EvalError](err); ok {
		return cmp.Or(failure.Rule, ruleName), failure.Error()
	}
	return ruleName, ""
}

func unmetExpectations(sample policy.Sample, got approval.Forecast, rule string) (failures []string) {
	expect := func(what, want, got string) {
		if want != "" && want != got {
			failures = append(failures, fmt.Sprintf("expected %s %s, got %s", what, want, cmp.Or(got, "none")))
		}
	}
	if !strings.EqualFold(sample.Rule, rule) {
		expect("the rule", sample.Rule, rule)
	}
	if !slices.ContainsFunc(got.Over, func(name string) bool { return strings.EqualFold(name, sample.Limit) }) {
		expect("to go over the limit", sample.Limit, strings.Join(got.Over, ", "))
	}
	if sample.Held != nil {
		expect("held to be", strconv.FormatBool(*sample.Held), strconv.FormatBool(got.Held()))
	}
	expect("the subject", sample.Subject, got.Subject)
	expect("approval by", sortedSeats(sample.Require), sortedSeats(got.Requirement.Seats()))
	expect("the stages", sortedStages(sample.Stages), sortedStages(got.Requirement.Stages()))
	if escalations := got.Requirement.Escalations(); !slices.Contains(escalations, sample.Escalate) {
		expect("the escalation", sample.Escalate.String(), cmp.Or(escalations...).String())
	}
	expect("the risk", string(sample.Risk), string(got.Requirement.Risk))
	expect("the title", sample.Title, got.Requirement.Title)
	return failures
}

func sortedStages(stages [][]policy.Seat) string {
	parts := make([]string, len(stages))
	for i, seats := range stages {
		parts[i] = sortedSeats(seats)
	}
	return strings.Join(parts, ", then ")
}

func sortedSeats(seats []policy.Seat) string {
	return approval.DescribeSeats(slices.SortedFunc(slices.Values(seats), func(a, b policy.Seat) int { return strings.Compare(a.Role, b.Role) }))
}
