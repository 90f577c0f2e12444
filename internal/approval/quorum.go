package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Authorities holds the present authority of people, by their ID.
type Authorities map[string]Authority

// standing says whether a decision counts in a role that it was recorded with.
type standing func(decision Decision, role string) bool

func asRecorded(Decision, string) bool { return true }

// stillHeld counts a role that the person holds now. With verifiedOnly, stale groups do not count.
func (a *Approval) stillHeld(route Route, people Authorities, verifiedOnly bool) standing {
	if route.Authority == policy.DecisionTime {
		return asRecorded
	}
	return func(decision Decision, role string) bool {
		grants := a.seatGrants(people[decision.PersonID])
		if decision.Verdict == Override {
			grants = people[decision.PersonID].Grants
		}
		return slices.ContainsFunc(grants, func(g Grant) bool { return g.Role == role && (!verifiedOnly || !g.Unverified) })
	}
}

// seatGrants is the roles in which a person could fill a seat. The person a call is for can be only its requester.
func (a *Approval) seatGrants(person Authority) []Grant {
	switch {
	case person.Suspended:
		return nil
	case a.IsFor(person):
		return []Grant{{Role: policy.RequesterRole, Source: "on_behalf_of", Unverified: person.GroupsStale}}
	case person.MayBe(a.OnBehalfOf):
		return nil
	default:
		return person.Grants
	}
}

// tally seats approvers, one seat a person, moving earlier ones to another of their roles where that makes room,
// so that the order of votes does not matter. It returns each seated person's role, and the seats left empty.
func (r Route) tally(decisions []Decision, counts standing) (seated map[string]string, missing []policy.Seat) {
	qualifies := func(d Decision, role string) bool {
		return slices.Contains(r.Channels, d.Channel) && d.recordedAs(role) && counts(d, role)
	}
	occupants := make([][]Decision, len(r.Require))
	var place func(d Decision, tried []bool) bool
	place = func(d Decision, tried []bool) bool {
		for i, seat := range r.Require {
			if !tried[i] && len(occupants[i]) < seat.Count && qualifies(d, seat.Role) {
				occupants[i] = append(occupants[i], d)
				return true
			}
		}
		for i, seat := range r.Require {
			if tried[i] || !qualifies(d, seat.Role) {
				continue
			}
			tried[i] = true
			for n, occupant := range occupants[i] {
				if place(occupant, tried) {
					occupants[i][n] = d
					return true
				}
			}
		}
		return false
	}
	for _, decision := range decisions {
		switch {
		case decision.Verdict == Override && qualifies(decision, r.OverrideRole):
			return nil, nil
		case decision.Verdict == Approve:
			place(decision, make([]bool, len(r.Require)))
		}
	}
	seated = map[string]string{}
	for i, seat := range r.Require {
		for _, occupant := range occupants[i] {
			seated[occupant.PersonID] = seat.Role
		}
		if empty := seat.Count - len(occupants[i]); empty > 0 {
			missing = append(missing, policy.Seat{Role: seat.Role, Count: empty})
		}
	}
	return seated, missing
}

func (r Route) metBy(decisions []Decision, counts standing) bool {
	_, missing := r.tally(decisions, counts)
	return len(missing) == 0
}

// Missing lists the seats that the recorded approvals leave empty. An override fills none.
func (a *Approval) Missing() (seats []policy.Seat) {
	isApproval := func(decision Decision, _ string) bool { return decision.Verdict == Approve }
	for _, route := range a.Terms.Routes {
		_, missing := route.tally(a.Decisions, isApproval)
		seats = mostOf(seats, missing)
	}
	return seats
}

// MissingNow is Missing without the votes of people who have since lost their role, where the rule minds that.
func (a *Approval) MissingNow(people Authorities) (seats []policy.Seat) {
	for _, route := range a.Terms.Routes {
		_, missing := route.tally(a.Decisions, a.stillHeld(route, people, false))
		seats = mostOf(seats, missing)
	}
	return seats
}

// reseat records in each decision the role that it now fills, in the first route that seats it.
func (a *Approval) reseat(people Authorities) {
	for _, route := range slices.Backward(a.Terms.Routes) {
		seated, _ := route.tally(a.Decisions, a.stillHeld(route, people, false))
		for i, decision := range a.Decisions {
			if role, ok := seated[decision.PersonID]; ok && decision.Verdict == Approve {
				a.Decisions[i].actAs(role)
			}
		}
	}
}
