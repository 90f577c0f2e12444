package policy

import (
	"slices"
	"strings"
)

// LimitChange is one limit that differs between two policies.
type LimitChange struct {
	// Limit is the later one, unless it was removed.
	Limit   *Limit
	Edit    Edit
	Changes []Change
	// NewTotals says that it does not go on with the totals of the earlier policy.
	NewTotals bool
}

// CompareLimits lists the limits that differ in anything but layout, comments and order.
func CompareLimits(before, after *Policy) (changed []LimitChange) {
	for _, limit := range after.Limits {
		was := before.Limit(limit.Name)
		if was == nil {
			changed = append(changed, LimitChange{Limit: limit, Edit: Added, NewTotals: true})
		} else if changes := differing(was.settings(), limit.settings()); len(changes) > 0 {
			changed = append(changed, LimitChange{limit, Edited, changes, was.ID != limit.ID})
		}
	}
	for _, limit := range before.Limits {
		if after.Limit(limit.Name) == nil {
			changed = append(changed, LimitChange{Limit: limit, Edit: Removed})
		}
	}
	return changed
}

func (l *Limit) settings() []setting {
	return slices.Concat(l.matchers(), []setting{
		{"name", l.Name},
		{"sum", l.sum.String()},
		{"max", l.Max.String()},
		{"per", FormatDuration(l.Per)},
		{"by", l.formatBy()},
		{"over", string(l.Over)},
		{"require", formatStages(l.Stages())},
	})
}

func (l *Limit) formatBy() string { return joined(l.by, ", ", (*expression).String) }

// Describe words a limit on one line.
func (l *Limit) Describe() string {
	text := "at most " + l.Max.String() + " calls"
	if !l.CountsCalls() {
		text = "at most " + l.Max.String() + " of " + l.sum.String()
	}
	if text += " per " + FormatDuration(l.Per); len(l.by) > 0 {
		text += ", by " + l.formatBy()
	}
	if l.Over == Deny {
		text += "; then refused"
	} else {
		text += "; then approval by " + formatStages(l.Stages())
	}
	return strings.Join(strings.Fields(text), " ")
}
