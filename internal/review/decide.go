package review

import (
	"context"
	"strconv"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

var (
	errKeysNeverDecide   = problem.New(problem.NotEligible, "Only a person can decide; a client key cannot.")
	errTokenCannotDecide = problem.New(problem.NotEligible,
		`This personal token was not made to decide. Use the browser, or make a token with "Let it decide" on your profile page.`)
)

// admitToken refuses a personal token that may not vote on an approval, reveal it, lift its denial or settle its outcome.
// It admits every caller who came without one.
func (s *Service) admitToken(tx *database.Tx, caller identity.Caller, a *approval.Approval, policyVersion int) error {
	if caller.Token == nil {
		return nil
	}
	if !caller.Token.Decide {
		return errTokenCannotDecide
	}
	versioned, err := s.lifecycle.Policy(tx, policyVersion)
	if err != nil {
		return err
	}
	return a.AdmitToken(*caller.Person, versioned)
}

// Decide records a person's vote, and returns the approval: for an amendment, the new one. Repeating a vote is not an error. Its problems are NotEligible,
// AuthorityUnverified, and ApprovalDecided, whose detail says who settled the request and how.
func (s *Service) Decide(ctx context.Context, caller identity.Caller, id string, vote approval.Vote) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, errKeysNeverDecide
	}
	if err := vote.Check(); err != nil {
		return nil, err
	}
	if vote.Choice == approval.Amend {
		return s.amend(ctx, caller, id, vote)
	}
	var settledIt bool
	a, err := s.modify(ctx, caller, id, vote.Choice == approval.Deny, func(c lifecycle.Locked, a *approval.Approval) error {
		if err := s.admitToken(c.Tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		if err := checkAssertion(c, a, nil, caller, vote); err != nil {
			return err
		}
		was := a.Status
		vote.Reason = c.Mask(a, vote.Reason)
		decision, err := a.Decide(vote, caller.Person.PersonID, c.People, c.Now)
		if err != nil || was != approval.Pending {
			return err
		}
		saveVote(c, a, decision)
		settledIt = a.Status != was
		return nil
	})
	if err == nil && settledIt && a.DecidedAt != nil {
		s.decided(a.Status, a.DecidedAt.Sub(a.RequestedAt))
	}
	if err == nil && a.IsChange() && a.Status == approval.Granted {
		a = s.applied(ctx, caller, a)
	}
	return a, err
}

// saveVote stores what a vote has done to a request that was pending. decision is nil if the vote was a repeat.
func saveVote(c lifecycle.Locked, a *approval.Approval, decision *approval.Decision) {
	store.SaveDecisions(c.Tx, a)
	if decision != nil {
		store.AddSearchWords(c.Tx, a.ID, decision.Name, decision.Email, decision.Reason)
		kind, payload := audit.Decided, lifecycle.PayloadOf(a)
		payload.Decision, payload.Channel, payload.Reason = string(decision.Choice), string(decision.Channel), decision.Reason
		payload.Role, payload.RoleSource = decision.Role, decision.RoleSource
		payload.Assertion, payload.Details = decision.Assertion, map[string]string{"stage": strconv.Itoa(decision.Stage + 1)}
		switch {
		case decision.Choice == approval.Override:
			kind = audit.Overridden
		case a.AmendedTo != "":
			payload.Decision = string(approval.Amend)
		case decision.Remember:
			payload.Details["remember"] = a.Requirement.Remember.Bounds(a.Tool)
		}
		c.Emit(kind, payload)
		c.SaveProgressAfter(a, decision)
	} else {
		c.SaveProgress(a)
	}
}

// LiftDenial lets a denied call be asked for again. Only an eligible approver may; the approval stays denied.
func (s *Service) LiftDenial(ctx context.Context, caller identity.Caller, id, reason string) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, errKeysNeverDecide
	}
	if err := approval.CheckText("reason", reason, approval.MaxReasonBytes); err != nil {
		return nil, err
	}
	return s.modify(ctx, caller, id, false, func(c lifecycle.Locked, a *approval.Approval) error {
		if err := s.admitToken(c.Tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		if err := a.Progress().CheckEligible(c.People[caller.Person.PersonID]); err != nil {
			return err
		}
		if a.Status != approval.Denied {
			return problem.New(problem.Conflict, "This request is %s, so it has no denial to lift.", a.Status)
		}
		if a.DenialStands(c.Now) {
			a.DeniedUntil = nil
			store.LiftDenial(c.Tx, a.ID)
			payload := lifecycle.PayloadOf(a)
			payload.Reason = c.Mask(a, reason)
			store.AddSearchWords(c.Tx, a.ID, payload.Reason)
			c.Emit(audit.DenialLifted, payload)
		}
		return nil
	})
}
