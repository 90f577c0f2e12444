package admin

import (
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// open counts what the draft would do to an open approval.
func (f *forecaster) open(a *approval.Approval) bool {
	forecast := f.grant
	if a.Status == approval.Pending {
		forecast = f.pending
	}
	impact, masked := forecast(a, f.draft), a.HoldsMask()
	if masked {
		// A impact that the policy in force gives too comes from the masks, and not from the draft.
		if now := forecast(a, f.current); now.Impact == impact.Impact && now.Code == impact.Code {
			impact = ApprovalImpact{}
		}
	}
	if impact.Masked = masked; f.Open.count(impact.Impact, masked) {
		f.ApprovalImpacts = append(f.ApprovalImpacts, impact.of(a))
	}
	return f.hasTime()
}

func (s ApprovalImpact) of(a *approval.Approval) ApprovalImpact {
	s.ApprovalID, s.Title, s.Client, s.Status = a.ID, a.Masked().Requirement.Title, a.Client, a.Status
	return s
}

func (f *forecaster) pending(a *approval.Approval, versioned approval.VersionedPolicy) ApprovalImpact {
	after := a.Rerouted(versioned, a.Deciders, a.ReadAt)
	switch after.Status {
	case approval.Stale:
		return ApprovalImpact{Impact: NowStale, Code: after.StaleReason, Detail: after.Note}
	case approval.Granted:
		return ApprovalImpact{Impact: NowGranted, Detail: fmt.Sprintf("The votes already cast meet rule %q.", after.Requirement.Rule())}
	}
	changes := a.ChangesUnder(f.current, versioned, after.Requirement)
	if after.Requirement.SameRouting(a.Requirement) {
		return adjusted(changes)
	}
	return ApprovalImpact{Impact: NowRerouted, Detail: describeRerouting(a.Requirement, after.Requirement), Changes: changes}
}

func (f *forecaster) grant(a *approval.Approval, versioned approval.VersionedPolicy) ApprovalImpact {
	if obstacle := a.Obstacle(versioned, a.Deciders, a.ReadAt); obstacle != nil {
		return staleBecause(obstacle)
	}
	return adjusted(a.ChangesUnder(f.current, versioned, a.Requirement))
}

func adjusted(changes []policy.Change) ApprovalImpact {
	if len(changes) == 0 {
		return ApprovalImpact{}
	}
	return ApprovalImpact{Impact: NowAdjusted, Detail: "It keeps its approvers and its present deadline.", Changes: changes}
}

func staleBecause(by *approval.Refusal) ApprovalImpact {
	return ApprovalImpact{Impact: NowStale, Code: by.Code, Detail: by.Cause}
}

func describeRerouting(before, after approval.Requirement) string {
	seats := func(t approval.Requirement) string {
		return fmt.Sprintf("%s under rule %q", t.DescribeSeats(), t.Rule())
	}
	switch {
	case fallsBack(after) && !fallsBack(before):
		return "The draft allows such a call, but a request that is already open still waits: for " + seats(after) + "."
	case seats(before) == seats(after):
		return "It still waits for " + seats(after) + "."
	default:
		return "From " + seats(before) + " to " + seats(after) + "."
	}
}

func fallsBack(t approval.Requirement) bool {
	return slices.ContainsFunc(t.Quorums, func(route approval.Quorum) bool { return route.Fallback })
}
