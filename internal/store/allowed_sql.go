package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A call that a rule allows, and that names no approval, operation key or idempotency key, changes nothing that another
// attempt reads, other than its limits' totals. It needs no lock of the call, so one transaction can read and write a
// whole group of such calls, with one statement for each table.

// AllowedCall is such a call.
type AllowedCall struct {
	Attempt *approval.Attempt
	// Facts needs its Policy and its keyed Match. ReadAllowedCalls fills in the rest.
	Facts approval.Facts
	// Redact is the pointers that mask the call.
	Redact []string
	// Release is set once the call has been judged, if it may run.
	Release *approval.Execution
	// Plain says that Facts is whole. It is false if the call's key has ended or its policy has been replaced, or if it has
	// an open approval, a denial that refuses it or may hold it, or an earlier release to replay. ReadFacts must then be used.
	Plain bool
}

// allowedCallColumns is what callHistorySQL needs to know of each call in a group.
var allowedCallColumns = []struct {
	name, sqlType string
	of            func(*AllowedCall) string
}{
	{"client_id", "uuid", func(c *AllowedCall) string { return c.Attempt.ClientID }},
	{"key_id", "uuid", func(c *AllowedCall) string { return c.Attempt.KeyID }},
	{"key_person_id", "uuid", func(c *AllowedCall) string { return c.Attempt.KeyPersonID }},
	{"on_behalf_of", "text", func(c *AllowedCall) string { return c.Attempt.OnBehalfOf }},
	{"denied_for", "text", func(c *AllowedCall) string { return deniedFor(c.Attempt.Origin) }},
	{"run_id", "text", func(c *AllowedCall) string { return c.Attempt.RunID }},
	{"tool", "text", func(c *AllowedCall) string { return c.Attempt.Tool }},
	{"hash", "text", func(c *AllowedCall) string { return c.Attempt.Hash }},
	{"call_key", "text", func(c *AllowedCall) string { return c.Attempt.CallKey() }},
	{"attempt_key", "text", func(c *AllowedCall) string { return c.Attempt.AttemptKey() }},
	{"subject_key", "text", func(c *AllowedCall) string { return c.Facts.Match.Subject.Key }},
	{"subject_source", "text", func(c *AllowedCall) string { return c.Facts.Match.Subject.Source }},
}

// selectCallHistories runs callHistorySQL for each call, in order. OFFSET 0 has it planned as it is for a single call.
var selectCallHistories = database.Memoized(func(shape attemptShape) string {
	var columns []string
	for i, column := range allowedCallColumns {
		value := fmt.Sprintf("unnest($%d::text[])", i+1)
		if column.sqlType == "uuid" {
			value = "nullif(" + value + ", '')::uuid"
		}
		columns = append(columns, value+" AS "+column.name)
	}
	ofCall := strings.NewReplacer("@hashes", "ARRAY[call.hash]", "@", "call.").Replace(callHistorySQL(shape))
	return `SELECT history.* FROM (SELECT generate_subscripts($1::text[], 1) AS place, ` + strings.Join(columns, ", ") + `) call,
		LATERAL (` + ofCall + ` OFFSET 0) history ORDER BY call.place`
})

// ReadAllowedCalls shares the release lock, and does for each call what ReadFacts and ReadMatchFacts do. The calls must
// have been matched under one version of the policy.
func ReadAllowedCalls(tx *database.Tx, calls []*AllowedCall) error {
	var (
		batch     pgx.Batch
		totals    totalsColumn
		histories []callHistory
		charges   []approval.Charge
		shape     = attemptShape{withoutLocks: true}
		args      = make([]any, len(allowedCallColumns))
	)
	for _, call := range calls {
		own := shapeOf(call.Attempt)
		shape.attemptID, shape.onBehalfOf, shape.runID = shape.attemptID || own.attemptID, shape.onBehalfOf || own.onBehalfOf, shape.runID || own.runID
		shape.mayBeHeld, charges = shape.mayBeHeld || call.Facts.Match.MayBeHeld, append(charges, call.Facts.Match.Charges...)
	}
	for i, column := range allowedCallColumns {
		values := make([]string, len(calls))
		for n, call := range calls {
			values[n] = column.of(call)
		}
		args[i] = values
	}
	batch.Queue(shareReleaseLock + ", " + database.ReusePlans)
	if len(charges) > 0 {
		// Read first, so that its window starts no later than any call's.
		batch.Queue(`SELECT `+selectTotals+` FROM (SELECT portal_now() AS now) clock`, totalsArgs(charges, false)).QueryRow(totals.scan)
	}
	batch.Queue(selectCallHistories(shape), args...).Query(func(rows pgx.Rows) (err error) {
		histories, err = pgx.AppendRows(make([]callHistory, 0, len(calls)), rows, func(row pgx.CollectableRow) (h callHistory, err error) {
			err = h.scan(row)
			return h, err
		})
		return err
	})
	if err := tx.Send(&batch); err != nil {
		return fmt.Errorf("read the facts of allowed calls: %w", err)
	}
	allTotals := totals.totals()
	for i, call := range calls {
		history := &histories[i]
		facts, err := history.facts()
		call.Plain = err == nil && history.policyVersion == call.Facts.Policy.Version && !history.needsLocks && history.deniedBy == nil && facts.Replay == nil
		facts.Policy, facts.Match, facts.Totals = call.Facts.Policy, call.Facts.Match, allTotals
		call.Facts = facts
	}
	return nil
}

// InsertAllowedCalls stores the releases of one or more calls and charges their limits. It must be the transaction's last write.
func InsertAllowedCalls(tx *database.Tx, released []*AllowedCall) error {
	var (
		rows    = make([]*executionRow, len(released))
		charges limitCharges
	)
	for i, call := range released {
		row, err := releasedRow(tx.DataKeys(), call.Release, call.Attempt, nil, call.Redact)
		if err != nil {
			return err
		}
		rows[i] = &row
		charges.add(call.Release, call.Facts)
	}
	tx.DeferStatement(insertExecutions(rows...))
	charges.write(tx)
	return nil
}

// LostRace reports whether an allowed call failed to commit because a repeat of the same attempt was recorded first, or
// because racing calls took its room under a limit.
func LostRace(err error) bool {
	const uniqueViolation = "23505"
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.Code == uniqueViolation || RoomTaken(err)
}
