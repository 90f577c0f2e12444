package review

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Edits is how an amendment's arguments differ from the original's, masked.
type Edits struct {
	// Changes points into the arguments. MoreChanges says that the list was cut short.
	Changes     []action.Change
	MoreChanges bool
}

// Amendment joins a request to the one that it amends, or to the one that amends it.
type Amendment struct {
	// OtherID is empty if the caller may not see the other request.
	OtherID string
	// By is the amender's decision on the original.
	By approval.Decision
	// Edits is empty once retention has erased either request.
	Edits
}

// Preview is what an amendment would do.
type Preview struct {
	// Approval is masked, and has no ID or hash.
	Approval *approval.Approval
	Edits
	// Approves says that it would have the amender's approval, and StillNeeded is the seats that would be left empty.
	Approves    bool
	StillNeeded []policy.Seat
}

// PreviewAmendment changes nothing, and fails as Decide would.
func (s *Service) PreviewAmendment(ctx context.Context, caller identity.Caller, id string, edits approval.Edits, channel policy.Channel) (*Preview, error) {
	if caller.Person == nil {
		return nil, errKeysNeverDecide
	}
	// It takes no reason, because seeing one masked would confirm a guess at a masked value and leave no record.
	vote := approval.TrialVote(approval.Amend, channel)
	vote.Edits = edits
	if err := vote.Check(); err != nil {
		return nil, err
	}
	amendment, err := s.withAmendment(ctx, caller, id, vote, false, func(lifecycle.Locked, *approval.Approval, *approval.Approval) error { return nil })
	if err != nil {
		return nil, err
	}
	original, err := s.lifecycle.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	preview := &Preview{Approval: amendment, Edits: editsBetween(*original.Approval, *amendment), Approves: amendment.DecisionBy(personID(caller)) != nil}
	if amendment.Status == approval.Pending {
		preview.StillNeeded = amendment.Progress().Missing()
	}
	// A call gets its keyed hash only when it is stored, and the plain one would confirm a guess too.
	amendment.ID, amendment.Hash, amendment.Decisions = "", "", nil
	return preview, nil
}

// amendments reads the request that this one amends, and the one that amends it. Either may be nil.
func (h history) amendments() (amends, amendedTo *Amendment, err error) {
	original, err := h.read(h.of.Amends)
	if err != nil {
		return nil, nil, err
	}
	if original != nil {
		amends = h.amendment(original, h.of, original)
	}
	amendment, err := h.read(h.of.AmendedTo)
	if amendment != nil {
		amendedTo = h.amendment(h.of, amendment, amendment)
	}
	return amends, amendedTo, err
}

func (h history) amendment(original, amendment, other *approval.Approval) *Amendment {
	decisions := original.Masked().WithShownHashes().Decisions
	found := &Amendment{By: decisions[len(decisions)-1]}
	if lifecycle.CanSee(h.caller, other) {
		found.OtherID = other.ID
	}
	if original.ErasedAt == nil && amendment.ErasedAt == nil {
		found.Edits = editsBetween(*original, *amendment)
	}
	return found
}

// editsBetween masks each call by the rules of both.
func editsBetween(original, amendment approval.Approval) Edits {
	redact := slices.Concat(original.Requirement.Redact, amendment.Requirement.Redact)
	changes := action.Diff(original.Request.Masked(redact).Arguments, amendment.Request.Masked(redact).Arguments)
	var pointerBytes int
	for i, change := range changes {
		if i == maxChanges || pointerBytes > maxPointerBytes {
			return Edits{Changes: changes[:i], MoreChanges: true}
		}
		pointerBytes += len(change.Pointer)
	}
	return Edits{Changes: changes}
}
