package model

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// attempt is /check and /consume, in the order of judgement.
func (w *world) attempt(o operation, seen reply) reply {
	if w.paused(o.call) {
		return refused(client.CodePaused)
	}
	if first := last(w.executions, func(e execution) bool { return e.attempt.sameAttempt(o) }); first != nil {
		return w.replay(o, first)
	}
	a := w.find(o)
	if answer, answered := w.amended(o, a); answered {
		return answer
	}
	if code := w.refusalBeforeApproval(o, a, seen); code != "" {
		return refused(code)
	}
	spent := a != nil && a.status == client.StatusConsumed && (o.verb == doConsume || o.approval != "")
	if !spent && w.deniedByLimit(o.call.refund, w.now) {
		return reply{http: http.StatusForbidden, code: client.CodeOverLimit, retryAfter: w.roomIn(o.call.refund)}
	}
	wasOpen := a != nil && a.open()
	if a != nil {
		if code := w.mismatch(o, a); code != "" {
			return refused(code)
		}
		if wasOpen {
			if answer, answered := w.use(o, a, seen); answered {
				return answer
			}
		}
		if o.verb == doConsume || o.approval != "" || a.hasKeyOf(o) && !a.renewedBy(o) {
			return refused(w.whyClosed(o, a))
		}
	}
	matching, mustAsk := w.ruleFor(o.call.refund), o.needsPerson || wasOpen || a.hasKeyOf(o) || len(w.holdsOn(o.call.refund)) > 0
	if o.verb == doCheck && !mustAsk {
		if answer, answered := w.useRemembered(o, seen); answered {
			return answer
		}
	}
	switch {
	case o.verb == doConsume:
		return refused(client.CodeNotApproved)
	case mustAsk:
	case matching.needsTarget && o.target == 0:
		return refused(client.CodePreconditionMissing)
	case matching.effect == allow && len(w.askingLimits(o.call.refund)) == 0:
		return w.release(execution{attempt: o}, seen)
	case w.observing():
		return w.release(execution{attempt: o, observed: true}, seen)
	}
	if code := w.open(o, seen); code != "" {
		return refused(code)
	}
	answer := w.newest().pending()
	if a != nil {
		answer.previous = w.whyClosed(o, a)
	}
	return answer
}

func (o operation) sameAttempt(other operation) bool {
	return o.attemptID != "" && o.attemptID == other.attemptID && o.call == other.call && o.approval == other.approval && o.member == other.member
}

func (a *approval) pending() reply {
	return reply{http: http.StatusForbidden, code: client.CodePending, approval: a.id}
}

func (w *world) needsNobody(o operation) bool {
	return o.verb == doCheck && !o.needsPerson && (w.ruleFor(o.call.refund).effect == allow || w.observing())
}

func (w *world) refusalBeforeApproval(o operation, a *approval, seen reply) client.Code {
	if a.hasKeyOf(o) && !slices.Contains(w.canceledRuns, o.call.run) {
		if code := w.mismatch(o, a); code != "" {
			return code
		}
		if !a.open() && !a.renewedBy(o) {
			return w.whyClosed(o, a)
		}
	}
	if code := w.runOrKeyRefusal(o); code != "" {
		return code
	}
	return cmp.Or(w.policyRefusal(o, a), w.historyRefusal(o.call, seen))
}

func (w *world) runOrKeyRefusal(o operation) client.Code {
	if slices.Contains(w.canceledRuns, o.call.run) {
		return client.CodeCanceled
	}
	var code client.Code
	for _, e := range w.executions {
		first := e.attempt.call
		sameKey := first.idempotencyKey != "" && first.idempotencyKey == o.call.idempotencyKey
		sameStep := (e.approval == "" || w.approval(e.approval).call.kind == kindRemembered) && first.operationKey != "" && first.operationKey == o.call.operationKey && first.run == o.call.run
		switch {
		case (e.status == client.Failed || e.status == client.NotSubmitted) && !e.receiptStands:
		case (sameKey || sameStep) && first.refund == o.call.refund:
			return client.CodeAlreadyConsumed
		case sameStep:
			code = client.CodeActionChanged
		}
	}
	return code
}

// policyRefusal also spoils an open approval that vouched for a call which is now denied.
func (w *world) policyRefusal(o operation, a *approval) client.Code {
	code := w.ruleFor(o.call.refund).refusal()
	switch {
	case a == nil:
	case code == client.CodePolicyError:
		return cmp.Or(w.mismatch(o, a), code)
	case code == client.CodePolicyDenied && a.open() && !a.choosesCallsLater() && w.mismatch(o, a) == "":
		a.spoil(code)
	}
	return code
}

func (w *world) historyRefusal(c call, seen reply) client.Code {
	switch {
	case w.denial(c, seen) != "":
		return client.CodeDenied
	case w.outcomeUnknown(c):
		return client.CodeOutcomeUnknown
	}
	return ""
}

func (w *world) outcomeUnknown(c call) bool {
	return slices.ContainsFunc(w.executions, func(e execution) bool {
		return e.attempt.call.refund == c.refund && (e.status == client.InFlight || e.status == client.Unknown)
	})
}

