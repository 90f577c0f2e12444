package migrations

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
)

// Schema 11 kept a number as written if a double would round it. Such a number has 16 digits or a large exponent.
const mayHoldLongNumber = `'[0-9.]{16}|[0-9][eE][-+]?[0-9]{3}'`

// respellNumbers gives the numbers in stored calls their one spelling, and the calls the hashes that follow from it.
// Where two rows turn out to be the same call and an index allows only one, the second keeps its old key.
func respellNumbers(ctx context.Context, tx *sql.Tx) error {
	r := respeller{ctx, tx}
	if err := r.each(`approvals a WHERE erased_at IS NULL AND (concat_ws(' ', arguments, preconditions, scope) ~ `+mayHoldLongNumber+` OR EXISTS (
		SELECT FROM batch_members m WHERE approval_id = a.id AND m.arguments || m.preconditions ~ `+mayHoldLongNumber+`))`, r.approval); err != nil {
		return err
	}
	return r.each(`executions WHERE arguments || preconditions ~ `+mayHoldLongNumber, r.execution)
}

type respeller struct {
	ctx context.Context
	tx  *sql.Tx
}

// each visits the IDs of the rows that from selects. It reads them a page at a time, since a transaction cannot
// write while it is reading.
func (r respeller) each(from string, visit func(id string) error) error {
	for after := uuid.Nil.String(); ; {
		var page []string
		if err := r.readJSON(&page, `SELECT json_agg(id ORDER BY id) FROM (SELECT id FROM `+from+` AND id > $1 ORDER BY id LIMIT 10000) page`, after); err != nil || len(page) == 0 {
			return err
		}
		for _, after = range page {
			if err := visit(after); err != nil {
				return fmt.Errorf("respell the numbers of %s: %w", after, err)
			}
		}
	}
}

