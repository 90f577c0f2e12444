package gate

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// Report records what became of a released call. Its client may report anything until the outcome is final.
// An eligible approver may give a final outcome; where a rule allowed the call and so named none, an admin may.
func (g *Gate) Report(ctx context.Context, caller identity.Caller, executionID string, report approval.Report) (*approval.Execution, error) {
	if err := report.Check(); err != nil {
		return nil, err
	}
	var execution *approval.Execution
	err := g.withFreshGroups(ctx, caller, func(groupsMaxAge time.Duration) error {
		return g.transact(ctx, func(tx *database.Tx) (err error) {
			var now time.Time
			if execution, now, err = store.LockExecution(tx, executionID); err != nil {
				return err
			}
			out := g.ledger(tx, caller.Actor())
			reconciling := !ownsCall(caller, execution.ClientID, execution.OnBehalfOf)
			if reconciling {
				if err := g.admitReconciler(out, caller, execution, groupsMaxAge); err != nil {
					return err
				}
				if !report.Status.Final() {
					return problem.New(problem.Invalid, "Settle an outcome as succeeded, failed or not_submitted.")
				}
			}
			out.lapseExecution(execution, now)
			changed, err := execution.Record(report, out.actor.Name, now)
			if err != nil {
				return err
			}
			if changed {
				out.outcome(out.actor, execution)
			} else if reconciling {
				execution.Detail = "" // These are the client's words, which may repeat a secret.
			}
			if reconciling && out.err == nil {
				execution, err = store.MaskedExecution(tx, execution)
				return err
			}
			return out.err
		})
	})
	return execution, err
}

func (g *Gate) admitReconciler(out *ledger, caller identity.Caller, execution *approval.Execution, groupsMaxAge time.Duration) error {
	switch {
	case caller.Token != nil && !caller.Token.Decide:
		return errTokenCannotDecide
	case execution.ApprovalID == "" && caller.Admin:
		return nil
	case execution.ApprovalID == "" || caller.Person == nil:
		return store.ErrNoExecution
	}
	c, err := g.lock(out, store.Selection{IDs: []string{execution.ApprovalID}, PersonID: personID(caller), GroupsMaxAge: groupsMaxAge})
	if err != nil {
		return err
	}
	if err := g.admitToken(c.tx, caller, c.Approvals[0], c.PolicyVersion); err != nil {
		return err
	}
	return c.Approvals[0].AdmitApprover(c.People[personID(caller)])
}

// lapseExecution records that an execution was not reported in time.
func (g *Gate) lapseExecution(ctx context.Context, id string) error {
	return g.transact(ctx, func(tx *database.Tx) error {
		execution, now, err := store.LockExecution(tx, id)
		if err != nil {
			return err
		}
		out := g.ledger(tx, byDeadline)
		out.lapseExecution(execution, now)
		return out.err
	})
}
