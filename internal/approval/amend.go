package approval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

const maxEdits = 100

// Edits holds the new value at each JSON pointer into a call's arguments.
type Edits map[string]action.JSON

// Amendment is the call that an approver put in the place of another.
type Amendment struct {
	ApprovalID string
	Arguments  action.JSON
}

// Amended is a call that an approver has amended.
type Amended struct {
	// Original is the call's own approval. Latest is the one that took its place, after any further amendments.
	Original, Latest *Approval
}

// Editable lists the pointers that an approver can edit in this call: those that its rule names, unless the value is
// masked. The approval must not be masked yet.
func (a *Approval) Editable() []string {
	if a.Kind != Single || a.Unreadable || len(a.Requirement.Editable) == 0 {
		return nil
	}
	masked := a.Masked().Arguments
	return slices.DeleteFunc(slices.Clone(a.Requirement.Editable), func(pointer string) bool { return differAt(pointer, a.Arguments, masked) })
}

// ShowsEditableValue reports whether Editable lists anything, for an approval that has been masked already.
func (a *Approval) ShowsEditableValue() bool {
	return slices.ContainsFunc(a.Editable(), func(pointer string) bool {
		value, _ := a.Arguments.At(pointer)
		return !strings.Contains(string(value), strings.TrimSuffix(action.MaskText, "]"))
	})
}

func differAt(pointer string, a, b action.JSON) bool {
	inA, _ := a.At(pointer)
	inB, _ := b.At(pointer)
	return inA != inB
}

// Edited returns the attempt that asks for the call with these edits. Its errors are Invalid.
func (a *Approval) Edited(edits Edits) (*Attempt, error) {
	if a.Kind != Single || a.Unreadable || a.ErasedAt != nil {
		return nil, invalid("Only a single call, whose arguments can still be read, can be amended.")
	}
	attempt := &Attempt{Request: a.Request, Intent: Ask}
	pointers := slices.Sorted(maps.Keys(edits))
	for _, pointer := range pointers {
		shown, ok := visible.Line(policy.Shorten(pointer, maxShownValue)), false
		if !slices.ContainsFunc(a.Requirement.Editable, func(editable string) bool { return action.Within(pointer, editable) }) {
			return nil, invalid("%s is not one of the values that rule %q lets an approver edit.", shown, a.Requirement.Rule())
		}
		if attempt.Arguments, ok = attempt.Arguments.With(pointer, edits[pointer]); !ok {
			return nil, invalid("The arguments have no place for a value at %s.", shown)
		}
	}
	before, after := a.Masked().Arguments, attempt.Masked(a.Requirement.Redact).Arguments
	for _, pointer := range pointers {
		if differAt(pointer, a.Arguments, before) || differAt(pointer, attempt.Arguments, after) {
			return nil, invalid("The value at %s is masked, or would be, so it cannot be edited.", visible.Line(pointer))
		}
	}
	// A value can be masked because of its neighbor, as in {"name":"API_KEY","value":"…"}.
	for _, changed := range action.Changed(before, after) {
		if !slices.ContainsFunc(pointers, func(pointer string) bool { return action.Within(changed, pointer) }) && differAt(changed, a.Arguments, before) {
			return nil, invalid("These edits would change how the value at %s is masked, so they cannot be made.", visible.Line(changed))
		}
	}
	if attempt.Arguments == a.Arguments {
		return nil, invalid("These edits change nothing. Approve the request instead.")
	}
	// The hook worked these out from the old input. Rules must not take them for the new one's.
	changed := slices.DeleteFunc(pointers, func(pointer string) bool { return !differAt(pointer, a.Arguments, attempt.Arguments) })
	if slices.ContainsFunc(changed, mayChangePaths) {
		attempt.Arguments = attempt.Arguments.Without("_paths")
	}
	attempt.KeyedHash, attempt.Hash = "", action.OperationHash(a.ClientProfile, a.Tool, attempt.Arguments)
	return attempt, nil
}

// mayChangePaths is false only for the text that a coding agent's tool puts in a file, or replaces there.
func mayChangePaths(pointer string) bool {
	return !slices.ContainsFunc([]string{"/content", "/old_string", "/new_string", "/new_source", "/edits"},
		func(text string) bool { return action.Within(pointer, text) })
}

