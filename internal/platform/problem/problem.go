// Package problem describes failures that are safe to show to whoever caused them.
// Any other error is a fault: it is logged, and the caller learns only that the portal is unavailable.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the stable, machine-readable name of a problem.
type Code string

// Every code that the API can answer with, other than the gate's own refusals.
const (
	Malformed           Code = "malformed_request"
	Invalid             Code = "invalid_request"
	InvalidPolicy       Code = "invalid_policy"
	TooLarge            Code = "too_large"
	Unauthenticated     Code = "unauthenticated"
	Forbidden           Code = "forbidden"
	NotEligible         Code = "not_eligible"
	StepUpRequired      Code = "step_up_required"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	Conflict            Code = "conflict"
	ApprovalConflict    Code = "approval_conflict"
	ApprovalDecided     Code = "approval_decided"
	VersionConflict     Code = "version_conflict"
	TooManyPending      Code = "too_many_pending"
	RateLimited         Code = "rate_limited"
	AuthorityUnverified Code = "authority_unverified"
	Unavailable         Code = "unavailable"
)

// Status is the HTTP status of a code. The gate's refusals, which are not listed here, are all 403.
func (c Code) Status() int {
	switch c {
	case Malformed:
		return http.StatusBadRequest
	case Invalid, InvalidPolicy:
		return http.StatusUnprocessableEntity
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case Unauthenticated:
		return http.StatusUnauthorized
	case NotFound:
		return http.StatusNotFound
	case MethodNotAllowed:
		return http.StatusMethodNotAllowed
	case Conflict, ApprovalConflict, ApprovalDecided:
		return http.StatusConflict
	case VersionConflict:
		return http.StatusPreconditionFailed
	case TooManyPending, RateLimited:
		return http.StatusTooManyRequests
	case AuthorityUnverified, Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusForbidden
	}
}

// Error is a failure with a message for the user.
type Error struct {
	Code   Code
	Detail string
}

// New formats a problem. The detail must hold no secret.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// From returns the problem in err's chain. For a fault, it returns a stand-in that gives nothing away and false.
func From(err error) (*Error, bool) {
	if known, ok := errors.AsType[*Error](err); ok {
		return known, true
	}
	return New(Unavailable, "The portal could not complete this request. Do not run the call; try again shortly."), false
}

// Is reports whether err is a problem with this code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
