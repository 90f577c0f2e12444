package database

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/share"
)

// Tx is a read-committed transaction. No network call may happen while one is open.
type Tx struct {
	ctx      context.Context
	db       *DB
	conn     *sql.Conn
	sql      *sql.Tx
	pipeline *pipeline
}

// Transact runs work and commits if it returns nil. Work must not use db itself: with the pool drained by other
// transactions, it would wait for ever.
func (db *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	if err := share.TakeConnection(ctx); err != nil {
		return err
	}
	conn, err := db.transactions.Conn(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer func() { _ = conn.Close() }() // It only hands the connection back to the pool.
	tx := &Tx{ctx: ctx, db: db, conn: conn}
	err = conn.Raw(func(driverConn any) error {
		tx.pipeline = driverConn.(*pipeline)
		tx.pipeline.ctx = ctx
		return nil
	})
	if err == nil {
		// Each statement ends with ctx. If the transaction did too, it would roll back from another goroutine.
		tx.sql, err = conn.BeginTx(context.WithoutCancel(ctx), nil)
	}
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer func() { _ = tx.sql.Rollback() }() // After a commit it does nothing. If it fails, the pool closes the connection.
	if err := work(tx); err != nil {
		return err
	}
	return tx.sql.Commit()
}

// Context is the context that the transaction runs under.
func (tx *Tx) Context() context.Context { return tx.ctx }

// Query starts a gorm statement inside the transaction.
func (tx *Tx) Query() *gorm.DB {
	query := tx.db.Query(tx.ctx)
	query.Statement.ConnPool = tx.sql
	return query
}

// SQL is the transaction for libraries that take database/sql. They must not commit it or roll it back.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }

// Send runs a batch of statements in one round trip.
func (tx *Tx) Send(batch *pgx.Batch) error {
	return tx.conn.Raw(func(any) error { return tx.pipeline.send(batch) })
}

// Defer queues a write, which is sent with the next statement or the commit. Its error, if any, becomes theirs.
// A write that must change a row has to fail in the database if it does not.
func (tx *Tx) Defer(statement string, args ...any) { tx.pipeline.queued.Queue(statement, args...) }

// DeferStatement is Defer for a Statement.
func (tx *Tx) DeferStatement(statement Statement) { tx.Defer(statement.SQL, statement.Args...) }

// Build starts a gorm statement that does not run, for DeferBuilt.
func (tx *Tx) Build() *gorm.DB { return tx.db.orm.Session(&gorm.Session{DryRun: true}) }

// DeferBuilt is Defer for a statement from Build.
func (tx *Tx) DeferBuilt(built *gorm.DB) {
	tx.pipeline.failed = cmp.Or(tx.pipeline.failed, built.Error)
	tx.Defer(built.Statement.SQL.String(), built.Statement.Vars...)
}

// Flush sends the deferred writes now. Only a long run of them needs it, to bound its memory and its silence.
func (tx *Tx) Flush() error { return tx.Send(&pgx.Batch{}) }

// Now reads the clock that decides every deadline. Read it after locking.
func (tx *Tx) Now() (now time.Time, err error) {
	err = tx.Query().Raw("SELECT portal_now()").Scan(&now).Error
	return now, err
}
