package gate

import (
	"context"

	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// Reveal returns an approval without the masks that the policy does not list, and records who looked.
// Only an eligible approver may.
func (g *Gate) Reveal(ctx context.Context, caller identity.Caller, id string) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, problem.New(problem.NotEligible, "Only a person can reveal masked values; a client key cannot.")
	}
	var found *approval.Approval
	_, err := g.modify(ctx, caller, id, false, func(c change, a *approval.Approval) error {
		if err := a.AdmitApprover(c.People[caller.Person.PersonID]); err != nil {
			return err
		}
		if err := g.admitToken(c.tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		found = a
		c.emit(audit.Revealed, payloadOf(a))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found.Revealed().WithShownHashes(), nil
}

// shownTo masks an approval for a caller. Only the client that asked, which knows the masked values, gets the plain
// hashes and its metadata as it was.
func shownTo(caller identity.Caller, a *approval.Approval) *approval.Approval {
	shown := a.Masked()
	if !ownsApproval(caller, a) {
		return shown.WithShownHashes()
	}
	shown.Metadata = a.Metadata
	return shown
}

// shownInList is shownTo for an approval that is listed without its members.
func shownInList(tx *database.Tx, caller identity.Caller, a *approval.Approval) (shown *approval.Approval, err error) {
	if a.HasFreeText() {
		if a, err = withMembers(tx, a); err != nil {
			return nil, err
		}
	}
	shown = shownTo(caller, a)
	shown.Members = nil
	return shown, nil
}

// withMembers returns a, or a copy with all its members. Text about a batch may repeat any member's secret.
func withMembers(tx *database.Tx, a *approval.Approval) (*approval.Approval, error) {
	if len(a.Members) == a.MemberCount {
		return a, nil
	}
	whole := *a
	return &whole, store.LoadMembers(tx, &whole)
}

// maskAbout masks text about an approval, which is nil for a call that a rule allowed.
func maskAbout(tx *database.Tx, a *approval.Approval, text string) (string, error) {
	if a == nil || text == "" {
		return mask.Text(text), nil
	}
	a, err := withMembers(tx, a)
	return a.MaskText(a.Terms.Redact)(text), err
}

// masked is maskAbout for text that is about to be written. The audit log can never be cleaned afterwards.
func (l *ledger) masked(a *approval.Approval, text string) string {
	text, err := maskAbout(l.tx, a, text)
	if l.err == nil {
		l.err = err
	}
	return text
}

// maskedChanges masks the pointers at which an attempt differs from its approval. A key in one may be a secret.
func (h *hearing) maskedChanges(pointers []string) (shown []string) {
	a := h.judgement.Approval
	if a == nil || len(pointers) == 0 {
		return pointers
	}
	approved, attempted := a.MaskText(a.Terms.Redact), h.attempt.MaskText(a.Terms.Redact)
	for _, pointer := range pointers {
		shown = append(shown, attempted(approved(pointer)))
	}
	return shown
}

// maskTimeline masks what events quote, since an event may be older than the rule that masks it.
func maskTimeline(timeline []Happening, a *approval.Approval) {
	maskText := a.MaskText(a.Terms.Redact)
	for i := range timeline {
		payload := &timeline[i].Payload
		payload.Reason, payload.Reference = maskText(payload.Reason), maskText(payload.Reference)
		for j, pointer := range payload.Changed {
			payload.Changed[j] = maskText(pointer)
		}
	}
}
