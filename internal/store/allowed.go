package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A call that a rule allows, and that names no approval, operation key or idempotency key, changes nothing that another
// attempt reads. It needs no lock and no transaction of its own, so it shares its round trips and its commit with
// the other such calls that arrive at the same time.

// ReadAllowedCall is ReadFacts, without locks, for such a call. ok is false if the call has an open approval, a
// denial or an earlier release to replay. ReadFacts must then be used.
func ReadAllowedCall(ctx context.Context, db *database.DB, attempt *approval.Attempt) (facts approval.Facts, ok bool, err error) {
	var history callHistory
	if err := history.scan(db.GroupRead(ctx, selectCallHistory(attempt, true), attemptArgs(attempt))); err != nil {
		return facts, false, fmt.Errorf("read the facts of an allowed call: %w", err)
	}
	facts, err = history.facts()
	return facts, err == nil && !history.hasOpenApproval && history.deniedBy == nil && facts.Replay == nil, err
}

// RecordAllowedCall commits such a call's execution together with its audit event, which no subscriber is handed.
// recorded is false if a repeat of the same attempt was recorded first.
func RecordAllowedCall(ctx context.Context, db *database.DB, e *approval.Execution, attempt *approval.Attempt, redact []string, event audit.Event) (recorded bool, err error) {
	execution, err := releasedRow(db.DataKeys(), e, attempt, nil, redact)
	if err != nil {
		return false, err
	}
	insertEvent, err := audit.Insert(event)
	if err != nil {
		return false, err
	}
	err = db.GroupCommit(ctx, insertExecution(&execution), insertEvent)
	const uniqueViolation = "23505"
	if failed, ok := errors.AsType[*pgconn.PgError](err); ok && failed.Code == uniqueViolation {
		return false, nil
	}
	return err == nil, err
}
