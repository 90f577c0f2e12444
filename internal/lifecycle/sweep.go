package lifecycle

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
	chunkSize = 100
)

type finder func(ctx context.Context, db *database.DB, limit int) (ids []string, err error)

// Sweep records passed deadlines, and finishes any re-routing that a crash cut short. No judgement depends on it.
// It exists so that events are written, and people told, for approvals that nobody reads.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(s.catchUpOnAll(ctx, store.Overdue), s.ReroutePending(ctx), s.LapseExecutions(ctx))
}

// ReroutePending puts every pending request under the policy in force.
func (s *Service) ReroutePending(ctx context.Context) error {
	return s.catchUpOnAll(ctx, store.Unrouted)
}

// ExpireSome records the deadlines of one chunk of overdue approvals. The sweep does the rest.
func (s *Service) ExpireSome(ctx context.Context) error {
	_, err := s.catchUpOn(ctx, store.Overdue)
	return err
}

func (s *Service) sweepUntilDone(ctx context.Context) {
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepInterval):
		}
		err := s.Sweep(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Warn("could not sweep; will keep trying", "error", err)
		}
		failing = err != nil
	}
}

func (s *Service) catchUpOn(ctx context.Context, find finder) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	ids, err := find(ctx, s.db, chunkSize)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == chunkSize, s.CatchUp(ctx, ids...)
}

func (s *Service) catchUpOnAll(ctx context.Context, find finder) error {
	for {
		if more, err := s.catchUpOn(ctx, find); err != nil || !more {
			return err
		}
	}
}

// LapseExecutions records as unknown the outcomes that were not reported in time.
func (s *Service) LapseExecutions(ctx context.Context) error {
	finding, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	ids, err := store.OverdueExecutions(finding, s.db, 10*chunkSize)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.lapseExecution(ctx, ids[i])
	}
	return err
}

// lapseExecution records that an execution was not reported in time.
func (s *Service) lapseExecution(ctx context.Context, id string) error {
	return s.Transact(ctx, func(tx *database.Tx) error {
		execution, now, err := store.LockExecution(tx, id)
		if err != nil {
			return err
		}
		out := s.Writer(tx, byDeadline)
		out.LapseExecution(execution, now)
		return out.err
	})
}

// OpenCounts counts the open approvals by status.
func (s *Service) OpenCounts(ctx context.Context) (map[string]int, error) {
	return store.CountOpen(ctx, s.db)
}
