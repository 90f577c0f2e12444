package approval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/policy"
)

// StageState is where one stage of a request stands.
type StageState string

// The states of a stage. One is StageUnfinished if the request closed, or was overridden, before its seats were filled.
const (
	StageComplete   StageState = "complete"
	StageCurrent    StageState = "current"
	StageLater      StageState = "later"
	StageUnfinished StageState = "unfinished"
)

// StageProgress is one stage of a request, as people are shown it.
type StageProgress struct {
	State            StageState
	Require, Missing []policy.Seat
	// Escalations has those that have passed, and those that still could.
	Escalations []Escalation
}

// Path lists the stages in order. It is empty for a request with one stage and no escalation, whose seats say it all.
func (p Progress) Path() (path []StageProgress) {
	if !p.approval.Requirement.HasPath() {
		return nil
	}
	required, missing := p.byStage(func(seat SeatProgress) int { return seat.Count }), p.MissingByStage()
	for stage := range p.StageCount() {
		shown := StageProgress{State: StageLater, Require: required[stage], Missing: missing[stage]}
		switch {
		case len(shown.Missing) == 0:
			shown.State = StageComplete
		case p.approval.Status != Pending:
			shown.State = StageUnfinished
		case stage == p.stage:
			shown.State, shown.Escalations = StageCurrent, p.PresentEscalations()
		}
		for _, s := range p.seatings {
			e := Escalation{Escalation: s.escalate, Stage: stage, Passed: shown.State != StageLater && p.hasEscalated(s)}
			bears := e.Passed || shown.State == StageLater && s.wantsEscalation()
			if s.stage == stage && shown.State != StageCurrent && bears && !slices.Contains(shown.Escalations, e) {
				shown.Escalations = append(shown.Escalations, e)
			}
		}
		path = append(path, shown)
	}
	return path
}

// HasPath reports whether any rule involved has stages or an escalation.
func (r Requirement) HasPath() bool {
	return r.Escalates() || slices.ContainsFunc(r.Quorums, func(q Quorum) bool { return len(q.LaterStages) > 0 })
}

// DescribeTurn says in sentences whose turn it is, who is next and when the request escalates. It is empty unless the
// request is pending and has a path.
func (p Progress) DescribeTurn() (sentences []string) {
	if p.approval.Status != Pending || !p.approval.Requirement.HasPath() {
		return nil
	}
	missing, subject := p.MissingByStage(), "It"
	if p.lastStage > 0 {
		subject = fmt.Sprintf("Stage %d of %d", p.stage+1, p.StageCount())
	}
	sentences = []string{subject + " is waiting for " + DescribeSeats(missing[p.stage]) + "."}
	for _, e := range p.PresentEscalations() {
		if e.Passed {
			sentences = append(sentences, "It has escalated to "+e.To+", who may approve in their place.")
		} else {
			sentences = append(sentences, "It escalates to "+e.To+" on "+e.At.UTC().Format("2 Jan 2006 at 15:04 UTC")+".")
		}
	}
	if later := DescribeStages(missing[p.stage+1:]); later != "" {
		sentences = append(sentences, "After that it needs "+later+".")
	}
	return sentences
}

// DescribeApprovals names those who have approved, as "lee@example.com as lead".
func (a *Approval) DescribeApprovals() string {
	var parts []string
	for _, d := range a.Decisions {
		if d.Choice == Approve {
			parts = append(parts, d.Who()+" as "+d.Role)
		}
	}
	return strings.Join(parts, ", ")
}
