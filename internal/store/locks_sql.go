package store

import (
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Locks are always taken in this order, so none can deadlock:
//
//  1. the release lock. Attempts, decisions and reports share it. A change of policy or authority takes it alone.
//  2. the client. Attempts share it. A denial or a run's cancellation takes it alone, since it reaches across calls.
//  3. the operation key, then the operation hash. They put the attempts at one call, and its reports, in a line.
//  4. approval rows, oldest first.
//  5. the client's count of pending requests, only near its limit.
//  6. the limits' totals, all under one lock. charge_limit takes it in the round trip that commits.
//
// identity.Change takes a lock of its own after the first. Where it does not hold releases it may take these out of
// order, so it waits for none for long, and tries again.
//
// A group of attempts takes 2 to 4 in any order, but only if it need not wait.
//
// All but the rows are advisory locks that last until the transaction ends. The last argument of each hash keeps the
// kinds of lock apart.
const (
	shareReleaseLock = database.ShareReleaseLock

	clientLock       = `(hashtextextended(@client_id::text, 1))`
	operationKeyLock = `(hashtextextended(@client_id::text || @run_id || nullif(@operation_key, ''), 2))`
	operationLock    = `(hashtextextended(@client_id::text || @hash, 3))`

	// An empty operation key takes no lock.
	lockCall = shareReleaseLock + `, pg_advisory_xact_lock_shared` + clientLock +
		`, pg_advisory_xact_lock` + operationKeyLock + `, pg_advisory_xact_lock` + operationLock
	// tryLockCall says whether it got them all, and waits for none.
	tryLockCall = `SELECT pg_try_advisory_xact_lock_shared` + clientLock +
		` AND pg_try_advisory_xact_lock` + operationKeyLock + ` IS NOT FALSE AND pg_try_advisory_xact_lock` + operationLock

	lockClient               = `SELECT pg_advisory_xact_lock` + clientLock
	lockClientOfApproval     = `SELECT pg_advisory_xact_lock(hashtextextended(client_id::text, 1)) FROM approvals WHERE id = @id`
	lockOperationOfExecution = `SELECT pg_advisory_xact_lock(hashtextextended(client_id::text || operation_hash, 3)) FROM executions WHERE id = @id`
	lockPendingCount         = `SELECT pg_advisory_xact_lock(hashtextextended(@client_id::text, 4))`
)

// lockApprovals locks the rows of "approvals a" that meet a condition. It fails if a dump has been loaded: see FoundRestored.
// The rows are read by a later statement, which sees all that was committed while this one waited.
func lockApprovals(condition string) string {
	return `SELECT require_original_tables() FROM approvals a WHERE ` + condition + ` ORDER BY a.number FOR NO KEY UPDATE`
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

// Lock locks and reads approvals in one round trip, without a batch's members. Unknown IDs are left out.
func Lock(tx *database.Tx, selection Selection) (Locked, error) {
	var ids []uuid.UUID
	for _, id := range selection.IDs {
		if parsed, err := uuid.Parse(id); err == nil {
			ids = append(ids, parsed)
		}
	}
	args := database.Args{"ids": ids, "person_id": orNull(selection.PersonID), "groups_max_age": selection.GroupsMaxAge}
	// PostgreSQL plans "= ANY" afresh on each call, which would cost a decision more than its work.
	isSelected := "= ANY (@ids)"
	if len(ids) == 1 {
		isSelected, args["id"] = "= @id", ids[0]
	}
	var (
		locked Locked
		rows   []approvalRow
		people jsonColumn[approval.Authorities]
		batch  pgx.Batch
	)
	batch.Queue(shareReleaseLock)
	if selection.HoldClient {
		batch.Queue(lockClientOfApproval, args)
	}
	batch.Queue(lockApprovals("a.id "+isSelected), args)
	collect(batch.Queue(`SELECT `+approvalColumns+withExecutions+` FROM approvals a WHERE a.id `+isSelected+` ORDER BY a.number`, args), &rows)
	batch.Queue(`SELECT portal_now(), `+currentPolicyVersion+`, (SELECT json_object_agg(id, authority_of(id, @groups_max_age)) FROM (
			SELECT person_id AS id FROM decisions WHERE approval_id `+isSelected+` UNION SELECT @person_id::uuid) people WHERE id IS NOT NULL)`, args).
		QueryRow(func(row pgx.Row) error { return row.Scan(&locked.Now, &locked.PolicyVersion, &people) })
	if err := tx.Send(&batch); err != nil {
		return Locked{}, fmt.Errorf("lock approvals: %w", err)
	}
	locked.Approvals, locked.People = approvalsOf(tx.DataKeys(), rows), people.V
	return locked, nil
}
