package admin

import (
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

var impactWords = map[Impact]string{
	NowAllowed: "would run without approval", NowGranted: "would be granted by the votes already cast", NowStale: "would go stale",
	NowRefused: "would be refused", NowDenied: "would be denied", NowNeedsApproval: "would need approval",
	NowRerouted: "would need other approvers", NowAdjusted: "would have other settings",
}

// sentences words a forecast for the approvers of a change. They may not see other requests, so it only counts those.
func (s Forecast) sentences() (all []string) {
	if s.ChangesNothing() {
		return []string{"The rules, limits and settings are the same as in the policy in force."}
	}
	add := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	edit := func(what, name string, edit policy.Edit, changes []policy.Change) string {
		return strings.TrimSuffix(fmt.Sprintf("%s %q is %s: %s", what, name, edit, policy.DescribeChanges(changes)), ": ") + "."
	}
	if s.endsChanges {
		add("It removes changes: from then on, any admin can change anything alone.")
	}
	for _, rule := range s.Rules {
		add("%s", edit("Rule", rule.Rule, rule.Edit, rule.Changes))
	}
	for _, limit := range s.Limits {
		add("%s %s", edit("Limit", limit.Limit.Name, limit.Edit, limit.Changes), strings.Join(limit.Notes(), " "))
	}
	for _, calls := range s.CallImpacts {
		add("%d of %d recent calls %s: %s from %s.", calls.Count, s.Calls.Total, impactWords[calls.Impact], calls.Tool, calls.Client)
	}
	if len(s.CallImpacts) == 0 {
		add("Of %d recent calls, none would fare differently.", s.Calls.Total)
	}
	for _, impact := range Impacts {
		if count := s.Open.Impacts[impact]; count > 0 {
			add("%d of %d open approvals %s.", count, s.Open.Total, impactWords[impact])
		}
	}
	for _, short := range s.Understaffed {
		add("Too few people could approve under %q: it is short of %s.", short.Rule.Name, approval.DescribeSeats(short.Unfilled))
	}
	return append(all, s.Caveats()...)
}
