package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

// seating matches approvals to the seats of one stage of one rule. It fills as many seats as can be filled with one
// seat for each person, so the order of the votes does not matter.
type seating struct {
	stage int
	seats []policy.Seat
	// occupants has the decisions in each of seats.
	occupants [][]*Decision
	// holds reports whether a decision counts in a role.
	holds func(decision *Decision, role string) bool
	// anyStage is set for a rule without stages, which takes a vote whenever it was cast.
	anyStage bool
	escalate policy.Escalation
	// overridden says that an override has met the rule, however many seats are empty.
	overridden bool
}

// with returns the seating with these decisions in its seats.
func (s seating) with(decisions []Decision) seating {
	s.occupants = make([][]*Decision, len(s.seats))
	for i := range decisions {
		if decisions[i].Choice == Approve && s.takes(&decisions[i]) {
			s.place(&decisions[i], make([]bool, len(s.seats)))
		}
	}
	return s
}

// takes reports whether a decision was cast in a stage that counts here.
func (s seating) takes(decision *Decision) bool { return s.anyStage || decision.Stage == s.stage }

// counts reports whether a decision can fill a seat of this role, in that role or by escalation.
func (s seating) counts(decision *Decision, role string) bool {
	return s.holds(decision, role) || role != policy.RequesterRole && s.escalatesWithin(decision.Waited) && s.holds(decision, s.escalate.To)
}

func (s seating) escalatesWithin(wait time.Duration) bool {
	return s.escalate.To != "" && wait >= s.escalate.After
}

// wantsEscalation reports whether an approval by escalation would fill one more seat.
func (s seating) wantsEscalation() bool {
	return s.escalate.To != "" && slices.ContainsFunc(s.wantedRoles(), func(role string) bool { return role != policy.RequesterRole })
}

func (s seating) asksFor(role string) bool {
	return slices.ContainsFunc(s.seats, func(seat policy.Seat) bool { return seat.Role == role })
}

// place seats a decision, moving an earlier one to another of its roles if that makes room.
func (s seating) place(decision *Decision, tried []bool) bool {
	for i, seat := range s.seats {
		if !tried[i] && s.empty(i) > 0 && s.counts(decision, seat.Role) {
			s.occupants[i] = append(s.occupants[i], decision)
			return true
		}
	}
	for i, seat := range s.seats {
		if tried[i] || !s.counts(decision, seat.Role) {
			continue
		}
		tried[i] = true
		for n, occupant := range s.occupants[i] {
			if s.place(occupant, tried) {
				s.occupants[i][n] = decision
				return true
			}
		}
	}
	return false
}

func (s seating) empty(seat int) int { return s.seats[seat].Count - len(s.occupants[seat]) }

func (s seating) met() bool { return s.overridden || len(s.missing()) == 0 }

func (s seating) missing() (seats []policy.Seat) {
	for i, seat := range s.seats {
		if s.empty(i) > 0 {
			seats = append(seats, policy.Seat{Role: seat.Role, Count: s.empty(i)})
		}
	}
	return seats
}

// wantedRoles lists the roles in which one more approval would fill one more seat: those with an empty seat, and
// those whose occupant could move to a wanted role.
func (s seating) wantedRoles() (roles []string) {
	canMove := func(occupant *Decision) bool {
		return slices.ContainsFunc(roles, func(role string) bool { return s.counts(occupant, role) })
	}
	for grew := !s.overridden; grew; {
		grew = false
		for i, seat := range s.seats {
			if !slices.Contains(roles, seat.Role) && (s.empty(i) > 0 || slices.ContainsFunc(s.occupants[i], canMove)) {
				roles, grew = append(roles, seat.Role), true
			}
		}
	}
	return roles
}

// seatOf gives the role of the seat that a person fills, and the role in which they fill it. Both are empty if they fill none.
func (s seating) seatOf(personID string) (seatRole, role string) {
	for i, seat := range s.seats {
		switch at := slices.IndexFunc(s.occupants[i], func(d *Decision) bool { return d.PersonID == personID }); {
		case at < 0:
		case s.holds(s.occupants[i][at], seat.Role):
			return seat.Role, seat.Role
		default:
			return seat.Role, s.escalate.To
		}
	}
	return "", ""
}

// Unfilled lists the seats that would stay empty if all of people approved, and the role of each person who would be
// seated. It leaves out the requester's seat. Accounts that have shared an address have one vote between them.
func Unfilled(seats []policy.Seat, people []Authority) (missing []policy.Seat, seated map[string]string) {
	seats = slices.DeleteFunc(slices.Clone(seats), func(s policy.Seat) bool { return s.Role == policy.RequesterRole })
	var (
		votes  []Decision
		voteOf = map[string]int{}
	)
	for _, person := range people {
		at := len(votes)
		for _, address := range person.EveryAddress() {
			if earlier, voted := voteOf[address]; voted {
				at = earlier
			}
		}
		if at == len(votes) {
			votes = append(votes, Decision{PersonID: person.PersonID, Choice: Approve})
		}
		votes[at].HeldRoles = append(votes[at].HeldRoles, person.HeldRoles...)
		for _, address := range person.EveryAddress() {
			voteOf[address] = at
		}
	}
	s, seated := seating{seats: seats, holds: (*Decision).recordedAs}.with(votes), map[string]string{}
	for i, seat := range seats {
		for _, occupant := range s.occupants[i] {
			seated[occupant.PersonID] = seat.Role
		}
	}
	return s.missing(), seated
}
