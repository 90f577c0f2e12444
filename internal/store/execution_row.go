package store

import (
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// executionRow is a row of executions. As stored, its call and its outcome are masked. If that hides anything,
// Encrypted holds an originalExecution.
type executionRow struct {
	ID string `gorm:"type:uuid"`
	// ApprovalID is null for a call that Rule allowed.
	ApprovalID    *string `gorm:"type:uuid"`
	Rule          string
	Observed      bool
	Slot          string
	ActionID      string
	PolicyVersion int
	ReleasedAt    time.Time
	Audience      string
	ReceiptStands bool

	ClientID      string `gorm:"type:uuid"`
	ClientProfile string
	OnBehalfOf    string
	RunID         string
	TraceID       string
	// OperationKey is empty where the approval holds the key.
	OperationKey   string
	IdempotencyKey string
	AttemptKey     *string

	Tool          string
	ToolVersion   string
	OperationHash string
	KeyedHash     string
	TargetDigest  string
	ReasonCode    string
	Subject       string
	SubjectKey    string
	// Arguments and Preconditions are kept only for calls that a rule allowed or a scope released.
	Arguments     string
	Preconditions string
	Encrypted     []byte
	Erased        bool

	Status     approval.Outcome
	Reference  string
	Detail     string
	ReportBy   *time.Time
	ReportedAt *time.Time
	ReportedBy string

	// Tags and Words are what lists find it by. They are written and never read.
	Tags, Words string `gorm:"->:false;<-;type:tsvector"`

	// redact is the pointers that mask the call. unreadable says that decrypt failed.
	redact     []string
	unreadable bool
}

func (executionRow) TableName() string { return "executions" }

var (
	executionColumns = columnsOf[executionRow]("e")
	insertExecutions = database.Inserter[executionRow]()
)

type originalExecution struct {
	// Call is empty unless the row holds a call with something masked. Redact is the pointers that masked it.
	Call      originalCall `json:"action,omitzero"`
	Redact    []string     `json:"redact,omitzero"`
	Reference string       `json:"reference,omitzero"`
	Detail    string       `json:"detail,omitzero"`
}

func executionRowOf(e *approval.Execution) executionRow {
	row := executionRow{
		ID: e.ID, ApprovalID: orNull(e.ApprovalID), Rule: e.Rule, Slot: e.Slot, ActionID: e.ActionID,
		PolicyVersion: e.PolicyVersion, ReleasedAt: e.ReleasedAt, ReportBy: e.ReportBy,
		ClientID: e.ClientID, OnBehalfOf: e.OnBehalfOf, RunID: e.RunID, TraceID: e.TraceID,
		Tool: e.Tool, OperationHash: e.OperationHash, KeyedHash: e.KeyedHash, TargetDigest: e.TargetDigest,
		Subject: e.Subject.Text, SubjectKey: e.Subject.Key, Observed: e.Observed, Audience: e.Audience,
	}
	row.setOutcome(e)
	return row
}

func (r *executionRow) setOutcome(e *approval.Execution) {
	r.Status, r.Reference, r.Detail, r.ReportedAt, r.ReportedBy = e.Status, e.Reference, e.Detail, e.ReportedAt, e.ReportedBy
	r.ReceiptStands = e.ReceiptStands
}

// execution is nil for a nil row.
func (r *executionRow) execution() *approval.Execution {
	if r == nil {
		return nil
	}
	return &approval.Execution{
		ID: r.ID, ApprovalID: orEmpty(r.ApprovalID), Rule: r.Rule, Slot: r.Slot, ActionID: r.ActionID,
		PolicyVersion: r.PolicyVersion, ReleasedAt: r.ReleasedAt, ReportBy: r.ReportBy,
		ClientID: r.ClientID, OnBehalfOf: r.OnBehalfOf, RunID: r.RunID, TraceID: r.TraceID,
		Tool: r.Tool, OperationHash: r.OperationHash, KeyedHash: r.KeyedHash, TargetDigest: r.TargetDigest,
		Subject: approval.Subject{Text: r.Subject, Key: r.SubjectKey}, Observed: r.Observed, Audience: r.Audience, ReceiptStands: r.ReceiptStands,
		Status: r.Status, Reference: r.Reference, Detail: r.Detail, ReportedAt: r.ReportedAt, ReportedBy: r.ReportedBy,
	}
}

func executionsOf(rows []executionRow) (executions []approval.Execution) {
	for i := range rows {
		executions = append(executions, *rows[i].execution())
	}
	return executions
}

// request returns the call that the row holds.
func (r *executionRow) request() *approval.Request {
	return &approval.Request{
		Origin: approval.Origin{
			ClientID: r.ClientID, ClientProfile: r.ClientProfile, OnBehalfOf: r.OnBehalfOf, RunID: r.RunID, OperationKey: r.OperationKey,
			TraceID: r.TraceID,
		},
		Call: approval.Call{
			Tool: r.Tool, ToolVersion: r.ToolVersion, Arguments: action.JSON(r.Arguments), Preconditions: action.JSON(r.Preconditions),
		},
		Kind: approval.Single, ReasonCode: r.ReasonCode,
	}
}

func (r *executionRow) setCall(call originalCall) {
	r.Arguments, r.Preconditions = call.Arguments, call.Preconditions
}

// decrypt puts the originals back into a row that was read masked, or marks it unreadable.
func (r *executionRow) decrypt(keys *secret.Keyring) {
	if r.Encrypted == nil {
		return
	}
	original, ok := decrypt[originalExecution](keys, executionContent, r.ID, r.Encrypted)
	if !ok {
		r.unreadable = true
		return
	}
	if original.Call != (originalCall{}) {
		r.setCall(original.Call)
	}
	r.redact, r.Reference, r.Detail = original.Redact, original.Reference, original.Detail
}

// encrypted returns the row as it is stored. under is the approval whose secrets its outcome may repeat, if there is one.
func (r *executionRow) encrypted(keys *secret.Keyring, under *approval.Approval) (stored executionRow, err error) {
	call := r.request()
	masked := call.Masked(r.redact)
	stored = *r
	stored.setCall(originalOf(masked.Call))
	stored.maskOutcome(call.MaskText(r.redact))
	if under != nil {
		stored.maskOutcome(under.MaskText(under.Requirement.Redact))
	}
	if r.unreadable || under != nil && under.Unreadable {
		// There is no telling which words are secret.
		stored.maskOutcome(maskWhole)
	}
	switch {
	case r.unreadable:
		// What is encrypted stays, in case its key turns up.
	case r.Erased:
		stored.Detail = ""
	case call.SameContent(masked) && stored.Reference == r.Reference && stored.Detail == r.Detail:
		stored.Encrypted = nil
	default:
		stored.Encrypted, err = encrypt(keys, executionContent, r.ID, originalExecution{
			Call: originalOf(call.Call), Redact: r.redact, Reference: r.Reference, Detail: r.Detail,
		})
	}
	return stored, err
}

func (r *executionRow) maskOutcome(mask func(string) string) {
	r.Reference, r.Detail = mask(r.Reference), mask(r.Detail)
}

func maskWhole(text string) string {
	if text == "" {
		return ""
	}
	return action.MaskText
}
