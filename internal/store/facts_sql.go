package store

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// These statements run for every attempt. They leave out each search for a key that the attempt does not carry,
// because PostgreSQL sets up every subquery, even one that can find nothing.

// attemptShape is which keys an attempt carries. The text of its statements depends on nothing else.
type attemptShape struct {
	attemptID, approvalID, operationKey, idempotencyKey, onBehalfOf, runID bool
	// These are for a grouped attempt, whose match is known before its facts are read.
	withoutLocks, mayBeHeld bool
}

func shapeOf(a *approval.Attempt) attemptShape {
	return attemptShape{
		attemptID: a.AttemptID != "", approvalID: a.ApprovalID != "", operationKey: a.OperationKey != "",
		idempotencyKey: a.IdempotencyKey != "", onBehalfOf: a.OnBehalfOf != "", runID: a.RunID != "",
	}
}

var (
	lockAttemptsApproval   = database.Memoized(func(shape attemptShape) string { return lockApprovals(isAttemptsApproval(shape)) })
	selectAttemptsApproval = database.Memoized(attemptsApprovalSQL)
	selectCallHistory      = database.Memoized(callHistorySQL)
)

// attemptArguments is the arguments of the statements in this file, and of lockCall, but for @hashes.
var attemptArguments = map[string]func(*approval.Attempt) string{
	"client_id":       func(a *approval.Attempt) string { return a.ClientID },
	"key_id":          func(a *approval.Attempt) string { return a.KeyID },
	"key_person_id":   func(a *approval.Attempt) string { return a.KeyPersonID },
	"on_behalf_of":    func(a *approval.Attempt) string { return a.OnBehalfOf },
	"denied_for":      func(a *approval.Attempt) string { return deniedFor(a.Origin) },
	"run_id":          func(a *approval.Attempt) string { return a.RunID },
	"approval_id":     func(a *approval.Attempt) string { return a.ApprovalID },
	"action_id":       func(a *approval.Attempt) string { return a.ActionID },
	"tool":            func(a *approval.Attempt) string { return a.Tool },
	"hash":            func(a *approval.Attempt) string { return a.Hash },
	"call_key":        func(a *approval.Attempt) string { return a.CallKey() },
	"attempt_key":     func(a *approval.Attempt) string { return a.AttemptKey() },
	"operation_key":   func(a *approval.Attempt) string { return a.OperationKey },
	"idempotency_key": func(a *approval.Attempt) string { return a.IdempotencyKey },
}

func attemptArgs(attempt *approval.Attempt) database.Args {
	args := make(database.Args, len(attemptArguments)+1)
	for name, of := range attemptArguments {
		args[name] = of(attempt)
	}
	args["hashes"] = attempt.Hashes()
	return args
}

// The last test lets a reused plan use the indexes that hold only rows with a key.
const hasOperationKey = `client_id = @client_id AND run_id = @run_id AND operation_key = @operation_key AND operation_key <> ''`

// isAttemptsApproval is a condition on "approvals a". It picks the approval that the attempt replays, or else the one
// of its operation key, or else the one that it names, or else the call's latest. Beside an ID, the operation key
// counts only where it has been used for good; otherwise naming a batch or a scope would get round that.
func isAttemptsApproval(shape attemptShape) string {
	var candidates []string
	if shape.attemptID {
		candidates = append(candidates, `(SELECT approval_id FROM executions WHERE attempt_key = @attempt_key)`)
	}
	latestWithKey, last := hasOperationKey, `(SELECT id FROM approvals WHERE call_key = @call_key ORDER BY number DESC LIMIT 1)`
	if shape.approvalID {
		latestWithKey += ` AND amended_to IS NULL AND (status IN ('consumed', 'denied', 'canceled') OR stale_reason = 'database_restored')`
		last = `@approval_id::uuid`
	}
	if shape.operationKey {
		candidates = append(candidates, `(SELECT id FROM approvals WHERE `+latestWithKey+` ORDER BY number DESC LIMIT 1)`)
	}
	// No index serves IS NOT DISTINCT FROM. With =, a plan made on an empty table would walk all the client's rows.
	return `a.client_id IS NOT DISTINCT FROM @client_id::uuid AND a.id = coalesce(` + strings.Join(append(candidates, last), ", ") + `)`
}

// attemptsApproval is an approval, the authority of its deciders, and whether it has already released the attempt's call.
type attemptsApproval struct {
	approvalRow
	People    jsonColumn[approval.Authorities]
	SlotTaken bool
}

const decidersAsPeople = `(SELECT json_object_agg(person_id, authority_of(person_id, @groups_max_age)) FROM decisions WHERE approval_id = a.id) AS people`

