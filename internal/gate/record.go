package gate

import (
	"cmp"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/store"
)

// record stores a judgement: first its changes to what was found, then what it makes.
func (e *evaluation) record(tx *database.Tx, facts approval.Facts) error {
	j := e.judgement
	out, redact := e.lifecycle.Writer(tx, e.caller.Actor()), e.redact(facts.Policy)
	if err := e.keyHash(redact); err != nil {
		return err
	}
	e.storeChanges(out, facts)
	switch {
	case j.Replayed:
		out.Emit(audit.Replayed, e.payload())
	case j.Result == approval.ReleaseCall:
		if err := store.InsertExecution(tx, j.Release, e.attempt, j.Approval, redact); err != nil {
			return err
		}
		out.Emit(releaseEvents[store.BasisOf(j.Release)], e.payload())
		store.ChargeLimits(tx, j.Release, facts)
	case j.Result == approval.OpenRequest:
		return e.open(out, facts)
	case j.Result == approval.RefuseCall && j.Changes.Member == nil:
		payload := e.payload()
		out.Emit(audit.CallDenied, payload)
		return cmp.Or(out.Err(), store.InsertRefusedCall(tx, e.attempt, j.Refusal.Code, payload.Rule, facts.Match.Subject, redact, facts))
	}
	return out.Err()
}

var releaseEvents = map[store.Basis]audit.Type{store.Approved: audit.Consumed, store.Observed: audit.CallObserved, store.Allowed: audit.CallAllowed}

// storeChanges writes the judgement's changes.
func (e *evaluation) storeChanges(out *lifecycle.Writer, facts approval.Facts) {
	changes := e.judgement.Changes
	if changes.Unsettled != nil {
		out.SaveLapsed(changes.Unsettled)
	}
	if changes.Member != nil {
		store.UpdateMember(out.Tx, facts.Approval.ID, changes.Member)
		if !e.spent(facts.Approval) {
			out.Emit(audit.MemberStale, e.payload())
		}
	}
	e.storeChange(out, facts.Approval, changes.Approval)
	e.storeChange(out, facts.Remembered, changes.Remembered)
}

func (e *evaluation) storeChange(out *lifecycle.Writer, found, changed *approval.Approval) {
	switch {
	case changed == nil:
	case e.spent(found) || changed.Status == found.Status:
		// A release's own event records what it spent.
		store.UpdateState(out.Tx, changed, found.Status)
	default:
		out.Transition(changed, found.Status)
	}
}

func (e *evaluation) spent(a *approval.Approval) bool {
	j := e.judgement
	return j.Result == approval.ReleaseCall && !j.Replayed && j.Release.ApprovalID == a.ID
}

func (e *evaluation) open(out *lifecycle.Writer, facts approval.Facts) error {
	opened := e.judgement.Approval
	opening, err := store.ReadOpening(out.Tx, e.config.MaxPending, facts.Now, &opened.Request)
	if opening.VoidedID != "" {
		// Whatever run, key or batch that was asked for under, the caller and the approvers learn that the call may have run.
		opened.Replaces, e.judgement.Previous = opening.VoidedID, approval.WhyRestored()
	}
	switch {
	case err != nil:
		return err
	case !opening.HasRoom:
		e.tooManyPending = problem.New(problem.TooManyPending,
			"This client already has %d pending requests, which is the limit. Wait for some to be decided, or cancel them.", e.config.MaxPending)
	default:
		out.Open(opened, e.attempt.AsksForPerson())
	}
	return out.Err()
}

// payload describes the attempt and its answer.
func (e *evaluation) payload() audit.Payload {
	j := e.judgement
	payload := lifecycle.PayloadOfRequest(&e.attempt.Request)
	payload.OperationHash = cmp.Or(e.keyedHash, e.attempt.Hash)
	payload.ActionID, payload.PolicyVersion = e.attempt.ActionID, e.matchedUnder
	if e.match.Rule != nil {
		payload.Rule = e.match.Rule.Name
	}
	if j.Approval != nil {
		payload.ApprovalID, payload.Status = j.Approval.ID, string(j.Approval.Status)
	}
	if j.Release != nil {
		payload.ExecutionID = j.Release.ID
	}
	if j.Refusal != nil {
		payload.Code, payload.ExecutionID = string(j.Refusal.Code), j.Refusal.ExecutionID
		for _, pointer := range e.maskedChanges(j.Refusal.Changed) {
			payload.Changed = append(payload.Changed, visible.Line(pointer))
		}
	}
	return payload
}
