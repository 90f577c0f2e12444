package database

import (
	"context"
	"database/sql/driver"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// pipeline is the database/sql connection under a Tx. It queues the statements whose answers nobody reads (BEGIN and
// deferred writes) and sends them ahead of the next statement that somebody does wait for. Statements still run in the
// order of the code, and a release takes two round trips instead of six.
type pipeline struct {
	*stdlib.Conn
	// ctx is the transaction's. database/sql passes none to Commit and Rollback.
	ctx    context.Context
	queued pgx.Batch
	// failed is why a queued statement did not run. Nothing may run or commit after that.
	failed error
}

type pipelineConnector struct{ driver.Connector }

func (c pipelineConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &pipeline{Conn: conn.(*stdlib.Conn), ctx: ctx}, nil
}

func (p *pipeline) BeginTx(context.Context, driver.TxOptions) (driver.Tx, error) {
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	return p, nil
}

func (p *pipeline) Commit() error {
	var commit pgx.Batch
	commit.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	err := p.send(&commit)
	if err != nil {
		_ = p.Rollback() // If it fails, the pool closes the connection.
	}
	return err
}

func (p *pipeline) Rollback() error {
	const idle = 'I'
	conn := p.Conn.Conn()
	if conn.PgConn().TxStatus() == idle {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), connectTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, "ROLLBACK")
	return err
}

func (p *pipeline) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if err := p.send(&pgx.Batch{}); err != nil {
		return nil, err
	}
	return p.Conn.ExecContext(ctx, query, args)
}

func (p *pipeline) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if err := p.send(&pgx.Batch{}); err != nil {
		return nil, err
	}
	return p.Conn.QueryContext(ctx, query, args)
}

func (p *pipeline) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if err := p.send(&pgx.Batch{}); err != nil {
		return nil, err
	}
	return p.Conn.PrepareContext(ctx, query)
}

// send runs the queued statements and then the batch, in one round trip.
func (p *pipeline) send(batch *pgx.Batch) error {
	if p.failed != nil || p.queued.Len()+batch.Len() == 0 {
		return p.failed
	}
	queued := p.queued.QueuedQueries
	p.queued = pgx.Batch{}
	queuedRan := len(queued) == 0
	if !queuedRan {
		queued[len(queued)-1].Exec(func(pgconn.CommandTag) error {
			queuedRan = true
			return nil
		})
	}
	err := p.Conn.Conn().SendBatch(p.ctx, &pgx.Batch{QueuedQueries: append(queued, batch.QueuedQueries...)}).Close()
	if !queuedRan {
		p.failed = err
	}
	return err
}
