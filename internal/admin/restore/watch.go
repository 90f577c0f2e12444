package restore

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A connection is made in the background, under no deadline of its caller's.
const examineTimeout = time.Minute

// Config is what a Watch needs.
type Config struct {
	DB *database.DB
	// URL is DB's. A restore is dealt with on a connection of its own, since all of DB's may be waiting for that.
	URL string
	// SynchronousFailover is the operator's word that a new timeline alone loses nothing.
	SynchronousFailover bool
	Log                 *slog.Logger
}

// Watch keeps one process from using a database that has gone back until what that revived has been voided.
type Watch struct {
	config Config
	// repairing lets one repair run at a time. Each opens a connection, and a whole pool may reconnect at once.
	repairing sync.Mutex

	mu   sync.Mutex
	seen progress
}

// NewWatch returns a watch that has seen nothing yet.
func NewWatch(config Config) *Watch { return &Watch{config: config} }

// Start examines the migrated database now, and each connection that is made to it from now on.
func (w *Watch) Start(ctx context.Context) error {
	w.config.DB.SetGuard(w.examine)
	return w.config.DB.RunGuard(ctx)
}

// Pending says why the database is taken to have gone back, if it is, and changes nothing.
func (w *Watch) Pending(ctx context.Context) (cause Cause, err error) {
	err = w.config.DB.WithConn(ctx, func(conn *pgx.Conn) error {
		found, err := inspectConnection(ctx, conn, progress{})
		if err == nil {
			cause = found.cause(w.config.SynchronousFailover)
		}
		return err
	})
	return cause, err
}

// Released notes a release that has been committed. A database that lacks it later has gone back.
func (w *Watch) Released(executionID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.executionID = executionID
}

func (w *Watch) examine(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, examineTimeout)
	defer cancel()
	found, err := inspectConnection(ctx, conn, w.progress())
	if err == nil && !w.inOrder(found) {
		if _, err := w.repair(ctx, ""); err != nil {
			return err
		}
		// With several hosts in the URL, the repair may have reached another server than this connection did.
		if found, err = inspectConnection(ctx, conn, w.progress()); err == nil && !w.inOrder(found) {
			err = errors.New("this connection leads to a database that has gone back")
		}
	}
	if err == nil {
		w.advance(found.reached)
	}
	return err
}

func (w *Watch) inOrder(found inspection) bool {
	return found.cause(w.config.SynchronousFailover) == "" && found.markerIsCurrent()
}

func (w *Watch) progress() progress {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen
}

func (w *Watch) advance(reached progress) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case reached.restores > w.seen.restores:
		w.seen = reached
		// Open connections may lead to the server that was replaced, or hold statements prepared for dropped tables.
		w.config.DB.Reconnect()
	case reached.restores == w.seen.restores && reached.eventID > w.seen.eventID:
		w.seen.eventID, w.seen.eventAt = reached.eventID, reached.eventAt
	}
}
