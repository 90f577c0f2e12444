package store

import (
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

type originalExecution struct {
	// Action is empty unless the row holds a call with something masked. Redact is the pointers that masked it.
	Action    originalAction `json:"action,omitzero"`
	Redact    []string       `json:"redact,omitzero"`
	Reference string         `json:"reference,omitzero"`
	Detail    string         `json:"detail,omitzero"`
}

// executionColumns selects from "executions e" what executionRow.fields scans.
const executionColumns = executionJSON + `, e.arguments, e.preconditions, e.encrypted, e.erased`

// executionRow is an execution with the call that its row holds.
type executionRow struct {
	approval.Execution
	call               approval.Call
	redact             []string
	encrypted          []byte
	erased, unreadable bool
}

func (r *executionRow) fields(extra ...any) []any {
	return append([]any{fromJSON(&r.Execution), &r.call.Arguments, &r.call.Preconditions, &r.encrypted, &r.erased}, extra...)
}

// decrypt puts the originals back into a row that was read masked, or marks it unreadable.
func (r *executionRow) decrypt(keys *secret.Keyring) {
	if r.encrypted == nil {
		return
	}
	original, ok := decrypt[originalExecution](keys, executionContent, r.ID, r.encrypted)
	if !ok {
		r.unreadable = true
		return
	}
	if original.Action != (originalAction{}) {
		original.Action.restore(&r.call)
	}
	r.redact, r.Reference, r.Detail = original.Redact, original.Reference, original.Detail
}

// masked returns the row as it is stored. under is the approval whose secrets its outcome may repeat, if there is one.
func (r executionRow) masked(keys *secret.Keyring, under *approval.Approval) (stored executionRow, err error) {
	call := &approval.Request{Call: r.call}
	stored = r
	stored.call = call.Masked(r.redact).Call
	stored.maskWords(call.MaskText(r.redact))
	if under != nil {
		stored.maskWords(under.MaskText(under.Requirement.Redact))
	}
	if r.unreadable || under != nil && under.Unreadable {
		// There is no telling which words are secret.
		stored.maskWords(maskWhole)
	}
	switch {
	case r.unreadable:
		// What is encrypted stays, in case its key turns up.
	case r.erased:
		stored.Detail = ""
	case stored.call.SameContent(r.call) && stored.Reference == r.Reference && stored.Detail == r.Detail:
		stored.encrypted = nil
	default:
		stored.encrypted, err = encrypt(keys, executionContent, r.ID, originalExecution{
			Action: originalOf(r.call), Redact: r.redact, Reference: r.Reference, Detail: r.Detail,
		})
	}
	return stored, err
}

func (r *executionRow) maskWords(mask func(string) string) {
	r.Reference, r.Detail = mask(r.Reference), mask(r.Detail)
}

func maskWhole(text string) string {
	if text == "" {
		return ""
	}
	return action.MaskText
}

// secretsUnder reads an execution's approval if the outcome could repeat a value that it masks, and is otherwise nil.
func secretsUnder(tx *database.Tx, e *approval.Execution) (*approval.Approval, error) {
	if e.ApprovalID == "" || e.KeyedHash == "" || e.Reference+e.Detail == "" {
		return nil, nil
	}
	found, err := readApprovals(tx, "a.id = $1", e.ApprovalID)
	if err != nil {
		return nil, err
	}
	return found[0], LoadMembers(tx, found[0])
}
