package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/policy"
)

// quorumsNow is what a granted approval must satisfy under the rule that matches its call today. The seats that its
// holds and limits asked for stay, so that a grant ends when one of their voters loses the role.
func (a *Approval) quorumsNow(versioned VersionedPolicy, rule *policy.Rule) []Quorum {
	quorum := versioned.quorumFor(rule)
	// A policy that has come to allow the call outright is no reason to end a grant.
	if quorum.Fallback && !slices.ContainsFunc(a.Requirement.Quorums, isFallback) {
		return a.Requirement.Quorums
	}
	return append(slices.DeleteFunc(slices.Clone(a.Requirement.Quorums), isOfRule), quorum)
}

// PolicyHolds refuses a granted approval whose decisions do not satisfy the rule that matches its call now.
func (a *Approval) PolicyHolds(versioned VersionedPolicy, rule *policy.Rule) *Refusal {
	for _, quorum := range a.quorumsNow(versioned, rule) {
		if !a.meets(quorum, nil, asRecorded) {
			return refuse(PolicyChanged, "Under policy version %d, rule %q needs %s, %s. The decisions made under version %d do not meet that.",
				versioned.Version, quorum.Rule, DescribeStages(quorum.Stages()), quorum.describeMeans(), a.Requirement.PolicyVersion)
		}
	}
	return nil
}

// authorityHolds refuses an approval whose approvers have lost their roles. Where it holds only on stale groups,
// it returns the people whose groups must be read again.
func (a *Approval) authorityHolds(quorums []Quorum, people Authorities) (refresh []string, refusal *Refusal) {
	for _, quorum := range quorums {
		if a.meets(quorum, people, confirmedNow) {
			continue
		}
		if !a.meets(quorum, people, heldNow) {
			return nil, refuse(AuthorityRevoked, "The approvers no longer meet rule %q: %s.", quorum.Rule, a.describeLost(people))
		}
		for _, decision := range a.Decisions {
			if people[decision.PersonID].GroupsStale {
				refresh = append(refresh, decision.PersonID)
			}
		}
		if len(refresh) == 0 {
			return nil, refuse(AuthorityRevoked, "The approvers' roles under rule %q cannot be confirmed.", quorum.Rule)
		}
	}
	return union(refresh, nil), nil
}

func (a *Approval) meets(quorum Quorum, people Authorities, proof roleProof) bool {
	return a.progressUnder([]Quorum{quorum}, people, proof).Met()
}

// approvers leaves out each vote that no longer counts, as when its voter has lost the role.
func (a *Approval) approvers(people Authorities) (names []string) {
	seatings, named := a.progressUnder(a.Requirement.Quorums, people, heldNow).seatings, map[string]bool{}
	for _, decision := range a.Decisions {
		counts := func(held HeldRole) bool {
			return slices.ContainsFunc(seatings, func(s seating) bool { return s.holds(&decision, held.Role) })
		}
		// Someone who approved and then overrode has two decisions.
		if !named[decision.PersonID] && slices.ContainsFunc(decision.HeldRoles, counts) {
			names, named[decision.PersonID] = append(names, decision.Who()), true
		}
	}
	return names
}

func (a *Approval) describeLost(people Authorities) string {
	var lost []string
	for _, decision := range a.Decisions {
		for _, held := range decision.HeldRoles {
			if !a.stillHolds(&decision, held.Role, people, heldNow) {
				lost = append(lost, decision.Who()+" no longer holds the role "+held.Role)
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
