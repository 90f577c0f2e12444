package store

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

// encryptionBacklog is a table whose rows after AfterID may still hold masked values in the clear. Approvals sort
// before executions, and must: an execution's hash is keyed if its approval's is.
type encryptionBacklog struct {
	Table   string `gorm:"column:table_name;primaryKey"`
	AfterID string
}

// EncryptBacklog encrypts the masked values of rows that were stored before there were data keys, and returns once
// none is left.
func EncryptBacklog(ctx context.Context, db *database.DB, log *slog.Logger) error {
	redacts := redactsByVersion{}
	err := drainBacklog(ctx, db, func(b encryptionBacklog) {
		log.Info("encrypting the masked values of existing calls", "table", b.Table, "after_id", b.AfterID)
	}, func(b encryptionBacklog, tx *database.Tx) error { return b.advance(tx, redacts) })
	if err != nil {
		return fmt.Errorf("encrypt existing calls: %w", err)
	}
	return nil
}

func (b encryptionBacklog) advance(tx *database.Tx, redacts redactsByVersion) (err error) {
	var lastID string
	if b.Table == "approvals" {
		lastID, err = encryptApprovalsAfter(tx, b.AfterID)
	} else {
		lastID, err = encryptExecutionsAfter(tx, b.AfterID, redacts)
	}
	switch {
	case err != nil:
		return err
	case lastID == "":
		return tx.Query().Delete(&b).Error
	default:
		return tx.Query().Model(&b).Update("after_id", lastID).Error
	}
}

func encryptApprovalsAfter(tx *database.Tx, afterID string) (lastID string, err error) {
	var rows []approvalRow
	err = tx.Query().Table("approvals a").Select(approvalColumns).Where("a.id > ?", afterID).Order("a.id").Limit(backlogChunk).Find(&rows).Error
	if err != nil || len(rows) == 0 {
		return "", err
	}
	return rows[len(rows)-1].ID, eachOf(tx, rows, func(row approvalRow) error { return encryptExisting(tx, row.approval(tx.DataKeys())) })
}

func encryptExisting(tx *database.Tx, a *approval.Approval) error {
	if err := LoadMembers(tx, a); err != nil || a.Unreadable {
		return err
	}
	// What was erased may have been masked, and its hash would still confirm a guess.
	if a.ErasedAt != nil && len(a.Requirement.Redact) > 0 {
		if err := keyHashes(tx.DataKeys(), a); err != nil {
			return err
		}
	}
	stored, err := toStored(tx.DataKeys(), a)
	if err != nil {
		return err
	}
	// The note and the votes' reasons are stored masked, as new ones are. Refusals quote them as stored.
	if stored.masked.Note != a.Note {
		stored.update(tx, "note")
	}
	for i, decision := range decisionRowsOf(stored.masked) {
		if decision.Reason != a.Decisions[i].Reason {
			tx.DeferBuilt(tx.Build().Select("reason").Updates(&decision))
		}
	}
	if a.KeyedHash == "" {
		return nil
	}
	if a.ErasedAt != nil {
		stored.row.Encrypted = nil
	}
	stored.updateContent(tx)
	stored.update(tx, "terms")
	replaceWords(tx, stored.masked)
	return nil
}

// existingExecution is an execution with what its approval, if it has one, says about masking.
type existingExecution struct {
	Row          executionRow `gorm:"embedded"`
	Terms        jsonColumn[approval.Requirement]
	UnderSecrets bool
}

func encryptExecutionsAfter(tx *database.Tx, afterID string, redacts redactsByVersion) (lastID string, err error) {
	var found []existingExecution
	err = tx.Query().Table("executions e").Joins("LEFT JOIN approvals a ON a.id = e.approval_id").
		Select(executionColumns+", a.terms, coalesce(a.keyed_hash <> '', false) AS under_secrets").
		Where("e.id > ?", afterID).Order("e.id").Limit(backlogChunk).Find(&found).Error
	if err != nil || len(found) == 0 {
		return "", err
	}
	return found[len(found)-1].Row.ID, eachOf(tx, found, func(e existingExecution) error { return e.encrypt(tx, redacts) })
}

func (e existingExecution) encrypt(tx *database.Tx, redacts redactsByVersion) error {
	row := &e.Row
	if row.Encrypted != nil {
		return nil
	}
	// The row does not say which rule allowed the call, nor hold all that matching it again would need.
	ofEveryRule, err := redacts.of(tx, row.PolicyVersion)
	if err != nil {
		return err
	}
	row.redact = slices.Concat(e.Terms.V.Redact, ofEveryRule)
	call := row.request()
	erasedSecrets := row.Erased && row.ApprovalID == nil && len(row.redact) > 0
	if e.UnderSecrets || erasedSecrets || !call.SameContent(call.Masked(row.redact)) {
		if row.KeyedHash, err = KeyedHash(tx.DataKeys(), call.Origin, row.OperationHash); err != nil {
			return err
		}
	}
	under, err := secretsUnder(tx, row)
	if err != nil {
		return err
	}
	stored, err := row.encrypted(tx.DataKeys(), under)
	if err != nil || row.KeyedHash == "" && stored.Encrypted == nil && stored.Reference == row.Reference {
		return err
	}
	return tx.Query().Select("arguments", "preconditions", "reference", "detail", "encrypted", "keyed_hash").Updates(&stored).Error
}

// redactsByVersion remembers the redact pointers of each policy version, since compiling one is slow.
type redactsByVersion map[int][]string

func (r redactsByVersion) of(tx *database.Tx, version int) ([]string, error) {
	if redact, known := r[version]; known {
		return redact, nil
	}
	published, err := ReadPolicy(tx.Query(), version)
	if err != nil {
		return nil, err
	}
	compiled, err := policy.Parse([]byte(published.Source))
	if err != nil {
		return nil, fmt.Errorf("compile policy version %d: %w", version, err)
	}
	r[version] = compiled.Redact()
	return r[version], nil
}
