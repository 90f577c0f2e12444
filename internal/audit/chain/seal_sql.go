package chain

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// The statements of the sealer, which handles every event, and those that look into the ranges that it awaits.

// A replica that freezes while sealing loses its turn soon. Any scan but that of the index, in order, would read
// and sort the whole of a backlog for each run.
const takeSealLock = `SELECT pg_advisory_xact_lock(1129534286, 7), set_config('idle_in_transaction_session_timeout', '5s', true),
	set_config('enable_bitmapscan', 'off', true), set_config('enable_seqscan', 'off', true)`

// A transaction takes this lock before it draws an ID and keeps it until its commit is visible. Transaction IDs
// would not do: one is assigned only after the draw, and they start again in a restored database.
const readWriters = `SELECT coalesce(array_agg(virtualtransaction), '{}') FROM pg_locks
	WHERE relation = 'events'::regclass AND mode = 'RowExclusiveLock'
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`

// readUnsealed looks up the writers before it reads the events. So the read sees all that was committed by a writer
// that had already ended.
func (at *head) readUnsealed(tx *database.Tx) (entries []Entry, err error) {
	var batch pgx.Batch
	if len(at.Awaited) > 1 {
		batch.Queue(readWriters).QueryRow(func(row pgx.Row) error {
			var writing []string
			err := row.Scan(&writing)
			at.Awaited.narrow(writing)
			return err
		})
	}
	firsts, lasts := at.Awaited.bounds()
	batch.Queue(`SELECT `+eventColumns+` FROM unnest(@firsts::bigint[], @lasts::bigint[]) r (first, last),
		LATERAL (SELECT * FROM events WHERE id BETWEEN r.first AND r.last ORDER BY id LIMIT @limit) e ORDER BY e.id LIMIT @limit`,
		pgx.NamedArgs{"firsts": firsts, "lasts": lasts, "limit": maxRun}).Query(func(rows pgx.Rows) (err error) {
		entries, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Entry, err error) {
			err = row.Scan(e.fields()...)
			return e, err
		})
		return err
	})
	err = tx.Send(&batch)
	return entries, err
}

// insertSeals stores the seals of entries that carry no checkpoint.
func insertSeals(tx *database.Tx, entries []Entry) error {
	var (
		seqs, ids []int64
		clients   []string
		hashes    [][]byte
		batch     pgx.Batch
	)
	for _, e := range entries {
		seqs, ids, clients, hashes = append(seqs, e.Seq), append(ids, e.ID), append(clients, e.ClientID), append(hashes, e.Hash)
	}
	batch.Queue(`INSERT INTO event_seals (seq, event_id, client_id, hash) SELECT seq, id, nullif(client, '')::uuid, hash
		FROM unnest(@seqs::bigint[], @ids::bigint[], @clients::text[], @hashes::bytea[]) run (seq, id, client, hash)`,
		pgx.NamedArgs{"seqs": seqs, "ids": ids, "clients": clients, "hashes": hashes})
	return tx.Send(&batch)
}

const awaitedRanges = `chain_head, jsonb_to_recordset(awaited) AS r (first bigint, last bigint)`

// Lag is Chain.Lag for a reader that has no secret key.
func Lag(ctx context.Context, db *database.DB) (time.Duration, error) {
	var microseconds int64
	err := db.Query(ctx).Raw(`SELECT greatest(extract(epoch FROM portal_now() - min(e.occurred_at)) * 1e6, 0)::bigint FROM ` + awaitedRanges + `,
		LATERAL (SELECT occurred_at FROM events WHERE id BETWEEN r.first AND r.last ORDER BY id LIMIT 1) e`).Scan(&microseconds).Error
	if err != nil {
		return 0, fmt.Errorf("find the oldest unsealed event: %w", err)
	}
	return time.Duration(microseconds) * time.Microsecond, nil
}

// firstStray is the lowest ID of an event that is neither properly sealed nor waiting to be, if there is one.
func firstStray(ctx context.Context, db *database.DB) (*int64, error) {
	var stray struct{ ID *int64 }
	err := db.Query(ctx).Raw(`SELECT min(id) AS id FROM (
		SELECT e.id FROM events e LEFT JOIN event_seals s ON s.event_id = e.id
		WHERE CASE WHEN s.seq BETWEEN 1 AND (SELECT seq FROM chain_head) THEN s.client_id IS DISTINCT FROM e.client_id ELSE NOT EXISTS (
			SELECT FROM ` + awaitedRanges + ` WHERE e.id BETWEEN r.first AND r.last) END
		OFFSET 0) strays`).Scan(&stray).Error
	return stray.ID, err
}
