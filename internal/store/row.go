// Package store keeps approvals, executions and policies in PostgreSQL. It checks no permission and makes no
// judgement: the gate does both. It stores masked values encrypted, and hands them back decrypted.
package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// approvalColumns selects from "approvals a" what approvalRow.fields scans.
const approvalColumns = `a.id::text, a.number, coalesce(a.for_person_id::text, ''), a.kind, a.client_id::text, a.client_name, a.client_profile, a.on_behalf_of,
	a.run_id, a.operation_key, a.idempotency_key, a.tool, a.tool_version, a.arguments, a.preconditions, a.operation_hash,
	a.observed_at, a.prompt, a.reason_code, a.evidence, a.metadata, a.ttl_seconds, a.scope, a.max_count, a.total_pointer,
	a.max_total::text, a.member_count, coalesce(a.replaces::text, ''), a.requested_at, a.status, a.terms, a.expires_at,
	a.decided_at, a.settled_at, a.denied_until, a.stale_reason, a.note, a.used_count, a.used_total::text, a.open_members, a.erased_at,
	a.encrypted, a.keyed_hash, coalesce(a.key_id::text, ''), a.denied_until IS NOT NULL AND a.denied_until <= portal_now(),
	(SELECT json_agg(d) FROM decisions d WHERE d.approval_id = a.id)`

// ErrNoApproval is also the answer for an approval that the caller may not see.
var ErrNoApproval = problem.New(problem.NotFound, "There is no such approval.")

type approvalRow struct {
	approval.Approval
	ttlSeconds   int
	totalPointer string
	maxTotal     decimal.NullDecimal
	encrypted    []byte
}

func (r *approvalRow) fields(extra ...any) []any {
	return append([]any{
		&r.ID, &r.Number, &r.PersonID, &r.Kind, &r.ClientID, &r.Client, &r.ClientProfile, &r.OnBehalfOf,
		&r.RunID, &r.OperationKey, &r.IdempotencyKey, &r.Tool, &r.ToolVersion, &r.Arguments, &r.Preconditions, &r.Hash,
		&r.ObservedAt, &r.Prompt, &r.ReasonCode, fromJSON(&r.Evidence), &r.Metadata, &r.ttlSeconds, fromJSON(&r.Scope), &r.Caps.MaxCount, &r.totalPointer,
		&r.maxTotal, &r.MemberCount, &r.Replaces, &r.RequestedAt, &r.Status, fromJSON(&r.Requirement), &r.ExpiresAt,
		&r.DecidedAt, &r.SettledAt, &r.DeniedUntil, &r.StaleReason, &r.Note, &r.Used.Count, &r.Used.Total, &r.Used.OpenMembers,
		&r.ErasedAt, &r.encrypted, &r.KeyedHash, &r.KeyID, &r.DenialLapsed, fromJSON(&r.Decisions),
	}, extra...)
}

func (r *approvalRow) approval(keys *secret.Keyring) *approval.Approval {
	decryptApproval(keys, &r.Approval, r.encrypted)
	// A denial or an override sorts last. Setting up a sort in the database would cost every release more than this does.
	slices.SortFunc(r.Decisions, func(a, b approval.Decision) int {
		switch {
		case a.Choice != approval.Approve:
			return 1
		case b.Choice != approval.Approve:
			return -1
		default:
			return a.DecidedAt.Compare(b.DecidedAt)
		}
	})
	r.TTL = time.Duration(r.ttlSeconds) * time.Second
	if r.maxTotal.Valid {
		r.Caps.MaxTotal = &approval.Total{Pointer: r.totalPointer, Value: r.maxTotal.Decimal}
	}
	return &r.Approval
}

// Durations in an approval's terms are stored as nanoseconds.
var storedJSON = jsonv1.FormatDurationAsNano(true)

// jsonColumn reads and writes a value as a JSON column. Reading NULL leaves the value alone.
type jsonColumn[T any] struct{ value *T }

func fromJSON[T any](into *T) *jsonColumn[T] { return &jsonColumn[T]{into} }

func toJSON[T any](value T) jsonColumn[T] { return jsonColumn[T]{&value} }

func (c *jsonColumn[T]) Scan(source any) error {
	switch text := source.(type) {
	case nil:
		return nil
	case []byte:
		return json.Unmarshal(text, c.value, storedJSON)
	case string:
		return json.Unmarshal([]byte(text), c.value, storedJSON)
	default:
		return fmt.Errorf("cannot read %T as JSON", source)
	}
}

func (c jsonColumn[T]) MarshalJSON() ([]byte, error) { return json.Marshal(c.value, storedJSON) }
