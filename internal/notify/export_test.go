package notify

import (
	"context"

	"github.com/countersign-portal/countersign/internal/approval"
)

// Plan is what the planner would have a channel send now.
func (h *Hub) Plan(ctx context.Context, channel Channel, a *approval.Approval) ([]Message, error) {
	people, err := h.peopleConcerned(ctx, a, true)
	return plan(channel, a, people, false), err
}
