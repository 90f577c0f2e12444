package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/share"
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
func (s *Service) Waiting() (count int) {
	s.waiters.mutex.Lock()
	defer s.waiters.mutex.Unlock()
	for _, sleepers := range s.waiters.asleep {
		count += len(sleepers)
	}
	return count
}

// StopWaiting answers every waiter now, and all later ones at once, so that a shutdown does not wait for them.
// Call it once.
func (s *Service) StopWaiting() { close(s.waiters.closing) }

// AwaitDecision sleeps until the approval is no longer pending, or wait is over. It holds no lock or connection meanwhile.
func (s *Service) AwaitDecision(ctx context.Context, id string, wait time.Duration) (decided bool, err error) {
	// Registering before reading means that a decision between the two cannot be missed.
	woken, remove := s.waiters.add(id)
	defer remove()
	for over := time.Now().Add(wait); ; {
		pending, left, err := s.stillPending(ctx, id)
		if wait = time.Until(over); err != nil || !pending || wait <= 0 {
			return !pending, err
		}
		var closing bool
		err = share.Sleep(ctx, func() {
			select {
			case <-woken:
			case <-time.After(min(left, wait)):
			case <-s.waiters.closing:
				closing = true
			case <-ctx.Done():
			}
		})
		if err = cmp.Or(ctx.Err(), err); err != nil || closing {
			return false, err
		}
	}
}

// Reauthenticate checks a caller again after a wait, during which they may have lost their credential or their rights.
func (s *Service) Reauthenticate(ctx context.Context, caller identity.Caller) (identity.Caller, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return s.credentials.Reauthenticate(ctx, caller)
}

func (s *Service) stillPending(ctx context.Context, id string) (pending bool, untilDeadline time.Duration, err error) {
	current, err := s.Read(ctx, id)
	if err != nil {
		return false, 0, err
	}
	return current.Approval.Status == approval.Pending, current.Approval.ExpiresAt.Sub(current.Now), nil
}
