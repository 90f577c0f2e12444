package gate

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Answer is the gate's word on an attempt.
type Answer struct {
	// Release is set if the call may run, and Refusal otherwise.
	Release  *approval.Execution
	Replayed bool
	Refusal  *approval.Refusal
	// ApprovalID is empty if no approval is involved. The next two fields describe it.
	ApprovalID string
	ExpiresAt  time.Time
	ReasonCode string
	// Opened says that this attempt made the approval.
	Opened   bool
	Previous *Previous
}

// Previous is the approval that a new request replaces, and why it could not serve.
type Previous struct {
	ApprovalID string
	Why        *approval.Refusal
}

// Attempt releases a call or says why not. If the call is pending, it first waits up to wait for a decision.
// Only clients may call it.
func (g *Gate) Attempt(ctx context.Context, caller identity.Caller, attempt *approval.Attempt, wait time.Duration) (*Answer, error) {
	answer, err := g.hear(ctx, caller, attempt)
	if err == nil && wait > 0 && answer.Refusal != nil && answer.Refusal.Code == approval.StillPending {
		answer, err = g.answerAfterWait(ctx, caller, attempt, answer, wait)
	}
	if err == nil && answer.Release != nil {
		g.config.Released(answer.Release.ID)
	}
	if ctx.Err() == nil || err == nil {
		g.config.Observer.Answered(resultCode(answer, err))
	}
	return answer, err
}

func (g *Gate) hear(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (*Answer, error) {
	if err := bindToClient(attempt, caller); err != nil {
		return nil, err
	}
	return g.answer(ctx, caller, attempt)
}

// answerAfterWait judges the attempt again once it is decided. If time runs out first, pending is still the answer,
// but only for a key that still works.
func (g *Gate) answerAfterWait(ctx context.Context, caller identity.Caller, attempt *approval.Attempt, pending *Answer, wait time.Duration) (*Answer, error) {
	decided, err := g.awaitDecision(ctx, pending.ApprovalID, wait)
	if err != nil {
		return nil, err
	}
	if decided {
		return g.answer(ctx, caller, attempt)
	}
	if _, err := g.reauthenticate(ctx, caller); err != nil {
		return nil, err
	}
	return pending, nil
}

// Ask opens a request, or returns the approval that already stands for it. Only clients may call it.
func (g *Gate) Ask(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (a *approval.Approval, opened bool, err error) {
	attempt.Intent = approval.Ask
	answer, err := g.hear(ctx, caller, attempt)
	if err != nil {
		return nil, false, err
	}
	if answer.Refusal != nil {
		return nil, false, answer.Refusal.Problem()
	}
	a, err = g.Get(ctx, caller, answer.ApprovalID)
	return a, answer.Opened, err
}

func bindToClient(attempt *approval.Attempt, caller identity.Caller) error {
	key := caller.Key
	if key == nil {
		return problem.New(problem.Forbidden, "Calls are made with a client key, not as a person.")
	}
	if key.OnBehalfOf != "" {
		if named, _ := approval.BareAddress(attempt.OnBehalfOf); named != "" && !key.ActsFor(named) {
			return problem.New(problem.Forbidden, "This key acts only for %s; leave on_behalf_of out.", key.OnBehalfOf)
		}
		attempt.OnBehalfOf, attempt.KeyPersonID = key.OnBehalfOf, key.PersonID
	}
	attempt.ClientID, attempt.Client, attempt.KeyID = key.ClientID, key.ClientName, key.ID
	return attempt.Prepare()
}
