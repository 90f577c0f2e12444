package client

import (
	"encoding/json"
	"time"
)

// Call is a tool call and its context. Only Tool is required.
type Call struct {
	ClientProfile  string          `json:"client_profile,omitzero" doc:"What the client says it is acting as. The default is the client's first name, which a rename leaves as it is."`
	Tool           string          `json:"tool,omitzero" doc:"The tool's name. Required, except on a batch or a scope."`
	ToolVersion    string          `json:"tool_version,omitzero" doc:"The tool's version. It is part of what is approved."`
	Arguments      json.RawMessage `json:"arguments,omitzero" doc:"A JSON object, compared exactly. The default is {}."`
	OnBehalfOf     string          `json:"on_behalf_of,omitzero" doc:"The email address of the person the call is for, who cannot approve it unless the rule asks for the requester."`
	RunID          string          `json:"run_id,omitzero" doc:"The agent run. Canceling it refuses all its calls."`
	OperationKey   string          `json:"operation_key,omitzero" doc:"Names a step of the run, so that a restarted worker finds its decision. Needs run_id."`
	IdempotencyKey string          `json:"idempotency_key,omitzero" doc:"The call is released once under this key, unless it is reported failed or not_submitted. After a release with a receipt, only a person's not_submitted frees the key."`
	Preconditions  json.RawMessage `json:"preconditions,omitzero" doc:"A JSON object of the target's facts, read afresh for each attempt."`
	ObservedAt     time.Time       `json:"observed_at,omitzero" doc:"When the preconditions were read."`
	Prompt         string          `json:"prompt,omitzero" doc:"The agent's own words to the approver."`
	ReasonCode     string          `json:"reason_code,omitzero" doc:"A short code for why approval is needed: up to 100 letters, digits, _, . and -."`
	Evidence       []Evidence      `json:"evidence,omitzero" doc:"What the agent offers the approver in support of the call: 100 items at most."`
	TTLSeconds     int             `json:"ttl_seconds,omitzero" minimum:"1" maximum:"2592000" doc:"How long the request, and a grant of it, may stand."`
	Metadata       json.RawMessage `json:"metadata,omitzero" doc:"Any JSON. It comes back unchanged to this client, and with secrets masked to anyone else."`
	Renew          bool            `json:"renew,omitzero" doc:"Replace the operation key's approval if that has expired or gone stale."`
}

// Evidence is something that the agent offers in support of a request.
type Evidence struct {
	Label string `json:"label,omitzero" doc:"What this item is."`
	URL   string `json:"url,omitzero" doc:"An http or https URL."`
	Text  string `json:"text,omitzero" doc:"The evidence itself, as plain text."`
}

// Attempt asks for a call to be released.
type Attempt struct {
	Call
	ApprovalID      string `json:"approval_id,omitzero" doc:"The approval to spend. A batch or a scope must be named."`
	ActionID        string `json:"action_id,omitzero" doc:"The batch member to release."`
	RequireApproval bool   `json:"require_approval,omitzero" doc:"Ask a person even if the policy allows the call."`
	Release         *bool  `json:"release,omitzero" doc:"With false, a call that would be released gets 403 ready, and nothing is spent or counted."`
}

// Kind is what an approval covers.
type Kind string

// The kinds of approval.
const (
	KindCall  Kind = "call"
	KindBatch Kind = "batch"
	KindScope Kind = "scope"
)

// Request asks a person about a call, a batch or a scope.
type Request struct {
	Call
	Kind     Kind     `json:"kind,omitzero" enum:"call,batch,scope" doc:"What is asked for: one call, a list of calls, or later calls within bounds. The default is call."`
	Members  []Member `json:"members,omitzero" maxItems:"1000" doc:"A batch's calls."`
	MaxCount int      `json:"max_count,omitzero" minimum:"1" doc:"How many of a batch's members may be released."`
	MaxTotal *Total   `json:"max_total,omitzero" doc:"Caps the sum of one argument over a batch's releases."`
	Scope    *Scope   `json:"scope,omitzero" doc:"The bounds of a scope."`
}

// Member is one call of a batch.
type Member struct {
	ActionID      string          `json:"action_id" doc:"A name for this call that no other member has. An attempt gives it to release the call."`
	Tool          string          `json:"tool" doc:"The tool's name."`
	ToolVersion   string          `json:"tool_version,omitzero" doc:"The tool's version. It is part of what is approved."`
	Arguments     json.RawMessage `json:"arguments,omitzero" doc:"A JSON object, compared exactly. The default is {}."`
	Preconditions json.RawMessage `json:"preconditions,omitzero" doc:"A JSON object of the target's facts that this call rests on."`
}

// Scope bounds calls that are chosen after the approval. It needs MaxCount, MaxTotal or both.
type Scope struct {
	Tools    []string                     `json:"tools" doc:"The tools whose calls it covers: 100 at most."`
	Targets  map[string][]json.RawMessage `json:"targets,omitzero" doc:"The values allowed at each JSON pointer into the arguments."`
	MaxRisk  string                       `json:"max_risk,omitzero" enum:"low,medium,high,critical" doc:"The highest risk that a covered call may have."`
	MaxCount int                          `json:"max_count,omitzero" minimum:"1" doc:"How many calls it may release. A scope needs this, max_total or both."`
	MaxTotal *Total                       `json:"max_total,omitzero" doc:"Caps the sum of one argument over its releases."`
}

// Total caps the sum of one argument over all releases.
type Total struct {
	Pointer string      `json:"pointer" doc:"A JSON pointer into the arguments."`
	Value   json.Number `json:"value" doc:"The most that the argument may add up to, as an exact decimal."`
}
