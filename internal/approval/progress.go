package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Progress is how far an approval's votes meet its requirement. It is the one answer to what is met, whose vote is
// awaited and who may do what. It changes nothing, and is out of date once the approval changes.
//
// Stages are met in order. A vote counts only in the stage, and in the roles, that it was cast in. Where a request has
// stages, the seats of a limit or a hold that has none are asked for in the last, and a vote from any stage fills them.
type Progress struct {
	approval *Approval
	people   Authorities
	now      time.Time
	// seatings has an entry for each stage of each rule.
	seatings []seating
	// stage is the first that is not met, or the last if all are. Both count from 0.
	stage, lastStage int
}

// Progress is ProgressAt for the moment at which the approval was read.
func (a *Approval) Progress() Progress { return a.ProgressAt(a.Deciders, a.ReadAt) }

// ProgressAt works out the progress. people must hold everyone who has decided a pending approval. Once it is no
// longer pending, its decisions count as they were recorded.
func (a *Approval) ProgressAt(people Authorities, now time.Time) Progress {
	proof := heldNow
	if a.Status != Pending {
		proof = asRecorded
	}
	p := a.progressUnder(a.Requirement.Quorums, people, proof)
	p.now = now
	return p
}

// roleProof is what it takes for a decision to count in a role that it was recorded with. A rule whose authority is
// decision_time always counts it.
type roleProof int

const (
	asRecorded roleProof = iota
	// heldNow takes groups that are due to be read again at their word, and confirmedNow does not.
	heldNow
	confirmedNow
)

// progressUnder is also for the judge, who holds a grant's decisions against the rules in force.
func (a *Approval) progressUnder(quorums []Quorum, people Authorities, proof roleProof) Progress {
	p := Progress{approval: a, people: people}
	for _, quorum := range quorums {
		p.lastStage = max(p.lastStage, len(quorum.LaterStages))
	}
	for _, quorum := range quorums {
		counts := func(d *Decision, role string) bool {
			return quorum.accepts(d) && d.recordedAs(role) &&
				(quorum.Authority == policy.DecisionTime || a.stillHolds(d, role, people, proof))
		}
		override := a.Override()
		for stage, seats := range quorum.Stages() {
			s := seating{stage: stage, seats: seats, holds: counts, overridden: override != nil && counts(override, quorum.OverrideRole)}
			if len(quorum.LaterStages) == 0 {
				s.stage, s.anyStage = p.lastStage, true
			}
			if len(seats) > 1 || !s.asksFor(policy.RequesterRole) {
				s.escalate = quorum.Escalate
			}
			p.seatings = append(p.seatings, s.with(a.Decisions))
		}
	}
	p.stage = p.lastStage
	for _, s := range p.seatings {
		if !s.met() {
			p.stage = min(p.stage, s.stage)
		}
	}
	return p
}

func (a *Approval) stillHolds(d *Decision, role string, people Authorities, proof roleProof) bool {
	if proof == asRecorded {
		return true
	}
	held := people[d.PersonID].HeldRoles
	if d.Choice != Override {
		held = a.seatRoles(people[d.PersonID])
	}
	return slices.ContainsFunc(held, func(h HeldRole) bool { return h.Role == role && (proof == heldNow || !h.Unverified) })
}

// Met reports whether the votes are enough for a grant.
func (p Progress) Met() bool {
	return !slices.ContainsFunc(p.seatings, func(s seating) bool { return !s.met() })
}

// Stage is the stage whose turn it is, counted from 0.
func (p Progress) Stage() int { return p.stage }

// StageCount is how many stages the request has. It is 1 under a rule with require.
func (p Progress) StageCount() int { return p.lastStage + 1 }

// SeatProgress is how far the seats of one role are filled.
type SeatProgress struct {
	policy.Seat
	Stage   int
	Missing int
}

// Seats lists the roles that are asked for, stage by stage. Where several rules ask for a role, the largest number
// counts. An override fills no seat.
func (p Progress) Seats() (seats []SeatProgress) {
	for _, s := range p.seatings {
		for i, seat := range s.seats {
			filled, toFill := p.fromEarlierStages(s, i)
			if seat.Count -= filled + toFill; seat.Count <= 0 {
				continue
			}
			at := slices.IndexFunc(seats, func(known SeatProgress) bool { return known.Stage == s.stage && known.Role == seat.Role })
			if at < 0 {
				at, seats = len(seats), append(seats, SeatProgress{Seat: seat, Stage: s.stage})
			}
			seats[at].Count, seats[at].Missing = max(seats[at].Count, seat.Count), max(seats[at].Missing, s.empty(i)-toFill)
		}
	}
	slices.SortStableFunc(seats, func(a, b SeatProgress) int { return a.Stage - b.Stage })
	return seats
}

