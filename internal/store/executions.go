package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// executionJSON renders "executions e" as an approval.Execution. The function is in the schema, rather than
// spelled out here, because PostgreSQL sets up every expression of a query even where it finds no row.
const executionJSON = `execution_json(e)`

const readExecution = `SELECT ` + executionColumns + `, portal_now() FROM executions e WHERE id = $1`

// ErrNoExecution is also the answer for an execution that the caller may not see.
var ErrNoExecution = problem.New(problem.NotFound, "There is no such execution.")

// InsertExecution stores a release under an approval, which is nil for a call that a rule allowed.
// It keeps the arguments and the operation key only where that approval does not hold them.
// The execution must have a keyed hash if redact, or detection, masks anything in the call.
func InsertExecution(tx *database.Tx, e *approval.Execution, attempt *approval.Attempt, under *approval.Approval, redact []string) (err error) {
	stored, operationKey := executionRow{Execution: *e, call: attempt.Call, redact: redact}, attempt.OperationKey
	if under != nil && under.Kind != approval.Scoped {
		stored.call = approval.Call{}
	} else if e.KeyedHash != "" {
		if stored, err = stored.masked(tx.DataKeys(), nil); err != nil {
			return err
		}
	}
	if under != nil && under.OperationKey == operationKey {
		operationKey = ""
	}
	tx.Defer(`INSERT INTO executions (id, approval_id, slot, action_id, client_id, client_profile, on_behalf_of, run_id,
			operation_key, idempotency_key, attempt_key, tool, tool_version, arguments, preconditions, operation_hash,
			target_digest, policy_version, released_at, report_by, encrypted, keyed_hash, reason_code, rule)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24)`,
		e.ID, orNull(e.ApprovalID), e.Slot, e.ActionID, e.ClientID, attempt.ClientProfile, e.OnBehalfOf, e.RunID,
		operationKey, attempt.IdempotencyKey, orNull(attempt.AttemptKey()), e.Tool, attempt.ToolVersion,
		string(stored.call.Arguments), string(stored.call.Preconditions), e.OperationHash,
		e.TargetDigest, e.PolicyVersion, e.ReleasedAt, e.ReportBy, stored.encrypted, e.KeyedHash, attempt.ReasonCode, e.Rule)
	if under != nil && under.Kind == approval.Scoped {
		AddSearchWords(tx, under.ID, e.ActionID)
	}
	return nil
}

// LostRace reports whether a write failed because an equal one committed first.
func LostRace(err error) bool {
	const uniqueViolation = "23505"
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.Code == uniqueViolation
}

// LockExecution locks an execution's operation, which keeps out attempts at it and other reports, and reads it.
func LockExecution(tx *database.Tx, id string) (execution *approval.Execution, now time.Time, err error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil, now, ErrNoExecution
	}
	var (
		found  executionRow
		exists bool
		batch  pgx.Batch
	)
	batch.Queue(database.ShareReleaseLock)
	batch.Queue(`SELECT `+holdOperation("client_id", "operation_hash")+` FROM executions WHERE id = $1`, parsed)
	database.ScanIfAny(batch.Queue(readExecution, parsed), &exists, found.fields(&now)...)
	if err := tx.Send(&batch); err != nil {
		return nil, now, fmt.Errorf("lock an execution: %w", err)
	}
	if !exists {
		return nil, now, ErrNoExecution
	}
	found.decrypt(tx.DataKeys())
	return &found.Execution, now, nil
}

// UpdateOutcome stores what became of an execution whose operation is locked, and returns it masked.
func UpdateOutcome(tx *database.Tx, e *approval.Execution) (*approval.Execution, error) {
	stored, err := maskOutcome(tx, e)
	if err != nil {
		return nil, err
	}
	tx.Defer(`UPDATE executions SET status = `+guarded("$2", "status IN ('unreported', 'in_flight', 'unknown')")+`,
			reference = $3, detail = CASE WHEN erased THEN '' ELSE $4 END, reported_at = $5, reported_by = $6,
			encrypted = CASE WHEN NOT erased THEN $7::bytea END
		WHERE id = $1`,
		e.ID, string(e.Status), stored.Reference, stored.Detail, e.ReportedAt, e.ReportedBy, stored.encrypted)
	if e.ApprovalID != "" {
		AddSearchWords(tx, e.ApprovalID, stored.Reference)
	}
	return &stored.Execution, nil
}

// MaskedExecution masks, in an outcome's words, the secrets of its call and of its approval.
func MaskedExecution(tx *database.Tx, e *approval.Execution) (*approval.Execution, error) {
	stored, err := maskOutcome(tx, e)
	return &stored.Execution, err
}

func maskOutcome(tx *database.Tx, e *approval.Execution) (row executionRow, err error) {
	// Without a keyed hash, the call has no secret for the outcome to repeat.
	if e.KeyedHash != "" {
		var batch pgx.Batch
		batch.Queue(readExecution, e.ID).QueryRow(func(found pgx.Row) error { return found.Scan(row.fields(nil)...) })
		if err := tx.Send(&batch); err != nil {
			return row, fmt.Errorf("read an execution: %w", err)
		}
		row.decrypt(tx.DataKeys())
	}
	row.Execution = *e
	under, err := secretsUnder(tx, e)
	if err != nil {
		return row, err
	}
	return row.masked(tx.DataKeys(), under)
}

// OverdueExecutions lists executions that were not reported in time.
func OverdueExecutions(ctx context.Context, db *database.DB, limit int) (ids []string, err error) {
	err = db.Query(ctx).Table("executions").Where("status = 'unreported' AND report_by <= (SELECT portal_now())").
		Order("report_by").Limit(limit).Pluck("id", &ids).Error
	return ids, err
}
