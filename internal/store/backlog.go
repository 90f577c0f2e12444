package store

import (
	"context"
	"time"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A backlog is work on existing rows that a migration could not do, because it needs the data keys. It is done at the
// start, before the portal serves.

const (
	// A row may hold a megabyte.
	backlogChunk          = 100
	backlogReportInterval = 10 * time.Second
)

// drainBacklog calls advance with the first row of a backlog's table until none is left. Each chunk commits with its
// progress, so a start that is cut short resumes, and replicas take turns.
func drainBacklog[Backlog any](ctx context.Context, db *database.DB, report func(Backlog), advance func(Backlog, *database.Tx) error) error {
	var reportedAt time.Time
	for more := true; more; {
		err := db.Transact(ctx, func(tx *database.Tx) error {
			var backlogs []Backlog
			err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Order("1").Find(&backlogs).Error
			if more = len(backlogs) > 0; err != nil || !more {
				return err
			}
			if time.Since(reportedAt) > backlogReportInterval {
				report(backlogs[0])
				reportedAt = time.Now()
			}
			return advance(backlogs[0], tx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachOf visits rows and sends the writes after each, because the database ends a transaction that is silent for long.
func eachOf[Row any](tx *database.Tx, rows []Row, visit func(Row) error) error {
	for _, row := range rows {
		if err := visit(row); err != nil {
			return err
		}
		if err := tx.Flush(); err != nil {
			return err
		}
	}
	return nil
}
