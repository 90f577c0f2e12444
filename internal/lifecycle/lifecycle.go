// Package lifecycle holds what the gate, review and admin packages share: locking approvals and bringing them up to
// date, writing a change with its audit events, the compiled policy, waiting for decisions, the sweep, retention, and
// who may see what. Its methods do not check a caller's rights; the three services above it do.
package lifecycle

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Timeout bounds a request's work in the database, so that a database that has stopped answering gives a 503.
const Timeout = 10 * time.Second

// Service is safe for concurrent use, and any number of them may share a database.
type Service struct {
	db          *database.DB
	events      *audit.Log
	people      *identity.People
	credentials *credential.Credentials
	log         *slog.Logger
	waiters     waiters
	// lastPolicy caches the most recently compiled version. Each transaction still reads which version is in force.
	lastPolicy atomic.Pointer[approval.VersionedPolicy]
	compiling  sync.Mutex
}

// New returns a service over a migrated database. Start Run before anyone waits on it.
func New(ctx context.Context, db *database.DB, events *audit.Log, people *identity.People, credentials *credential.Credentials, log *slog.Logger) (*Service, error) {
	if err := store.EnsurePolicy(ctx, db, policy.Initial); err != nil {
		return nil, fmt.Errorf("store the first policy: %w", err)
	}
	s := &Service{db: db, events: events, people: people, credentials: credentials, log: log, waiters: newWaiters()}
	s.lastPolicy.Store(&approval.VersionedPolicy{})
	people.GuardChanges(s.recountAfter)
	return s, nil
}

// Run wakes waiters and sweeps until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { s.db.Listen(ctx, s.log, store.DecidedChannel, s.waiters.wakeAll, s.waiters.wake) })
	running.Go(func() {
		if err := s.recountAll(ctx); err != nil && ctx.Err() == nil {
			s.log.Warn("could not recount the votes of every open approval; each is still judged at its release", "error", err)
		}
	})
	s.sweepUntilDone(ctx)
	running.Wait()
}

// Transact runs work in a transaction that ends within Timeout.
func (s *Service) Transact(ctx context.Context, work func(*database.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	err := s.db.Transact(ctx, work)
	if !store.FoundRestored(err) {
		return err
	}
	// The database has been restored from a backup. The guard makes every open approval stale before the work runs again.
	if err := s.db.RunGuard(ctx); err != nil {
		return err
	}
	return s.db.Transact(ctx, work)
}

// Policy returns a version of the policy, compiled.
func (s *Service) Policy(tx *database.Tx, version int) (approval.VersionedPolicy, error) {
	if versioned := s.lastPolicy.Load(); versioned.Version == version {
		return *versioned, nil
	}
	// Read before taking the mutex, so that its holder never waits for a connection.
	published, err := store.ReadPolicy(tx.Query(), version)
	if err != nil {
		return approval.VersionedPolicy{}, err
	}
	s.compiling.Lock()
	defer s.compiling.Unlock()
	if versioned := s.lastPolicy.Load(); versioned.Version == published.Version {
		return *versioned, nil
	}
	compiled, err := policy.Parse([]byte(published.Source))
	if err != nil {
		return approval.VersionedPolicy{}, fmt.Errorf("compile policy version %d: %w", version, err)
	}
	versioned := approval.VersionedPolicy{Version: published.Version, Policy: compiled}
	s.lastPolicy.Store(&versioned)
	return versioned, nil
}

// CachedPolicy returns the version that Policy last returned, which may no longer be in force. Until then it is empty.
func (s *Service) CachedPolicy() approval.VersionedPolicy { return *s.lastPolicy.Load() }
