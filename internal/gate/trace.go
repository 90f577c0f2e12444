package gate

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/tracing"
)

// describeSpan says which call was answered, and nothing of its content.
func describeSpan(ctx context.Context, attempt *approval.Attempt, answer *Answer) {
	if answer == nil {
		return
	}
	tracing.Describe(ctx, "client", attempt.Client)
	tracing.Describe(ctx, "tool", attempt.Tool)
	tracing.Describe(ctx, "approval_id", answer.ApprovalID)
	if answer.Release != nil {
		tracing.Describe(ctx, "execution_id", answer.Release.ID)
	}
}
