package policy

import (
	"maps"
	"slices"
	"time"
)

const (
	changesName = "changes"
	// changesDeadline allows for approvers in other time zones.
	changesDeadline = 24 * time.Hour
)

// changesKeys are the settings of a rule that changes takes. The rest would let one person act alone, let an approver
// edit what the author proposed, or mean nothing for a change.
var changesKeys = []string{"require", "stages", "escalate", "step_up", "risk", "decide_within", "deny_for", "channels", "notify"}

// changes reads who must approve what admins change.
func (f field) changes() *Rule {
	rule := newRule(changesName)
	rule.Line, rule.Risk, rule.DecideWithin, rule.UseWithin = f.node.Line, High, changesDeadline, changesDeadline
	known := settingKeys(rule)
	maps.DeleteFunc(known, func(key string, _ func(field)) bool { return !slices.Contains(changesKeys, key) })
	switch given := f.mapping(known); {
	case given == nil:
	case given["require"] == 0 && given["stages"] == 0:
		f.reject("say who approves, as in {require: [{role: security}]}")
	case slices.ContainsFunc(rule.Seats(), func(seat Seat) bool { return seat.Role == RequesterRole }):
		f.reject("the role %q would have admins approve their own changes", RequesterRole)
	default:
		f.checkStages(rule, given)
		f.checkStepUp(rule)
	}
	return rule
}

// compareChanges reports a difference in who approves what admins change, as if it were a rule's.
func compareChanges(before, after *Rule) []RuleChange {
	switch {
	case before == nil && after == nil:
	case before == nil:
		return []RuleChange{{Rule: changesName, Edit: Added}}
	case after == nil:
		return []RuleChange{{Rule: changesName, Edit: Removed}}
	case len(before.ChangesTo(after)) > 0:
		return []RuleChange{{changesName, Edited, before.ChangesTo(after)}}
	}
	return nil
}