func attemptsApprovalSQL(shape attemptShape) string {
	// Only these keys can lead a call to a batch or a scope.
	slotTaken := "false"
	if shape.approvalID || shape.operationKey || shape.attemptID {
		slotTaken = `a.kind <> 'call' AND EXISTS (SELECT FROM executions WHERE approval_id = a.id
			AND slot = CASE a.kind WHEN 'batch' THEN @action_id ELSE @call_key END)`
	}
	return `SELECT ` + approvalColumns + `, ` + slotTaken + ` AS slot_taken, ` + decidersAsPeople + ` FROM approvals a WHERE ` + isAttemptsApproval(shape)
}

// callHistory is what bears on an attempt, apart from its approval.
type callHistory struct {
	now           time.Time
	requester     approval.Requester
	policyVersion int
	keyWorks      bool
	runCanceled   bool
	// deniedBy is the approval of a denial that stands, under any of the requester's addresses.
	deniedBy                 *string
	replay, spent, unsettled jsonColumn[*executionRow]
	pauses                   jsonColumn[[]approval.Pause]
	observing                bool
	// needsMore is for a grouped attempt. It says that a denial may hold the call, or that it has an open or amended approval that was not read.
	needsMore bool
}

func callHistorySQL(shape attemptShape) string {
	const (
		ofOperation = `client_id = @client_id AND operation_hash = @hash`
		mayHaveRun  = ` AND (status NOT IN ('failed', 'not_submitted') OR receipt_stands)`
	)
	execution := func(condition string) string {
		return `(SELECT execution_json(e) FROM executions e WHERE ` + condition + ` LIMIT 1)`
	}
	var (
		requester              = `(SELECT NULL::uuid AS person, false AS inactive, '{}'::text[] AS addresses)`
		runCanceled, needsMore = "false", "false"
		replay, spent          = "NULL::json", "NULL::json"
		observing              = `EXISTS (SELECT FROM observations WHERE client_id = @client_id AND ends_at > clock.now)`
	)
	if shape.onBehalfOf {
		requester = `beneficiary_of(@on_behalf_of, nullif(@key_person_id, '')::uuid)`
	}
	if shape.runID {
		runCanceled = `EXISTS (SELECT FROM canceled_runs WHERE client_id = @client_id AND run_id = @run_id)`
	}
	if shape.attemptID {
		replay = execution(`attempt_key = @attempt_key`)
	}
	if shape.idempotencyKey {
		spent += ", " + execution(ofOperation+` AND idempotency_key = @idempotency_key AND idempotency_key <> ''`+mayHaveRun)
	}
	if shape.operationKey {
		spent += ", " + execution(hasOperationKey+mayHaveRun)
	}
	if shape.withoutLocks {
		observing, needsMore = "false", `EXISTS (SELECT FROM approvals WHERE call_key = @call_key AND (settled_at IS NULL OR amended_to IS NOT NULL))`
	}
	if shape.mayBeHeld {
		needsMore += ` OR EXISTS (SELECT FROM approvals a WHERE ` + mayHold + `)`
	}
	return `SELECT clock.now, coalesce(requester.person::text, ''), requester.inactive, ` + currentPolicyVersion + `,
		EXISTS (SELECT FROM client_keys WHERE id = @key_id AND key_works(revoked_at, expires_at)),
		` + runCanceled + `,
		(SELECT approval_id::text FROM denials WHERE operation_hash = ANY (@hashes) AND client_id = @client_id
			AND beneficiary = ANY (requester.addresses || @denied_for::text)
			AND (SELECT denied_until FROM approvals WHERE id = approval_id) > clock.now LIMIT 1),
		` + replay + `,
		coalesce(` + spent + `),
		coalesce(` + execution(ofOperation+` AND status IN ('in_flight', 'unknown')`) + `,
			` + execution(ofOperation+` AND status = 'unreported' AND report_by <= clock.now`) + `),
		(SELECT json_agg(json_build_object('tool', tool, 'paused_by', paused_by, 'reason', reason)) FROM pauses
			WHERE coalesce(client_id = @client_id, true) AND (lower(on_behalf_of) IN ('', @denied_for::text)
				OR coalesce(person_id = requester.person, lower(on_behalf_of) = ANY (requester.addresses)))),
		` + observing + `, ` + needsMore + `
		FROM (SELECT portal_now() AS now) clock, ` + requester + ` requester`
}

func (h *callHistory) scan(row pgx.Row) error {
	return row.Scan(&h.now, &h.requester.PersonID, &h.requester.Inactive, &h.policyVersion,
		&h.keyWorks, &h.runCanceled, &h.deniedBy, &h.replay, &h.spent, &h.unsettled, &h.pauses, &h.observing, &h.needsMore)
}

func (h *callHistory) facts() (approval.Facts, error) {
	if !h.keyWorks {
		return approval.Facts{}, ErrKeyEnded
	}
	return approval.Facts{
		Now: h.now, Requester: h.requester, Policy: approval.VersionedPolicy{Version: h.policyVersion}, RunCanceled: h.runCanceled,
		Replay: h.replay.V.execution(), Spent: h.spent.V.execution(), Unsettled: h.unsettled.V.execution(),
		Pauses: h.pauses.V, Observing: h.observing,
	}, nil
}
