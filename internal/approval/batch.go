package approval

import (
	"fmt"
	"slices"
)

// MemberStatus is how far one member of a batch has got.
type MemberStatus string

// The statuses of a member.
const (
	MemberOpen     MemberStatus = "open"
	MemberReleased MemberStatus = "released"
	MemberStale    MemberStatus = "stale"
)

// Member is one call of a batch.
type Member struct {
	Call
	ActionID string
	Status   MemberStatus
}

// prepareBatch returns what identifies the batch. Preconditions are left out, as they are for a single call:
// a second reading of the targets must find the first request, not open a second one.
func (r *Request) prepareBatch() (content []string, err error) {
	if len(r.Members) == 0 || len(r.Members) > MaxMembers {
		return nil, invalid("members has %d entries; a batch takes 1 to %d.", len(r.Members), MaxMembers)
	}
	seen := make(map[string]bool, len(r.Members))
	for i := range r.Members {
		member, path := &r.Members[i], fmt.Sprintf("members[%d].", i)
		if member.ActionID == "" || seen[member.ActionID] {
			return nil, invalid("%saction_id is required and must differ from the other members'.", path)
		}
		seen[member.ActionID], member.Status = true, MemberOpen
		if err := CheckText(path+"action_id", member.ActionID, MaxNameBytes); err != nil {
			return nil, err
		}
		if err := member.prepare(path, r.ClientProfile); err != nil {
			return nil, err
		}
		if _, ok := r.Caps.amountOf(member.Arguments); !ok {
			return nil, invalid("%sarguments has no amount of zero or more at max_total's pointer.", path)
		}
		// A target that folds case could read the other spelling, which the total did not count.
		if r.Caps.MaxTotal != nil {
			if _, found := member.Arguments.CaseTwin(); found {
				return nil, invalid("%sarguments has two keys that differ only in letter case, so max_total cannot count it.", path)
			}
		}
		content = append(content, digest(member.ActionID, member.Hash, member.ToolVersion))
	}
	slices.Sort(content)
	return content, nil
}

func (a *Approval) memberPortion(attempt *Attempt) (portion, *Refusal) {
	i := slices.IndexFunc(a.Members, func(m Member) bool { return m.ActionID == attempt.ActionID })
	if i < 0 {
		return portion{}, refuse(NotApproved, "The batch has no member with this action_id.")
	}
	member := &a.Members[i]
	if changed := append(a.changedOrigin(attempt.Origin), member.changed(attempt.Call)...); len(changed) > 0 {
		return portion{}, actionChanged(changed)
	}
	amount, _ := a.Caps.amountOf(member.Arguments) // Checked when the batch was opened.
	return portion{slot: member.ActionID, member: member, target: &member.Preconditions, amount: amount}, nil
}

// changedTargets compares the targets of a batch that is asked for again with those under review.
func (a *Approval) changedTargets(members []Member) (changed []string) {
	reviewed := make(map[string]Call, len(a.Members))
	for _, member := range a.Members {
		reviewed[member.ActionID] = member.Call
	}
	for i, member := range members {
		if member.Preconditions != "" && member.Preconditions != reviewed[member.ActionID].Preconditions {
			changed = append(changed, fmt.Sprintf("/members/%d/preconditions", i))
		}
	}
	return changed
}

func memberTools(members []Member) []string {
	tools := make([]string, len(members))
	for i, member := range members {
		tools[i] = member.Tool
	}
	slices.Sort(tools)
	return slices.Compact(tools)
}
