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

// forecaster builds a Forecast. Its visitors return false once it has run out of time.
type forecaster struct {
	Forecast
	current, draft approval.VersionedPolicy
	stopAt         time.Time
	groups         map[callGroup]*CallImpact
	past           []store.PastCall
}

type callGroup struct {
	impact                               Impact
	client, tool, before, after, changes string
}

func (f *forecaster) hasTime() bool {
	late := time.Now().After(f.stopAt)
	f.Partial = f.Partial || late
	return !late
}

func (t *Tally) count(impact Impact, masked bool) (changed bool) {
	if t.Total++; masked {
		t.Masked++
	}
	if impact != Unchanged {
		t.Impacts[impact]++
	}
	return impact != Unchanged
}

// collector returns a visitor that keeps one kind of recent call for the replay.
func (f *forecaster) collector() func(store.PastCall) bool {
	seen, bytes := 0, 0
	return func(call store.PastCall) bool {
		switch seen++; {
		case call.Erased:
			f.Skipped.Erased++
		case call.RefusedForHistory:
			f.Skipped.RefusedForHistory++
		default:
			f.past, bytes = append(f.past, call), bytes+sizeOf(&call.Request)
		}
		full := seen == maxForecast || bytes > maxReplayBytes
		f.Partial = f.Partial || full
		return !full && f.hasTime()
	}
}

func sizeOf(request *approval.Request) int {
	size := len(request.Arguments) + len(request.Preconditions) + len(request.Prompt) + len(request.Metadata)
	for _, evidence := range request.Evidence {
		size += len(evidence.Text)
	}
	for _, member := range request.Members {
		size += len(member.Arguments) + len(member.Preconditions)
	}
	return size
}

// replay judges the recent calls under both policies, oldest first, so that each meets the totals and denials before it.
func (f *forecaster) replay() {
	slices.Reverse(f.past)
	slices.SortStableFunc(f.past, func(a, b store.PastCall) int { return a.At.Compare(b.At) })
	current, draft := f.current.Rehearse(), f.draft.Rehearse()
	for _, call := range f.past {
		if !f.hasTime() {
			return
		}
		if !call.UnderScope {
			f.compare(call, rehearse(current, call), rehearse(draft, call))
			continue
		}
		if f.Skipped.UnderScope++; call.Released != nil {
			current.Release(call.Released, call.At)
			draft.Release(call.Released, call.At)
		}
	}
}

// rehearse judges a past call. Where people would be asked, they are taken to let through what ran and deny what they denied.
func rehearse(rehearsal *approval.Rehearsal, call store.PastCall) approval.Forecast {
	forecast := rehearsal.Foresee(call.Request, call.Asked, call.At)
	switch asks := forecast.Effect == policy.RequireApproval; {
	case forecast.Effect == policy.Allow && !call.NotSubmitted:
		rehearsal.Release(&call.Request, call.At)
	case asks && call.Released != nil:
		rehearsal.Release(call.Released, call.At)
	case asks && call.DeniedAt != nil:
		rehearsal.Deny(forecast, *call.DeniedAt)
	}
	return forecast.General()
}

func (f *forecaster) compare(call store.PastCall, before, after approval.Forecast) {
	for i, limit := range f.Limits {
		if slices.Contains(after.Over, limit.Limit.Name) {
			f.Limits[i].Over++
		}
	}
	changes, masked := before.ChangesTo(after), call.HoldsMask()
	impact := impactOnCall(before, after, changes)
	if !f.Calls.count(impact, masked) {
		return
	}
	key := callGroup{impact, call.Client, strings.Join(call.Tools(), ", "), summaryOf(before), summaryOf(after), policy.DescribeChanges(changes)}
	if f.groups[key] == nil {
		f.groups[key] = &CallImpact{Impact: impact, Client: key.client, Tool: key.tool, Before: before, After: after, Changes: changes}
	}
	group := f.groups[key]
	if group.Count++; masked {
		group.Masked++
	}
	if call.ApprovalID != "" {
		group.Examples = append([]string{call.ApprovalID}, group.Examples[:min(len(group.Examples), maxExamples-1)]...)
	}
}

func summaryOf(t approval.Forecast) string {
	if t.Refusal != nil {
		return t.Refusal.Cause
	}
	return fmt.Sprint(t.Effect, t.RuleName(), t.Over, t.Held(), t.Requirement.Stages())
}

func (f *forecaster) result() Forecast {
	for _, group := range f.groups {
		f.CallImpacts = append(f.CallImpacts, *group)
	}
	slices.SortFunc(f.CallImpacts, func(a, b CallImpact) int {
		return cmp.Or(byConcern(a.Impact, b.Impact), b.Count-a.Count, cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Client, b.Client),
			cmp.Compare(summaryOf(a.Before)+summaryOf(a.After), summaryOf(b.Before)+summaryOf(b.After)))
	})
	slices.SortStableFunc(f.ApprovalImpacts, func(a, b ApprovalImpact) int { return byConcern(a.Impact, b.Impact) })
	f.CallImpacts, f.ApprovalImpacts = f.CallImpacts[:min(len(f.CallImpacts), maxListed)], f.ApprovalImpacts[:min(len(f.ApprovalImpacts), maxListed)]
	return f.Forecast
}
