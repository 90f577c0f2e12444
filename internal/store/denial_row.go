package store

import (
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// denialRow is a call that a denied approval refuses, until that approval's denied_until.
type denialRow struct {
	ClientID      string
	OperationHash string
	Beneficiary   string
	ApprovalID    string
}

func (denialRow) TableName() string { return "denials" }

// deniedFor takes look-alikes of an address for the address, so that one cannot get round a denial.
func deniedFor(origin approval.Origin) string { return strings.ToLower(origin.OnBehalfOf) }

// InsertDenials has a denied approval refuse its call, and each call of a batch.
func InsertDenials(tx *database.Tx, a *approval.Approval) error {
	var hashes []string
	if a.Kind == approval.Batch {
		if err := tx.Query().Model(&memberRow{}).Where("approval_id = ?", a.ID).Distinct().Pluck("operation_hash", &hashes).Error; err != nil {
			return fmt.Errorf("read a denied batch's calls: %w", err)
		}
	}
	var rows []denialRow
	for _, hash := range append(hashes, a.Hash) {
		rows = append(rows, denialRow{ClientID: a.ClientID, OperationHash: hash, Beneficiary: deniedFor(a.Origin), ApprovalID: a.ID})
	}
	deferInsert(tx, rows)
	return nil
}

// LiftDenial lets the calls of a denied approval be asked for again.
func LiftDenial(tx *database.Tx, approvalID string) {
	tx.DeferBuilt(tx.Build().Model(&approvalRow{ID: approvalID}).Update("denied_until", nil))
}
