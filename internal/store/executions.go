package store

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// ErrNoExecution is also the answer for an execution that the caller may not see.
var ErrNoExecution = problem.New(problem.NotFound, "There is no such execution.")

// InsertExecution stores a release under an approval, which is nil for a call that a rule allowed.
// The execution must have a keyed hash if redact, or detection, masks anything in the call.
func InsertExecution(tx *database.Tx, e *approval.Execution, attempt *approval.Attempt, under *approval.Approval, redact []string) error {
	row, err := releasedRow(tx.DataKeys(), e, attempt, under, redact)
	if err != nil {
		return err
	}
	tx.DeferStatement(insertExecutions(&row))
	if under != nil && under.Kind == approval.Scoped {
		AddSearchWords(tx, under.ID, e.ActionID)
	}
	return nil
}

// releasedRow keeps the arguments and the operation key only where the approval does not hold them.
func releasedRow(keys *secret.Keyring, e *approval.Execution, attempt *approval.Attempt, under *approval.Approval, redact []string) (executionRow, error) {
	row := executionRowOf(e)
	row.ClientProfile, row.ToolVersion, row.ReasonCode = attempt.ClientProfile, attempt.ToolVersion, attempt.ReasonCode
	row.IdempotencyKey, row.AttemptKey = attempt.IdempotencyKey, orNull(attempt.AttemptKey())
	if under == nil || under.OperationKey != attempt.OperationKey {
		row.OperationKey = attempt.OperationKey
	}
	shown := &attempt.Request
	if e.KeyedHash != "" {
		shown = shown.Masked(redact)
	}
	row.Tags, row.Words = executionTags(e, under), callWords(shown)
	if under != nil && under.Kind != approval.Scoped {
		return row, nil
	}
	row.setCall(originalOf(attempt.Call))
	if e.KeyedHash == "" {
		return row, nil
	}
	row.redact = redact
	return row.encrypted(keys, nil)
}

// LockExecution locks an execution's operation, which keeps out attempts at it and other reports, and reads it.
func LockExecution(tx *database.Tx, id string) (execution *approval.Execution, now time.Time, err error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil, now, ErrNoExecution
	}
	tx.Defer(shareReleaseLock)
	tx.Defer(lockOperationOfExecution, database.Args{"id": parsed})
	row, now, err := readExecution(tx, parsed.String())
	return row.execution(), now, err
}

// readExecution returns a decrypted row, and the time.
func readExecution(tx *database.Tx, id string) (*executionRow, time.Time, error) {
	var found struct {
		Row executionRow `gorm:"embedded"`
		Now time.Time
	}
	err := tx.Query().Table("executions e").Select(executionColumns+", portal_now() AS now").Where("e.id = ?", id).Find(&found).Error
	switch {
	case err != nil:
		return nil, found.Now, fmt.Errorf("read an execution: %w", err)
	case found.Row.ID == "":
		return nil, found.Now, ErrNoExecution
	}
	found.Row.decrypt(tx.DataKeys())
	return &found.Row, found.Now, nil
}

// UpdateOutcome stores what became of an execution whose operation is locked, and returns it masked.
func UpdateOutcome(tx *database.Tx, e *approval.Execution) (*approval.Execution, error) {
	stored, err := withOutcome(tx, e)
	if err != nil {
		return nil, err
	}
	var finalWords []string
	if e.Status.Final() {
		// Earlier references can be replaced any number of times, so search leaves them out.
		finalWords = wordsOfEach(stored.Reference)
	}
	replaceable := []approval.Outcome{approval.Unreported, approval.InFlight, approval.Unknown}
	if e.Audience != "" && e.GaveBack() {
		replaceable = append(replaceable, approval.Failed, approval.NotSubmitted)
	}
	tx.DeferBuilt(tx.Build().Model(&executionRow{ID: e.ID}).Updates(changes{
		"words":  gorm.Expr("words || ?::tsvector", setOf(finalWords)),
		"status": statusIf(e.Status, replaceable...), "receipt_stands": e.ReceiptStands,
		"reference": stored.Reference, "reported_at": e.ReportedAt, "reported_by": e.ReportedBy,
		// Retention does not take the operation's lock, so it may have erased the row since it was read.
		"detail":    gorm.Expr("CASE WHEN erased THEN '' ELSE ? END", stored.Detail),
		"encrypted": gorm.Expr("CASE WHEN NOT erased THEN ?::bytea END", stored.Encrypted),
	}))
	if e.GaveBack() {
		returnCharges(tx, e.ID)
	}
	if e.ApprovalID != "" {
		AddSearchWords(tx, e.ApprovalID, stored.Reference)
	}
	return stored.execution(), nil
}

// MaskedExecution masks, in an outcome's words, the secrets of its call and of its approval.
func MaskedExecution(tx *database.Tx, e *approval.Execution) (*approval.Execution, error) {
	stored, err := withOutcome(tx, e)
	return stored.execution(), err
}

// withOutcome returns an execution's row as it would be stored with the outcome that e has.
func withOutcome(tx *database.Tx, e *approval.Execution) (stored executionRow, err error) {
	row := new(executionRowOf(e))
	// Without a keyed hash, the call has no secret for the outcome to repeat.
	if e.KeyedHash != "" {
		if row, _, err = readExecution(tx, e.ID); err != nil {
			return stored, err
		}
		row.setOutcome(e)
	}
	under, err := secretsUnder(tx, row)
	if err != nil {
		return stored, err
	}
	return row.encrypted(tx.DataKeys(), under)
}

// secretsUnder reads an execution's approval if the outcome could repeat a value that it masks, and is otherwise nil.
func secretsUnder(tx *database.Tx, row *executionRow) (*approval.Approval, error) {
	if row.ApprovalID == nil || row.KeyedHash == "" || row.Reference+row.Detail == "" {
		return nil, nil
	}
	var found approvalRow
	if err := tx.Query().Table("approvals a").Select(approvalColumns).Where("a.id = ?", row.ApprovalID).Take(&found).Error; err != nil {
		return nil, fmt.Errorf("read an execution's approval: %w", err)
	}
	a := found.approval(tx.DataKeys())
	return a, LoadMembers(tx, a)
}

// OverdueExecutions lists executions that were not reported in time.
func OverdueExecutions(ctx context.Context, db *database.DB, limit int) (ids []string, err error) {
	err = db.Query(ctx).Model(&executionRow{}).Where("status = 'unreported' AND report_by <= (SELECT portal_now())").
		Order("report_by").Clauses(fixedLimit(limit)).Pluck("id", &ids).Error
	return ids, err
}
