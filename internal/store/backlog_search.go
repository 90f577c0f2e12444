package store

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// searchBacklog says that the approvals numbered up to LastNumber lack the words of their record and their scope's targets.
type searchBacklog struct{ LastNumber int64 }

func (searchBacklog) TableName() string { return "search_backlog" }

// IndexBacklog adds the search words that existing approvals lack, and returns once none is left.
func IndexBacklog(ctx context.Context, db *database.DB, log *slog.Logger) error {
	report := func(b searchBacklog) { log.Info("adding search words to existing requests", "left", b.LastNumber) }
	if err := drainBacklog(ctx, db, report, searchBacklog.advance); err != nil {
		return fmt.Errorf("add search words to existing requests: %w", err)
	}
	return nil
}

// unindexed is an approval with the reason for which its denial was lifted, which only the audit log holds.
type unindexed struct {
	Row       approvalRow `gorm:"embedded"`
	WhyLifted string
}

func (b searchBacklog) advance(tx *database.Tx) error {
	var found []unindexed
	whyLifted := tx.Query().Model(&audit.Row{}).Select("payload ->> 'reason'").
		Where("a.status = 'denied' AND approval_id = a.id AND type = ?", audit.DenialLifted).Limit(1)
	err := tx.Query().Table("approvals a").Select(approvalColumns+withExecutions+", coalesce((?), '') AS why_lifted", whyLifted).
		Where("a.number <= ?", b.LastNumber).Order("a.number DESC").Limit(backlogChunk).Find(&found).Error
	if err != nil {
		return err
	}
	progress := tx.Query().Model(&b).Where("last_number = ?", b.LastNumber)
	if len(found) == 0 {
		return progress.Delete(&b).Error
	}
	if err := eachOf(tx, found, func(u unindexed) error { return u.index(tx) }); err != nil {
		return err
	}
	return progress.Update("last_number", found[len(found)-1].Row.Number-1).Error
}

func (u unindexed) index(tx *database.Tx) error {
	a := u.Row.approval(tx.DataKeys())
	if err := LoadMembers(tx, a); err != nil {
		return err
	}
	shown := a.Masked()
	tags := prefixed(recordTag, slices.Concat(recordWordsOf(shown), wordsOfEach(a.MaskText(a.Requirement.Redact)(u.WhyLifted))))
	if a.Kind == approval.Scoped {
		tags = append(tags, prefixed(wordTag, wordsOf(shown))...)
	}
	addTags(tx, a.ID, tags)
	return nil
}
