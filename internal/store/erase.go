package store

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Hashes, keys and statuses stay, and they are all that refuses a repeat of a spent call.
const (
	lockErasable = `SELECT id::text, number, kind, client_name, client_profile, on_behalf_of, run_id, tool, scope, terms,
			ARRAY(SELECT substr(tag, length($3) + 1) FROM approval_tags t WHERE t.number = a.number AND starts_with(tag || '', $3))
		FROM approvals a WHERE settled_at <= $1 AND erased_at IS NULL ORDER BY settled_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED`

	eraseApproval = `UPDATE approvals SET erased_at = portal_now(), arguments = '', preconditions = '', prompt = '', evidence = '[]',
		metadata = '', encrypted = NULL, total_pointer = '', max_total = NULL, used_total = 0, scope = $2, terms = $3 WHERE id = $1`

	eraseExecutions = `UPDATE executions SET erased = true, arguments = '', preconditions = '', detail = '', encrypted = NULL `

	// A stretch ends at a time rather than a row, so that releases which share a time are never parted.
	eraseAllowed = `WITH stretch AS (
			SELECT since, (SELECT max(released_at) FROM (
				SELECT released_at FROM executions WHERE released_at > since AND released_at <= $1 ORDER BY released_at LIMIT $2) due) AS until
			FROM (SELECT released_until AS since FROM retention_progress FOR UPDATE SKIP LOCKED) progress),
		moved AS (UPDATE retention_progress SET released_until = until FROM stretch WHERE until IS NOT NULL RETURNING 1),
		erased AS (` + eraseExecutions + `
			WHERE approval_id IS NULL AND released_at > (SELECT since FROM stretch) AND released_at <= (SELECT until FROM stretch) RETURNING 1)
		SELECT (SELECT count(*) FROM erased), EXISTS (SELECT FROM moved)`
)

// EraseApprovals erases the content of up to limit approvals that had settled by a time, and counts them.
func EraseApprovals(tx *database.Tx, settledBy time.Time, limit int) (int, error) {
	var (
		erased []*approval.Approval
		batch  pgx.Batch
	)
	batch.Queue(lockErasable, settledBy, limit, toolTag).Query(func(rows pgx.Rows) (err error) {
		erased, err = pgx.CollectRows(rows, scanErased)
		return err
	})
	if err := tx.Send(&batch); err != nil {
		return 0, fmt.Errorf("erase approvals: %w", err)
	}
	for _, a := range erased {
		tx.Defer(eraseApproval, a.ID, toJSON(a.Scope), toJSON(a.Requirement))
		// The concatenation keeps the planner from starting at every word there is.
		tx.Defer(`DELETE FROM approval_tags WHERE number = $1 AND starts_with(tag || '', $2) AND tag <> ALL ($3)`,
			a.Number, wordTag, prefixed(wordTag, wordsOf(a)))
		tx.Defer(`UPDATE batch_members SET arguments = '', preconditions = '', encrypted = NULL WHERE approval_id = $1`, a.ID)
		tx.Defer(eraseExecutions+`WHERE approval_id = $1`, a.ID)
	}
	return len(erased), nil
}

// scanErased reads what is to be left of an approval.
func scanErased(row pgx.CollectableRow) (*approval.Approval, error) {
	var (
		a     approval.Approval
		tools []string
	)
	err := row.Scan(&a.ID, &a.Number, &a.Kind, &a.Client, &a.ClientProfile, &a.OnBehalfOf, &a.RunID, &a.Tool,
		fromJSON(&a.Scope), fromJSON(&a.Requirement), &tools)
	switch {
	case err != nil:
	case a.Kind == approval.Scoped:
		a.Scope.Targets = nil
	case a.Kind == approval.Batch:
		for _, tool := range tools {
			a.Members = append(a.Members, approval.Member{Call: approval.Call{Tool: tool}})
		}
	default:
		// Only a single call's title is made from arguments.
		a.Requirement.Title = visible.Line(a.Tool)
	}
	return &a, err
}

// EraseAllowedCalls goes through about limit more of the releases made by a time, and erases those that no
// approval covers. moved is false once there are no more, or while another replica is at it.
func EraseAllowedCalls(tx *database.Tx, releasedBy time.Time, limit int) (count int, moved bool, err error) {
	var batch pgx.Batch
	batch.Queue(eraseAllowed, releasedBy, limit).QueryRow(func(row pgx.Row) error { return row.Scan(&count, &moved) })
	if err := tx.Send(&batch); err != nil {
		return 0, false, fmt.Errorf("erase allowed calls: %w", err)
	}
	return count, moved, nil
}
