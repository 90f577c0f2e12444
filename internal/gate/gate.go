// Package gate holds the use cases: attempt, decide, cancel, report and publish. Each checks its caller, and
// each change commits with its audit events. Pages, the API and Slack all come through here, and
// every approval that leaves is masked.
package gate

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
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// A database that has stopped answering must become a 503, not a caller left hanging.
const transactionTimeout = 10 * time.Second

// Config is the gate's settings.
type Config struct {
	// MaxPending is how many pending requests one client may have.
	MaxPending int
	Log        *slog.Logger
	Observer   Observer
	// HasSlack says that people can decide in Slack.
	HasSlack bool
	// Released is called with each execution once it has been committed.
	Released func(executionID string)
}

// Gate is safe for concurrent use, and any number of them may share a database.
type Gate struct {
	db        *database.DB
	events    *audit.Log
	directory *identity.Directory
	config    Config
	waiters   waiters
	// lastBook is the compiled policy that was last in force. Which version is in force is read every time.
	lastBook  atomic.Pointer[approval.Rulebook]
	compiling sync.Mutex
}

// New returns a gate over a migrated database. Start Run before anyone waits on it.
func New(ctx context.Context, db *database.DB, events *audit.Log, directory *identity.Directory, config Config) (*Gate, error) {
	if err := store.EnsurePolicy(ctx, db, policy.Initial); err != nil {
		return nil, fmt.Errorf("store the first policy: %w", err)
	}
	g := &Gate{db: db, events: events, directory: directory, config: config, waiters: newWaiters()}
	g.lastBook.Store(&approval.Rulebook{})
	directory.GuardChanges(g.endGrantsBrokenBy)
	return g, nil
}

// Run wakes waiters and sweeps until ctx ends.
func (g *Gate) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { g.db.Listen(ctx, g.config.Log, store.DecidedChannel, g.waiters.wakeAll, g.waiters.wake) })
	running.Go(func() {
		if err := g.EndBrokenGrants(ctx); err != nil && ctx.Err() == nil {
			g.config.Log.Warn("could not judge every live grant; each is still judged at its release", "error", err)
		}
	})
	g.sweepUntilDone(ctx)
	running.Wait()
}

func (g *Gate) transact(ctx context.Context, work func(*database.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	err := g.db.Transact(ctx, work)
	if !store.FoundRestored(err) {
		return err
	}
	// The guard voids what the restore revived, and the work then meets those approvals as stale.
	if err := g.db.RunGuard(ctx); err != nil {
		return err
	}
	return g.db.Transact(ctx, work)
}

func (g *Gate) unlocked(ctx context.Context, work func(*database.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return g.db.Unlocked(ctx, work)
}

func (g *Gate) shared(ctx context.Context, work func(*database.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return g.db.Shared(ctx, work)
}

// rulebook returns a version of the policy, compiled.
func (g *Gate) rulebook(tx *database.Tx, version int) (approval.Rulebook, error) {
	if book := g.lastBook.Load(); book.Version == version {
		return *book, nil
	}
	// Read before queueing: whoever holds the mutex must not be left waiting for a connection.
	published, err := store.ReadPolicy(tx.Query(), version)
	if err != nil {
		return approval.Rulebook{}, err
	}
	g.compiling.Lock()
	defer g.compiling.Unlock()
	if book := g.lastBook.Load(); book.Version == published.Version {
		return *book, nil
	}
	compiled, err := policy.Parse([]byte(published.Source))
	if err != nil {
		return approval.Rulebook{}, fmt.Errorf("compile policy version %d: %w", version, err)
	}
	book := approval.Rulebook{Version: published.Version, Policy: compiled}
	g.lastBook.Store(&book)
	return book, nil
}
