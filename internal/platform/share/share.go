// Package share gives each caller a fair share of a replica, so that none can starve the others.
//
// A share has room for a number of request bytes and a number of database connections. A request takes its bytes
// before its body is read, and one connection when it first needs one. It holds both until it ends or sleeps. When
// there is no room it queues behind the same caller's other requests, and only those.
package share

import (
	"context"
	"sync"
	"sync/atomic"
)

const (
	// MinBytes is the least that a request counts as, which limits a caller to 64 requests at a time.
	MinBytes = 32 << 10
	maxBytes = 64 * MinBytes
	// maxSleepingBytes bounds the large bodies that one caller's sleeping requests keep in memory.
	maxSleepingBytes = 64 << 20
)

// Shares holds the share of each caller that has a request in progress.
type Shares struct {
	connections int64
	mutex       sync.Mutex
	byCaller    map[string]*share
}

type share struct {
	bytes, connections *queue
	sleepingBytes      atomic.Int64
	requests           int // guarded by Shares.mutex
}

// New lets each caller use two thirds of a pool of database connections.
func New(poolSize int) *Shares {
	return &Shares{connections: int64(max(1, poolSize*2/3)), byCaller: map[string]*share{}}
}

// request is what one request holds of its caller's share.
type request struct {
	share *share
	size  int64
	mutex sync.Mutex
	// active is false while the request sleeps and after it has ended. It then holds nothing.
	active, hasConnection bool
}

type contextKey struct{}

// Enter takes room for a request whose body has size bytes. Its error is problem.RateLimited. Otherwise the request
// must use the returned context, and call leave when it ends.
func (s *Shares) Enter(ctx context.Context, caller string, size int64) (_ context.Context, leave func(), _ error) {
	r := &request{share: s.join(caller), size: min(max(size, MinBytes), maxBytes)}
	leave = func() {
		r.release()
		s.part(caller)
	}
	if err := r.activate(ctx, maxQueued); err != nil {
		leave()
		return nil, nil, err
	}
	return context.WithValue(ctx, contextKey{}, r), leave, nil
}

// TakeConnection comes before each use of a database connection. It does nothing if the request already has one, or
// if ctx is not a request's. Its error is problem.RateLimited.
func TakeConnection(ctx context.Context) error {
	r, ok := ctx.Value(contextKey{}).(*request)
	if !ok {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.active || r.hasConnection {
		return nil
	}
	err := r.share.connections.take(ctx, 1, maxQueued)
	r.hasConnection = err == nil
	return err
}

// Sleep gives back the request's part of the share while wait runs, and then queues for it again. No transaction may
// be open. Its error is problem.RateLimited.
func Sleep(ctx context.Context, wait func()) error {
	r, ok := ctx.Value(contextKey{}).(*request)
	if !ok {
		wait()
		return nil
	}
	large := r.size - MinBytes
	defer r.share.sleepingBytes.Add(-large)
	if r.share.sleepingBytes.Add(large) > maxSleepingBytes && large > 0 {
		return errShareFull
	}
	r.release()
	wait()
	// Thousands of sleepers can wake together, so the queue's length is no reason to refuse one.
	return r.activate(ctx, anyLength)
}

func (r *request) activate(ctx context.Context, queueLimit int64) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	err := r.share.bytes.take(ctx, r.size, queueLimit)
	r.active = err == nil
	return err
}

func (r *request) release() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.hasConnection {
		r.share.connections.giveBack(1)
	}
	if r.active {
		r.share.bytes.giveBack(r.size)
	}
	r.active, r.hasConnection = false, false
}

func (s *Shares) join(caller string) *share {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found := s.byCaller[caller]
	if found == nil {
		found = &share{bytes: newQueue(maxBytes), connections: newQueue(s.connections)}
		s.byCaller[caller] = found
	}
	found.requests++
	return found
}

func (s *Shares) part(caller string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byCaller[caller].requests--; s.byCaller[caller].requests == 0 {
		delete(s.byCaller, caller)
	}
}
