package database

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// A second connection keeps callers moving while one waits for the disk. More would only make the groups smaller.
	groupsAtOnce = 2
	// Fewer jobs than this wait for the running group, because a group of their own would cost more than their work.
	// They stop waiting once it counts as stalled.
	minSecondGroup = 8
	stalledAfter   = 25 * time.Millisecond
	maxGroupSize   = 64
	groupTimeout   = 10 * time.Second
)

// Grouper does the jobs of concurrent callers together, so that they share statements, round trips and a commit. A
// group is whoever queued while the groups before it ran, so a lone job never waits. Each job starts after its caller asked.
type Grouper[Job, Result any] struct {
	work   func(context.Context, []Job) ([]Result, error)
	mutex  sync.Mutex
	queues map[string]*groupQueue[Job, Result]
}

type groupQueue[Job, Result any] struct {
	waiting []*groupMember[Job, Result]
	// stalled counts those of the running groups that are taking unusually long.
	running, stalled int
}

// isWorthAGroup reports whether the waiting jobs should start now, beside so many running groups.
func (q *groupQueue[Job, Result]) isWorthAGroup(running int) bool {
	return running < groupsAtOnce && (len(q.waiting) >= minSecondGroup || len(q.waiting) > 0 && running <= q.stalled)
}

type groupMember[Job, Result any] struct {
	job    Job
	result Result
	err    error
	done   chan struct{}
}

// NewGrouper takes work that returns a result for each job, in order, and uses one connection at a time. A caller may
// leave while it runs, so a job must point to nothing that both of them use, unless neither changes it.
func NewGrouper[Job, Result any](work func(context.Context, []Job) ([]Result, error)) *Grouper[Job, Result] {
	return &Grouper[Job, Result]{work: work, queues: map[string]*groupQueue[Job, Result]{}}
}

// Do groups a job with those that name the same queue. It returns when ctx ends, though a job that has started by then
// may still commit.
func (g *Grouper[Job, Result]) Do(ctx context.Context, queue string, job Job) (result Result, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	me := &groupMember[Job, Result]{job: job, done: make(chan struct{})}
	joined := g.join(queue, me)
	select {
	case <-ctx.Done():
		g.leave(joined, me)
		return result, ctx.Err()
	case <-me.done:
	}
	if !wroteNothing(me.err) {
		return me.result, me.err
	}
	// The fault may be in another member's job, so this one is tried alone.
	results, err := g.work(ctx, []Job{job})
	if err != nil {
		return result, err
	}
	return results[0], nil
}

func (g *Grouper[Job, Result]) join(name string, member *groupMember[Job, Result]) *groupQueue[Job, Result] {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	queue := g.queues[name]
	if queue == nil {
		queue = &groupQueue[Job, Result]{}
		g.queues[name] = queue
	}
	queue.waiting = append(queue.waiting, member)
	g.startIfWorthIt(queue)
	return queue
}

// startIfWorthIt needs the mutex.
func (g *Grouper[Job, Result]) startIfWorthIt(queue *groupQueue[Job, Result]) {
	if !queue.isWorthAGroup(queue.running) {
		return
	}
	queue.running++
	go func() {
		for group := g.next(queue); len(group) > 0; group = g.next(queue) {
			stall := time.AfterFunc(stalledAfter, func() { g.countStalled(queue, +1) })
			g.run(group)
			if !stall.Stop() {
				g.countStalled(queue, -1)
			}
		}
	}()
}

func (g *Grouper[Job, Result]) countStalled(queue *groupQueue[Job, Result], change int) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	queue.stalled += change
	g.startIfWorthIt(queue)
}

func (g *Grouper[Job, Result]) leave(queue *groupQueue[Job, Result], member *groupMember[Job, Result]) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if at := slices.Index(queue.waiting, member); at >= 0 {
		queue.waiting = slices.Delete(queue.waiting, at, at+1)
	}
}

// next takes the next group. If there is none, the goroutine that asked must end.
func (g *Grouper[Job, Result]) next(queue *groupQueue[Job, Result]) []*groupMember[Job, Result] {
	// Requests that are ready to run get the chance to join.
	runtime.Gosched()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if !queue.isWorthAGroup(queue.running - 1) {
		queue.running--
		return nil
	}
	group := slices.Clone(queue.waiting[:min(len(queue.waiting), maxGroupSize)])
	queue.waiting = slices.Delete(queue.waiting, 0, len(group))
	return group
}

func (g *Grouper[Job, Result]) run(group []*groupMember[Job, Result]) {
	var (
		results []Result
		err     error
	)
	defer func() {
		// No request's handler is above this goroutine to recover.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		for i, member := range group {
			if member.err = err; err == nil {
				member.result = results[i]
			}
			close(member.done)
		}
	}()
	jobs := make([]Job, len(group))
	for i, member := range group {
		jobs[i] = member.job
	}
	ctx, cancel := context.WithTimeout(context.Background(), groupTimeout)
	defer cancel()
	results, err = g.work(ctx, jobs)
}

// wroteNothing is false for a lost connection, after which the group may have committed.
func wroteNothing(err error) bool {
	refused, rolledBack := errors.AsType[*pgconn.PgError](err)
	_, unsent := errors.AsType[pgx.ErrPreprocessingBatch](err)
	return unsent || rolledBack && refused.SeverityUnlocalized == "ERROR"
}
