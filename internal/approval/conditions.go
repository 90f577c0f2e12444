package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/policy"
)

// routesNow is what a granted approval must satisfy under the rule that matches its call today.
func (a *Approval) routesNow(book Rulebook, rule *policy.Rule) []Route {
	route := book.routeFor(rule)
	// A policy that has come to allow the call outright is no reason to void what people granted.
	if route.Fallback && !slices.ContainsFunc(a.Terms.Routes, func(r Route) bool { return r.Fallback }) {
		return a.Terms.Routes
	}
	return []Route{route}
}

// PolicyHolds refuses a granted approval whose decisions do not satisfy the rule that matches its call now.
func (a *Approval) PolicyHolds(book Rulebook, rule *policy.Rule) *Refusal {
	for _, route := range a.routesNow(book, rule) {
		if !a.meets(route, nil, asRecorded) {
			return refuse(PolicyChanged, "Under policy version %d, rule %q needs %s, through %s. The decisions made under version %d do not meet that.",
				book.Version, route.Rule, DescribeSeats(route.Require), describeChannels(route.Channels), a.Terms.PolicyVersion)
		}
	}
	return nil
}

// authorityHolds refuses an approval whose approvers have lost their roles. Where it holds only on stale groups,
// it returns the people whose groups must be read again.
func (a *Approval) authorityHolds(routes []Route, people Authorities) (refresh []string, refusal *Refusal) {
	for _, route := range routes {
		if a.meets(route, people, confirmedNow) {
			continue
		}
		if !a.meets(route, people, heldNow) {
			return nil, refuse(AuthorityRevoked, "The approvers no longer meet rule %q: %s.", route.Rule, a.describeLost(people))
		}
		for _, decision := range a.Decisions {
			if people[decision.PersonID].GroupsStale {
				refresh = append(refresh, decision.PersonID)
			}
		}
		if len(refresh) == 0 {
			return nil, refuse(AuthorityRevoked, "The approvers' roles under rule %q cannot be confirmed.", route.Rule)
		}
	}
	return union(refresh, nil), nil
}

func (a *Approval) meets(route Route, people Authorities, proof roleProof) bool {
	return a.progressUnder([]Route{route}, people, proof).Met()
}

func (a *Approval) describeLost(people Authorities) string {
	var lost []string
	for _, decision := range a.Decisions {
		for _, grant := range decision.Grants {
			if !a.stillHolds(&decision, grant.Role, people, heldNow) {
				lost = append(lost, decision.Who()+" no longer holds the role "+grant.Role)
			}
		}
	}
	return strings.Join(slices.Compact(lost), "; ")
}

// targetHolds compares the target's facts with the approved ones. A scope has none to compare.
func targetHolds(approved *action.JSON, current action.JSON) *Refusal {
	switch {
	case approved == nil || *approved == current:
		return nil
	case current == "":
		return refuse(PreconditionMissing, "The request was made with preconditions, and this attempt has none.")
	default:
		return targetChanged(changedUnder("/preconditions", *approved, current))
	}
}

func describeChannels(channels []policy.Channel) string {
	names := make([]string, len(channels))
	for i, channel := range channels {
		names[i] = string(channel)
	}
	return strings.Join(names, " or ")
}
