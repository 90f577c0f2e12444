package database

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrSharedSessions refuses a pooler that moves a connection between server sessions. Behind one, notifications,
// session locks, settings and prepared statements would be lost or would reach another connection.
var ErrSharedSessions = errors.New("it leads to a pooler in transaction or statement mode, which loses LISTEN, session locks and " +
	"prepared statements; set pool_mode = session for this database, or connect straight to PostgreSQL")

// Other traffic can make a shared session look like one's own in one round, but hardly in all.
const sessionProbeRounds = 4

// lender runs use with a second connection to the same address.
type lender func(ctx context.Context, use func(*pgx.Conn) error) error

// checkOwnSession returns ErrSharedSessions unless conn keeps one server session to itself. No pooler tells its mode,
// so two connections take turns to ask which server process they have.
func checkOwnSession(ctx context.Context, conn *pgx.Conn, withOther lender) error {
	// A pooler makes up the process ID that it announces.
	if process, err := serverProcess(ctx, conn); err != nil || process == conn.PgConn().PID() {
		return err
	}
	return withOther(ctx, func(other *pgx.Conn) error {
		// Some poolers give a connection its own session once it has changed a setting, which is enough.
		for _, c := range []*pgx.Conn{conn, other} {
			if _, err := c.Exec(ctx, sessionSettings); err != nil {
				return err
			}
		}
		processes := map[*pgx.Conn]uint32{}
		for range sessionProbeRounds {
			// A pooler that reuses its latest session gives both the same one. One that rotates gives either two in a row.
			for _, c := range []*pgx.Conn{conn, conn, other, other} {
				process, err := serverProcess(ctx, c)
				if err != nil {
					return err
				}
				before, asked := processes[c]
				if processes[c] = process; asked && before != process || processes[conn] == processes[other] {
					return ErrSharedSessions
				}
			}
		}
		return nil
	})
}

// serverProcess prepares no statement, since that may fail on a shared session.
func serverProcess(ctx context.Context, conn *pgx.Conn) (id uint32, err error) {
	err = conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&id)
	return id, err
}

// withSpareConn is a lender that does not draw on the pool.
func (db *DB) withSpareConn(ctx context.Context, use func(*pgx.Conn) error) error {
	conn, err := pgx.ConnectConfig(ctx, db.ConnConfig())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	return use(conn)
}

// watchPooler is for a connection outside the pool, and notices a pooler whose mode was changed after Open. It then
// empties the pool, which makes no new connection until the mode is changed back. A probe that fails in any other way,
// as when the pool is busy, proves nothing.
func (db *DB) watchPooler(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if err := checkOwnSession(ctx, conn, db.WithConn); !errors.Is(err, ErrSharedSessions) {
		return nil
	}
	if db.sessionsShared.CompareAndSwap(false, true) {
		db.Reconnect()
	}
	return ErrSharedSessions
}

// recheckPooler admits a new connection to the pool, unless sessions were found to be shared and still are.
func (db *DB) recheckPooler(ctx context.Context, conn *pgx.Conn) error {
	if !db.sessionsShared.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	err := checkOwnSession(ctx, conn, db.withSpareConn)
	if err == nil {
		db.sessionsShared.Store(false)
	}
	return err
}
