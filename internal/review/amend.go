package review

import (
	"context"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/store"
)

func (s *Service) amend(ctx context.Context, caller identity.Caller, id string, vote approval.Vote) (*approval.Approval, error) {
	// It holds the client's lock, as a denial does, so that no attempt sees one request without the other.
	return s.withAmendment(ctx, caller, id, vote, true, func(c lifecycle.Locked, original, amendment *approval.Approval) error {
		if err := checkAssertion(c, original, amendment, caller, vote); err != nil {
			return err
		}
		return s.saveAmendment(c, original, amendment, personID(caller))
	})
}

// withAmendment works out an amendment, stores nothing and calls use with it, unless the caller has made it already.
func (s *Service) withAmendment(ctx context.Context, caller identity.Caller, id string, vote approval.Vote, holdClient bool,
	use func(c lifecycle.Locked, original, amendment *approval.Approval) error,
) (*approval.Approval, error) {
	var amendment *approval.Approval
	_, err := s.modify(ctx, caller, id, holdClient, func(c lifecycle.Locked, a *approval.Approval) (err error) {
		if err := s.admitToken(c.Tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		if amendment, err = repeatedAmendment(c, a, caller, vote); amendment != nil || err != nil {
			return err
		}
		if err := a.Progress().CheckAmender(c.People[personID(caller)]); err != nil {
			return err
		}
		edited, err := a.Edited(vote.Edits)
		if err != nil {
			return err
		}
		facts, err := s.amendmentFacts(c, edited)
		if err != nil {
			return err
		}
		vote.Reason = c.Mask(a, vote.Reason)
		if amendment, err = a.Amend(vote, personID(caller), edited, facts); err != nil {
			return err
		}
		return use(c, a, amendment)
	})
	if err != nil {
		return nil, err
	}
	return shownTo(caller, amendment), nil
}

// repeatedAmendment finds the amendment that this person has already made with the same edits, or returns nil.
func repeatedAmendment(c lifecycle.Locked, a *approval.Approval, caller identity.Caller, vote approval.Vote) (*approval.Approval, error) {
	if own := a.DecisionBy(personID(caller)); a.AmendedTo == "" || own == nil || own.Choice != approval.Deny {
		return nil, nil
	}
	edited, err := a.Edited(vote.Edits)
	if err != nil {
		return nil, err
	}
	made, err := store.Read(c.Tx, a.AmendedTo)
	if err != nil || made.Approval.Hash != edited.Hash {
		return nil, err
	}
	return made.Approval, store.LoadDeciders(c.Tx.Query(), made.Approval)
}

func (s *Service) amendmentFacts(c lifecycle.Locked, edited *approval.Attempt) (facts approval.Facts, err error) {
	facts = approval.Facts{Now: c.Now, NewID: store.NewID(), People: c.People}
	if facts.Policy, err = s.lifecycle.Policy(c.Tx, c.PolicyVersion); err != nil {
		return facts, err
	}
	facts.Match = store.KeyedMatch(c.Tx.DataKeys(), facts.Policy.Match(&edited.Request, c.Now))
	err = store.ReadAmendmentFacts(c.Tx, edited, &facts)
	return facts, err
}

func (s *Service) saveAmendment(c lifecycle.Locked, original, amendment *approval.Approval, amenderID string) error {
	// Locking an earlier request for the edited call records its deadline, which makes room for this one.
	overdue, err := store.OpenOfCall(c.Tx, &amendment.Request)
	if err == nil && len(overdue) > 0 {
		_, err = s.lifecycle.Lock(c.Writer, store.Selection{IDs: overdue})
	}
	if err != nil {
		return c.Fail(err)
	}
	saveVote(c, original, original.DecisionBy(amenderID))
	payload := lifecycle.PayloadOf(original)
	payload.Details = map[string]string{"amended_to": amendment.ID}
	for _, pointer := range action.Changed(original.Masked().Arguments, amendment.Masked().Arguments) {
		payload.Changed = append(payload.Changed, visible.Line("/arguments"+pointer))
	}
	payload.Changed = payload.Changed[:min(len(payload.Changed), maxChanges)]
	c.Emit(audit.Amended, payload)

	// It is stored as it was opened, and then the amender's vote is stored as any other is.
	opened := approval.Open(amendment.ID, amendment.Request, amendment.Requirement, c.Now)
	opened.Amends, opened.PersonID, opened.SubjectKey = amendment.Amends, amendment.PersonID, amendment.SubjectKey
	c.Open(opened, false)
	stored, err := store.Read(c.Tx, amendment.ID)
	if err != nil {
		return c.Fail(err)
	}
	amendment.Number, amendment.KeyedHash = stored.Approval.Number, stored.Approval.KeyedHash
	if own := amendment.DecisionBy(amenderID); own != nil {
		saveVote(c, amendment, own)
	}
	return nil
}
