package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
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

// Querier is a connection or a pool, outside any transaction.
type Querier interface {
	QueryRow(ctx context.Context, query string, args ...any) pgx.Row
}

// Withheld lists the probes that the database does not answer.
func Withheld(ctx context.Context, db Querier) ([]Probe, error) {
	_, withheld, err := locate(ctx, db)
	return withheld, err
}

func locate(ctx context.Context, db Querier) (at place, withheld []Probe, err error) {
	// A connection to a standby outlives its promotion, and would never be examined on the new timeline.
	var standby bool
	if err := db.QueryRow(ctx, `SELECT pg_is_in_recovery()`).Scan(&standby); err != nil {
		return at, nil, err
	} else if standby {
		return at, nil, errStandby
	}
	for _, part := range []struct {
		Probe
		into *int64
	}{{clusterProbe, &at.cluster}, {databaseProbe, &at.database}, {timelineProbe, &at.timeline}} {
		if err := db.QueryRow(ctx, part.query).Scan(part.into); isWithheld(err) {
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
