package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"
)

// EvidenceFile is all that the portal can show an auditor about one approval or execution, signed with its audit key.
// Its JSON is a stored format, which "portal audit verify-evidence" checks. Any field that is added must be omitzero.
type EvidenceFile struct {
	Format         string              `json:"format" doc:"Names this layout: countersign evidence 1."`
	Portal         string              `json:"portal" doc:"The portal's URL."`
	MadeAt         time.Time           `json:"made_at" doc:"When this file was made."`
	ApprovalID     string              `json:"approval_id,omitzero" doc:"Absent for a call that nobody was asked about."`
	ExecutionID    string              `json:"execution_id,omitzero" doc:"Set if the file is about this one release."`
	ClientID       string              `json:"client_id,omitzero" doc:"The client that asked. Its name can change, and this cannot."`
	Title          string              `json:"title" doc:"The request's title, or the tool's name."`
	Status         string              `json:"status" doc:"The approval's status. Without one, allowed or observed."`
	Amends         string              `json:"amends,omitzero" doc:"The request that an approver edited into this one."`
	AmendedTo      string              `json:"amended_to,omitzero" doc:"The request that an approver edited this one into."`
	RememberedFrom string              `json:"remembered_from,omitzero" doc:"The request whose votes granted this remembered scope."`
	Call           json.RawMessage     `json:"call" doc:"What was asked for, masked. A passkey's content_hash is the digest of this."`
	OperationHash  string              `json:"operation_hash" doc:"The hash that events have."`
	Masked         bool                `json:"masked,omitzero" doc:"Something is masked, so operation_hash cannot be worked out from the call."`
	Erased         bool                `json:"erased,omitzero" doc:"Retention has erased the call's arguments."`
	Policy         EvidencePolicy      `json:"policy" doc:"The policy under which it was decided."`
	Decisions      []EvidenceDecision  `json:"decisions,omitempty" doc:"Each person's vote."`
	Releases       []EvidenceRelease   `json:"releases,omitempty" doc:"The first 50 releases, with their outcomes."`
	MoreReleases   int                 `json:"more_releases,omitzero" doc:"How many releases are left out. Each has a file of its own."`
	Events         []EvidenceEvent     `json:"events" doc:"The audit events behind all this, in order."`
	Checkpoint     *EvidenceCheckpoint `json:"checkpoint,omitzero" doc:"The signed checkpoint that covers the last event. Absent if hashes are withheld."`
	ChainBroken    string              `json:"chain_broken,omitzero" doc:"Why the events do not match the chain's signed checkpoints. Absent if they do."`
	PublicKey      string              `json:"public_key" doc:"The audit key that signed this file, in hex. Trust only a copy that you got elsewhere."`
	Signature      string              `json:"signature,omitzero" doc:"Ed25519 over the rest of the file, in hex."`
}

// EvidencePolicy is the part of the policy that bore on a call.
type EvidencePolicy struct {
	Version  int    `json:"version" doc:"The policy's version."`
	Rule     string `json:"rule" doc:"The names of the rules that applied."`
	Requires string `json:"requires,omitzero" doc:"Who had to approve, in words."`
	StepUp   string `json:"step_up,omitzero" enum:"passkey" doc:"What approving took besides a sign-in."`
	Text     string `json:"text,omitzero" doc:"Those rules, and any limits that asked for people, as YAML. Only for callers who may read the policy."`
	SHA256   string `json:"sha256,omitzero" doc:"The digest of the whole policy that text is from."`
}

