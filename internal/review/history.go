package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// A request can have a megabyte of preconditions, so the list of those that changed stops at one of these limits.
const (
	maxChanges      = 100
	maxPointerBytes = 64 << 10
)

// Replaced is the earlier approval of the same call.
type Replaced struct {
	// ID and Summary are empty if the caller may not see that approval itself.
	ID, Summary string
	Status      approval.Status
	// Changes points into the approval as the API shows it.
	Changes []action.Change
	// MoreChanges says that more preconditions changed than are listed.
	MoreChanges bool
	// Erased says that retention has left nothing to compare.
	Erased bool
	// MayHaveRun says that a restore voided it. Summary then says so to every caller.
	MayHaveRun bool
}

// history reads what came before an approval, on behalf of a caller who may see that approval.
type history struct {
	tx     *database.Tx
	caller identity.Caller
	of     *approval.Approval
}

// read returns nil if there is no such approval.
func (h history) read(id string) (*approval.Approval, error) {
	found, err := store.Read(h.tx, id)
	if errors.Is(err, store.ErrNoApproval) {
		return nil, nil
	}
	return found.Approval, err
}

// mayKnowAll reports whether the caller may decide or audit this call. They are then shown its earlier releases, even
// under approvals that they may not see.
func (h history) mayKnowAll() bool {
	return h.caller.SeesAll() || h.caller.Person != nil && h.of.Progress().IsEligible(*h.caller.Person)
}

func (h history) replaced() (*Replaced, error) {
	earlier, err := h.read(h.of.Replaces)
	if earlier == nil {
		return nil, err
	}
	if err := store.LoadMembers(h.tx, earlier); err != nil {
		return nil, err
	}
	replaced := &Replaced{Status: earlier.Status, Erased: earlier.ErasedAt != nil || h.of.ErasedAt != nil}
	if !replaced.Erased {
		replaced.Changes, replaced.MoreChanges = changesBetween(*earlier, *h.of)
	}
	if earlier.MayHaveRun() {
		replaced.MayHaveRun, replaced.Summary = true, earlier.Summary()
	}
	if lifecycle.CanSee(h.caller, earlier) {
		replaced.ID, replaced.Summary = earlier.ID, earlier.Masked().Summary()
	}
	return replaced, nil
}

func (h history) denials(ids []string) (denials []*approval.Approval, err error) {
	for _, id := range ids {
		denied, err := h.read(id)
		if err != nil {
			return nil, err
		}
		if denied != nil && lifecycle.CanSee(h.caller, denied) {
			if denied, err = shownInList(h.tx, h.caller, denied); err != nil {
				return nil, err
			}
			denials = append(denials, denied)
		}
	}
	return denials, nil
}

func (h history) releases(found []approval.Execution) (releases []approval.Execution, more bool, err error) {
	for _, release := range found {
		under, err := h.read(release.ApprovalID)
		if err != nil {
			return nil, false, err
		}
		// The detail may quote a secret that only its own approval knows to mask.
		release.Detail = ""
		// The page tells which member was released by comparing hashes.
		released, _ := h.of.CallWith(release.OperationHash)
		release.OperationHash = released.ShownHash()
		if release.Reference, err = lifecycle.MaskAbout(h.tx, under, h.of.MaskText(h.of.Requirement.Redact)(release.Reference)); err != nil {
			return nil, false, err
		}
		if under == nil || !lifecycle.CanSee(h.caller, under) {
			owns := under == nil && lifecycle.OwnsCall(h.caller, release.ClientID, release.OnBehalfOf)
			if !owns && !h.mayKnowAll() {
				continue
			}
			release.ApprovalID, release.Reference, release.ReportedBy = "", "", ""
		}
		releases = append(releases, release)
	}
	return releases[:min(len(releases), store.MaxRelated)], len(releases) > store.MaxRelated, nil
}

// changesBetween compares two requests for the same call, each masked by the rules of both.
func changesBetween(earlier, later approval.Approval) (changes []action.Change, more bool) {
	redact := slices.Concat(earlier.Requirement.Redact, later.Requirement.Redact)
	earlier.Requirement.Redact, later.Requirement.Redact = redact, redact
	was, is := earlier.Masked(), later.Masked()
	var pointerBytes int
	compareTargets := func(pointer string, before, after action.JSON, differ bool) {
		if more {
			return
		}
		found := action.Diff(before, after)
		if differ && before == after {
			found = []action.Change{{Before: before, After: after}}
		}
		for _, change := range found {
			if more = len(changes) == maxChanges || pointerBytes > maxPointerBytes; more {
				return
			}
			change.Pointer = pointer + change.Pointer
			changes, pointerBytes = append(changes, change), pointerBytes+len(change.Pointer)
		}
	}
	compareTargets("/preconditions", was.Preconditions, is.Preconditions, earlier.Preconditions != later.Preconditions)
	positions := make(map[string]int, len(was.Members))
	for i, member := range was.Members {
		positions[member.ActionID] = i
	}
	for i, member := range is.Members {
		if at, found := positions[member.ActionID]; found {
			compareTargets(fmt.Sprintf("/members/%d/preconditions", i), was.Members[at].Preconditions, member.Preconditions,
				earlier.Members[at].Preconditions != later.Members[i].Preconditions)
		}
	}
	return append(changes, action.Diff(describeContext(was), describeContext(is))...), more
}

func describeContext(a *approval.Approval) action.JSON {
	// Marshal cannot fail: all of this text was parsed from JSON.
	raw, _ := json.Marshal(struct {
		Prompt        string              `json:"prompt,omitempty"`
		Evidence      []approval.Evidence `json:"evidence,omitempty"`
		PolicyVersion int                 `json:"policy_version"`
		Rule          string              `json:"rule"`
		Require       string              `json:"require"`
		Risk          string              `json:"risk"`
	}{a.Prompt, a.Evidence, a.Requirement.PolicyVersion, a.Requirement.Rule(), a.Requirement.DescribeSeats(), string(a.Requirement.Risk)})
	described, _ := action.Canonical(raw)
	return described
}
