package review

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Reveal returns an approval without the masks that the policy does not list, and records who looked.
// Only an eligible approver may.
func (s *Service) Reveal(ctx context.Context, caller identity.Caller, id string) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, problem.New(problem.NotEligible, "Only a person can reveal masked values; a client key cannot.")
	}
	var found *approval.Approval
	_, err := s.modify(ctx, caller, id, false, func(c lifecycle.Locked, a *approval.Approval) error {
		if err := a.Progress().CheckEligible(c.People[caller.Person.PersonID]); err != nil {
			return err
		}
		if err := s.admitToken(c.Tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		found = a
		c.Emit(audit.Revealed, lifecycle.PayloadOf(a))
		return nil
	})
	if err != nil {
		return nil, err
	}
	revealed := found.Revealed().WithShownHashes()
	for i, decision := range shownTo(caller, found).Decisions {
		revealed.Decisions[i].Assertion = decision.Assertion
	}
	return revealed, nil
}

// shownTo masks an approval for a caller. Only the client that asked, which knows the masked values, gets the plain
// hashes and its metadata as it was.
func shownTo(caller identity.Caller, a *approval.Approval) *approval.Approval {
	shown := a.Masked()
	if !seesTotals(caller) {
		shown.Requirement.Limits = nil
	}
	if lifecycle.OwnsApproval(caller, a) {
		shown.Metadata = a.Metadata
		return shown
	}
	// An auditor may export every signature.
	if !caller.SeesAll() {
		shown.WithholdSignatures()
	}
	return shown.WithShownHashes()
}

// shownInList is shownTo for an approval that is listed without its members.
func shownInList(tx *database.Tx, caller identity.Caller, a *approval.Approval) (shown *approval.Approval, err error) {
	if a.HasFreeText() || a.HasSignedVote() {
		if a, err = lifecycle.WithMembers(tx, a); err != nil {
			return nil, err
		}
	}
	shown = shownTo(caller, a)
	shown.Members = nil
	return shown, nil
}

// maskTimeline masks what events quote, since an event may be older than the rule that masks it.
func maskTimeline(timeline []Event, a *approval.Approval) {
	maskText := a.MaskText(a.Requirement.Redact)
	for i := range timeline {
		timeline[i].Payload.MaskQuoted(maskText)
	}
}
