package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Change is one key of a rule or a limit with two different values. An empty value is one that is not set.
type Change struct {
	Key, Before, After string
}

func (c Change) String() string {
	return fmt.Sprintf("%s: %s → %s", c.Key, cmp.Or(c.Before, "not set"), cmp.Or(c.After, "not set"))
}

// DescribeChanges puts changes on one line.
func DescribeChanges(changes []Change) string {
	return joined(changes, "; ", Change.String)
}

// Edit is what became of a rule or a limit from one policy to the next.
type Edit string

// The edits. A rule that is Moved may have changes too.
const (
	Added   Edit = "added"
	Removed Edit = "removed"
	Moved   Edit = "moved"
	Edited  Edit = "edited"
)

// RuleChange is one rule that differs between two policies.
type RuleChange struct {
	Rule    string
	Edit    Edit
	Changes []Change
}

// Compare lists the rules that differ in anything but layout and comments. If there are none, and CompareLimits
// finds none, the two policies treat every call alike.
func Compare(before, after *Policy) (changed []RuleChange) {
	var (
		earlier = map[string]int{}
		kept    = map[string]bool{}
		// furthest is the latest earlier position among the rules seen so far.
		furthest int
	)
	for i, rule := range before.Rules {
		earlier[rule.Name] = i
	}
	for _, rule := range after.Rules {
		at, existed := earlier[rule.Name]
		if !existed {
			changed = append(changed, RuleChange{Rule: rule.Name, Edit: Added})
			continue
		}
		was := before.Rules[at]
		changes := slices.Concat(differing(was.matchers(), rule.matchers()), was.ChangesTo(rule))
		if at < furthest {
			changed = append(changed, RuleChange{rule.Name, Moved, changes})
		} else if len(changes) > 0 {
			changed = append(changed, RuleChange{rule.Name, Edited, changes})
		}
		kept[rule.Name], furthest = true, max(furthest, at)
	}
	if changes := before.Default.ChangesTo(after.Default); len(changes) > 0 {
		changed = append(changed, RuleChange{after.Default.Name, Edited, changes})
	}
	for _, rule := range before.Rules {
		if !kept[rule.Name] {
			changed = append(changed, RuleChange{Rule: rule.Name, Edit: Removed})
		}
	}
	return append(changed, compareChanges(before.Changes, after.Changes)...)
}

// ChangesTo lists the settings that differ in another rule. It leaves out the keys that say which calls a rule matches.
func (r *Rule) ChangesTo(other *Rule) []Change { return differing(r.settings(), other.settings()) }

// SettingsWhenAllowed keeps of an allow rule only the settings that bear on a call for which nobody is asked.
func (r *Rule) SettingsWhenAllowed() *Rule {
	return &Rule{ReportWithin: r.ReportWithin, Audience: r.Audience, Redact: r.asking.Redact, subject: r.subject}
}

type setting struct{ key, value string }

func differing(before, after []setting) (changes []Change) {
	for i, was := range before {
		if was != after[i] {
			changes = append(changes, Change{was.key, was.value, after[i].value})
		}
	}
	return changes
}

func (m *Matcher) matchers() []setting {
	return []setting{
		{"tool", formatSet(m.Tools)}, {"client", formatSet(m.Clients)}, {"client_profile", formatSet(m.ClientProfiles)}, {"when", m.when.String()},
	}
}

func (r *Rule) settings() []setting {
	channels := joined(r.Channels, ", ", func(c Channel) string {
		if c == API && !r.ListsAPI {
			// Only a rule that lists it lets people decide their own calls with a token.
			return "api (by default)"
		}
		return string(c)
	})
	require, stages := formatSeats(r.Require), ""
	if len(r.LaterStages) > 0 {
		require, stages = "", formatStages(r.Stages())
	}
	return []setting{
		{"effect", string(r.Effect)},
		{"require", require},
		{"stages", stages},
		{"escalate", r.Escalate.String()},
		{"title", r.title.String()},
		{"subject", r.subject.String()},
		{"reason_code", r.ReasonCode},
		{"risk", string(r.Risk)},
		{"decide_within", FormatDuration(r.DecideWithin)},
		{"use_within", FormatDuration(r.UseWithin)},
		{"report_within", FormatDuration(r.ReportWithin)},
		{"deny_for", FormatDuration(r.DenyFor)},
		{"authority", string(r.Authority)},
		{"require_preconditions", formatSet(r.RequirePreconditions)},
		{"channels", channels},
		{"step_up", string(r.StepUp)},
		{"redact", formatSet(r.Redact)},
		{"override_role", r.OverrideRole},
		{"allow_scope", strconv.FormatBool(r.AllowScope)},
		{"audience", r.Audience},
		{"editable", formatSet(r.Editable)},
		{"remember", r.Remember.String()},
		{"notify", r.SlackChannel},
	}
}

func (e *expression) String() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.source)
}

func formatSeats(seats []Seat) string {
	return joined(seats, " and ", func(s Seat) string { return fmt.Sprintf("%d %s", s.Count, s.Role) })
}

func formatSet(values []string) string { return strings.Join(union(values, nil), ", ") }

// FormatDuration writes a duration as a policy would: 1h or 7d, where Go would write 1h0m0s or 168h0m0s.
func FormatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d > day && d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	default:
		return d.String()
	}
}

func joined[T any](values []T, separator string, format func(T) string) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = format(value)
	}
	return strings.Join(parts, separator)
}
