package approval

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Why a call is not released.
const (
	StillPending        problem.Code = "pending"
	NotApproved         problem.Code = "not_approved"
	ActionChanged       problem.Code = "action_changed"
	PolicyChanged       problem.Code = "policy_changed"
	PolicyDenied        problem.Code = "policy_denied"
	PolicyError         problem.Code = "policy_error"
	AuthorityRevoked    problem.Code = "authority_revoked"
	KeyRevoked          problem.Code = "key_revoked"
	HasExpired          problem.Code = "expired"
	PreconditionChanged problem.Code = "precondition_changed"
	PreconditionMissing problem.Code = "precondition_missing"
	PersonInactive      problem.Code = "person_inactive"
	WasDenied           problem.Code = "denied"
	WasAmended          problem.Code = "amended"
	WasCanceled         problem.Code = "canceled"
	AlreadyConsumed     problem.Code = "already_consumed"
	OutcomeUnknown      problem.Code = "outcome_unknown"
	OutOfScope          problem.Code = "out_of_scope"
	LimitExceeded       problem.Code = "limit_exceeded"
	OverLimit           problem.Code = "over_limit"
	Paused              problem.Code = "paused"
)

const (
	maxChanged      = 100
	maxChangedNamed = 5
)

// Refusal says why a call is not released.
type Refusal struct {
	Code problem.Code
	// Cause is what happened. It quotes no argument's value, since any may be a secret.
	Cause string
	// Changed holds JSON pointers into the request body.
	Changed []string
	// ExecutionID is the earlier release that stands in the way, if one does.
	ExecutionID string
	// RetryAfter is how long it is until the call fits under a limit. It is zero unless waiting can help.
	RetryAfter time.Duration
	// Amendment is set for WasAmended.
	Amendment *Amendment
}

// Detail is the cause followed by what the agent should do next.
func (r *Refusal) Detail() string { return strings.TrimSpace(r.Cause + " " + advice[r.Code]) }

// Problem is the refusal as an error, for routes that do not answer with a release or a refusal.
func (r *Refusal) Problem() error { return RefusalError{r} }

// RefusalError unwraps to a problem with the refusal's code.
type RefusalError struct{ *Refusal }

func (e RefusalError) Error() string { return e.Detail() }
func (e RefusalError) Unwrap() error { return problem.New(e.Code, "%s", e.Detail()) }

const askAgain = "Do not run the call; ask for approval again if it is still wanted."

var advice = map[problem.Code]string{
	StillPending:        "Do not run the call yet; retry it unchanged once a person has decided.",
	Ready:               `Do not run the call yet; send it again without "release": false.`,
	NotApproved:         "Do not run the call; ask for approval first.",
	ActionChanged:       "Send exactly the call that was reviewed, or ask for approval of the new one.",
	PolicyChanged:       askAgain,
	PolicyDenied:        "Do not retry this call.",
	PolicyError:         "Do not run the call; correct it, or have an admin correct the policy.",
	AuthorityRevoked:    askAgain,
	KeyRevoked:          askAgain,
	DatabaseRestored:    "Do not run the call; find out from the target whether it ran before asking again.",
	HasExpired:          askAgain,
	PreconditionChanged: askAgain,
	PreconditionMissing: "Read the target's current state and send it in preconditions.",
	PersonInactive:      "Do not run the call, for them or in another name.",
	WasDenied:           "Do not retry this call or work around the denial.",
	WasAmended:          "Do not run this call. Run the amended one instead, by sending its arguments with its approval_id.",
	WasCanceled:         "Do not run the call.",
	AlreadyConsumed:     "Do not run it again.",
	OutcomeUnknown:      "Find out from the target what happened, and report that outcome before trying again.",
	OutOfScope:          "Ask for approval of this call by itself.",
	LimitExceeded:       "Ask for approval of this call by itself.",
	OverLimit:           "Do not run the call now, and do not split it or work around the limit.",
	Paused:              "Do not run the call or work around the pause; stop, and tell the person you work for.",
}

func refuse(code problem.Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Cause: visible.Line(mask.Text(fmt.Sprintf(format, args...)))}
}

// refuseWithReason keeps the line breaks of a reason that someone wrote. Whatever shows a cause on one line joins them.
func refuseWithReason(code problem.Code, cause string) *Refusal {
	return &Refusal{Code: code, Cause: visible.Text(mask.Text(sentence(strings.ReplaceAll(cause, "\r\n", "\n"))))}
}

func refuseChanged(code problem.Code, what string, changed []string) *Refusal {
	for i, pointer := range changed {
		changed[i] = mask.Text(pointer)
	}
	named := strings.Join(changed[:min(len(changed), maxChangedNamed)], ", ")
	if len(changed) > maxChangedNamed {
		named += " and more"
	}
	refusal := refuse(code, "%s: %.1000s.", what, named)
	refusal.Changed = changed[:min(len(changed), maxChanged)]
	return refusal
}

func actionChanged(changed []string) *Refusal {
	return refuseChanged(ActionChanged, "The call differs from the one that was reviewed", changed)
}

func targetChanged(changed []string) *Refusal {
	return refuseChanged(PreconditionChanged, "The target changed after the request was made", changed)
}

// whyEnded explains an approval that is no longer open.
func (a *Approval) whyEnded() *Refusal {
	switch a.Status {
	case Consumed:
		return refuse(AlreadyConsumed, "This approval was used at %s.", Stamp(*a.SettledAt))
	case Denied:
		return a.whyDenied(WasDenied)
	case Canceled:
		return refuseWithReason(WasCanceled, a.Note)
	case Stale:
		return refuse(a.StaleReason, "%s", a.Note)
	default:
		return a.whyExpired()
	}
}

func (a *Approval) whyDenied(code problem.Code) *Refusal {
	denial, what := a.Decisions[len(a.Decisions)-1], " denied this call: "
	if a.AmendedTo != "" {
		what = " amended this call: "
	} else if a.IsChange() {
		what = " denied this change: "
	}
	return refuseWithReason(code, visible.Line(denial.Who())+what+cmp.Or(denial.Reason, "no reason given"))
}

func (a *Approval) whyPending() *Refusal {
	var because string
	switch limits := a.Requirement.LimitsOver(); {
	case len(a.Requirement.HeldBy()) > 0:
		because = ", because a call on the same subject has been denied"
	case len(limits) > 0:
		because = fmt.Sprintf(", because it would pass the limit %q", limits[0])
	}
	return refuse(StillPending, "This call needs approval by %s before %s%s.", a.Requirement.DescribeSeats(), Stamp(a.ExpiresAt), because)
}

func (a *Approval) whyExpired() *Refusal {
	if a.DecidedAt == nil {
		return refuse(HasExpired, "Nobody decided before the deadline of %s.", Stamp(a.ExpiresAt))
	}
	return refuse(HasExpired, "The approval had to be used by %s.", Stamp(a.ExpiresAt))
}

// Stamp is how the portal writes a time in a sentence.
func Stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}
