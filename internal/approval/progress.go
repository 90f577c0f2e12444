package approval

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Progress is how far an approval's votes meet its requirement. It is the one answer to what is met, whose vote is
// awaited and who may do what. It changes nothing, and is out of date once the approval changes.
//
// Stages are met in order. A vote counts only in the stage, and in the roles, that it was cast in.
type Progress struct {
	approval *Approval
	people   Authorities
	now      time.Time
	// seatings has an entry for each stage of each rule.
	seatings []seating
	// stage is the first that is not met, or the last if all are. It counts from 0.
	stage int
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
		counts := func(d *Decision, role string) bool {
			return slices.Contains(quorum.Channels, d.Channel) && d.recordedAs(role) &&
				(quorum.Authority == policy.DecisionTime || a.stillHolds(d, role, people, proof))
		}
		override := a.Override()
		for stage, seats := range quorum.Stages() {
			s := seatApprovals(seats, a.Decisions, func(d *Decision, role string) bool { return d.Stage == stage && counts(d, role) })
			s.stage, s.overridden = stage, override != nil && counts(override, quorum.OverrideRole)
			p.seatings, p.stage = append(p.seatings, s), max(p.stage, stage)
		}
	}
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
			at := slices.IndexFunc(seats, func(known SeatProgress) bool { return known.Stage == s.stage && known.Role == seat.Role })
			if at < 0 {
				at, seats = len(seats), append(seats, SeatProgress{Seat: seat, Stage: s.stage})
			}
			seats[at].Count, seats[at].Missing = max(seats[at].Count, seat.Count), max(seats[at].Missing, s.empty(i))
		}
	}
	slices.SortStableFunc(seats, func(a, b SeatProgress) int { return a.Stage - b.Stage })
	return seats
}

// Missing lists the empty seats of every stage.
func (p Progress) Missing() (missing []policy.Seat) {
	for _, seat := range p.Seats() {
		if seat.Missing > 0 {
			missing = append(missing, policy.Seat{Role: seat.Role, Count: seat.Missing})
		}
	}
	return missing
}

// SeatOf is the role in which a person's approval fills a seat, under the first rule that seats it. It is empty if
// they fill none.
func (p Progress) SeatOf(personID string) string {
	for _, s := range p.seatings {
		if role := s.roleOf(personID); role != "" {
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
	return roles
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
// of those addresses can approve.
func (p Progress) Voters() (idsAndAddresses []string) {
	for _, decision := range p.approval.Decisions {
		idsAndAddresses = append(append(idsAndAddresses, decision.PersonID), p.people[decision.PersonID].EveryAddress()...)
	}
	return union(idsAndAddresses, nil)
}

// alreadyCounts reports whether voting again would add nothing in a role that the voter holds. earlier may be nil.
func (p Progress) alreadyCounts(earlier *Decision, role string) bool {
	return earlier != nil && earlier.Stage == p.stage && earlier.recordedAs(role) && p.approval.Requirement.Allows(earlier.Channel)
}
