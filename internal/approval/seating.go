package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/policy"
)

// seating matches approvals to the seats of one stage of one rule. It fills as many seats as can be filled with one
// seat for each person, so the order of the votes does not matter.
type seating struct {
	stage int
	seats []policy.Seat
	// occupants has the decisions in each of seats.
	occupants [][]*Decision
	counts    func(decision *Decision, role string) bool
	// overridden says that an override has met the rule, however many seats are empty.
	overridden bool
}

func seatApprovals(seats []policy.Seat, decisions []Decision, counts func(*Decision, string) bool) seating {
	s := seating{seats: seats, occupants: make([][]*Decision, len(seats)), counts: counts}
	for i := range decisions {
		if decisions[i].Choice == Approve {
			s.place(&decisions[i], make([]bool, len(seats)))
		}
	}
	return s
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

// roleOf is the role of the seat that a person fills, or empty.
func (s seating) roleOf(personID string) string {
	for i, seat := range s.seats {
		if slices.ContainsFunc(s.occupants[i], func(d *Decision) bool { return d.PersonID == personID }) {
			return seat.Role
		}
	}
	return ""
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
	s, seated := seatApprovals(seats, votes, (*Decision).recordedAs), map[string]string{}
	for i, seat := range seats {
		for _, occupant := range s.occupants[i] {
			seated[occupant.PersonID] = seat.Role
		}
	}
	return s.missing(), seated
}
