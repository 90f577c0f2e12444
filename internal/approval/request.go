package approval

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Kind is what an approval covers.
type Kind string

// The kinds of approval.
const (
	Single Kind = "call"
	Batch  Kind = "batch"
	Scoped Kind = "scope"
)

// A worker that names an operation key can be gone for hours and still find its decision.
const durableDeadline = 24 * time.Hour

// Origin is who is asking, for whom, and as part of what.
type Origin struct {
	ClientID string
	Client   string
	// KeyID is the key that asks. It is no part of the call, which any key of the client may go on with.
	KeyID         string
	ClientProfile string
	OnBehalfOf    string
	RunID         string
	OperationKey  string
	// TraceID is the trace that it was sent in. It is no part of the call either.
	TraceID string
}

// Call is one tool call and the state of its target.
type Call struct {
	Tool          string
	ToolVersion   string
	Arguments     action.JSON
	Preconditions action.JSON
	// Order is the order in which the arguments were sent. It is no part of the call.
	Order action.Order
	// Hash is the operation hash. For a batch or a scope as a whole, it is the hash of its content.
	Hash string
	// KeyedHash stands in for Hash, which would confirm a guess, once a request with anything masked is stored.
	KeyedHash string
}

// Evidence is something that the agent offers in support of a request.
type Evidence struct {
	Label string `json:"label"`
	URL   string `json:"url,omitempty"`
	Text  string `json:"text,omitempty"`
}

// Request is what a client asks for.
type Request struct {
	Origin
	Call
	Kind           Kind
	IdempotencyKey string
	Members        []Member
	Scope          *Scope
	Caps           Caps
	ObservedAt     *time.Time
	Prompt         string
	ReasonCode     string
	Evidence       []Evidence
	// TTL is zero unless the caller gave one.
	TTL time.Duration
	// Metadata is opaque JSON, kept as it was sent.
	Metadata string
}

// ContentSize is about how many bytes the client sent.
func (r *Request) ContentSize() int {
	size := len(r.Arguments) + len(r.Preconditions) + len(r.Prompt) + len(r.Metadata)
	for _, evidence := range r.Evidence {
		size += len(evidence.Label) + len(evidence.URL) + len(evidence.Text)
	}
	for _, member := range r.Members {
		size += len(member.Arguments) + len(member.Preconditions)
	}
	return size
}

// Intent is what an attempt may lead to.
type Intent int

const (
	// Check releases the call if it can, and otherwise asks a person if one could allow it.
	Check Intent = iota
	// Consume releases the call on an approval or refuses it.
	Consume
	// Ask asks a person and never releases.
	Ask
)

// Attempt is one request to the gate.
type Attempt struct {
	Request
	Intent          Intent
	ApprovalID      string
	ActionID        string
	AttemptID       string
	RequireApproval bool
	Renew           bool
	// NoRelease asks whether the call would be released, and releases nothing.
	NoRelease bool
	// KeyPersonID is the person that the asking key is fixed to, if it is known whose its address is.
	KeyPersonID string
}

// CallKey is equal for two requests exactly when they are the same call.
func (r *Request) CallKey() string {
	return digest(r.ClientID, r.Hash, r.ToolVersion, r.FoldedOnBehalfOf(), r.RunID, r.OperationKey, r.IdempotencyKey)
}

// AttemptKey binds the Attempt-Id to the client and the call. It is empty without one.
func (a *Attempt) AttemptKey() string {
	if a.AttemptID == "" {
		return ""
	}
	return digest(a.CallKey(), a.ApprovalID, a.ActionID, a.AttemptID)
}

// FoldedOnBehalfOf is on_behalf_of as it is compared, so that a change of letter case does not get round a denial.
func (o Origin) FoldedOnBehalfOf() string { return FoldEmail(o.OnBehalfOf) }

// Hashes lists the operations that a denial of this request refuses.
func (r *Request) Hashes() []string {
	hashes := []string{r.Hash}
	for _, member := range r.Members {
		hashes = append(hashes, member.Hash)
	}
	return hashes
}

// calls lists the calls that are known: the only one, or a batch's members.
func (r *Request) calls() (calls []Call) {
	if r.Kind == Single {
		return []Call{r.Call}
	}
	for _, member := range r.Members {
		calls = append(calls, member.Call)
	}
	return calls
}

// Tools lists the tools that the request covers.
func (r *Request) Tools() []string {
	switch r.Kind {
	case Scoped:
		return r.Scope.Tools
	case Batch:
		return memberTools(r.Members)
	default:
		return []string{r.Tool}
	}
}

func (r *Request) deadline(byRule time.Duration) time.Duration {
	switch {
	case byRule > 0:
		return byRule
	case r.OperationKey != "":
		return durableDeadline
	default:
		return policy.DefaultDeadline
	}
}

func (r *Request) policyCall(call Call, budget *policy.Budget, now time.Time) policy.Call {
	return policy.Call{
		Client: r.Client, ClientProfile: r.ClientProfile, OnBehalfOf: r.OnBehalfOf, RunID: r.RunID, ReasonCode: r.ReasonCode,
		Tool: call.Tool, ToolVersion: call.ToolVersion, Arguments: call.Arguments, Preconditions: call.Preconditions,
		OfAdmin: r.IsChange(), Now: now, Budget: budget,
	}
}

func digest(parts ...string) string {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = append(append(strconv.AppendInt(text, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
