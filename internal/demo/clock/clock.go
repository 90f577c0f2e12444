// Package clock moves the database's clock, so that the demo and tests need not wait for a deadline.
package clock

import (
	"context"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// The offset is a sequence because a sequence is outside transactions: once this is installed, those already
// open see a move too.
const install = `
SELECT pg_advisory_xact_lock(hashtext('portal_clock_offset'));
CREATE SEQUENCE IF NOT EXISTS portal_clock_offset MINVALUE 0;
CREATE OR REPLACE FUNCTION portal_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS
  $$SELECT clock_timestamp() + coalesce(pg_sequence_last_value('portal_clock_offset'), 0) * interval '1 microsecond'$$`

// Advance moves portal_now() forward by d, on top of earlier moves, for every connection and for good.
func Advance(ctx context.Context, db *database.DB, d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("the clock cannot move back by %s", -d)
	}
	return db.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.Query().Exec(install).Error; err != nil {
			return err
		}
		return tx.Query().Exec("SELECT setval('portal_clock_offset', last_value + ?) FROM portal_clock_offset", d.Microseconds()).Error
	})
}
