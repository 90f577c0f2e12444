package store

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// searchBacklog says that the approvals numbered up to LastNumber lack the words of their record and their scope's targets.
type searchBacklog struct{ LastNumber int64 }

// TableName is for gorm.
func (searchBacklog) TableName() string { return "search_backlog" }

// IndexBacklog adds the search words that existing approvals lack, and returns once none is left. Each chunk commits
// with its progress, so a start that is cut short resumes, and replicas take turns.
func IndexBacklog(ctx context.Context, db *database.DB, log *slog.Logger) error {
	var reportedAt time.Time
	for more := true; more; {
		err := db.Transact(ctx, func(tx *database.Tx) error {
			var backlogs []searchBacklog
			err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Find(&backlogs).Error
			if more = len(backlogs) > 0; err != nil || !more {
				return err
			}
			if time.Since(reportedAt) > backlogReportInterval {
				log.Info("adding search words to existing requests", "left", backlogs[0].LastNumber)
				reportedAt = time.Now()
			}
			return backlogs[0].advance(tx)
		})
		if err != nil {
			return fmt.Errorf("add search words to existing requests: %w", err)
		}
	}
	return nil
}

// unindexed is an approval with the reason for which its denial was lifted, which only the audit log holds.
type unindexed struct {
	approvalRow
	whyLifted string
}

func (b searchBacklog) advance(tx *database.Tx) error {
	var (
		found []unindexed
		batch pgx.Batch
	)
	batch.Queue(`SELECT `+approvalColumns+`, `+approvalsExecutions+`, coalesce((
			SELECT payload ->> 'reason' FROM events WHERE a.status = 'denied' AND approval_id = a.id AND type = $3 LIMIT 1), '')
		FROM approvals a WHERE a.number <= $1 ORDER BY a.number DESC LIMIT $2`, b.LastNumber, backlogChunk, string(audit.DenialLifted)).
		Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (u unindexed, err error) {
				err = row.Scan(u.fields(fromJSON(&u.Executions), &u.whyLifted)...)
				return u, err
			})
			return err
		})
	if err := tx.Send(&batch); err != nil {
		return err
	}
	progress := tx.Query().Model(&b).Where("last_number = ?", b.LastNumber)
	if len(found) == 0 {
		return progress.Delete(&b).Error
	}
	for _, u := range found {
		if err := u.index(tx); err != nil {
			return err
		}
	}
	return progress.Update("last_number", found[len(found)-1].Number-1).Error
}

func (u unindexed) index(tx *database.Tx) error {
	a := u.approval(tx.DataKeys())
	if err := LoadMembers(tx, a); err != nil {
		return err
	}
	shown := a.Masked()
	tags := prefixed(recordTag, slices.Concat(recordWordsOf(shown), wordsOfEach(a.MaskText(a.Requirement.Redact)(u.whyLifted))))
	if a.Kind == approval.Scoped {
		tags = append(tags, prefixed(wordTag, wordsOf(shown))...)
	}
	tx.Defer(`INSERT INTO approval_tags SELECT unnest($2::text[]), $1 ON CONFLICT DO NOTHING`, a.Number, tags)
	// A transaction that sends nothing for long is ended by the database.
	return tx.Flush()
}
