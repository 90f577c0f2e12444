package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// canceledRun is a run in which nothing more is released.
type canceledRun struct {
	ClientID   string
	RunID      string
	CanceledAt time.Time `gorm:"<-:false"`
}

// CancelRun keeps the client's attempts out, marks the run as canceled and lists its open approvals.
// first is false if it had been canceled before.
func CancelRun(tx *database.Tx, clientID, runID string) (first bool, open []string, err error) {
	tx.Defer(shareReleaseLock)
	tx.Defer(lockClient, pgx.NamedArgs{"client_id": clientID})
	marked := tx.Query().Clauses(clause.OnConflict{DoNothing: true}).Create(&canceledRun{ClientID: clientID, RunID: runID})
	if marked.Error != nil {
		return false, nil, fmt.Errorf("cancel a run: %w", marked.Error)
	}
	err = approvalsOfRun(tx, clientID, runID).Where("a.settled_at IS NULL").Pluck("a.id", &open).Error
	return marked.RowsAffected == 1, open, err
}

// RunServesOthers reports whether a run has any request that was not made on this person's behalf.
func RunServesOthers(tx *database.Tx, clientID, runID, personID, onBehalfOf string) (bool, error) {
	var others []string
	forAddress := tx.Query().Model(&tagRow{}).Where("number = a.number AND tag = ?", forTag+approval.FoldEmail(onBehalfOf))
	err := approvalsOfRun(tx, clientID, runID).Where("NOT coalesce(a.for_person_id = ?, EXISTS (?))", orNull(personID), forAddress).
		Limit(1).Pluck("a.id", &others).Error
	return len(others) > 0, err
}

func approvalsOfRun(tx *database.Tx, clientID, runID string) *gorm.DB {
	return tx.Query().Table("approval_tags run").Joins("JOIN approvals a USING (number)").
		Where("run.tag = ? AND a.client_id = ?", runTag+runID, clientID)
}

// ClientID finds a client by a name that it has or has had, in any case. It is empty if there is none.
func ClientID(ctx context.Context, db *database.DB, name string) (id string, err error) {
	err = db.Query(ctx).Table("clients").Select("id").Where("id = client_named(?)", name).Scan(&id).Error
	return id, err
}
