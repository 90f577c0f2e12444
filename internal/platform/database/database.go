// Package database connects to PostgreSQL and runs transactions. It knows no table.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/share"
)

const (
	defaultPoolSize = 12
	connectTimeout  = 5 * time.Second
)

// These are statements, and not startup parameters, because a pooler refuses parameters that it does not know.
const sessionSettings = `
	-- A replica that freezes inside a transaction must not hold its locks against the others for long.
	SET idle_in_transaction_session_timeout = '30s';
	-- Compiling a plan costs more than any of our queries.
	SET jit = off;
	-- Otherwise a crash could lose a release that has been answered, and the grant would be released again.
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// ErrBadURL stands in for the driver's parse error, which quotes the URL and so may quote its password.
var ErrBadURL = errors.New("not a PostgreSQL URL such as postgres://user:password@host:5432/database")

// DB is one pool of connections, reached through gorm, database/sql or pgx as each caller needs.
type DB struct {
	pool *pgxpool.Pool
	sql  *sql.DB
	// transactions draws on the same pool, through connections that are pipelines.
	transactions *sql.DB
	orm          *gorm.DB
	reads        *Grouper[Statement, *copiedRow]
	dataKeys     *secret.Keyring
	guard        atomic.Pointer[Guard]
	// sessionsShared is set while a pooler is known to be in a mode that cannot be used.
	sessionsShared atomic.Bool
}

// Option changes a pool.
type Option func(*pgxpool.Config)

// FullPool keeps every connection open, so that a burst neither waits for new ones nor finds the database has none left.
func FullPool(config *pgxpool.Config) {
	config.MinConns, config.HealthCheckPeriod = config.MaxConns, time.Second
}

// Open connects and checks that the database answers, and not through a pooler that shares sessions.
// The URL may set pool_max_conns.
func Open(ctx context.Context, url string, options ...Option) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, ErrBadURL
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	for _, apply := range options {
		apply(config)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	db := &DB{}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, sessionSettings); err != nil {
			return err
		}
		if err := db.recheckPooler(ctx, conn); err != nil {
			return err
		}
		return db.examine(ctx, conn)
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	db.pool, db.sql, db.reads = pool, stdlib.OpenDBFromPool(pool), NewGrouper(db.readGroup)
	db.transactions = sql.OpenDB(pipelineConnector{stdlib.GetPoolConnector(pool)})
	db.transactions.SetMaxIdleConns(0) // Idle connections belong to the pool.
	// gorm's logger would print bound values, which include arguments and token hashes.
	db.orm, err = gorm.Open(postgres.New(postgres.Config{Conn: db.sql}), &gorm.Config{
		Logger: logger.Discard, SkipDefaultTransaction: true, TranslateError: true,
	})
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := db.WithConn(ctx, func(conn *pgx.Conn) error { return checkOwnSession(ctx, conn, db.withSpareConn) }); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Close ends every connection.
func (db *DB) Close() {
	_, _ = db.sql.Close(), db.transactions.Close() // They hold no connection of their own.
	db.pool.Close()
}

// Query starts a gorm statement outside any transaction.
func (db *DB) Query(ctx context.Context) *gorm.DB {
	query := db.orm.WithContext(ctx)
	_ = query.AddError(share.TakeConnection(ctx)) // The statement returns it.
	return query
}

// PoolSize is the most connections that the pool opens.
func (db *DB) PoolSize() int { return int(db.pool.Stat().MaxConns()) }

// ConnConfig is for making a connection outside the pool.
func (db *DB) ConnConfig() *pgx.ConnConfig { return db.pool.Config().ConnConfig }

// Pool is for what gorm cannot do: hand-written lists, a connection of one's own, and the pool's state.
func (db *DB) Pool() *pgxpool.Pool { return db.pool }

// SQL is for libraries that take database/sql.
func (db *DB) SQL() *sql.DB { return db.sql }

// Now reads the clock that decides every deadline.
func (db *DB) Now(ctx context.Context) (now time.Time, err error) {
	err = db.GroupRead(ctx, "SELECT portal_now()").Scan(&now)
	return now, err
}
