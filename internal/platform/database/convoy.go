package database

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// A second lane keeps callers moving while one connection hangs. More would only make the groups smaller.
	convoyLanes   = 2
	maxConvoySize = 64
	convoyTimeout = 10 * time.Second
)

// convoy sends the batches of concurrent callers in one round trip and one transaction. Nobody waits for company:
// a group is whoever queued while the lanes were busy. So each statement runs after its caller asked for it.
type convoy struct {
	pool    *pgxpool.Pool
	lanes   chan struct{}
	waiting chan *passenger
}

type passenger struct {
	batch   *pgx.Batch
	arrived chan error
	// mutex keeps callbacks from the variables of a caller that has gone.
	mutex sync.Mutex
	gone  bool
}

func newConvoy(pool *pgxpool.Pool) *convoy {
	return &convoy{pool: pool, lanes: make(chan struct{}, convoyLanes), waiting: make(chan *passenger)}
}

// send returns when ctx ends, though a batch that has left by then may still commit.
func (c *convoy) send(ctx context.Context, batch *pgx.Batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	me := &passenger{batch: batch, arrived: make(chan error, 1)}
	select {
	case c.waiting <- me:
	case c.lanes <- struct{}{}:
		conn, err := c.pool.Acquire(ctx)
		if err != nil {
			<-c.lanes
			return err
		}
		// The others board only now, so that nothing is written for one who gave up while the pool was drained.
		go c.travel(conn, c.gather(me))
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-me.arrived:
		if wroteNothing(err) {
			// The fault may be another passenger's.
			return c.pool.SendBatch(ctx, batch).Close()
		}
		return err
	case <-ctx.Done():
		me.mutex.Lock()
		defer me.mutex.Unlock()
		me.gone = true
		return ctx.Err()
	}
}

func (c *convoy) gather(leader *passenger) []*passenger {
	group := []*passenger{leader}
	for len(group) < maxConvoySize {
		select {
		case p := <-c.waiting:
			group = append(group, p)
		default:
			return group
		}
	}
	return group
}

func (c *convoy) travel(conn *pgxpool.Conn, group []*passenger) {
	var err error
	defer func() {
		// No request's handler is above this goroutine to recover.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		conn.Release()
		<-c.lanes
		for _, p := range group {
			p.arrived <- err
		}
	}()
	var all pgx.Batch
	// Answers come together, so the wait for them falls on this one, and not on a callback that holds its mutex.
	all.Queue("SELECT")
	for _, p := range group {
		p.addTo(&all)
	}
	ctx, cancel := context.WithTimeout(context.Background(), convoyTimeout)
	defer cancel()
	err = conn.SendBatch(ctx, &all).Close()
}

// addTo copies the queries, because sending ties one to its connection.
func (p *passenger) addTo(all *pgx.Batch) {
	for _, query := range p.batch.QueuedQueries {
		copied := all.Queue(query.SQL, query.Arguments...)
		if query.Fn == nil {
			continue
		}
		copied.Fn = func(results pgx.BatchResults) error {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			if !p.gone {
				return query.Fn(results)
			}
			_, err := results.Exec()
			return err
		}
	}
}

// wroteNothing is false for a lost connection, after which the group may have committed.
func wroteNothing(err error) bool {
	refused, rolledBack := errors.AsType[*pgconn.PgError](err)
	_, unsent := errors.AsType[pgx.ErrPreprocessingBatch](err)
	return unsent || rolledBack && refused.SeverityUnlocalized == "ERROR"
}
