package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

const (
	sweepInterval = time.Second
	// Rows are brought up to date this many to a transaction, so that none holds its locks for long.
	chunkSize = 100
	// A chunk that takes longer than this holds an approval that is costly, or locked by someone else.
	chunkTimeout = time.Second
)

type finder func(ctx context.Context, db *database.DB, limit int) (ids []string, err error)

// Sweep records passed deadlines and escalations, and finishes any re-routing that a crash cut short. No judgement depends on it.
// It exists so that events are written, and people told, for approvals that nobody reads.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(s.catchUpOnAll(ctx, store.Overdue), s.ReroutePending(ctx), s.catchUpOnAll(ctx, store.Escalated), s.LapseExecutions(ctx))
}

// ReroutePending puts every pending request under the policy in force.
func (s *Service) ReroutePending(ctx context.Context) error {
	return s.catchUpOnAll(ctx, store.Unrouted)
}

// ExpireSome records the deadlines of one chunk of overdue approvals. The sweep does the rest.
func (s *Service) ExpireSome(ctx context.Context) error {
	ids, err := s.find(ctx, store.Overdue, chunkSize)
	if err != nil || len(ids) == 0 {
		return err
	}
	return s.CatchUp(ctx, ids...)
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

func (s *Service) find(ctx context.Context, find finder, limit int) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return find(ctx, s.db, limit)
}

// catchUpOnAll leaves approvals that fail or are slow until last, so that they hold up no others.
func (s *Service) catchUpOnAll(ctx context.Context, find finder) error {
	var postponed []string
	for more := true; more; {
		limit := chunkSize + len(postponed)
		ids, err := s.find(ctx, find, limit)
		if err != nil {
			return err
		}
		more = len(ids) == limit
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(postponed, id) })
		postponed = append(postponed, s.catchUpQuickly(ctx, ids)...)
	}
	var failure error
	for _, id := range postponed {
		failure = cmp.Or(s.CatchUp(ctx, id), failure)
	}
	return failure
}

// catchUpQuickly tries approvals together, and if that fails, one at a time. It returns those that it could not do.
func (s *Service) catchUpQuickly(ctx context.Context, ids []string) (failed []string) {
	limited, cancel := context.WithTimeout(ctx, chunkTimeout)
	defer cancel()
	if len(ids) == 0 || s.CatchUp(limited, ids...) == nil {
		return nil
	}
	if len(ids) == 1 {
		return ids
	}
	for one := range slices.Chunk(ids, 1) {
		failed = append(failed, s.catchUpQuickly(ctx, one)...)
	}
	return failed
}

// LapseExecutions records as unknown the outcomes that were not reported in time.
func (s *Service) LapseExecutions(ctx context.Context) error {
	ids, err := s.find(ctx, store.OverdueExecutions, 10*chunkSize)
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
