package client

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// Event is one entry of the audit log.
type Event struct {
	Seq        int64        `json:"seq" doc:"Its place in the log. Numbers that the caller may not see are left out."`
	Type       string       `json:"type" doc:"What happened, such as approval_granted. The type parameter of /audit lists them all."`
	OccurredAt time.Time    `json:"occurred_at" doc:"When it happened."`
	Actor      EventActor   `json:"actor" doc:"Who or what did it."`
	Payload    EventPayload `json:"payload" doc:"The particulars, which depend on the type. They never hold a call's arguments or evidence."`
	Hash       string       `json:"hash" doc:"Its link in the chain. SEQ:HASH is a checkpoint for portal audit verify. It is empty from the first event in an answer that had to be masked for the caller."`
}

// EventActor is who made a change.
type EventActor struct {
	Kind string `json:"kind" enum:"person,client,system" doc:"What sort of thing acted."`
	ID   string `json:"id,omitzero" doc:"The person's or the client's ID. The system has none."`
	Name string `json:"name" doc:"Who acted, or which part of the system, such as deadline."`
}

// EventPayload holds the particulars of an event, and never a call's arguments or evidence.
type EventPayload struct {
	ApprovalID    string            `json:"approval_id,omitzero" doc:"The approval that the event is about."`
	ExecutionID   string            `json:"execution_id,omitzero" doc:"The release that the event is about. On a refusal, the earlier release that stood in the way."`
	ActionID      string            `json:"action_id,omitzero" doc:"The batch member that the event is about."`
	ClientID      string            `json:"client_id,omitzero" doc:"The client's ID."`
	Client        string            `json:"client,omitzero" doc:"The client's name."`
	ClientProfile string            `json:"client_profile,omitzero" doc:"What the client said it was acting as."`
	Tool          string            `json:"tool,omitzero" doc:"The tool's name."`
	OperationHash string            `json:"operation_hash,omitzero" doc:"The hash of the call, batch or scope, keyed if anything in it is masked."`
	OnBehalfOf    string            `json:"on_behalf_of,omitzero" doc:"The email address of the person whom the call is for."`
	RunID         string            `json:"run_id,omitzero" doc:"The agent run that the call belongs to."`
	TraceID       string            `json:"trace_id,omitzero" doc:"The W3C trace of the attempt that this event records, or else of the one that opened its request or released its call."`
	PolicyVersion int               `json:"policy_version,omitzero" doc:"The version of the policy that applied."`
	Rule          string            `json:"rule,omitzero" doc:"The rule that applied."`
	ReasonCode    string            `json:"reason_code,omitzero" doc:"On a new request, its reason_code."`
	Decision      string            `json:"decision,omitzero" doc:"On a vote, what the voter chose."`
	Role          string            `json:"role,omitzero" doc:"On a vote, the role that it was cast in. On an escalation, the role that was added."`
	RoleSource    string            `json:"role_source,omitzero" doc:"On a vote, what conferred the role."`
	Channel       string            `json:"channel,omitzero" doc:"On a vote, where it was cast."`
	Reason        string            `json:"reason,omitzero" doc:"Why it happened, in a person's words or the portal's."`
	Code          string            `json:"code,omitzero" doc:"Why a call was refused, or an approval went stale."`
	Status        string            `json:"status,omitzero" doc:"The status of the approval or, on a reported outcome, of the execution."`
	Reference     string            `json:"reference,omitzero" doc:"On a reported outcome, the target's own name for what was done."`
	Changed       []string          `json:"changed,omitzero" doc:"JSON pointers to what differed from what was reviewed, or to what was amended."`
	ExpiresAt     time.Time         `json:"expires_at,omitzero" doc:"The deadline that the event set."`
	Assertion     *Assertion        `json:"assertion,omitzero" doc:"On a vote, the passkey's signature, if one signed it."`
	Details       map[string]string `json:"details,omitzero" doc:"Further facts by name, such as the role and group of a new mapping."`
}

// EventList is one stretch of the audit feed.
type EventList struct {
	Items     []Event `json:"items" doc:"The events, oldest first."`
	NextAfter int64   `json:"next_after" doc:"What to send as after next time."`
	More      bool    `json:"more" doc:"Whether to ask again at once. It can be true beside no items."`
}

// Events lists the audit events that the caller may see, in order, after the one numbered after. A reader that passes
// back each NextAfter misses none. A limit of zero means 200.
func (c *Client) Events(ctx context.Context, after int64, limit int) (EventList, error) {
	query := map[string]string{"after": strconv.FormatInt(after, 10), "limit": unlessZero(limit)}
	return send[EventList](ctx, c, request{method: http.MethodGet, path: "/events", query: query})
}
