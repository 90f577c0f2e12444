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
	maxGroupSize = 64
	groupTimeout = 10 * time.Second
)

// Grouper does the jobs of concurrent callers together, so that they share statements, round trips and a commit. It
// sets no timer: a group is whoever queued while the groups before it ran. So each job starts after its caller asked.
type Grouper[Job, Result any] struct {
	work    func(context.Context, []Job) ([]Result, error)
	mutex   sync.Mutex
	waiting []*groupMember[Job, Result]
	running int
}

type groupMember[Job, Result any] struct {
	job    Job
	result Result
	err    error
	done   chan struct{}
}

// NewGrouper takes work that returns a result for each job, in order, and uses one connection at a time. A caller may
// leave while it runs, so it must change nothing that a job points to.
func NewGrouper[Job, Result any](work func(context.Context, []Job) ([]Result, error)) *Grouper[Job, Result] {
	return &Grouper[Job, Result]{work: work}
}

// Do returns when ctx ends, though a job that has started by then may still commit.
func (g *Grouper[Job, Result]) Do(ctx context.Context, job Job) (result Result, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	me := &groupMember[Job, Result]{job: job, done: make(chan struct{})}
	g.join(me)
	select {
	case <-ctx.Done():
		g.leave(me)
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

func (g *Grouper[Job, Result]) join(member *groupMember[Job, Result]) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.waiting = append(g.waiting, member)
	if g.running < groupsAtOnce {
		g.running++
		go func() {
			for group := g.next(); len(group) > 0; group = g.next() {
				g.run(group)
			}
		}()
	}
}

func (g *Grouper[Job, Result]) leave(member *groupMember[Job, Result]) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if at := slices.Index(g.waiting, member); at >= 0 {
		g.waiting = slices.Delete(g.waiting, at, at+1)
	}
}

// next takes the next group. If there is none, the goroutine that asked must end.
func (g *Grouper[Job, Result]) next() []*groupMember[Job, Result] {
	// Requests that are ready to run get the chance to join.
	runtime.Gosched()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	group := slices.Clone(g.waiting[:min(len(g.waiting), maxGroupSize)])
	if g.waiting = slices.Delete(g.waiting, 0, len(group)); len(group) == 0 {
		g.running--
	}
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
