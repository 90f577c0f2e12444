package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/store"
)

// replay gathers a Simulation. Its visitors return false once it has run out of time.
type replay struct {
	Simulation
	current, draft approval.Rulebook
	stopAt         time.Time
	groups         map[callGroup]*CallShift
}

type callGroup struct {
	shift                       Shift
	client, tool, before, after string
}

func (r *replay) hasTime() bool {
	late := time.Now().After(r.stopAt)
	r.Partial = r.Partial || late
	return !late
}

func (t *Tally) count(shift Shift) (changed bool) {
	if t.Total++; shift != Unchanged {
		t.Shifts[shift]++
	}
	return shift != Unchanged
}

func (r *replay) requested(a store.Judgeable) bool {
	// A request that the policy would have allowed was asked for by its caller, and would be again.
	return r.call(a.Request, fallsBack(a.Terms), a.ID)
}

func (r *replay) call(request approval.Request, asked bool, approvalID string) bool {
	before, after := r.current.Treat(request, asked), r.draft.Treat(request, asked)
	if shift := shiftOfCall(before, after); r.Calls.count(shift) {
		key := callGroup{shift, request.Client, strings.Join(request.Tools(), ", "), gist(before), gist(after)}
		if r.groups[key] == nil {
			// A title is made of one call's arguments, and a draft's would be masked only as the draft says.
			before.Terms.Title, after.Terms.Title = "", ""
			r.groups[key] = &CallShift{Shift: shift, Client: key.client, Tool: key.tool, Before: before, After: after}
		}
		group := r.groups[key]
		if group.Count++; approvalID != "" && len(group.Examples) < maxExamples {
			group.Examples = append(group.Examples, approvalID)
		}
	}
	return r.hasTime()
}

func gist(t approval.Treatment) string {
	if t.Refusal != nil {
		return t.Refusal.Cause
	}
	return fmt.Sprint(t.Effect, t.RuleName())
}

func (r *replay) open(a store.Judgeable) bool {
	forecast := r.grant
	if a.Status == approval.Pending {
		forecast = r.pending
	}
	if shift := forecast(a); r.Open.count(shift.Shift) {
		r.OpenShifts = append(r.OpenShifts, shift.of(a.Approval))
	}
	return r.hasTime()
}

func (s OpenShift) of(a *approval.Approval) OpenShift {
	s.ApprovalID, s.Title, s.Client, s.Status = a.ID, a.Masked().Terms.Title, a.Client, a.Status
	return s
}

func (r *replay) pending(a store.Judgeable) OpenShift {
	switch after := a.Rerouted(r.draft, a.Deciders, a.Now); {
	case after.Status == approval.Stale:
		return OpenShift{Shift: NowStale, Code: after.StaleReason, Detail: after.Note}
	case after.Status == approval.Granted:
		return OpenShift{Shift: NowGranted, Detail: fmt.Sprintf("The votes already cast meet rule %q.", after.Terms.Rule())}
	case !after.Terms.SameRouting(a.Terms):
		return OpenShift{Shift: NowRerouted, Detail: describeRerouting(a.Terms, after.Terms)}
	default:
		return OpenShift{}
	}
}

// SameSeats describes a re-routing that leaves the rule and its seats as they were.
const SameSeats = "The same approvers, but the channels, the Slack channel, the override role or the authority setting differ."

func describeRerouting(before, after approval.Terms) string {
	seats := func(t approval.Terms) string {
		return fmt.Sprintf("%s under rule %q", approval.DescribeSeats(t.Require()), t.Rule())
	}
	switch {
	case fallsBack(after) && !fallsBack(before):
		return "The draft allows such a call, but a request that is already open still waits: for " + seats(after) + "."
	case seats(before) == seats(after):
		return SameSeats
	default:
		return "From " + seats(before) + " to " + seats(after) + "."
	}
}

func fallsBack(t approval.Terms) bool {
	return slices.ContainsFunc(t.Routes, func(route approval.Route) bool { return route.Fallback })
}

func (r *replay) grant(a store.Judgeable) OpenShift {
	return obstructed(a.Obstacle(r.draft, a.Deciders, a.Now))
}

func obstructed(by *approval.Refusal) OpenShift {
	if by == nil {
		return OpenShift{}
	}
	return OpenShift{Shift: NowStale, Code: by.Code, Detail: by.Cause}
}

func (r *replay) result() Simulation {
	for _, group := range r.groups {
		r.CallShifts = append(r.CallShifts, *group)
	}
	slices.SortFunc(r.CallShifts, func(a, b CallShift) int {
		return cmp.Or(byConcern(a.Shift, b.Shift), b.Count-a.Count, cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Client, b.Client),
			cmp.Compare(gist(a.Before)+gist(a.After), gist(b.Before)+gist(b.After)))
	})
	slices.SortStableFunc(r.OpenShifts, func(a, b OpenShift) int { return byConcern(a.Shift, b.Shift) })
	r.CallShifts, r.OpenShifts = r.CallShifts[:min(len(r.CallShifts), maxListed)], r.OpenShifts[:min(len(r.OpenShifts), maxListed)]
	return r.Simulation
}
