package database

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Guard examines a connection, and returns an error if it must not be used. It must not use the pool that it guards.
type Guard func(context.Context, *pgx.Conn) error

// SetGuard has guard examine each connection that is made from now on, before anything else uses it.
func (db *DB) SetGuard(guard Guard) { db.guard.Store(&guard) }

// RunGuard has the guard examine a connection that is already open.
func (db *DB) RunGuard(ctx context.Context) error {
	return db.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return db.examine(ctx, conn.Conn()) })
}

func (db *DB) examine(ctx context.Context, conn *pgx.Conn) error {
	if guard := db.guard.Load(); guard != nil {
		return (*guard)(ctx, conn)
	}
	return nil
}
