// Package rekey moves what the database holds encrypted from old secret keys to the current one.
package rekey

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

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
	for after := uuid.Nil.String(); ; {
		var page []stored
		err := db.Query(ctx).Table(c.Table).Select("id", c.Name+" AS value").Where("id > ?", after).Where(c.Name + " IS NOT NULL").
			Order("id").Limit(pageSize).Scan(&page).Error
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
			written := db.Query(ctx).Table(c.Table).Where("id = ? AND "+c.Name+" = ?", row.ID, row.Value).Where(cmp.Or(c.Idle, "true")).Update(c.Name, fresh)
			switch {
			case written.Error != nil:
				return written.Error
			case written.RowsAffected == 0:
				tally.Busy++
			default:
				tally.Moved++
			}
		}
	}
}
