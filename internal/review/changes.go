package review

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
)

// Changes is the part of package admin that votes and outcomes reach.
type Changes interface {
	ApplyChange(ctx context.Context, approvalID string) error
	AdmitGivingBack(ctx context.Context, caller identity.Caller, executionID string, report approval.Report) error
}

// applied applies a change that a vote has just granted, and returns it as it then stands. The vote is recorded, so a
// failure must not look like a failure to vote. The portal tries again by itself, and logs what goes wrong then.
func (s *Service) applied(ctx context.Context, caller identity.Caller, granted *approval.Approval) *approval.Approval {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	if s.changes.ApplyChange(ctx, granted.ID) != nil {
		return granted
	}
	current, err := s.lifecycle.Read(ctx, granted.ID)
	if err != nil {
		return granted
	}
	return shownTo(caller, current.Approval)
}
