package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

var errStandby = errors.New("the database is a standby, or is still recovering")

// place is where a database lives. A part is zero if it is not known.
type place struct{ cluster, database, timeline int64 }

// Probe is a function of PostgreSQL's that tells one part of where a database lives.
type Probe struct {
	Function string
	// Detects is what goes unnoticed without it.
	Detects string
	query   string
}

var (
	clusterProbe = Probe{"pg_control_system", "a move to another cluster that keeps the tables' files",
		`SELECT system_identifier FROM pg_control_system()`}
	databaseProbe = Probe{"pg_database", "a database copied within its cluster",
		`SELECT oid::bigint FROM pg_database WHERE datname = current_database()`}
	// pg_control_checkpoint has the timeline too, but only from the first checkpoint after a promotion.
	timelineProbe = Probe{"pg_walfile_name(pg_current_wal_lsn())", "a promoted standby or a point-in-time recovery",
		`SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint`}
)

// Withheld lists the probes that the database does not answer.
func Withheld(ctx context.Context, db *database.DB) ([]Probe, error) {
	_, withheld, err := locateDB(ctx, db)
	return withheld, err
}

func locateDB(ctx context.Context, db *database.DB) (at place, withheld []Probe, err error) {
	err = db.WithConn(ctx, func(conn *pgx.Conn) (err error) {
		at, withheld, err = locate(ctx, conn)
		return err
	})
	return at, withheld, err
}

// locate uses the driver itself, because it examines a new connection before gorm can reach it. A probe that is withheld
// would abort a transaction, so it must run outside one.
func locate(ctx context.Context, conn *pgx.Conn) (at place, withheld []Probe, err error) {
	// A connection to a standby outlives its promotion, and would never be examined on the new timeline.
	var standby bool
	if err := conn.QueryRow(ctx, `SELECT pg_is_in_recovery()`).Scan(&standby); err != nil {
		return at, nil, err
	} else if standby {
		return at, nil, errStandby
	}
	for _, part := range []struct {
		Probe
		into *int64
	}{{clusterProbe, &at.cluster}, {databaseProbe, &at.database}, {timelineProbe, &at.timeline}} {
		if err := conn.QueryRow(ctx, part.query).Scan(part.into); isWithheld(err) {
			withheld = append(withheld, part.Probe)
		} else if err != nil {
			return at, nil, fmt.Errorf("read %s: %w", part.Function, err)
		}
	}
	return at, withheld, nil
}

func isWithheld(err error) bool {
	const notPermitted, noSuchFunction, notSupported, notInThisState = "42501", "42883", "0A000", "55000"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains([]string{notPermitted, noSuchFunction, notSupported, notInThisState}, refusal.Code)
}

// or fills in the parts that are not known from another place.
func (p place) or(other place) place {
	return place{cmp.Or(p.cluster, other.cluster), cmp.Or(p.database, other.database), cmp.Or(p.timeline, other.timeline)}
}
