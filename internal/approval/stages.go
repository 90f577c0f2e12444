package approval

import (
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Escalation is the moment from which holders of a role may fill a stage's seats.
type Escalation struct {
	policy.Escalation
	// Stage counts from 0. At is zero unless it is that stage's turn.
	Stage int
	At    time.Time
	// Passed says that the stage has escalated.
	Passed bool
}

// PresentEscalations lists the escalations of the stage whose turn it is, soonest first. It leaves out any that would find the
// request closed, or no seat to fill.
func (p Progress) PresentEscalations() (escalations []Escalation) {
	for _, s := range p.seatings {
		e := Escalation{Escalation: s.escalate, Stage: s.stage, At: p.approval.turnBegan(s.stage).Add(s.escalate.After), Passed: p.isEscalated(s)}
		if p.approval.Status == Pending && s.stage == p.stage && s.wantsEscalation() && e.At.Before(p.approval.ExpiresAt) && !slices.Contains(escalations, e) {
			escalations = append(escalations, e)
		}
	}
	slices.SortStableFunc(escalations, func(a, b Escalation) int { return a.At.Compare(b.At) })
	return escalations
}

// EscalatedTo lists the roles to which the stage whose turn it is has escalated.
func (p Progress) EscalatedTo() (roles []string) {
	for _, e := range p.PresentEscalations() {
		if e.Passed {
			roles = append(roles, e.To)
		}
	}
	return roles
}

// sameTurn reports whether it is the turn of the same stage, with the same roles.
func (p Progress) sameTurn(other Progress) bool {
	roles := func(of Progress) (roles []string) {
		for _, seat := range of.Seats() {
			if seat.Stage == of.stage {
				roles = append(roles, seat.Role)
			}
		}
		return union(roles, nil)
	}
	return p.stage == other.stage && slices.Equal(roles(p), roles(other))
}

// turnBegan is the latest of the request, an approval in an earlier stage, and a publication that changed the turn.
func (a *Approval) turnBegan(stage int) time.Time {
	began := a.RequestedAt
	if a.Requirement.TurnSetAt.After(began) {
		began = a.Requirement.TurnSetAt
	}
	for _, d := range a.Decisions {
		if d.Choice == Approve && d.Stage < stage && d.DecidedAt.After(began) {
			began = d.DecidedAt
		}
	}
	return began
}

// waited is how long the stage whose turn it is has waited.
func (p Progress) waited() time.Duration { return max(p.now.Sub(p.approval.turnBegan(p.stage)), 0) }

// isEscalated reports whether an approval cast now could fill one of these seats by escalation.
func (p Progress) isEscalated(s seating) bool {
	return p.approval.Status == Pending && s.stage == p.stage && s.escalatesWithin(p.waited())
}

// hasEscalated is also true of a stage that is over, if it had escalated by its last vote.
func (p Progress) hasEscalated(s seating) bool {
	return p.isEscalated(s) || slices.ContainsFunc(p.approval.Decisions, func(d Decision) bool { return d.Stage == s.stage && s.escalatesWithin(d.Waited) })
}

// Escalates reports whether any rule involved has an escalation.
func (r Requirement) Escalates() bool { return len(r.Escalations()) > 0 }

// Escalations lists those of the rules involved.
func (r Requirement) Escalations() (escalations []policy.Escalation) {
	for _, quorum := range r.Quorums {
		if quorum.Escalate.To != "" && !slices.Contains(escalations, quorum.Escalate) {
			escalations = append(escalations, quorum.Escalate)
		}
	}
	return escalations
}

// Stages lists what each stage asks for, in order.
func (r Requirement) Stages() [][]policy.Seat {
	return (&Approval{Requirement: r}).Progress().byStage(func(seat SeatProgress) int { return seat.Count })
}

// DescribeSeats words what is asked for, as "1 lead, then 2 finance".
func (r Requirement) DescribeSeats() string { return DescribeStages(r.Stages()) }

// DescribeMissing words the empty seats, as "1 lead, then 2 finance".
func (p Progress) DescribeMissing() string { return DescribeStages(p.MissingByStage()) }

// MissingByStage lists the empty seats of each stage.
func (p Progress) MissingByStage() [][]policy.Seat {
	return p.byStage(func(seat SeatProgress) int { return seat.Missing })
}

func (p Progress) byStage(count func(SeatProgress) int) [][]policy.Seat {
	stages := make([][]policy.Seat, p.StageCount())
	for _, seat := range p.Seats() {
		if count(seat) > 0 {
			stages[seat.Stage] = append(stages[seat.Stage], policy.Seat{Role: seat.Role, Count: count(seat)})
		}
	}
	return stages
}

// DescribeStages words stages as "1 lead, then 2 finance". It leaves out those with no seats.
func DescribeStages(stages [][]policy.Seat) string {
	var parts []string
	for _, seats := range stages {
		if len(seats) > 0 {
			parts = append(parts, DescribeSeats(seats))
		}
	}
	return strings.Join(parts, ", then ")
}
