package admin

import (
	"context"
	"fmt"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/store"
)

// AdmitGivingBack returns *approval.ChangeWaits if an admin's report of not_submitted would make room under a limit, or
// withdraw a receipt, for a call that no approver answers for. Otherwise it changes nothing, and the caller settles the outcome.
func (s *Service) AdmitGivingBack(ctx context.Context, caller identity.Caller, executionID string, report approval.Report) error {
	ch := &givingBack{ExecutionID: executionID, Reference: report.Reference, Detail: report.Detail}
	return s.unlessItWaits(ctx, caller, giveBackTool, ch, func(*changing) error { return nil })
}

type givingBack struct {
	ExecutionID string `json:"execution_id"`
	Reference   string `json:"reference,omitzero"`
	Detail      string `json:"detail,omitzero"`
}

func (g *givingBack) report(c *changing) approval.Report {
	return approval.Report{Status: approval.NotSubmitted, Reference: g.Reference, Detail: g.Detail, ByPerson: c.caller.Person != nil}
}

func (g *givingBack) plan(c *changing) (plan, error) {
	execution, now, err := store.LockExecution(c.tx, g.ExecutionID)
	if err != nil || execution.ApprovalID != "" {
		return plan{narrows: true}, err
	}
	settled := *execution
	if _, err := settled.Record(g.report(c), "", now); err != nil {
		return plan{}, err
	}
	// The admin's words may repeat a secret of the call, which the change's approvers must not see.
	masked, err := store.MaskedExecution(c.tx, &settled)
	if err != nil {
		return plan{}, err
	}
	g.ExecutionID, g.Reference, g.Detail = execution.ID, masked.Reference, masked.Detail
	charged, err := store.IsCharged(c.tx, execution.ID)
	return plan{
		narrows: !settled.GaveBack() || !charged && !execution.ReceiptStands,
		title:   fmt.Sprintf("Record that a call of %s was not submitted", execution.Tool),
		basis:   map[string]action.JSON{"released_at": timeValue(&execution.ReleasedAt)},
		forecast: []string{fmt.Sprintf("The call released at %s would no longer count toward any limit, and its keys could be used again.",
			approval.Stamp(execution.ReleasedAt))},
	}, err
}

func (g *givingBack) apply(c *changing) (string, error) {
	execution, now, err := store.LockExecution(c.tx, g.ExecutionID)
	if err == nil {
		_, err = c.out.Report(execution, g.report(c), now)
	}
	return "", err
}
