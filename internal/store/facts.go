package store

import (
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// queueApproval reads the attempt's approval, its deciders' authority, and whether the attempt's slot in it is taken.
func queueApproval(tx *database.Tx, batch *pgx.Batch, attempt *approval.Attempt, callKey string, groupsMaxAge time.Duration, facts *approval.Facts) {
	var s statement
	query := `SELECT ` + approvalColumns + `,
		(SELECT jsonb_object_agg(person_id, authority_of(person_id, ` + s.param(groupsMaxAge) + `)) FROM decisions WHERE approval_id = a.id),
		a.kind <> 'call' AND EXISTS (SELECT FROM executions WHERE approval_id = a.id
			AND slot = CASE a.kind WHEN 'batch' THEN ` + s.param(attempt.ActionID) + ` ELSE ` + s.param(callKey) + ` END)
		FROM approvals a WHERE ` + s.attemptsApproval(attempt, callKey)
	batch.Queue(query, s.args...).Query(func(rows pgx.Rows) error {
		var found approvalRow
		_, err := pgx.ForEachRow(rows, found.fields(fromJSON(&facts.People), &facts.SlotTaken), func() error {
			facts.Approval = found.approval(tx.DataKeys())
			return nil
		})
		return err
	})
}

// Left to choose, PostgreSQL plans the search for the approval afresh each time, at ten times the cost of running it.
const reusePlans = `set_config('plan_cache_mode', 'force_generic_plan', true)`

var lockCall = fmt.Sprintf("%s, %s, %s, %s, %s", database.ShareReleaseLock, reusePlans,
	shareClient("$1"), holdOperationKey("$1", "$2", "$3"), holdOperation("$1", "$4"))

// ReadFacts gathers what bears on an attempt, in one round trip for all but batches and denied calls. Inside a
// transaction it first locks the call. Outside one, which suits only a call that names no approval or key, it reads
// the approval only if that is open or replayed. Of the policy it fills in only the version.
func ReadFacts(tx *database.Tx, attempt *approval.Attempt, groupsMaxAge time.Duration) (approval.Facts, error) {
	var (
		facts            approval.Facts
		deniedBy         *string
		isOpen, keyWorks bool
		batch            pgx.Batch
		locking, history statement
		callKey          = attempt.CallKey()
		openCallKey      = callKey
	)
	if tx.CanLock() {
		openCallKey = ""
		batch.Queue(lockCall, attempt.ClientID, attempt.RunID, attempt.OperationKey, attempt.Hash)
		query := `SELECT ` + unlessRestored + ` FROM approvals a WHERE ` + locking.attemptsApproval(attempt, callKey) + ` FOR NO KEY UPDATE`
		batch.Queue(query, locking.args...)
		queueApproval(tx, &batch, attempt, callKey, groupsMaxAge, &facts)
	}
	query := history.callHistory(attempt, openCallKey)
	batch.Queue(query, history.args...).QueryRow(func(row pgx.Row) error {
		return row.Scan(&facts.Now, &facts.Requester.PersonID, &facts.Requester.Inactive, &facts.Policy.Version, &facts.RunCanceled, &deniedBy,
			fromJSON(&facts.Replay), fromJSON(&facts.Spent), fromJSON(&facts.Unsettled), &isOpen, &keyWorks)
	})
	err := tx.Send(&batch)
	if err == nil && !tx.CanLock() && (isOpen || facts.Replay != nil) {
		var later pgx.Batch
		queueApproval(tx, &later, attempt, callKey, groupsMaxAge, &facts)
		err = tx.Send(&later)
	}
	if err != nil {
		return facts, fmt.Errorf("read the facts of a call: %w", err)
	}
	if !keyWorks {
		return facts, ErrKeyEnded
	}
	if deniedBy != nil {
		denial, err := Read(tx, *deniedBy)
		if err != nil {
			return facts, err
		}
		facts.Denial = denial.Approval
	}
	switch {
	case facts.Approval == nil:
		return facts, nil
	case attempt.Intent == approval.Ask:
		err = LoadMembers(tx, facts.Approval)
	default:
		// Loading only the named member keeps the cost of working through a batch linear.
		err = loadMembers(tx, facts.Approval, "AND action_id = $2", attempt.ActionID)
	}
	if err != nil {
		return facts, err
	}
	return facts, refuseUnreadable(facts)
}

// Counting is not serialized while this many more requests would fit: far more than can be in flight at once.
const pendingHeadroom = 1000

// HasRoomForPending reports whether a client has fewer than limit pending requests.
func HasRoomForPending(tx *database.Tx, clientID string, limit int, now time.Time) (bool, error) {
	var pending int
	count := func(batch *pgx.Batch) error {
		batch.Queue(`SELECT count(*) FROM approvals WHERE client_id = $1 AND status = 'pending' AND expires_at > $2`, clientID, now).
			QueryRow(func(row pgx.Row) error { return row.Scan(&pending) })
		return tx.Send(batch)
	}
	err := count(&pgx.Batch{})
	if err == nil && pending < limit && pending+pendingHeadroom >= limit {
		var locked pgx.Batch
		locked.Queue("SELECT "+holdPendingCount("$1"), clientID)
		err = count(&locked)
	}
	return pending < limit, err
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
