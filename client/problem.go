package client

import "time"

// Code is the stable name of a refusal or an error.
type Code string

// Why a call is not released.
const (
	CodePending             Code = "pending"
	CodeReady               Code = "ready"
	CodeNotApproved         Code = "not_approved"
	CodeActionChanged       Code = "action_changed"
	CodePolicyChanged       Code = "policy_changed"
	CodePolicyDenied        Code = "policy_denied"
	CodePolicyError         Code = "policy_error"
	CodeAuthorityRevoked    Code = "authority_revoked"
	CodeKeyRevoked          Code = "key_revoked"
	CodeDatabaseRestored    Code = "database_restored"
	CodeExpired             Code = "expired"
	CodePreconditionChanged Code = "precondition_changed"
	CodePreconditionMissing Code = "precondition_missing"
	CodePersonInactive      Code = "person_inactive"
	CodeDenied              Code = "denied"
	CodeAmended             Code = "amended"
	CodeCanceled            Code = "canceled"
	CodeAlreadyConsumed     Code = "already_consumed"
	CodeOutcomeUnknown      Code = "outcome_unknown"
	CodeOutOfScope          Code = "out_of_scope"
	CodeLimitExceeded       Code = "limit_exceeded"
	CodeOverLimit           Code = "over_limit"
	CodePaused              Code = "paused"
)

// Why a request failed.
const (
	CodeMalformedRequest    Code = "malformed_request"
	CodeInvalidRequest      Code = "invalid_request"
	CodeInvalidPolicy       Code = "invalid_policy"
	CodeTooLarge            Code = "too_large"
	CodeUnauthenticated     Code = "unauthenticated"
	CodeForbidden           Code = "forbidden"
	CodeNotEligible         Code = "not_eligible"
	CodeStepUpRequired      Code = "step_up_required"
	CodeNotFound            Code = "not_found"
	CodeMethodNotAllowed    Code = "method_not_allowed"
	CodeConflict            Code = "conflict"
	CodeApprovalConflict    Code = "approval_conflict"
	CodeApprovalDecided     Code = "approval_decided"
	CodeVersionConflict     Code = "version_conflict"
	CodeTooManyPending      Code = "too_many_pending"
	CodeRateLimited         Code = "rate_limited"
	CodeAuthorityUnverified Code = "authority_unverified"
	CodeUnavailable         Code = "unavailable"
)

// Problem is an error that the portal answered with, in the form of RFC 9457.
type Problem struct {
	Title     string        `json:"title" doc:"The name of the HTTP status."`
	Status    int           `json:"status" doc:"The HTTP status."`
	Code      Code          `json:"code" doc:"A stable name for the problem, for programs to act on."`
	Detail    string        `json:"detail" doc:"What went wrong, in words."`
	Retryable bool          `json:"retryable" doc:"The same request may succeed later."`
	RequestID string        `json:"request_id,omitzero" doc:"Finds the request in the portal's log."`
	Errors    []PolicyError `json:"errors,omitzero" doc:"The mistakes in a policy that was refused, up to the first 100."`
	Amended   *Amendment    `json:"amended,omitzero" doc:"With amended, the call that an approver put in this one's place."`
	// ApprovalURL is set with CodeStepUpRequired.
	ApprovalURL string `json:"approval_url,omitzero" doc:"With step_up_required, the page where the decision can be made."`
	// RetryAfter is the reply's Retry-After header, or 0.
	RetryAfter time.Duration `json:"-"`
}

func (p *Problem) Error() string { return errorLine(p.Code, p.Detail) }

// PolicyError is one mistake in a policy.
type PolicyError struct {
	Line    int    `json:"line" doc:"The line of the policy that the mistake is on, from 1."`
	Message string `json:"message" doc:"What is wrong."`
}
