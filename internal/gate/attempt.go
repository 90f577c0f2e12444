package gate

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/tracing"
)

// Answer is the gate's answer to an attempt.
type Answer struct {
	// Release is set if the call may run, and Refusal otherwise.
	Release  *approval.Execution
	Replayed bool
	Refusal  *approval.Refusal
	// Receipt is set for a release that has an audience. It is a credential, so it goes only to the caller.
	Receipt string
	// ApprovalID is empty if no approval is involved. The next two fields describe it.
	ApprovalID string
	ExpiresAt  time.Time
	ReasonCode string
	// Opened says that this attempt made the approval.
	Opened   bool
	Previous *Previous
}

// Previous is the approval that a new request replaces, and why it could not release the call.
type Previous struct {
	ApprovalID string
	Why        *approval.Refusal
}

// Attempt releases a call or says why not. If the call is pending, it first waits up to wait for a decision.
// Only clients may call it.
func (g *Gate) Attempt(ctx context.Context, caller identity.Caller, attempt *approval.Attempt, wait time.Duration) (*Answer, error) {
	answer, err := g.bindAndAnswer(ctx, caller, attempt)
	if err == nil && wait > 0 && answer.Refusal != nil && answer.Refusal.Code == approval.StillPending {
		answer, err = g.answerAfterWait(ctx, caller, attempt, answer, wait)
	}
	if err == nil && answer.Release != nil {
		g.config.Released(answer.Release.ID)
	}
	if ctx.Err() == nil || err == nil {
		code := resultCode(answer, err)
		g.config.Answered(code)
		tracing.Describe(ctx, "result", code)
	}
	describeSpan(ctx, attempt, answer)
	return answer, err
}

func (g *Gate) bindAndAnswer(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (*Answer, error) {
	if err := lifecycle.BindToKey(attempt, caller); err != nil {
		return nil, err
	}
	attempt.TraceID = tracing.ID(ctx)
	return g.answer(ctx, caller, attempt)
}

// answerAfterWait judges the attempt again once it is decided. If time runs out first, pending is still the answer,
// but only for a key that still works.
func (g *Gate) answerAfterWait(ctx context.Context, caller identity.Caller, attempt *approval.Attempt, pending *Answer, wait time.Duration) (*Answer, error) {
	endWait := tracing.Step(ctx, "wait for a decision")
	decided, err := g.lifecycle.AwaitDecision(ctx, pending.ApprovalID, wait)
	endWait()
	if err != nil {
		return nil, err
	}
	if decided {
		return g.answer(ctx, caller, attempt)
	}
	if _, err := g.lifecycle.Reauthenticate(ctx, caller); err != nil {
		return nil, err
	}
	return pending, nil
}

// Ask opens a request, or finds the approval that the call already has. Only clients may call it.
func (g *Gate) Ask(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (approvalID string, opened bool, err error) {
	attempt.Intent = approval.Ask
	answer, err := g.bindAndAnswer(ctx, caller, attempt)
	if err != nil {
		return "", false, err
	}
	describeSpan(ctx, attempt, answer)
	if answer.Refusal != nil {
		return "", false, answer.Refusal.Problem()
	}
	return answer.ApprovalID, answer.Opened, nil
}

func resultCode(answer *Answer, err error) string {
	switch {
	case err != nil:
		shown, _ := problem.From(err)
		return string(shown.Code)
	case answer.Refusal != nil:
		return string(answer.Refusal.Code)
	case answer.Replayed:
		return "replayed"
	case answer.Release.Observed:
		return "observed"
	case answer.Release.ApprovalID == "":
		return "allowed"
	default:
		return "released"
	}
}
