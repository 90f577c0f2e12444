package store

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// approvalRow is a row of approvals. Its content is masked. If that hides anything, Encrypted holds an originalApproval.
type approvalRow struct {
	ID     string
	Number int64 `gorm:"<-:false"`
	Kind   approval.Kind

	ClientID       string
	ClientName     string
	ClientProfile  string
	KeyID          *string
	OnBehalfOf     string
	ForPersonID    *string
	RunID          string
	TraceID        string
	OperationKey   string
	IdempotencyKey string
	// Asked says that the caller wanted a person whatever the policy says.
	Asked bool

	Tool           string
	ToolVersion    string
	OperationHash  string
	KeyedHash      string
	CallKey        string
	Subject        string
	SubjectKey     string
	ReasonCode     string
	ObservedAt     *time.Time
	TTLSeconds     int
	MaxCount       int
	TotalPointer   string
	MaxTotal       decimal.NullDecimal
	MemberCount    int
	Replaces       *string
	Amends         *string
	AmendedTo      *string
	Remembered     *string
	RememberedFrom *string
	// RememberKey is set only on a remembered scope.
	RememberKey string
	RequestedAt time.Time

	Arguments     string
	ArgumentOrder action.Order
	Preview       string
	Preconditions string
	Prompt        string
	Evidence      jsonColumn[[]approval.Evidence]
	Metadata      string
	Scope         jsonColumn[*approval.Scope]
	Encrypted     []byte
	ErasedAt      *time.Time

	Terms         jsonColumn[approval.Requirement]
	PolicyVersion int
	Status        approval.Status
	ExpiresAt     time.Time
	DecidedAt     *time.Time
	SettledAt     *time.Time
	DeniedUntil   *time.Time
	StaleReason   problem.Code
	Note          string
	UsedCount     int
	UsedTotal     decimal.Decimal
	OpenMembers   int

	// These are not stored in the row. They are selected with it, so that all is read at one moment.
	ReadAt     time.Time                  `gorm:"->;-:migration"`
	Decisions  jsonColumn[[]decisionRow]  `gorm:"->;-:migration"`
	Executions jsonColumn[[]executionRow] `gorm:"->;-:migration"`
}

func (approvalRow) TableName() string { return "approvals" }

// contentColumns hold what an agent sent. They can be large, and can hold masked values.
var contentColumns = []string{"arguments", "argument_order", "preview", "preconditions", "prompt", "evidence", "metadata", "scope", "encrypted"}

// Select lists over "approvals a".
const (
	withDecisions  = `, portal_now() AS read_at, (SELECT json_agg(d) FROM decisions d WHERE d.approval_id = a.id) AS decisions`
	withExecutions = `, (SELECT json_agg(execution_json(e) ORDER BY e.released_at) FROM executions e WHERE e.approval_id = a.id) AS executions`
)

var (
	// approvalColumns leaves out the preview, which could outlast a change to the masks of the approval that was read.
	approvalColumns = columnsOf[approvalRow]("a", "preview") + withDecisions
	insertApproval  = database.Inserter[approvalRow]()
	// briefColumns has, of the content, only the preview and the first characters of the masked arguments.
	briefColumns = columnsOf[approvalRow]("a", contentColumns...) + withDecisions + `, a.preview, substr(a.arguments, 1, 200) AS arguments`
)

// originalApproval is the unmasked form of all in a row that can be masked.
type originalApproval struct {
	Call     originalCall        `json:"action"`
	Title    string              `json:"title"`
	Prompt   string              `json:"prompt,omitzero"`
	Evidence []approval.Evidence `json:"evidence,omitzero"`
	Metadata string              `json:"metadata,omitzero"`
	Scope    *approval.Scope     `json:"scope,omitzero"`
}

// storedApproval is an approval as it is written.
type storedApproval struct {
	masked  *approval.Approval
	row     approvalRow
	members []memberRow
}

