package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// Choice is what a person decides.
type Choice string

// The choices. Override grants at once, and needs a reason and the rule's override role. Amend needs edits.
const (
	Approve  Choice = "approve"
	Deny     Choice = "deny"
	Override Choice = "override"
	Amend    Choice = "amend"
)

// Vote is a decision as it is submitted.
type Vote struct {
	Decision        Choice                     `json:"decision" enum:"approve,deny,amend,override" doc:"What the caller decides."`
	Reason          string                     `json:"reason,omitzero" doc:"Why, in words. The agent is told the reason for a denial."`
	OperationHash   string                     `json:"operation_hash,omitzero" doc:"If given, the vote counts only for an approval with this hash."`
	Edits           map[string]json.RawMessage `json:"edits,omitzero" doc:"With amend, the new value at each JSON pointer into the arguments."`
	Remember        bool                       `json:"remember,omitzero" doc:"With approve, also cover later calls within the bounds of the approval's remember."`
	RememberVersion string                     `json:"remember_version,omitzero" doc:"If given, the vote to remember counts only for an offer with this version."`
}

// Decision is a vote as it is recorded.
type Decision struct {
	Email         string     `json:"email" doc:"The voter's email address."`
	Name          string     `json:"name" doc:"The voter's name."`
	Decision      Choice     `json:"decision" enum:"approve,deny,override" doc:"How they voted."`
	Role          string     `json:"role" doc:"The role that they voted in."`
	RoleSource    string     `json:"role_source" doc:"What conferred the role: group:NAME, email:ADDRESS or on_behalf_of."`
	Stage         int        `json:"stage,omitzero" doc:"The stage that it was cast in, from 1. Absent unless the approval has stages."`
	PolicyVersion int        `json:"policy_version" doc:"The version of the policy that the request was under when they voted."`
	Channel       string     `json:"channel" enum:"web,slack,api" doc:"Where they voted."`
	OperationHash string     `json:"operation_hash" doc:"The hash of what they voted on."`
	Reason        string     `json:"reason" doc:"The reason that they gave, or empty."`
	Remember      bool       `json:"remember,omitzero" doc:"They also chose to cover later calls within the approval's remember."`
	Assertion     *Assertion `json:"assertion,omitzero" doc:"The passkey's signature, if one signed the decision."`
	DecidedAt     time.Time  `json:"decided_at" doc:"When they voted."`
}

// Decide votes as an eligible person, and returns the approval: for [Amend], the new one. Repeating one's vote is not an error.
func (c *Client) Decide(ctx context.Context, approvalID string, vote Vote) (Approval, error) {
	return send[Approval](ctx, c, request{method: http.MethodPost, path: approvalPath(approvalID) + "/decisions", body: vote})
}
