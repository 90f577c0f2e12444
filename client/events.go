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
	Type       string       `json:"type"`
	OccurredAt time.Time    `json:"occurred_at"`
	Actor      EventActor   `json:"actor"`
	Payload    EventPayload `json:"payload"`
	Hash       string       `json:"hash" doc:"Its link in the chain. SEQ:HASH is a checkpoint for portal audit verify."`
}

// EventActor is who made a change.
type EventActor struct {
	Kind string `json:"kind" enum:"person,client,system"`
	ID   string `json:"id,omitzero"`
	Name string `json:"name"`
}

// EventPayload holds the particulars of an event, and never a call's arguments or evidence.
type EventPayload struct {
	ApprovalID    string            `json:"approval_id,omitzero"`
	ExecutionID   string            `json:"execution_id,omitzero"`
	ActionID      string            `json:"action_id,omitzero"`
	ClientID      string            `json:"client_id,omitzero"`
	Client        string            `json:"client,omitzero"`
	ClientProfile string            `json:"client_profile,omitzero"`
	Tool          string            `json:"tool,omitzero"`
	OperationHash string            `json:"operation_hash,omitzero"`
	OnBehalfOf    string            `json:"on_behalf_of,omitzero"`
	RunID         string            `json:"run_id,omitzero"`
	PolicyVersion int               `json:"policy_version,omitzero"`
	Rule          string            `json:"rule,omitzero"`
	ReasonCode    string            `json:"reason_code,omitzero"`
	Decision      string            `json:"decision,omitzero"`
	Role          string            `json:"role,omitzero"`
	RoleSource    string            `json:"role_source,omitzero"`
	Channel       string            `json:"channel,omitzero"`
	Reason        string            `json:"reason,omitzero"`
	Code          string            `json:"code,omitzero"`
	Status        string            `json:"status,omitzero"`
	Reference     string            `json:"reference,omitzero"`
	Changed       []string          `json:"changed,omitzero"`
	ExpiresAt     time.Time         `json:"expires_at,omitzero"`
	Assertion     *Assertion        `json:"assertion,omitzero" doc:"On a vote, the passkey's signature, if one signed it."`
	Details       map[string]string `json:"details,omitzero"`
}

// EventList is one stretch of the audit feed.
type EventList struct {
	Items     []Event `json:"items"`
	NextAfter int64   `json:"next_after" doc:"What to send as after next time."`
	More      bool    `json:"more" doc:"Whether to ask again at once. It can be true beside no items."`
}

// Events lists the audit events that the caller may see, in order, after the one numbered after. A reader that passes
// back each NextAfter misses none. A limit of zero means 200.
func (c *Client) Events(ctx context.Context, after int64, limit int) (EventList, error) {
	query := map[string]string{"after": strconv.FormatInt(after, 10), "limit": unlessZero(limit)}
	return send[EventList](ctx, c, request{method: http.MethodGet, path: "/events", query: query})
}
