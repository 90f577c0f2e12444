package share

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const (
	maxQueued = 512
	anyLength = math.MaxInt64
	// A queue that has not moved for this long is stuck behind something, and more waiting will not help.
	stuckAfter = 2 * time.Second
	maxWait    = 10 * time.Second
)

var errShareFull = problem.New(problem.RateLimited, "This caller has too many requests in progress. Do not run the call; try again shortly.")

// queue hands out a fixed amount of room, first come, first served.
type queue struct {
	room    *semaphore.Weighted
	length  atomic.Int64
	movedAt atomic.Pointer[time.Time] // when room was last taken
}

func newQueue(room int64) *queue {
	q := &queue{room: semaphore.NewWeighted(room)}
	q.noteMove()
	return q
}

// take waits for room so long as the queue keeps moving.
func (q *queue) take(ctx context.Context, amount, maxLength int64) error {
	if !q.room.TryAcquire(amount) {
		defer q.length.Add(-1)
		if q.length.Add(1) > maxLength || !q.await(ctx, amount) {
			return errShareFull
		}
	}
	q.noteMove()
	return nil
}

func (q *queue) await(ctx context.Context, amount int64) bool {
	ctx, giveUp := context.WithTimeout(ctx, maxWait)
	defer giveUp()
	var check func()
	check = func() {
		if left := q.untilStuck(); left <= 0 {
			giveUp()
		} else if ctx.Err() == nil {
			time.AfterFunc(left, check)
		}
	}
	defer time.AfterFunc(q.untilStuck(), check).Stop()
	return q.room.Acquire(ctx, amount) == nil
}

func (q *queue) giveBack(amount int64) { q.room.Release(amount) }

func (q *queue) noteMove() { q.movedAt.Store(new(time.Now())) }

func (q *queue) untilStuck() time.Duration { return stuckAfter - time.Since(*q.movedAt.Load()) }
