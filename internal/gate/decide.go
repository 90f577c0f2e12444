package gate

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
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
func (g *Gate) admitToken(tx *database.Tx, caller identity.Caller, a *approval.Approval, policyVersion int) error {
	if caller.Token == nil {
		return nil
	}
	if !caller.Token.Decide {
		return errTokenCannotDecide
	}
	book, err := g.rulebook(tx, policyVersion)
	if err != nil {
		return err
	}
	return a.AdmitToken(*caller.Person, book)
}

// Decide records a person's vote. Repeating a vote is not an error. Its problems are NotEligible,
// AuthorityUnverified, and ApprovalDecided, whose detail says who settled the request and how.
func (g *Gate) Decide(ctx context.Context, caller identity.Caller, id string, vote approval.Vote) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, errKeysNeverDecide
	}
	if err := vote.Check(); err != nil {
		return nil, err
	}
	var settledIt bool
	a, err := g.modify(ctx, caller, id, vote.Verdict == approval.Deny, func(c change, a *approval.Approval) error {
		if err := g.admitToken(c.tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		was := a.Status
		vote.Reason = c.masked(a, vote.Reason)
		decision, err := a.Decide(vote, caller.Person.PersonID, c.People, c.Now)
		if err != nil || was != approval.Pending {
			return err
		}
		store.SaveDecisions(c.tx, a)
		if decision != nil {
			store.AddSearchWords(c.tx, a.ID, decision.Name, decision.Email, decision.Reason)
			payload := payloadOf(a)
			payload.Decision, payload.Channel, payload.Reason = string(decision.Verdict), string(decision.Channel), decision.Reason
			payload.Role, payload.RoleSource = decision.Role, decision.RoleSource
			kind := audit.Decided
			if decision.Verdict == approval.Override {
				kind = audit.Overridden
			}
			c.emit(kind, payload)
		}
		c.transition(a, was)
		settledIt = a.Status != was
		return nil
	})
	if err == nil && settledIt && a.DecidedAt != nil {
		g.config.Observer.Decided(a.Status, a.DecidedAt.Sub(a.RequestedAt))
	}
	return a, err
}

// LiftDenial lets a denied call be asked for again. Only an eligible approver may; the approval stays denied.
func (g *Gate) LiftDenial(ctx context.Context, caller identity.Caller, id, reason string) (*approval.Approval, error) {
	if caller.Person == nil {
		return nil, errKeysNeverDecide
	}
	if err := approval.CheckText("reason", reason, approval.MaxReasonBytes); err != nil {
		return nil, err
	}
	return g.modify(ctx, caller, id, false, func(c change, a *approval.Approval) error {
		if err := g.admitToken(c.tx, caller, a, c.PolicyVersion); err != nil {
			return err
		}
		if err := a.AdmitApprover(c.People[caller.Person.PersonID]); err != nil {
			return err
		}
		if a.Status != approval.Denied {
			return problem.New(problem.Conflict, "This request is %s, so it has no denial to lift.", a.Status)
		}
		if a.DenialStands(c.Now) {
			a.DeniedUntil = nil
			store.LiftDenial(c.tx, a.ID)
			payload := payloadOf(a)
			payload.Reason = c.masked(a, reason)
			store.AddSearchWords(c.tx, a.ID, payload.Reason)
			c.emit(audit.DenialLifted, payload)
		}
		return nil
	})
}
