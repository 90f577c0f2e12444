package review

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// Settle gives a released call a final outcome in place of its client. An eligible approver may. Where a rule allowed
// the call, so that it has no approvers, an admin may.
func (s *Service) Settle(ctx context.Context, caller identity.Caller, executionID string, report approval.Report) (*approval.Execution, error) {
	if err := report.Check(); err != nil {
		return nil, err
	}
	report.ByPerson = caller.Person != nil
	if caller.Admin && report.Status == approval.NotSubmitted && (caller.Token == nil || caller.Token.Decide) {
		if err := s.changes.AdmitGivingBack(ctx, caller, executionID, report); err != nil {
			return nil, err
		}
	}
	var masked *approval.Execution
	err := s.withFreshGroups(ctx, caller, func(groupsMaxAge time.Duration) error {
		return s.lifecycle.Transact(ctx, func(tx *database.Tx) error {
			execution, now, err := store.LockExecution(tx, executionID)
			if err != nil {
				return err
			}
			out := s.lifecycle.Writer(tx, caller.Actor())
			if err := s.admitToSettle(out, caller, execution, groupsMaxAge); err != nil {
				return err
			}
			if !report.Status.Final() {
				return problem.New(problem.Invalid, "Settle an outcome as succeeded, failed or not_submitted.")
			}
			changed, err := out.Report(execution, report, now)
			if err != nil {
				return err
			}
			if !changed {
				execution.Detail = "" // These are the client's words, which may repeat a secret.
			}
			masked, err = store.MaskedExecution(tx, execution)
			return err
		})
	})
	return masked, err
}

func (s *Service) admitToSettle(out *lifecycle.Writer, caller identity.Caller, execution *approval.Execution, groupsMaxAge time.Duration) error {
	switch {
	case caller.Token != nil && !caller.Token.Decide:
		return errTokenCannotDecide
	case execution.ApprovalID == "" && caller.Admin:
		return nil
	case execution.ApprovalID == "" || caller.Person == nil:
		return store.ErrNoExecution
	}
	c, err := s.lifecycle.Lock(out, store.Selection{IDs: []string{execution.ApprovalID}, PersonID: personID(caller), GroupsMaxAge: groupsMaxAge})
	if err != nil {
		return err
	}
	if err := s.admitToken(c.Tx, caller, c.Approvals[0], c.PolicyVersion); err != nil {
		return err
	}
	return c.Approvals[0].Progress().CheckEligible(c.People[personID(caller)])
}
