package store

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// FoundRestored reports whether a transaction failed because a dump has been loaded, and not yet dealt with.
func FoundRestored(err error) bool {
	const raisedByRequireOriginalTables = "CS001"
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.Code == raisedByRequireOriginalTables
}

// VoidOpen makes every open approval stale, overdue ones too, since one that expired could be renewed. It returns the
// payload with which each was last routed. It reads no approval's content, so it needs no secret key. Hold releases first.
func VoidOpen(tx *database.Tx, why *approval.Refusal) ([]audit.Payload, error) {
	var voided []struct {
		Payload   audit.Payload `gorm:"serializer:json"`
		ShownHash string
	}
	err := tx.Query().Raw(`WITH voided AS (
			UPDATE approvals SET status = 'stale', stale_reason = @code, note = @note, settled_at = portal_now() WHERE settled_at IS NULL
			RETURNING id, number, operation_hash, keyed_hash, pg_notify(@channel, id::text)),
		awaited AS (DELETE FROM awaited_votes),
		calls AS (
			INSERT INTO voided_calls SELECT operation_hash, id FROM voided
			UNION SELECT m.operation_hash, v.id FROM voided v JOIN batch_members m ON m.approval_id = v.id AND m.status = 'open')
		SELECT coalesce((SELECT payload FROM events WHERE approval_id = voided.id AND type IN @routed ORDER BY id DESC LIMIT 1),
			json_build_object('approval_id', id)) AS payload, coalesce(nullif(keyed_hash, ''), operation_hash) AS shown_hash
		FROM voided ORDER BY number`,
		map[string]any{
			"code": string(why.Code), "note": why.Cause, "channel": DecidedChannel,
			"routed": []string{string(audit.RequireApproval), string(audit.Rerouted)},
		}).Scan(&voided).Error
	if err != nil {
		return nil, fmt.Errorf("void the open approvals: %w", err)
	}
	payloads := make([]audit.Payload, len(voided))
	for i, row := range voided {
		payloads[i] = row.Payload
		payloads[i].OperationHash = row.ShownHash
	}
	return payloads, nil
}
