package store

import (
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

const approvalsExecutions = `(SELECT json_agg(` + executionJSON + ` ORDER BY e.released_at) FROM executions e WHERE e.approval_id = a.id)`

// Snapshot is an approval with its executions, and the moment at which it was read.
type Snapshot struct {
	Approval      *approval.Approval
	Now           time.Time
	PolicyVersion int
}

// Read returns an approval without locking it, and without a batch's members.
func Read(tx *database.Tx, id string) (Snapshot, error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return Snapshot{}, ErrNoApproval
	}
	var (
		found    approvalRow
		exists   bool
		snapshot Snapshot
		batch    pgx.Batch
	)
	database.ScanIfAny(batch.Queue(`SELECT `+approvalColumns+`, `+approvalsExecutions+`, portal_now(), `+currentPolicyVersion+`
		FROM approvals a WHERE a.id = $1`, parsed), &exists, found.fields(fromJSON(&found.Executions), &snapshot.Now, &snapshot.PolicyVersion)...)
	if err := tx.Send(&batch); err != nil {
		return Snapshot{}, fmt.Errorf("read an approval: %w", err)
	}
	if !exists {
		return Snapshot{}, ErrNoApproval
	}
	snapshot.Approval = found.approval(tx.DataKeys())
	return snapshot, nil
}

// readApprovals reads the approvals that a clause on "approvals a" picks, without their executions or members.
func readApprovals(tx *database.Tx, clause string, args ...any) (approvals []*approval.Approval, err error) {
	var batch pgx.Batch
	batch.Queue(`SELECT `+approvalColumns+` FROM approvals a WHERE `+clause, args...).Query(func(rows pgx.Rows) (err error) {
		approvals, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (*approval.Approval, error) {
			var found approvalRow
			err := row.Scan(found.fields()...)
			return found.approval(tx.DataKeys()), err
		})
		return err
	})
	if err := tx.Send(&batch); err != nil {
		return nil, fmt.Errorf("read approvals: %w", err)
	}
	return approvals, nil
}

// Selection says which approvals to lock.
type Selection struct {
	IDs []string
	// HoldClient keeps out every attempt by the approval's client, for a change that reaches across calls.
	// It needs exactly one ID.
	HoldClient bool
	// PersonID is someone whose authority to read beside the deciders'. It may be empty.
	PersonID     string
	GroupsMaxAge time.Duration
}

// Locked is approvals that nobody else can change, and the facts that changing them depends on.
type Locked struct {
	Approvals     []*approval.Approval
	People        approval.Authorities
	Now           time.Time
	PolicyVersion int
}

// Lock locks and reads approvals, without a batch's members. Unknown IDs are left out.
func Lock(tx *database.Tx, selection Selection) (Locked, error) {
	var ids []uuid.UUID
	for _, id := range selection.IDs {
		if parsed, err := uuid.Parse(id); err == nil {
			ids = append(ids, parsed)
		}
	}
	// A plan for "= ANY" is made afresh on each call, which would cost a decision more than its work.
	isSelected, selected := "= ANY ($1)", any(ids)
	if len(ids) == 1 {
		isSelected, selected = "= $1", ids[0]
	}
	var (
		locked Locked
		batch  pgx.Batch
	)
	batch.Queue(database.ShareReleaseLock)
	if selection.HoldClient {
		batch.Queue(`SELECT `+holdClient("client_id")+` FROM approvals WHERE id `+isSelected, selected)
	}
	batch.Queue(`SELECT `+unlessRestored+` FROM approvals WHERE id `+isSelected+` ORDER BY number FOR NO KEY UPDATE`, selected)
	batch.Queue(`SELECT `+approvalColumns+`, `+approvalsExecutions+` FROM approvals a WHERE a.id `+isSelected+` ORDER BY a.number`, selected).
		Query(func(rows pgx.Rows) (err error) {
			locked.Approvals, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (*approval.Approval, error) {
				var found approvalRow
				err := row.Scan(found.fields(fromJSON(&found.Executions))...)
				return found.approval(tx.DataKeys()), err
			})
			return err
		})
	batch.Queue(`SELECT portal_now(), `+currentPolicyVersion+`, (SELECT json_object_agg(id, authority_of(id, $3)) FROM (
			SELECT person_id AS id FROM decisions WHERE approval_id `+isSelected+` UNION SELECT $2::uuid) people WHERE id IS NOT NULL)`,
		selected, orNull(selection.PersonID), selection.GroupsMaxAge).QueryRow(func(row pgx.Row) error {
		return row.Scan(&locked.Now, &locked.PolicyVersion, fromJSON(&locked.People))
	})
	if err := tx.Send(&batch); err != nil {
		return Locked{}, fmt.Errorf("lock approvals: %w", err)
	}
	return locked, nil
}

// LoadMembers fills in a batch's members, and does nothing for other kinds.
func LoadMembers(tx *database.Tx, a *approval.Approval) error { return loadMembers(tx, a, "") }

func loadMembers(tx *database.Tx, a *approval.Approval, narrowing string, args ...any) error {
	if a.Kind != approval.Batch {
		return nil
	}
	var batch pgx.Batch
	batch.Queue(`SELECT action_id, tool, tool_version, arguments, preconditions, operation_hash, keyed_hash, status, encrypted
		FROM batch_members WHERE approval_id = $1 `+narrowing+` ORDER BY position`, append([]any{a.ID}, args...)...).
		Query(func(rows pgx.Rows) error {
			stored, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (m storedMember, err error) {
				err = row.Scan(&m.ActionID, &m.Tool, &m.ToolVersion, &m.Arguments, &m.Preconditions, &m.Hash, &m.KeyedHash, &m.Status, &m.encrypted)
				return m, err
			})
			decryptMembers(tx.DataKeys(), a, stored)
			return err
		})
	return tx.Send(&batch)
}
