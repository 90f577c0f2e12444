package store

import "github.com/countersign-portal/countersign/internal/platform/database"

// OpenOfClient lists a client's open approvals, oldest first.
func OpenOfClient(tx *database.Tx, clientID string) (ids []string, err error) {
	err = tx.Query().Scopes(liveApprovals).Where("client_id = ?", clientID).Order("number").Pluck("id", &ids).Error
	return ids, err
}

// RenameClientIn gives open approvals their client's new name, under which later policies will judge them.
func RenameClientIn(tx *database.Tx, approvalIDs []string, name string) error {
	return tx.Query().Table("approvals").Where("id IN ?", approvalIDs).Update("client_name", name).Error
}