// fromEarlierStages counts the votes of earlier stages that fill a seat which takes any stage's, and those still to come.
func (p Progress) fromEarlierStages(s seating, seat int) (filled, toFill int) {
	if !s.anyStage {
		return 0, 0
	}
	for _, occupant := range s.occupants[seat] {
		if occupant.Stage < s.stage {
			filled++
		}
	}
	for _, earlier := range p.seatings {
		for i, asked := range earlier.seats {
			if earlier.stage < s.stage && asked.Role == s.seats[seat].Role {
				toFill += earlier.empty(i)
			}
		}
	}
	return filled, toFill
}

// Missing adds up the empty seats of every stage.
func (p Progress) Missing() []policy.Seat { return policy.SumSeats(p.MissingByStage()...) }

// SeatOf gives the stage and the role of the seat that a person's approval fills, under the first rule that seats it.
// The role is empty if they fill none.
func (p Progress) SeatOf(personID string) (stage int, role string) {
	for _, s := range p.seatings {
		if role, _ := s.seatOf(personID); role != "" {
			return min(s.stage, p.approval.DecisionBy(personID).Stage), role
		}
	}
	return 0, ""
}

// roleOf is the role in which a person fills that seat. It differs from the seat's if they fill it by escalation.
func (p Progress) roleOf(personID string) string {
	for _, s := range p.seatings {
		if _, role := s.seatOf(personID); role != "" {
			return role
		}
	}
	return ""
}

// AwaitedRoles lists the roles in which a vote would help now. It is empty unless the request can still be decided.
func (p Progress) AwaitedRoles() (roles []string) {
	if p.approval.Status != Pending || p.approval.Overdue(p.now) {
		return nil
	}
	for _, s := range p.seatings {
		if s.stage == p.stage {
			roles = union(roles, s.wantedRoles())
		}
	}
	return union(roles, p.EscalatedTo())
}

// Awaits reports whether this person's approval would help now. That includes someone who has voted, if they hold an
// awaited role in which their vote does not count. Groups that are due to be read again are taken at their word.
func (p Progress) Awaits(person Authority) bool {
	roles, earlier := p.AwaitedRoles(), p.approval.DecisionBy(person.PersonID)
	helps := func(h HeldRole) bool { return slices.Contains(roles, h.Role) && !p.alreadyCounts(earlier, h.Role) }
	return slices.ContainsFunc(p.approval.seatRoles(person), helps) && p.checkCountsOnce(person) == nil
}

// AskedAgain lists the IDs of the people who have voted and are awaited all the same.
func (p Progress) AskedAgain() (personIDs []string) {
	for _, decision := range p.approval.Decisions {
		if p.Awaits(p.people[decision.PersonID]) {
			personIDs = append(personIDs, decision.PersonID)
		}
	}
	return personIDs
}

// Voters lists the IDs of the people who have voted, and every address that they have had. No other account with one
// of those addresses can approve. The author of a change is listed too.
func (p Progress) Voters() (idsAndAddresses []string) {
	for _, decision := range p.approval.Decisions {
		idsAndAddresses = append(append(idsAndAddresses, decision.PersonID), p.people[decision.PersonID].EveryAddress()...)
	}
	return union(idsAndAddresses, p.approval.Requirement.Author.people())
}

// alreadyCounts reports whether voting again would add nothing in a role that the voter holds. earlier may be nil.
func (p Progress) alreadyCounts(earlier *Decision, role string) bool {
	if earlier == nil || !earlier.recordedAs(role) || !p.approval.Requirement.accepts(earlier) {
		return false
	}
	return !slices.ContainsFunc(p.seatings, func(s seating) bool {
		if p.isEscalated(s) && s.escalate.To == role {
			return !s.takes(earlier) || !s.escalatesWithin(earlier.Waited) && slices.ContainsFunc(s.seats, func(seat policy.Seat) bool { return seat.Role != role })
		}
		return s.stage == p.stage && s.asksFor(role) && !s.takes(earlier)
	})
}