// use answers from an open approval, unless that turns out to be stale.
func (w *world) use(o operation, a *approval, seen reply) (answer reply, answered bool) {
	if code := w.usedUp(o, a); code != "" {
		return refused(code), true
	}
	if a.status == client.StatusGranted && w.heldOutOf(a, o.call.refund) {
		return refused(client.CodeOutOfScope), true
	}
	if a.call.kind == kindRemembered && len(w.askingLimits(o.call.refund)) > 0 {
		return refused(client.CodeOutOfScope), true
	}
	switch code := w.failedCondition(o, a, w.askingLimits(o.call.refund)); {
	case code == "" && a.status == client.StatusPending:
		return a.pending(), true
	case code == "" && o.noRelease:
		return refused(client.CodeReady), true
	case code == "":
		answer = w.release(execution{attempt: o, approval: a.id}, seen)
	case code == client.CodePreconditionMissing:
		return refused(code), true
	case code == client.CodePreconditionChanged && a.call.kind == client.KindBatch:
		a.spoiledMembers = append(slices.Clip(a.spoiledMembers), o.member)
		answer = refused(code)
	default:
		a.spoil(code)
		return reply{}, false
	}
	w.closeIfSpent(a)
	return answer, true
}

func (w *world) failedCondition(o operation, a *approval, over []limit) client.Code {
	matching := w.ruleFor(o.call.refund)
	if o.target == 0 && (a.target != 0 || matching.needsTarget) {
		return client.CodePreconditionMissing
	}
	if code := w.votesFallShort(a, matching, over); code != "" && a.status != client.StatusPending {
		return code
	}
	if !a.choosesCallsLater() && o.target != a.target {
		return client.CodePreconditionChanged
	}
	return ""
}

// votesFallShort says why an approval's votes are not enough for a call that matches a rule and is over some limits.
func (w *world) votesFallShort(a *approval, matching rule, over []limit) client.Code {
	asking := matching
	if matching.effect == allow {
		asking = w.policy.fallback
	}
	quorums, ofLimits := slices.Concat(a.beyondRules(), []rule{asking}), seatsOf(over, asking)
	if matching.effect == allow && !a.askedDefault {
		quorums = a.quorums()
	}
	switch {
	case !a.votesMeet(quorums):
		return client.CodePolicyChanged
	case !a.votesMeet(ofLimits):
		return client.CodeOverLimit
	case !w.agreedNow(a, slices.Concat(quorums, ofLimits)):
		return client.CodeAuthorityRevoked
	}
	return ""
}

func (w *world) whyClosed(o operation, a *approval) client.Code {
	switch a.status {
	case client.StatusConsumed:
		return cmp.Or(w.usedUp(o, a), client.CodeLimitExceeded)
	case client.StatusStale:
		return a.staleReason
	default:
		// Denied, expired and canceled are both statuses and codes.
		return client.Code(a.status)
	}
}

func (w *world) release(e execution, seen reply) reply {
	if e.attempt.noRelease {
		return refused(client.CodeReady)
	}
	e.receipt = w.ruleFor(e.attempt.call.refund).receipts
	e.receiptStands = e.receipt
	e.id, e.status, e.version, e.released, e.limits = seen.execution, client.Unreported, w.version, w.now, w.policy.limits
	if e.id == "" || slices.ContainsFunc(w.executions, func(earlier execution) bool { return earlier.id == e.id }) {
		e.id = "a new execution"
	}
	if within := w.ruleFor(e.attempt.call.refund).reportWithin; within > 0 {
		e.reportBy = w.now + within
	}
	w.executions = append(w.executions, e)
	return e.shown()
}

func (e *execution) shown() reply {
	return reply{http: http.StatusOK, approval: e.approval, execution: e.id, version: e.version, observed: e.observed, receipt: e.receipt}
}

// replay changes nothing, whatever it finds. No limit refuses it, since it has been counted.
func (w *world) replay(o operation, first *execution) reply {
	switch {
	case first.status != client.Unreported || w.now > first.released+time.Minute:
		return refused(client.CodeAlreadyConsumed)
	case slices.Contains(w.canceledRuns, o.call.run):
		return refused(client.CodeCanceled)
	}
	code := cmp.Or(w.ruleFor(o.call.refund).refusal(), w.historyRefusal(o.call, reply{}))
	if first.approval != "" {
		a := w.approval(first.approval)
		if w.heldOutOf(a, o.call.refund) {
			code = cmp.Or(code, client.CodePolicyChanged)
		}
		code = cmp.Or(code, w.mismatch(o, a))
		if a.status != client.StatusGranted && a.status != client.StatusConsumed {
			code = cmp.Or(code, w.whyClosed(o, a))
		}
		code = cmp.Or(code, w.failedCondition(o, a, nil))
	} else if !w.needsNobody(o) || len(w.holdsOn(o.call.refund)) > 0 {
		code = cmp.Or(code, client.CodePolicyChanged)
	}
	if o.target != first.attempt.target {
		code = cmp.Or(code, client.CodePreconditionChanged)
	}
	if o.noRelease {
		code = cmp.Or(code, client.CodeReady)
	}
	if code != "" {
		return refused(code)
	}
	again := first.shown()
	again.replayed = true
	return again
}
