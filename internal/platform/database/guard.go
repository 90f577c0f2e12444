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
	return db.WithConn(ctx, func(conn *pgx.Conn) error { return db.examine(ctx, conn) })
}

// WithConn lends one connection, so that a guard's checks can be run outside the guard.
func (db *DB) WithConn(ctx context.Context, use func(*pgx.Conn) error) error {
	return db.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return use(conn.Conn()) })
}

// Reconnect closes every connection, each as soon as it is not in use. New ones are made as they are needed.
func (db *DB) Reconnect() { db.pool.Reset() }

func (db *DB) examine(ctx context.Context, conn *pgx.Conn) error {
	if guard := db.guard.Load(); guard != nil {
		return (*guard)(ctx, conn)
	}
	return nil
}
