package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
)

// MaxWait is the longest that one request may wait for a decision.
const MaxWait = time.Minute

// waiters lets requests sleep until an approval is decided on any replica. None holds a database connection.
type waiters struct {
	mutex   *sync.Mutex
	asleep  map[string][]chan struct{}
	closing chan struct{}
}

func newWaiters() waiters {
	return waiters{mutex: &sync.Mutex{}, asleep: map[string][]chan struct{}{}, closing: make(chan struct{})}
}

func (w waiters) add(id string) (woken chan struct{}, remove func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	woken = make(chan struct{}, 1)
	w.asleep[id] = append(w.asleep[id], woken)
	return woken, func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.asleep[id] = slices.DeleteFunc(w.asleep[id], func(other chan struct{}) bool { return other == woken })
		if len(w.asleep[id]) == 0 {
			delete(w.asleep, id)
		}
	}
}

func (w waiters) wake(id string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	signal(w.asleep[id])
}

func (w waiters) wakeAll() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, sleepers := range w.asleep {
		signal(sleepers)
	}
}

func signal(sleepers []chan struct{}) {
	for _, woken := range sleepers {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}

// Waiting is the number of requests that are waiting for a decision on this replica.
func (g *Gate) Waiting() (count int) {
	g.waiters.mutex.Lock()
	defer g.waiters.mutex.Unlock()
	for _, sleepers := range g.waiters.asleep {
		count += len(sleepers)
	}
	return count
}

// StopWaiting answers every waiter now, and all later ones at once, so that a shutdown need not outlast them.
// Call it once.
func (g *Gate) StopWaiting() { close(g.waiters.closing) }

// awaitDecision sleeps until the approval is no longer pending, or wait is over. It holds nothing of it meanwhile.
func (g *Gate) awaitDecision(ctx context.Context, id string, wait time.Duration) (decided bool, err error) {
	// Registering before reading means that a decision between the two cannot be missed.
	woken, remove := g.waiters.add(id)
	defer remove()
	for over := time.Now().Add(wait); ; {
		pending, left, err := g.stillPending(ctx, id)
		if wait = time.Until(over); err != nil || !pending || wait <= 0 {
			return !pending, err
		}
		select {
		case <-woken:
		case <-time.After(min(left, wait)):
		case <-g.waiters.closing:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// reauthenticate follows a wait, during which the caller may have lost their credential or their rights.
func (g *Gate) reauthenticate(ctx context.Context, caller identity.Caller) (identity.Caller, error) {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return g.directory.Reauthenticate(ctx, caller)
}

func (g *Gate) stillPending(ctx context.Context, id string) (pending bool, untilDeadline time.Duration, err error) {
	current, err := g.read(ctx, id)
	if err != nil {
		return false, 0, err
	}
	return current.Approval.Status == approval.Pending, current.Approval.ExpiresAt.Sub(current.Now), nil
}