// Amend closes a pending request as denied, and returns a pending one for the edited call, which has the amender's
// approval if they can give it. facts are those of the edited call, and its People hold the amender and all who have voted.
// After an error the request is unchanged.
func (a *Approval) Amend(vote Vote, voterID string, edited *Attempt, facts Facts) (*Approval, error) {
	if err := a.Requirement.CheckStepUp(vote); err != nil {
		return nil, err
	}
	amendment, err := a.openAmendment(edited, facts)
	if err != nil {
		return nil, err
	}
	approve := Vote{Choice: Approve, Channel: vote.Channel, Reason: vote.Reason, Unconfirmed: vote.Unconfirmed, Assertion: vote.Assertion}
	_, err = amendment.Decide(approve, voterID, facts.People, facts.Now)
	if err != nil && !problem.Is(err, problem.NotEligible) && !problem.Is(err, problem.StepUpRequired) {
		return nil, err
	}
	vote.Choice = Deny
	if _, err := a.Decide(vote, voterID, facts.People, facts.Now); err != nil {
		return nil, err
	}
	a.AmendedTo = amendment.ID
	return amendment, nil
}

// CheckAmender refuses anyone who could not deny the request now.
func (p Progress) CheckAmender(person Authority) error {
	_, err := p.checkVote(person, Deny, "")
	return err
}

func (a *Approval) openAmendment(edited *Attempt, facts Facts) (*Approval, error) {
	// This is not left to the judge, which would replace an open request that has other preconditions.
	if facts.Approval != nil {
		return nil, askedAlready(facts.Approval)
	}
	masksMore := facts.Policy.MasksLessThan(a)
	if masksMore {
		facts.Match = facts.Match.WithoutValues()
	}
	judgement := Judge(edited, facts)
	switch judgement.Result {
	case OpenRequest:
	case RefuseCall:
		return nil, invalid("The edited call would be refused. %s", judgement.Refusal.Cause)
	default:
		return nil, askedAlready(judgement.Approval)
	}
	amendment := judgement.Approval
	amendment.Amends, amendment.PersonID, amendment.Deciders, amendment.ReadAt = a.ID, a.PersonID, facts.People, facts.Now
	rule, requirement := facts.Match.Rule, &amendment.Requirement
	if facts.Match.Allows() {
		// Its own rule asks nobody, so it is asked about as the original was.
		own := *requirement
		*requirement = a.Requirement
		requirement.Subject, requirement.SubjectSource, requirement.Limits, requirement.Remember = own.Subject, own.SubjectSource, own.Limits, nil
		requirement.Quorums = slices.Clone(a.Requirement.Quorums)
		requirement.demand(slices.DeleteFunc(own.Quorums, isFallback), true)
		requirement.Redact = union(requirement.Redact, own.Redact)
		amendment.ExpiresAt = Open("", amendment.Request, *requirement, facts.Now).ExpiresAt
		rule = cmp.Or(facts.Policy.Match(&a.Request, facts.Now).Rule, rule)
	}
	if masksMore {
		requirement.Remember = requirement.Remember.withoutValues()
	}
	requirement.Redact = union(requirement.Redact, a.Requirement.Redact)
	requirement.Title = facts.Policy.titleOf(rule, &amendment.Request, requirement.Redact, facts.Now)
	return amendment, nil
}

func askedAlready(other *Approval) error {
	return invalid("The edited call has been asked for already, and that request is %s.", other.Status)
}

// amended keeps the original of an amended call from being released, and points its caller to the amendment.
func (j *judge) amended() *Judgement {
	if j.Amended == nil {
		return nil
	}
	original, latest := j.Amended.Original, j.Amended.Latest
	switch {
	case latest.Status.Open() && !latest.Overdue(j.Now):
		refusal := original.whyDenied(WasAmended)
		refusal.Amendment = &Amendment{ApprovalID: latest.ID, Arguments: latest.Arguments}
		return &Judgement{Result: RefuseCall, Refusal: refusal, Approval: original}
	case j.OperationKey == "" && j.ApprovalID == "":
		// Its denial refuses it for as long as any other would.
		return nil
	case j.Intent == Ask:
		return shown(original)
	default:
		return &Judgement{Result: RefuseCall, Refusal: original.whyEnded(), Approval: original}
	}
}