func (r respeller) readJSON(into any, query, id string) error {
	var text []byte
	if err := r.tx.QueryRowContext(r.ctx, query, id).Scan(&text); err != nil || text == nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (r respeller) exec(statement string, args ...any) error {
	_, err := r.tx.ExecContext(r.ctx, statement, args...)
	return err
}

// storedCall is the columns of a call that approvals, batch members and executions share.
type storedCall struct {
	ClientID       string `json:"client_id"`
	ClientProfile  string `json:"client_profile"`
	OnBehalfOf     string `json:"on_behalf_of"`
	RunID          string `json:"run_id"`
	OperationKey   string `json:"operation_key"`
	IdempotencyKey string `json:"idempotency_key"`
	ActionID       string `json:"action_id"`
	Tool           string `json:"tool"`
	ToolVersion    string `json:"tool_version"`
	Arguments      string `json:"arguments"`
	Preconditions  string `json:"preconditions"`
	Hash           string `json:"operation_hash"`
}

func (c storedCall) respelled(clientProfile string) approval.Call {
	// What is absent has no canonical form, and stays absent.
	arguments, _ := action.Canonical([]byte(c.Arguments))
	preconditions, _ := action.Canonical([]byte(c.Preconditions))
	return approval.Call{
		Tool: c.Tool, ToolVersion: c.ToolVersion, Arguments: arguments, Preconditions: preconditions,
		Hash: action.OperationHash(clientProfile, c.Tool, arguments),
	}
}

func (c storedCall) differsFrom(now approval.Call) bool {
	return c.Hash != now.Hash || c.Preconditions != string(now.Preconditions)
}

func (c storedCall) callKey(hash string) string {
	request := approval.Request{
		Origin:         approval.Origin{ClientID: c.ClientID, OnBehalfOf: c.OnBehalfOf, RunID: c.RunID, OperationKey: c.OperationKey},
		Call:           approval.Call{Hash: hash, ToolVersion: c.ToolVersion},
		IdempotencyKey: c.IdempotencyKey,
	}
	return request.CallKey()
}

type storedApproval struct {
	storedCall
	Kind         approval.Kind       `json:"kind"`
	Scope        *approval.Scope     `json:"scope"`
	MaxCount     int                 `json:"max_count"`
	TotalPointer string              `json:"total_pointer"`
	MaxTotal     decimal.NullDecimal `json:"max_total"`
	Members      []storedCall        `json:"members"`
}

func (r respeller) approval(id string) error {
	var stored storedApproval
	if err := r.readJSON(&stored, `SELECT to_json(a) FROM (
		SELECT client_id, client_profile, on_behalf_of, run_id, operation_key, idempotency_key, tool, tool_version, arguments,
			preconditions, operation_hash, kind, scope, max_count, total_pointer, max_total,
			(SELECT json_agg(m) FROM batch_members m WHERE approval_id = $1) AS members FROM approvals WHERE id = $1) a`, id); err != nil {
		return err
	}
	now := stored.respelled(stored.ClientProfile)
	if stored.Kind != approval.Single {
		var err error
		if now.Hash, err = r.wholeHash(id, stored); err != nil {
			return err
		}
	}
	if !stored.differsFrom(now) {
		return nil
	}
	return cmp.Or(
		r.exec(`UPDATE approvals SET arguments = $2, preconditions = $3, operation_hash = $4,
			call_key = CASE WHEN settled_at IS NULL AND EXISTS (SELECT FROM approvals WHERE call_key = $5 AND settled_at IS NULL) THEN call_key ELSE $5 END
			WHERE id = $1`, id, string(now.Arguments), string(now.Preconditions), now.Hash, stored.callKey(now.Hash)),
		r.exec(`UPDATE decisions SET operation_hash = $2 WHERE approval_id = $1`, id, now.Hash),
		r.rehash(stored.Hash, now.Hash))
}

// wholeHash respells a batch's members, and returns the hash of the batch or scope. Reading a scope has respelled it.
func (r respeller) wholeHash(id string, stored storedApproval) (string, error) {
	whole := approval.Attempt{Request: approval.Request{
		Origin: approval.Origin{ClientProfile: stored.ClientProfile},
		Kind:   stored.Kind, Scope: stored.Scope, Caps: approval.Caps{MaxCount: stored.MaxCount},
	}}
	if stored.MaxTotal.Valid {
		whole.Caps.MaxTotal = &approval.Total{Pointer: stored.TotalPointer, Value: stored.MaxTotal.Decimal}
	}
	for _, member := range stored.Members {
		now := member.respelled(stored.ClientProfile)
		whole.Members = append(whole.Members, approval.Member{Call: now, ActionID: member.ActionID})
		if !member.differsFrom(now) {
			continue
		}
		if err := cmp.Or(
			r.exec(`UPDATE batch_members SET arguments = $3, preconditions = $4, operation_hash = $5 WHERE approval_id = $1 AND action_id = $2`,
				id, member.ActionID, string(now.Arguments), string(now.Preconditions), now.Hash),
			r.rehash(member.Hash, now.Hash),
		); err != nil {
			return "", err
		}
	}
	err := whole.Prepare()
	return whole.Hash, err
}

// execution respells a call that a rule allowed or that a scope released. No other execution holds arguments.
func (r respeller) execution(id string) error {
	var stored struct {
		storedCall
		// Slot is the call's key under a scope. The scope may hold the operation key that went into it.
		Slot              string `json:"slot"`
		ScopeOperationKey string `json:"scope_operation_key"`
	}
	if err := r.readJSON(&stored, `SELECT to_json(e) FROM (
		SELECT *, (SELECT operation_key FROM approvals WHERE id = approval_id) AS scope_operation_key FROM executions WHERE id = $1) e`, id); err != nil {
		return err
	}
	call, slot := stored.storedCall, stored.Slot
	now := call.respelled(call.ClientProfile)
	// An earlier row of the same operation may have changed this one's hash already.
	call.Hash = action.OperationHash(call.ClientProfile, call.Tool, action.JSON(call.Arguments))
	if !call.differsFrom(now) {
		return nil
	}
	if slot != "" {
		if call.callKey(call.Hash) != slot {
			call.OperationKey = stored.ScopeOperationKey
		}
		slot = call.callKey(now.Hash)
	}
	return cmp.Or(
		r.exec(`UPDATE executions e SET arguments = $2, preconditions = $3,
			slot = CASE WHEN EXISTS (SELECT FROM executions WHERE approval_id = e.approval_id AND slot = $4) THEN slot ELSE $4 END
			WHERE id = $1`, id, string(now.Arguments), string(now.Preconditions), slot),
		r.rehash(call.Hash, now.Hash))
}

// rehash makes the denials and releases of an operation match its new hash, erased ones too.
func (r respeller) rehash(old, now string) error {
	if old == now {
		return nil
	}
	return cmp.Or(
		r.exec(`WITH moved AS (DELETE FROM denials WHERE operation_hash = $1 RETURNING *)
			INSERT INTO denials (client_id, operation_hash, beneficiary, approval_id)
			SELECT client_id, $2, beneficiary, approval_id FROM moved ON CONFLICT DO NOTHING`, old, now),
		r.exec(`UPDATE executions e SET operation_hash = $2 WHERE operation_hash = $1 AND NOT EXISTS (
			SELECT FROM executions spent WHERE spent.operation_hash = $2 AND spent.client_id = e.client_id
				AND spent.idempotency_key = e.idempotency_key AND spent.idempotency_key <> ''
				AND spent.status NOT IN ('failed', 'not_submitted'))`, old, now))
}
