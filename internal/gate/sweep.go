package gate

import (
	"context"
	"errors"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

const (
	sweepInterval = time.Second
	// Rows are brought up to date this many to a transaction, so that none holds its locks for long.
	sweepChunk = 100
)

type finder func(ctx context.Context, db *database.DB, limit int) (ids []string, err error)

// Sweep records passed deadlines, and finishes any re-routing that a crash cut short. No judgement depends on it:
// it is what gets events written and people told about approvals that nobody looks at.
func (g *Gate) Sweep(ctx context.Context) error {
	return errors.Join(g.catchUpOnAll(ctx, store.Overdue), g.catchUpOnAll(ctx, store.Unrouted), g.lapseExecutions(ctx))
}

func (g *Gate) sweepUntilDone(ctx context.Context) {
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepInterval):
		}
		err := g.Sweep(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			g.config.Log.Warn("could not sweep; will keep trying", "error", err)
		}
		failing = err != nil
	}
}

func (g *Gate) catchUpOn(ctx context.Context, find finder) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	ids, err := find(ctx, g.db, sweepChunk)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == sweepChunk, g.catchUp(ctx, ids...)
}

func (g *Gate) catchUpOnAll(ctx context.Context, find finder) error {
	for {
		if more, err := g.catchUpOn(ctx, find); err != nil || !more {
			return err
		}
	}
}

func (g *Gate) lapseExecutions(ctx context.Context) error {
	finding, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	ids, err := store.OverdueExecutions(finding, g.db, 10*sweepChunk)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = g.lapseExecution(ctx, ids[i])
	}
	return err
}
