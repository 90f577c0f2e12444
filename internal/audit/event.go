// Package audit records every change in the transaction that makes it.
package audit

import (
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
)

// Type names what happened.
type Type string

// Events in the life of a call. Packages that make admin changes name their own types.
// Every type also needs a label in types.go.
const (
	RequireApproval Type = "tool_call_require_approval"
	CallAllowed     Type = "tool_call_allowed"
	CallObserved    Type = "tool_call_observed"
	CallDenied      Type = "tool_call_denied"
	Decided         Type = "decision_recorded"
	Overridden      Type = "approval_overridden"
	Amended         Type = "approval_amended"
	Remembered      Type = "approval_remembered"
	Commented       Type = "approval_commented"
	Granted         Type = "approval_granted"
	Denied          Type = "approval_denied"
	Consumed        Type = "approval_consumed"
	Expired         Type = "approval_expired"
	Canceled        Type = "approval_canceled"
	Stale           Type = "approval_stale"
	Rerouted        Type = "approval_rerouted"
	StageCompleted  Type = "approval_stage_completed"
	Escalated       Type = "approval_escalated"
	MemberStale     Type = "batch_member_stale"
	DenialLifted    Type = "denial_lifted"
	Revealed        Type = "secrets_revealed"
	RunCanceled     Type = "run_canceled"
	Replayed        Type = "release_replayed"
	OutcomeReported Type = "execution_reported"
	PolicyPublished Type = "policy_published"
)

// ActorKind says what sort of thing acted.
type ActorKind string

// The kinds of actor.
const (
	ByPerson ActorKind = "person"
	ByClient ActorKind = "client"
	BySystem ActorKind = "system"
)

// Actor is who made a change. The system has no ID.
type Actor struct {
	Kind ActorKind `json:"kind"`
	ID   string    `json:"id,omitempty"`
	Name string    `json:"name"`
}

// System is an actor that is neither a person nor a client, such as "deadline" or "command line".
func System(name string) Actor { return Actor{Kind: BySystem, Name: name} }

// Event is one change.
type Event struct {
	Type    Type
	Actor   Actor
	Payload Payload
}

// Payload holds the particulars of an event. It never holds arguments, evidence or a secret, only digests,
// so that retention can erase those and leave the audit chain whole.
type Payload struct {
	ApprovalID    string    `json:"approval_id,omitempty"`
	ExecutionID   string    `json:"execution_id,omitempty"`
	ActionID      string    `json:"action_id,omitempty"`
	ClientID      string    `json:"client_id,omitempty"`
	Client        string    `json:"client,omitempty"`
	ClientProfile string    `json:"client_profile,omitempty"`
	Tool          string    `json:"tool,omitempty"`
	OperationHash string    `json:"operation_hash,omitempty"`
	OnBehalfOf    string    `json:"on_behalf_of,omitempty"`
	RunID         string    `json:"run_id,omitempty"`
	TraceID       string    `json:"trace_id,omitempty"`
	PolicyVersion int       `json:"policy_version,omitempty"`
	Rule          string    `json:"rule,omitempty"`
	ReasonCode    string    `json:"reason_code,omitempty"`
	Decision      string    `json:"decision,omitempty"`
	Role          string    `json:"role,omitempty"`
	RoleSource    string    `json:"role_source,omitempty"`
	Channel       string    `json:"channel,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	Code          string    `json:"code,omitempty"`
	Status        string    `json:"status,omitempty"`
	Reference     string    `json:"reference,omitempty"`
	Changed       []string  `json:"changed,omitempty"`
	ExpiresAt     time.Time `json:"expires_at,omitzero"`
	// Assertion is set on a vote that a passkey signed.
	Assertion *approval.Assertion `json:"assertion,omitempty"`
	// Details describes an admin change, such as the role and group of a new mapping.
	Details map[string]string `json:"details,omitempty"`
}
