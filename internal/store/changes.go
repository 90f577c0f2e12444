package store

import (
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func ofChanges(query *gorm.DB) *gorm.DB { return query.Where("client_id = ?", approval.ChangeClientID) }

// LatestChange makes proposals take turns, and finds the latest approval of the same change by the same author.
func LatestChange(tx *database.Tx, request *approval.Request) (ids []string, err error) {
	tx.Defer(shareReleaseLock)
	tx.Defer(lockClient, database.Args{"client_id": approval.ChangeClientID})
	err = tx.Query().Table("approvals").Where("call_key = ?", request.CallKey()).Order("number DESC").Limit(1).Pluck("id", &ids).Error
	return ids, err
}

// GrantedChanges lists the changes that have been approved and not yet applied, oldest first.
func GrantedChanges(query *gorm.DB) (ids []string, err error) {
	err = query.Scopes(liveGrants, ofChanges).Order("number").Pluck("id", &ids).Error
	return ids, err
}

// IsCharged reports whether a release still counts toward a limit.
func IsCharged(tx *database.Tx, executionID string) (bool, error) {
	var entries int64
	err := tx.Query().Model(&limitEntryRow{}).Where("execution_id = ? AND NOT returned", executionID).Count(&entries).Error
	return entries > 0, err
}

// ClientName is the name that a client has now.
func ClientName(tx *database.Tx, clientID string) (name string, err error) {
	err = tx.Query().Table("clients").Select("name").Where("id = ?", clientID).Scan(&name).Error
	return name, err
}
