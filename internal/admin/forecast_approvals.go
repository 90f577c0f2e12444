package admin

import (
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// open counts what the draft would do to an open approval.
func (r *replay) open(a store.Judgeable) bool {
	forecast := r.grant
	if a.Status == approval.Pending {
		forecast = r.pending
	}
	shift, masked := forecast(a, r.draft), a.HoldsMask()
	if masked {
		// A shift that the policy in force gives too comes from the masks, and not from the draft.
		if now := forecast(a, r.current); now.Shift == shift.Shift && now.Code == shift.Code {
			shift = OpenShift{}
		}
	}
	if shift.Masked = masked; r.Open.count(shift.Shift, masked) {
		r.OpenShifts = append(r.OpenShifts, shift.of(a.Approval))
	}
	return r.hasTime()
}

func (s OpenShift) of(a *approval.Approval) OpenShift {
	s.ApprovalID, s.Title, s.Client, s.Status = a.ID, a.Masked().Terms.Title, a.Client, a.Status
	return s
}

func (r *replay) pending(a store.Judgeable, book approval.Rulebook) OpenShift {
	after := a.Rerouted(book, a.Deciders, a.Now)
	switch {
	case after.Status == approval.Stale:
		return OpenShift{Shift: NowStale, Code: after.StaleReason, Detail: after.Note}
	case after.Status == approval.Granted:
		return OpenShift{Shift: NowGranted, Detail: fmt.Sprintf("The votes already cast meet rule %q.", after.Terms.Rule())}
	}
	changes := a.ChangesUnder(r.current, book, after.Terms)
	if after.Terms.SameRouting(a.Terms) {
		return adjusted(changes)
	}
	return OpenShift{Shift: NowRerouted, Detail: describeRerouting(a.Terms, after.Terms), Changes: changes}
}

func (r *replay) grant(a store.Judgeable, book approval.Rulebook) OpenShift {
	if obstacle := a.Obstacle(book, a.Deciders, a.Now); obstacle != nil {
		return obstructed(obstacle)
	}
	return adjusted(a.ChangesUnder(r.current, book, a.Terms))
}

func adjusted(changes []policy.Change) OpenShift {
	if len(changes) == 0 {
		return OpenShift{}
	}
	return OpenShift{Shift: NowAdjusted, Detail: "It keeps its approvers and its present deadline.", Changes: changes}
}

func obstructed(by *approval.Refusal) OpenShift {
	return OpenShift{Shift: NowStale, Code: by.Code, Detail: by.Cause}
}

func describeRerouting(before, after approval.Terms) string {
	seats := func(t approval.Terms) string {
		return fmt.Sprintf("%s under rule %q", approval.DescribeSeats(t.Require()), t.Rule())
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

func fallsBack(t approval.Terms) bool {
	return slices.ContainsFunc(t.Routes, func(route approval.Route) bool { return route.Fallback })
}
