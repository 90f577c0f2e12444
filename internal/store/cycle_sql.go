package store

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// These statements run each time that a request is opened, decided or released.

// insertTags finds the approval's number in the database, because a new approval has none until it is inserted.
const insertTags = `INSERT INTO approval_tags (tag, number) SELECT unnest(@tags::text[]), number FROM approvals WHERE id = @id`

// Opening is what bears on requests of one client that are about to be stored.
type Opening struct {
	// HasRoom says that they all fit under the limit on the client's pending requests.
	HasRoom bool
	// VoidedID is an approval that a restore voided while it covered one of their calls, unless that call has
	// been released since. It is empty if there is none.
	VoidedID string
}

// Counting takes no lock while this many more requests would fit, which is far more than can be in flight at once.
const pendingHeadroom = 1000

// OFFSET 0 makes the second search start at the few voided calls. Otherwise it may walk all of the client's approvals.
const selectOpening = `SELECT
	(SELECT count(*) FROM approvals WHERE client_id = @client_id AND status = 'pending' AND expires_at > @now),
	coalesce((SELECT a.id::text FROM voided_calls c, LATERAL (
			SELECT id, number, client_id, on_behalf_of, settled_at FROM approvals WHERE id = c.approval_id OFFSET 0) a
		WHERE c.operation_hash = ANY (@hashes) AND a.client_id = @client_id AND lower(a.on_behalf_of) IN (SELECT lower(unnest(@on_behalf_of::text[])))
			AND NOT EXISTS (SELECT FROM executions e WHERE e.operation_hash = c.operation_hash AND e.client_id = a.client_id
				AND e.released_at > a.settled_at AND e.status NOT IN ('failed', 'not_submitted') OFFSET 0)
		ORDER BY a.number DESC LIMIT 1), '')`

// ReadOpening takes the lock on the client's count of pending requests if that is near maxPending.
func ReadOpening(tx *database.Tx, maxPending int, now time.Time, requests ...*approval.Request) (opening Opening, err error) {
	var (
		pending            int
		hashes, onBehalfOf []string
	)
	for _, request := range requests {
		hashes, onBehalfOf = append(hashes, request.Hashes()...), append(onBehalfOf, request.OnBehalfOf)
	}
	args := database.Args{"client_id": requests[0].ClientID, "now": now, "hashes": hashes, "on_behalf_of": onBehalfOf}
	read := func() error {
		var batch pgx.Batch
		batch.Queue(selectOpening, args).QueryRow(func(row pgx.Row) error { return row.Scan(&pending, &opening.VoidedID) })
		return tx.Send(&batch)
	}
	err = read()
	if room := maxPending - pending; err == nil && room > 0 && room <= pendingHeadroom {
		tx.Defer(lockPendingCount, args)
		err = read()
	}
	opening.HasRoom = pending+len(requests) <= maxPending
	return opening, err
}

var insertDecision = database.Inserter[decisionRow]()

// SaveDecisions stores all of an approval's decisions, since a new one can move the others to other seats.
func SaveDecisions(tx *database.Tx, a *approval.Approval) {
	for _, row := range decisionRowsOf(a) {
		insert := insertDecision(&row)
		tx.Defer(insert.SQL+` ON CONFLICT (approval_id, person_id, verdict) DO UPDATE SET assertion = excluded.assertion,
			(name, email, role, role_source, grants, stage, waited_ns, policy_version, channel, operation_hash, reason, remember, decided_at) =
			(excluded.name, excluded.email, excluded.role, excluded.role_source, excluded.grants, excluded.stage, excluded.waited_ns, excluded.policy_version,
				excluded.channel, excluded.operation_hash, excluded.reason, excluded.remember, excluded.decided_at)`, insert.Args...)
	}
}

// UpdateState stores the status and usage of a locked approval that was open, and wakes those who wait on it. If the
// stored status is no longer was, the new one is null, which the column refuses, and everything is rolled back.
func UpdateState(tx *database.Tx, a *approval.Approval, was approval.Status) {
	tx.Defer(`UPDATE approvals SET status = CASE WHEN status = @was THEN @status END, stale_reason = @stale_reason, note = @note,
			expires_at = @expires_at, decided_at = @decided_at, settled_at = @settled_at, denied_until = @denied_until,
			used_count = @used_count, used_total = @used_total::text::numeric, open_members = @open_members,
			amended_to = @amended_to, remembered = @remembered
		WHERE id = @id`, database.Args{
		"id": a.ID, "was": string(was), "status": string(a.Status), "stale_reason": string(a.StaleReason), "note": a.Note,
		"expires_at": a.ExpiresAt, "decided_at": a.DecidedAt, "settled_at": a.SettledAt, "denied_until": a.DeniedUntil,
		"used_count": a.Used.Count, "used_total": a.Used.Total.String(), "open_members": a.Used.OpenMembers,
		"amended_to": orNull(a.AmendedTo), "remembered": orNull(a.Remembered),
	})
	if was == approval.Pending && a.Status != was {
		deleteAwaited(tx, a)
		tx.Defer(`SELECT pg_notify(@channel, @id)`, database.Args{"channel": DecidedChannel, "id": a.ID})
	}
	if a.Status == approval.Canceled {
		AddSearchWords(tx, a.ID, a.Note)
	}
}