// toStored masks and encrypts an approval, whose members must be loaded. If anything is masked, it also gives a and
// its members their keyed hashes.
func toStored(keys *secret.Keyring, a *approval.Approval) (stored storedApproval, err error) {
	masked := a.Masked()
	hasSecrets := a.KeyedHash != "" || !a.SameContent(&masked.Request) || a.Requirement.Title != masked.Requirement.Title
	stored = storedApproval{masked: masked, row: approvalRowOf(masked)}
	if hasSecrets {
		if err := keyHashes(keys, a); err != nil {
			return stored, err
		}
		stored.row.KeyedHash = a.KeyedHash
		stored.row.Encrypted, err = encrypt(keys, approvalContent, a.ID, originalApproval{
			Call: originalOf(a.Call), Title: a.Requirement.Title, Prompt: a.Prompt, Evidence: a.Evidence, Metadata: a.Metadata, Scope: a.Scope,
		})
		if err != nil {
			return stored, err
		}
	}
	stored.members, err = memberRowsOf(keys, a, masked)
	return stored, err
}

// GiveKeyedHash gives a new approval the keyed hash that storing it would, if any.
func GiveKeyedHash(keys *secret.Keyring, a *approval.Approval) error {
	_, err := toStored(keys, a)
	return err
}

// keyHashes keeps a keyed hash that is already set, because people may have been shown it.
func keyHashes(keys *secret.Keyring, a *approval.Approval) error {
	calls := []*approval.Call{&a.Call}
	for i := range a.Members {
		calls = append(calls, &a.Members[i].Call)
	}
	for _, call := range calls {
		keyed, err := KeyedHash(keys, a.Origin, call.Hash)
		if err != nil {
			return err
		}
		call.KeyedHash = cmp.Or(call.KeyedHash, keyed)
	}
	return nil
}

// approvalRowOf takes a masked approval.
func approvalRowOf(a *approval.Approval) approvalRow {
	row := approvalRow{
		ID: a.ID, Number: a.Number, Kind: a.Kind,

		ClientID: a.ClientID, ClientName: a.Client, ClientProfile: a.ClientProfile, KeyID: orNull(a.KeyID),
		OnBehalfOf: a.OnBehalfOf, ForPersonID: orNull(a.PersonID),
		RunID: a.RunID, TraceID: a.TraceID, OperationKey: a.OperationKey, IdempotencyKey: a.IdempotencyKey,

		Tool: a.Tool, ToolVersion: a.ToolVersion, OperationHash: a.Hash, KeyedHash: a.KeyedHash, CallKey: a.CallKey(),
		Subject: a.Requirement.Subject, SubjectKey: a.SubjectKey,
		ReasonCode: a.ReasonCode, ObservedAt: a.ObservedAt, TTLSeconds: int(a.TTL / time.Second),
		MaxCount: a.Caps.MaxCount, MemberCount: a.MemberCount, Replaces: orNull(a.Replaces), RequestedAt: a.RequestedAt,
		Amends: orNull(a.Amends), AmendedTo: orNull(a.AmendedTo), Remembered: orNull(a.Remembered), RememberedFrom: orNull(a.RememberedFrom),

		Arguments: string(a.Arguments), Preconditions: string(a.Preconditions), Prompt: a.Prompt,
		ArgumentOrder: a.Order, Preview: a.ArgumentsPreview(),
		Evidence: asJSON(a.Evidence), Metadata: a.Metadata, Scope: asJSON(a.Scope), ErasedAt: a.ErasedAt,

		Terms: asJSON(a.Requirement), PolicyVersion: a.Requirement.PolicyVersion, Status: a.Status,
		ExpiresAt: a.ExpiresAt, DecidedAt: a.DecidedAt, SettledAt: a.SettledAt, DeniedUntil: a.DeniedUntil,
		StaleReason: a.StaleReason, Note: a.Note, UsedCount: a.Used.Count, UsedTotal: a.Used.Total, OpenMembers: a.Used.OpenMembers,
	}
	if a.RememberedFrom != "" {
		row.RememberKey = a.Requirement.Remember.Key
	}
	if total := a.Caps.MaxTotal; total != nil {
		row.TotalPointer, row.MaxTotal = total.Pointer, decimal.NewNullDecimal(total.Value)
	}
	return row
}

