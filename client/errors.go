package client

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

var (
	// ErrUnavailable means that no answer came, or that it was a 5xx. A [Problem] with such a status matches it too.
	ErrUnavailable = errors.New("the portal is unavailable")
	// ErrUnexpectedReply means that something answered, but not as the portal does: a redirect or a sign-in page, say.
	ErrUnexpectedReply = errors.New("the reply is not one that the portal gives")
	// ErrMalformed means that the request could not be sent as it was given.
	ErrMalformed = errors.New("the request is malformed")
)

// Is makes a fault of the portal match [ErrUnavailable].
func (p *Problem) Is(target error) bool {
	return target == ErrUnavailable && p.Status >= http.StatusInternalServerError
}

// Refusal is the gate's word that a call must not run, or with [CodePending], not yet.
type Refusal struct{ Verdict }

func (r *Refusal) Error() string { return errorLine(r.Code, r.Detail) }

// errorLine joins the lines of a detail, which may quote a person's reason, so that logging an error writes one line.
func errorLine(code Code, detail string) string {
	return fmt.Sprintf("%s: %s", code, strings.ReplaceAll(detail, "\n", " "))
}

// RunError says that a call was released and is not known to have succeeded.
type RunError struct {
	// Status is NotSubmitted or Failed if the call took no effect, and Unknown or InFlight if it may have.
	Status ExecutionStatus
	// Err is what the action returned, or why it was not started. It may be nil.
	Err error
}

func (e *RunError) Error() string {
	if e.Err == nil {
		return "released, with the outcome " + string(e.Status)
	}
	return fmt.Sprintf("released, with the outcome %s: %s", e.Status, e.Err)
}

func (e *RunError) Unwrap() error { return e.Err }

// CodeOf is the code of the [Refusal] or [Problem] in err, or "". It is also "" for a [RunError], whatever that
// wraps, so that a call which has run is never mistaken for one that was refused.
func CodeOf(err error) Code {
	if _, ran := errors.AsType[*RunError](err); ran {
		return ""
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Code
	}
	return ""
}