// EvidenceDecision is one person's vote.
type EvidenceDecision struct {
	PersonID      string    `json:"person_id" doc:"The voter, as events name them."`
	Name          string    `json:"name" doc:"Their name then."`
	Email         string    `json:"email" doc:"Their address then."`
	Decision      Choice    `json:"decision" enum:"approve,deny,amend,override" doc:"What they chose."`
	Stage         int       `json:"stage" doc:"The stage that it was cast in, from 1."`
	Role          string    `json:"role" doc:"The role that they acted in."`
	RoleSource    string    `json:"role_source" doc:"What conferred the role: group:NAME, email:ADDRESS or on_behalf_of."`
	Channel       string    `json:"channel" doc:"Where they voted."`
	PolicyVersion int       `json:"policy_version" doc:"The version in force when they did."`
	Reason        string    `json:"reason,omitzero" doc:"What they wrote, masked."`
	Remember      bool      `json:"remember,omitzero" doc:"They chose to remember."`
	PasskeyID     string    `json:"passkey_id,omitzero" doc:"The passkey that signed it. The signature is in the vote's event."`
	DecidedAt     time.Time `json:"decided_at" doc:"When they voted."`
}

// EvidenceRelease is one release of a call, and what became of it.
type EvidenceRelease struct {
	ExecutionID   string          `json:"execution_id" doc:"The release's ID."`
	ActionID      string          `json:"action_id,omitzero" doc:"Which member of a batch it was."`
	Tool          string          `json:"tool" doc:"The tool that was called."`
	Arguments     json.RawMessage `json:"arguments,omitzero" doc:"Under a scope, the call's arguments, masked."`
	OperationHash string          `json:"operation_hash" doc:"The released call's hash, keyed if anything is masked."`
	Masked        bool            `json:"masked,omitzero" doc:"operation_hash is keyed, so it cannot be worked out from the call."`
	PolicyVersion int             `json:"policy_version" doc:"The version under which it was released."`
	ReleasedAt    time.Time       `json:"released_at" doc:"When it was released."`
	Outcome       ExecutionStatus `json:"outcome" enum:"unreported,in_flight,unknown,succeeded,failed,not_submitted" doc:"As reported. The portal does not check it."`
	Reference     string          `json:"reference,omitzero" doc:"The target's own name for what was done."`
	Detail        string          `json:"detail,omitzero" doc:"What was said of the outcome, masked."`
	ReportedBy    string          `json:"reported_by,omitzero" doc:"Who reported it."`
	ReportedAt    time.Time       `json:"reported_at,omitzero" doc:"When they did."`
}

// EvidenceEvent is a sealed event with its link to the one before.
type EvidenceEvent struct {
	PreviousHash string          `json:"previous_hash" doc:"The hash of the event before it in the chain. Empty if withheld."`
	Event        json.RawMessage `json:"event" doc:"As in a line of portal audit export, without version and end."`
	Masked       bool            `json:"masked,omitzero" doc:"It quoted a value that has been masked since, so its hash cannot be worked out from it."`
	Withheld     bool            `json:"withheld,omitzero" doc:"Its hashes are left out, since they could confirm a guess at a masked value. Never for admins and auditors."`
}

// EvidenceCheckpoint is the chain's signature over one group of events.
type EvidenceCheckpoint struct {
	FirstSeq int64           `json:"first_seq" doc:"The group's first event."`
	Seq      int64           `json:"seq" doc:"The group's last event."`
	Hash     string          `json:"hash" doc:"That event's hash, which rests on every event before it."`
	Signed   json.RawMessage `json:"signed" doc:"The checkpoint of that event, as in a line of portal audit export."`
}

// ApprovalEvidence makes the evidence file of an approval that the caller may see.
func (c *Client) ApprovalEvidence(ctx context.Context, approvalID string) (EvidenceFile, error) {
	return send[EvidenceFile](ctx, c, request{method: http.MethodGet, path: approvalPath(approvalID) + "/evidence"})
}

// ExecutionEvidence makes the evidence file of one release, whether a rule allowed it or people approved it.
func (c *Client) ExecutionEvidence(ctx context.Context, executionID string) (EvidenceFile, error) {
	return send[EvidenceFile](ctx, c, request{method: http.MethodGet, path: "/executions/" + url.PathEscape(executionID) + "/evidence"})
}
