package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Report records what became of a released call. The client that made the call may report anything until the outcome
// is final. For every other caller the execution is NotFound.
func (g *Gate) Report(ctx context.Context, caller identity.Caller, executionID string, report approval.Report) (*approval.Execution, error) {
	if err := report.Check(); err != nil {
		return nil, err
	}
	if caller.Key == nil {
		return nil, store.ErrNoExecution
	}
	var execution *approval.Execution
	err := g.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		var now time.Time
		if execution, now, err = store.LockExecution(tx, executionID); err != nil {
			return err
		}
		if owns, err := lifecycle.OwnsExecution(tx, caller, execution); !owns {
			return cmp.Or[error](err, store.ErrNoExecution)
		}
		_, err = g.lifecycle.Writer(tx, caller.Actor()).Report(execution, report, now)
		return err
	})
	return execution, err
}
