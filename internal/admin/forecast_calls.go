package admin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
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
	shift                                Shift
	client, tool, before, after, changes string
}

func (r *replay) hasTime() bool {
	late := time.Now().After(r.stopAt)
	r.Partial = r.Partial || late
	return !late
}

func (t *Tally) count(shift Shift, masked bool) (changed bool) {
	if t.Total++; masked {
		t.Masked++
	}
	if shift != Unchanged {
		t.Shifts[shift]++
	}
	return shift != Unchanged
}

func (r *replay) call(call store.PastCall) bool {
	switch {
	case call.Erased:
		r.NotReplayed.Erased++
	case call.UnderScope:
		r.NotReplayed.UnderScope++
	case call.RefusedForHistory:
		r.NotReplayed.RefusedForHistory++
	default:
		r.compare(call)
	}
	return r.hasTime()
}

func (r *replay) compare(call store.PastCall) {
	before, after := r.current.Treat(call.Request, call.Asked), r.draft.Treat(call.Request, call.Asked)
	changes, masked := before.ChangesTo(after), call.HoldsMask()
	shift := shiftOfCall(before, after, changes)
	if !r.Calls.count(shift, masked) {
		return
	}
	key := callGroup{shift, call.Client, strings.Join(call.Tools(), ", "), gist(before), gist(after), policy.DescribeChanges(changes)}
	if r.groups[key] == nil {
		// These belong to one call, and the group stands for many.
		before.Terms.Title, after.Terms.Title, before.OnBehalfOf, after.OnBehalfOf = "", "", "", ""
		r.groups[key] = &CallShift{Shift: shift, Client: key.client, Tool: key.tool, Before: before, After: after, Changes: changes}
	}
	group := r.groups[key]
	if group.Count++; masked {
		group.Masked++
	}
	if call.ApprovalID != "" && len(group.Examples) < maxExamples {
		group.Examples = append(group.Examples, call.ApprovalID)
	}
}

func gist(t approval.Treatment) string {
	if t.Refusal != nil {
		return t.Refusal.Cause
	}
	return fmt.Sprint(t.Effect, t.RuleName())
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
