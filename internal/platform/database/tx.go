package database

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

// The advisory lock that every judgement holds shared, and that HoldReleases takes alone.
const (
	ShareReleaseLock = "SELECT pg_advisory_xact_lock_shared(1129534286, 1)"
	takeReleaseLock  = "SELECT pg_advisory_xact_lock(1129534286, 1)"
)

// Tx is a read-committed transaction. No network call may happen while one is open.
type Tx struct {
	ctx context.Context
	db  *DB
	// conn is nil unless Transact made the transaction.
	conn     *sql.Conn
	shared   bool
	begun    bool
	deferred *pgx.Batch
}

// Transact runs work and commits if it returns nil. BEGIN travels with the first statements and COMMIT with the
// deferred ones. Work must not use db itself: with the pool drained by other transactions, it would wait for ever.
func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	conn, err := db.sql.Conn(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	tx := &Tx{ctx: ctx, db: db, conn: conn, deferred: &pgx.Batch{}}
	defer tx.end()
	if err := work(tx); err != nil {
		return err
	}
	tx.deferred.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return tx.Flush()
}

// end rolls back whatever was not committed. Should that fail, the pool closes the connection.
func (tx *Tx) end() {
	_ = tx.withConn(func(conn *pgx.Conn) error {
		const idle = 'I'
		if conn.PgConn().TxStatus() == idle {
			return nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(tx.ctx), connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, "ROLLBACK")
		return err
	})
	_ = tx.conn.Close()
}

// Unlocked runs work that takes no lock and writes only with Defer. It holds no connection between statements,
// and the deferred ones still commit together or not at all.
func (db *DB) Unlocked(ctx context.Context, work func(*Tx) error) error {
	return (&Tx{ctx: ctx, db: db, deferred: &pgx.Batch{}}).run(work)
}

// Shared is Unlocked for brief statements that many callers send at once. They share round trips and commits, so
// none may change a setting, and a batch's callbacks may run twice.
func (db *DB) Shared(ctx context.Context, work func(*Tx) error) error {
	return (&Tx{ctx: ctx, db: db, shared: true, deferred: &pgx.Batch{}}).run(work)
}

func (tx *Tx) run(work func(*Tx) error) error {
	if err := work(tx); err != nil {
		return err
	}
	return tx.Flush()
}

// Context is the context that the transaction runs under.
func (tx *Tx) Context() context.Context { return tx.ctx }

// CanLock reports whether a lock would last beyond its statement, which it does only under Transact.
func (tx *Tx) CanLock() bool { return tx.conn != nil }

// Query starts a gorm statement inside the transaction. It does not see what is still deferred.
func (tx *Tx) Query() *gorm.DB {
	query := tx.db.Query(tx.ctx)
	if tx.conn != nil {
		query.Statement.ConnPool = tx.conn
		if !tx.begun {
			_ = query.AddError(tx.Send(&pgx.Batch{}))
		}
	}
	return query
}

// Send runs a batch of statements in one round trip.
func (tx *Tx) Send(batch *pgx.Batch) error { return tx.send(batch, tx.db.reads) }

// Defer queues a write, to be sent with the others and the commit. A write that must change a row has to fail
// in the database if it does not.
func (tx *Tx) Defer(statement string, args ...any) { tx.deferred.Queue(statement, args...) }

// Flush sends the deferred writes now.
func (tx *Tx) Flush() error {
	if tx.deferred.Len() == 0 {
		return nil
	}
	batch := tx.deferred
	tx.deferred = &pgx.Batch{}
	return tx.send(batch, tx.db.writes)
}

func (tx *Tx) send(batch *pgx.Batch, together *convoy) error {
	switch {
	case tx.shared:
		return together.send(tx.ctx, batch)
	case tx.conn == nil:
		return tx.db.pool.SendBatch(tx.ctx, batch).Close()
	case !tx.begun:
		opening := &pgx.Batch{}
		opening.Queue("BEGIN ISOLATION LEVEL READ COMMITTED").Exec(func(pgconn.CommandTag) error {
			tx.begun = true
			return nil
		})
		opening.QueuedQueries = append(opening.QueuedQueries, batch.QueuedQueries...)
		batch = opening
	}
	return tx.withConn(func(conn *pgx.Conn) error { return conn.SendBatch(tx.ctx, batch).Close() })
}

func (tx *Tx) withConn(use func(*pgx.Conn) error) error {
	return tx.conn.Raw(func(driver any) error { return use(driver.(*stdlib.Conn).Conn()) })
}

// Now reads the clock that decides every deadline. Read it after locking.
func (tx *Tx) Now() (now time.Time, err error) {
	err = tx.Query().Raw("SELECT portal_now()").Scan(&now).Error
	return now, err
}

// HoldReleases waits for the judgements in flight and keeps new ones out until this transaction ends.
// Whatever changes the policy or takes authority away calls it first, before any row lock, so that no release
// is judged on facts that have been replaced by the time it commits.
func (tx *Tx) HoldReleases() error {
	return tx.Query().Exec(takeReleaseLock).Error
}
