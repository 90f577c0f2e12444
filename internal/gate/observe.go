package gate

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// Observer hears what the gate did, once it has committed.
type Observer interface {
	Answered(code string)
	Decided(status approval.Status, took time.Duration)
}

// OpenCounts counts the open approvals by status.
func (g *Gate) OpenCounts(ctx context.Context) (map[string]int, error) {
	return store.CountOpen(ctx, g.db)
}

func resultCode(answer *Answer, err error) string {
	switch {
	case err != nil:
		shown, _ := problem.From(err)
		return string(shown.Code)
	case answer.Refusal != nil:
		return string(answer.Refusal.Code)
	case answer.Replayed:
		return "replayed"
	case answer.Release.ApprovalID == "":
		return "allowed"
	default:
		return "released"
	}
}
