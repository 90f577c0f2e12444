package store

import (
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
)

// These statements leave out each search for a key that the attempt does not carry, because PostgreSQL sets up
// every subquery, even one that can find nothing.

// attemptsApproval is a condition on "approvals a". A state that is final for an operation key outranks the ID, or
// naming a batch or a scope would get round it.
func (s *statement) attemptsApproval(attempt *approval.Attempt, callKey string) string {
	var (
		client = s.param(attempt.ClientID) + "::uuid"
		ways   []string
	)
	if key := attempt.AttemptKey(); key != "" {
		ways = append(ways, `(SELECT approval_id FROM executions WHERE attempt_key = `+s.param(key)+`)`)
	}
	if attempt.OperationKey != "" {
		ways = append(ways, `(SELECT id FROM approvals WHERE client_id = `+client+` AND `+s.hasOperationKey(attempt)+`
			AND (`+s.param(attempt.ApprovalID == "")+` OR status IN ('consumed', 'denied', 'canceled') OR stale_reason = 'database_restored')
			ORDER BY number DESC LIMIT 1)`)
	}
	if attempt.ApprovalID != "" {
		ways = append(ways, s.param(attempt.ApprovalID)+"::uuid")
	} else {
		ways = append(ways, `(SELECT id FROM approvals WHERE call_key = `+s.param(callKey)+` ORDER BY number DESC LIMIT 1)`)
	}
	// No index serves IS NOT DISTINCT FROM, which keeps a plan made on an empty table from walking the client's rows.
	return `a.client_id IS NOT DISTINCT FROM ` + client + ` AND a.id = coalesce(` + strings.Join(ways, ", ") + `)`
}

func (s *statement) hasOperationKey(attempt *approval.Attempt) string {
	return `run_id = ` + s.param(attempt.RunID) + ` AND operation_key = ` + s.param(attempt.OperationKey) + ` AND operation_key <> ''`
}

// callHistory selects the time, whom the call is for, the policy's version, whether the run is canceled, the approval of
// a standing denial under any of that person's addresses, and the executions that the attempt replays, that spent its
// keys and that are unsettled. With an openCallKey it also says whether that call has an open approval.
// Last comes whether the attempt's client key still works.
func (s *statement) callHistory(attempt *approval.Attempt, openCallKey string) string {
	const stands = ` AND status NOT IN ('failed', 'not_submitted')`
	var (
		ofClient         = `client_id = ` + s.param(attempt.ClientID)
		ofOperation      = ofClient + ` AND operation_hash = ` + s.param(attempt.Hash)
		canceled, isOpen = "false", "false"
		replay, spent    = "NULL::json", "NULL::json"
	)
	execution := func(condition string) string {
		return `(SELECT ` + executionJSON + ` FROM executions e WHERE ` + condition + ` LIMIT 1)`
	}
	if attempt.RunID != "" {
		canceled = `EXISTS (SELECT FROM canceled_runs WHERE ` + ofClient + ` AND run_id = ` + s.param(attempt.RunID) + `)`
	}
	if key := attempt.AttemptKey(); key != "" {
		replay = execution(`attempt_key = ` + s.param(key))
	}
	if attempt.IdempotencyKey != "" {
		spent += ", " + execution(ofOperation+` AND idempotency_key = `+s.param(attempt.IdempotencyKey)+` AND idempotency_key <> ''`+stands)
	}
	if attempt.OperationKey != "" {
		spent += ", " + execution(ofClient+` AND `+s.hasOperationKey(attempt)+stands)
	}
	if openCallKey != "" {
		isOpen = `EXISTS (SELECT FROM approvals WHERE call_key = ` + s.param(openCallKey) + ` AND settled_at IS NULL)`
	}
	return `SELECT clock.now, coalesce(whom.person::text, ''), whom.inactive, ` + currentPolicyVersion + `, ` + canceled + `,
		(SELECT approval_id::text FROM denials
			WHERE operation_hash = ANY (` + s.param(attempt.Hashes()) + `) AND ` + ofClient + ` AND beneficiary = ANY (whom.addresses || ` + s.param(deniedFor(attempt.Origin)) + `::text)
				AND (SELECT denied_until FROM approvals WHERE id = approval_id) > clock.now LIMIT 1),
		` + replay + `, coalesce(` + spent + `),
		coalesce(` + execution(ofOperation+` AND status IN ('in_flight', 'unknown')`) + `,
			` + execution(ofOperation+` AND status = 'unreported' AND report_by <= clock.now`) + `),
		` + isOpen + `, EXISTS (SELECT FROM client_keys WHERE id = ` + s.param(attempt.KeyID) + ` AND key_works(revoked_at, expires_at))
		FROM (SELECT portal_now() AS now) clock, ` + s.beneficiary(attempt) + ` whom`
}

// beneficiary is a table of one row, as the SQL function beneficiary_of returns it.
func (s *statement) beneficiary(attempt *approval.Attempt) string {
	if attempt.OnBehalfOf == "" {
		return `(SELECT NULL::uuid AS person, false AS inactive, '{}'::text[] AS addresses)`
	}
	return `beneficiary_of(` + s.param(attempt.OnBehalfOf) + `, ` + s.param(orNull(attempt.KeyPersonID)) + `)`
}