// masked returns the approval as it is stored, without its members.
func (r *approvalRow) masked() *approval.Approval {
	a := &approval.Approval{
		Request: approval.Request{
			Origin: approval.Origin{
				ClientID: r.ClientID, Client: r.ClientName, ClientProfile: r.ClientProfile, KeyID: orEmpty(r.KeyID),
				OnBehalfOf: r.OnBehalfOf, RunID: r.RunID, TraceID: r.TraceID, OperationKey: r.OperationKey,
			},
			Call: approval.Call{
				Tool: r.Tool, ToolVersion: r.ToolVersion, Hash: r.OperationHash, KeyedHash: r.KeyedHash,
				Arguments: action.JSON(r.Arguments), Order: r.ArgumentOrder, Preconditions: action.JSON(r.Preconditions),
			},
			Kind: r.Kind, IdempotencyKey: r.IdempotencyKey, ReasonCode: r.ReasonCode, ObservedAt: r.ObservedAt,
			TTL: time.Duration(r.TTLSeconds) * time.Second, Caps: approval.Caps{MaxCount: r.MaxCount},
			Prompt: r.Prompt, Evidence: r.Evidence.V, Metadata: r.Metadata, Scope: r.Scope.V,
		},
		ID: r.ID, Number: r.Number, PersonID: orEmpty(r.ForPersonID), MemberCount: r.MemberCount, SubjectKey: r.SubjectKey, Preview: r.Preview,
		Replaces: orEmpty(r.Replaces), RequestedAt: r.RequestedAt, ErasedAt: r.ErasedAt, ReadAt: r.ReadAt,
		Amends: orEmpty(r.Amends), AmendedTo: orEmpty(r.AmendedTo), Remembered: orEmpty(r.Remembered), RememberedFrom: orEmpty(r.RememberedFrom),

		Requirement: r.Terms.V, Status: r.Status, ExpiresAt: r.ExpiresAt, DecidedAt: r.DecidedAt, SettledAt: r.SettledAt,
		DeniedUntil: r.DeniedUntil, DenialLapsed: r.DeniedUntil != nil && !r.DeniedUntil.After(r.ReadAt),
		StaleReason: r.StaleReason, Note: r.Note,
		Used:      approval.Usage{Count: r.UsedCount, Total: r.UsedTotal, OpenMembers: r.OpenMembers},
		Decisions: decisionsOf(r.Decisions.V), Executions: executionsOf(r.Executions.V),
	}
	if r.MaxTotal.Valid {
		a.Caps.MaxTotal = &approval.Total{Pointer: r.TotalPointer, Value: r.MaxTotal.Decimal}
	}
	return a
}

// approval is masked with the originals put back. If they cannot be decrypted, the approval is marked Unreadable.
func (r *approvalRow) approval(keys *secret.Keyring) *approval.Approval {
	a := r.masked()
	if r.Encrypted == nil {
		return a
	}
	original, ok := decrypt[originalApproval](keys, approvalContent, a.ID, r.Encrypted)
	if a.Unreadable = !ok; ok {
		original.Call.restore(&a.Call)
		a.Requirement.Title, a.Prompt, a.Evidence = original.Title, original.Prompt, original.Evidence
		a.Metadata, a.Scope = original.Metadata, original.Scope
	}
	return a
}

func approvalsOf(keys *secret.Keyring, rows []approvalRow) (approvals []*approval.Approval) {
	for i := range rows {
		approvals = append(approvals, rows[i].approval(keys))
	}
	return approvals
}
