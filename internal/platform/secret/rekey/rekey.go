// Package rekey moves what the database holds encrypted from old secret keys to the current one.
package rekey

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const pageSize = 500

// Column holds values that are each encrypted for their row's id.
type Column struct {
	Table, Name string
	Purpose     secret.Purpose
	// Idle is an SQL condition, if a row must sometimes be left alone.
	Idle string
}

// Tally counts values that were not under the current key.
type Tally struct {
	// Busy ones were in use, and still need an old key. No key that is held opens the Unreadable ones.
	Moved, Busy, Unreadable int
}

type stored struct {
	ID    string
	Value []byte
}

// Run encrypts the columns again. It overwrites no value that has changed since it was read.
func Run(ctx context.Context, db *database.DB, keys *secret.Keyring, columns ...Column) (tally Tally, err error) {
	for _, column := range columns {
		if err := column.move(ctx, db, keys, &tally); err != nil {
			return tally, fmt.Errorf("%s.%s: %w", column.Table, column.Name, err)
		}
	}
	return tally, nil
}

func (c Column) move(ctx context.Context, db *database.DB, keys *secret.Keyring, tally *Tally) error {
	read := fmt.Sprintf(`SELECT t.id::text, %s FROM %s t WHERE t.id > $1 AND %[1]s IS NOT NULL ORDER BY t.id LIMIT $2`, c.Name, c.Table)
	write := fmt.Sprintf(`UPDATE %s SET %s = $3 WHERE id = $1 AND %[2]s = $2`, c.Table, c.Name)
	if c.Idle != "" {
		write += " AND " + c.Idle
	}
	for after := uuid.Nil.String(); ; {
		rows, _ := db.Pool().Query(ctx, read, after, pageSize) // CollectRows returns the error.
		page, err := pgx.CollectRows(rows, pgx.RowToStructByPos[stored])
		if err != nil || len(page) == 0 {
			return err
		}
		for _, row := range page {
			after = row.ID
			fresh, err := keys.Reencrypt(c.Purpose, row.Value, row.ID)
			if err != nil {
				tally.Unreadable++
			}
			if fresh == nil {
				continue
			}
			written, err := db.Pool().Exec(ctx, write, row.ID, row.Value, fresh)
			switch {
			case err != nil:
				return err
			case written.RowsAffected() == 0:
				tally.Busy++
			default:
				tally.Moved++
			}
		}
	}
}
