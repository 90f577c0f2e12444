package review

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

var errSignedOther = problem.New(problem.StepUpRequired,
	"Your passkey signed a different decision, or the request changed while it did. Read the request, and decide again.")

// Challenge asks for one of the caller's passkeys to sign a vote on the web. It refuses a vote that Decide would, so that
// nobody signs in vain.
func (s *Service) Challenge(ctx context.Context, caller identity.Caller, id string, vote approval.Vote) (passkey.Options, error) {
	if caller.Person == nil {
		return passkey.Options{}, errKeysNeverDecide
	}
	if err := vote.Check(); err != nil {
		return passkey.Options{}, err
	}
	vote.Assertion = approval.TrialVote(vote.Choice, policy.Web).Assertion
	var statement approval.Statement
	note := func(c lifecycle.Locked, a, amendment *approval.Approval) (err error) {
		statement, err = statementOf(c, a, amendment, caller, vote)
		return err
	}
	var err error
	if vote.Choice == approval.Amend {
		_, err = s.withAmendment(ctx, caller, id, vote, false, note)
	} else {
		_, err = s.modify(ctx, caller, id, false, func(c lifecycle.Locked, a *approval.Approval) error {
			if !lifecycle.CanSee(caller, a) {
				return store.ErrNoApproval
			}
			// The vote is not saved, so this only tries it.
			if _, err := a.Decide(vote, personID(caller), c.People, c.Now); err != nil {
				return err
			}
			return note(c, a, nil)
		})
	}
	switch {
	case err != nil:
		return passkey.Options{}, err
	case statement == approval.Statement{}:
		return passkey.Options{}, problem.New(problem.ApprovalDecided, "You have made this amendment already.")
	}
	return s.passkeys.Challenge(ctx, caller, statement)
}

// DecideSigned is Decide with the browser's answer to a Challenge. The answer is spent even if the vote is refused.
func (s *Service) DecideSigned(ctx context.Context, caller identity.Caller, id string, vote approval.Vote, answer string) (_ *approval.Approval, err error) {
	if vote.Assertion, err = s.passkeys.Redeem(ctx, caller, answer); err != nil {
		return nil, err
	}
	return s.Decide(ctx, caller, id, vote)
}

// checkAssertion refuses a vote whose passkey signed anything else. amendment is nil unless the vote makes one.
func checkAssertion(c lifecycle.Locked, a, amendment *approval.Approval, caller identity.Caller, vote approval.Vote) error {
	if vote.Assertion == nil {
		return nil
	}
	wanted, err := statementOf(c, a, amendment, caller, vote)
	if err != nil {
		return err
	}
	if wanted.Nonce = vote.Assertion.Statement.Nonce; wanted != vote.Assertion.Statement {
		return errSignedOther
	}
	return passkey.Hold(c.Tx, vote.Assertion.PasskeyID)
}

func statementOf(c lifecycle.Locked, a, amendment *approval.Approval, caller identity.Caller, vote approval.Vote) (approval.Statement, error) {
	err := store.LoadMembers(c.Tx, a)
	if err == nil && amendment != nil {
		err = store.GiveKeyedHash(c.Tx.DataKeys(), amendment)
	}
	if err != nil {
		return approval.Statement{}, err
	}
	return a.StatementOf(vote, personID(caller), amendment)
}
