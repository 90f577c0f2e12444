package restore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

var errStillLoading = errors.New("a dump is still being loaded into the database; if none is, run `portal after-restore`")

// progress is how far a database's history had got.
type progress struct {
	// restores is the ID of the latest restore.
	restores int64
	// eventID and eventAt name the newest event. The ID alone would be used again after a restore.
	eventID int64
	eventAt time.Time
	// executionID is this replica's latest release, which may be newer than the event.
	executionID string
}

// inspection compares a database with its marker, and with the progress that this process has seen.
type inspection struct {
	at, marked place
	// hasMarker is false, and complete may be, while a dump is being loaded.
	hasMarker, complete bool
	originalTables      bool
	seen, reached       progress
	holdsAllSeen        bool
}

// A dump adds a table's primary key after its rows. Voiding before then would miss the rows still to come.
var tablesToAwait = []string{"approvals", "batch_members", "events", "people", "sessions", "sign_ins", "restores", "voided_calls", "database_marker"}

const inspectSQL = `SELECT m.only_row IS NOT NULL, coalesce(m.cluster_id, 0), coalesce(m.database_id, 0), coalesce(m.timeline, 0),
		(m.xmin = m.written_by AND m.approvals_table = 'approvals'::regclass::oid) IS TRUE,
		(SELECT bool_and(EXISTS (SELECT FROM pg_index WHERE indrelid = to_regclass(name) AND indisprimary)) FROM unnest(@tables::text[]) name),
		(SELECT coalesce(max(id), 0) FROM restores), coalesce(newest.id, 0), coalesce(newest.occurred_at, 'epoch'),
		(@event::bigint = 0 OR EXISTS (SELECT FROM events WHERE id = @event AND occurred_at = @event_at))
			AND (@execution::text = '' OR EXISTS (SELECT FROM executions WHERE id = nullif(@execution, '')::uuid))
	FROM (SELECT) one
		LEFT JOIN database_marker m ON true
		LEFT JOIN (SELECT id, occurred_at FROM events ORDER BY id DESC LIMIT 1) newest ON true`

// inspect sends its one statement through send, so that it can run on a bare connection or in a transaction.
func inspect(send func(*pgx.Batch) error, at place, seen progress) (inspection, error) {
	var (
		found = inspection{at: at, seen: seen}
		batch pgx.Batch
	)
	batch.Queue(inspectSQL, pgx.NamedArgs{"tables": tablesToAwait, "event": seen.eventID, "event_at": seen.eventAt, "execution": seen.executionID}).
		QueryRow(func(row pgx.Row) error {
			return row.Scan(&found.hasMarker, &found.marked.cluster, &found.marked.database, &found.marked.timeline, &found.originalTables,
				&found.complete, &found.reached.restores, &found.reached.eventID, &found.reached.eventAt, &found.holdsAllSeen)
		})
	if err := send(&batch); err != nil {
		return found, fmt.Errorf("check whether the database has been restored: %w", err)
	}
	return found, nil
}

func inspectConnection(ctx context.Context, conn *pgx.Conn, seen progress) (inspection, error) {
	at, _, err := locate(ctx, conn)
	if err != nil {
		return inspection{}, err
	}
	return inspect(func(batch *pgx.Batch) error { return conn.SendBatch(ctx, batch).Close() }, at, seen)
}

// cause is empty unless the database has gone back.
func (i inspection) cause(synchronousFailover bool) Cause {
	// A part that either side does not know is taken to be the same.
	at, marked := i.at.or(i.marked), i.marked.or(i.at)
	switch {
	case !i.originalTables, at.cluster != marked.cluster, at.database != marked.database:
		return DumpLoaded
	case at.timeline < marked.timeline, at.timeline > marked.timeline && !synchronousFailover:
		return NewTimeline
	case i.reached.restores > i.seen.restores:
		// Another process has dealt with whatever this one saw and the database lacks.
		return ""
	case i.reached.restores < i.seen.restores, !i.holdsAllSeen:
		return HistoryShorter
	default:
		return ""
	}
}

func (i inspection) markerIsCurrent() bool { return i.at.or(i.marked) == i.marked }

// writeMarker replaces the one row of database_marker, which a loaded dump may lack.
func writeMarker(tx *database.Tx, at place) error {
	if err := tx.Query().Table("database_marker").Where("only_row").Delete(nil).Error; err != nil {
		return err
	}
	return tx.Query().Table("database_marker").Create(map[string]any{
		"cluster_id": at.cluster, "database_id": at.database, "timeline": at.timeline,
		"approvals_table": gorm.Expr("'approvals'::regclass::oid"), "written_by": gorm.Expr("pg_current_xact_id()::xid"),
	}).Error
}
