package database

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ScanIfAny reads a queued query's row and sets found. A missing row must not be a batch's error: that would fail
// whoever shares the batch, and make pgx forget its prepared statements.
func ScanIfAny(query *pgx.QueuedQuery, found *bool, into ...any) {
	query.QueryRow(func(row pgx.Row) error {
		err := row.Scan(into...)
		if *found = err == nil; errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		return err
	})
}

// SharedRow is QueryRow for a brief read that every request makes. It travels as those of Shared do.
func (db *DB) SharedRow(ctx context.Context, query string, args ...any) pgx.Row {
	return rowFunc(func(into ...any) error {
		var (
			batch pgx.Batch
			found bool
		)
		ScanIfAny(batch.Queue(query, args...), &found, into...)
		if err := db.reads.send(ctx, &batch); err != nil || found {
			return err
		}
		return pgx.ErrNoRows
	})
}

type rowFunc func(into ...any) error

func (scan rowFunc) Scan(into ...any) error { return scan(into...) }
