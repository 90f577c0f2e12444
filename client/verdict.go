package client

import (
	"encoding/json"
	"time"
)

// Outcome is the gate's word on an attempt.
type Outcome string

// Only OutcomeAllow lets a call run.
const (
	OutcomeAllow           Outcome = "allow"
	OutcomeRequireApproval Outcome = "require_approval"
	OutcomeDeny            Outcome = "deny"
)

// Verdict answers an attempt.
type Verdict struct {
	Outcome           Outcome         `json:"outcome" enum:"allow,require_approval,deny" doc:"Whether the call is released, needs a person's approval, or is refused. Run it only on allow."`
	Code              Code            `json:"code,omitzero" doc:"Why the call is not released."`
	ApprovalID        string          `json:"approval_id,omitzero" doc:"The approval that was spent, is awaited or stands in the way. Absent where a rule allowed or refused the call by itself."`
	ApprovalURL       string          `json:"approval_url,omitzero" doc:"The approval's page, where people read and decide it."`
	ExecutionID       string          `json:"execution_id,omitzero" doc:"The release, for reporting its outcome. On a refusal, the earlier release that stands in the way."`
	IdempotencyKey    string          `json:"idempotency_key,omitzero" doc:"Pass it to the target. The default is the execution_id."`
	Preconditions     json.RawMessage `json:"preconditions,omitzero" doc:"The target's facts that the release rests on, for a conditional write."`
	Receipt           string          `json:"receipt,omitzero" doc:"Signed proof of the release, where the rule has an audience. Pass it to the target, and keep it out of logs."`
	PolicyVersion     int             `json:"policy_version,omitzero" doc:"The version of the policy that the call was judged under."`
	Replayed          bool            `json:"replayed,omitzero" doc:"This is the release that an earlier request with the same Attempt-Id got."`
	Observed          Outcome         `json:"observed,omitzero" enum:"require_approval" doc:"What the policy would have answered, if the client were not being observed."`
	RetryAfterSeconds int             `json:"retry_after_seconds,omitzero" doc:"With over_limit, how long it is until the call fits. Absent if waiting cannot help."`
	ExpiresAt         time.Time       `json:"expires_at,omitzero" doc:"The deadline for a decision."`
	Retryable         bool            `json:"retryable" doc:"The same attempt may be released later."`
	Detail            string          `json:"detail,omitzero" doc:"What happened, and what the agent should do next."`
	Message           string          `json:"message,omitzero" doc:"REQUIRE_APPROVAL:<reason_code>:<approval_id>, while a decision is awaited."`
	Changed           []string        `json:"changed,omitzero" doc:"JSON pointers to what differs from what was reviewed."`
	Amended           *Amendment      `json:"amended,omitzero" doc:"With amended, the call that an approver put in this one's place. To follow it, send its arguments to /consume with its approval_id."`
	Previous          *Previous       `json:"previous,omitzero" doc:"The approval that a new request replaces, and why it could not serve."`
}

// Amendment is the call that an approver put in the place of this one. To follow it, send its arguments to /consume
// with its approval_id.
type Amendment struct {
	ApprovalID string          `json:"approval_id" doc:"The approval of the edited call."`
	Arguments  json.RawMessage `json:"arguments" doc:"The edited call's arguments."`
}

// Previous is the approval that a new request replaces, and why it could not serve.
type Previous struct {
	ApprovalID string   `json:"approval_id" doc:"The earlier approval."`
	Code       Code     `json:"code" doc:"Why it could not serve, as a refusal's code."`
	Detail     string   `json:"detail" doc:"The same, in words."`
	Changed    []string `json:"changed,omitzero" doc:"JSON pointers to what differs from what was reviewed."`
}
