package model

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// world is the whole state of the model. Unlike the gate, it applies deadlines and new policies at once.
type world struct {
	now           time.Duration
	policy        policy
	version       int
	mappings      []mapping
	mappingEnds   []mappingEnd
	canceledRuns  []string
	approvals     []approval
	executions    []execution
	pauses        []pause
	observedUntil time.Duration
}

// The slices inside an approval are replaced and never written to, so that a shallow copy is a snapshot.
type approval struct {
	id                                string
	call                              call
	target                            int
	status                            client.Status
	staleReason                       client.Code
	ttl, opened, expires, deniedUntil time.Duration
	// turnSet is when a publication last changed whose turn it is.
	turnSet time.Duration
	// rules has one for each call, with the default standing in for a rule that allows.
	rules []rule
	// askedDefault says that such a stand-in's approvers are asked. Those of holds and limits can take their place.
	askedDefault   bool
	holds          []rule
	limits         []limit
	votes          []vote
	spoiledMembers []int
	offer          offer
	// These name other approvals.
	amends, amendedTo, remembered string
}

type execution struct {
	id, approval       string
	attempt            operation
	status             client.ExecutionStatus
	version            int
	released, reportBy time.Duration
	observed           bool
	// A receipt stands until a person says that its call was not submitted.
	receipt, receiptStands bool
	// limits is those in force at the release.
	limits []limit
}

// newWorld is a portal on which the first policy has been published over the built-in one.
func newWorld() world { return world{policy: policies[0], version: 2, mappings: mappings} }

// step returns the next world and the reply that the portal must give. From seen, the portal's actual reply, it
// takes only what the portal is free to choose: new names, and which of several denials to cite.
func (w world) step(o operation, seen reply) (world, reply) {
	w.approvals, w.executions = slices.Clone(w.approvals), slices.Clone(w.executions)
	expected := w.apply(o, seen)
	return w, expected
}

func (w *world) apply(o operation, seen reply) reply {
	switch o.verb {
	case doCheck, doConsume:
		return w.attempt(o, seen)
	case doAsk:
		return w.ask(o, seen)
	case doDecide:
		if o.choice == client.Amend {
			return w.amend(o, seen)
		}
		return w.decide(w.approval(o.approval), o)
	case doCancel:
		return w.cancel(w.approval(o.approval), o.person)
	case doCancelRun:
		return w.cancelRun(o.call.run)
	case doLift:
		return w.lift(w.approval(o.approval), o.person)
	case doReport:
		return w.report(o)
	case doGet:
		return w.get(w.approval(o.approval))
	case doInbox:
		return w.inbox(o.person)
	case doPublish:
		return w.publish(o.published())
	case doMap:
		w.mappings = append(slices.Clip(w.mappings), o.mapping)
		w.setEnd(o.mapping, o.by)
		w.grantAllAgreed()
	case doUnmap:
		w.unmap(o.mapping)
	case doPause:
		return w.pause(o.pause)
	case doResume:
		return w.resume(o.pause.name, o.person)
	case doObserve:
		w.observedUntil = w.now + o.by
	case doEnforce:
		w.observedUntil = 0
	case doRevoke:
		w.revokeKey()
	case doAdvance:
		w.advance(o.by)
	}
	return done
}

func (w *world) ruleFor(r refund) rule { return w.policy.ruleAt(w.now, r) }

// approval gives a blank one for a name that is not known yet, as happens when the checker tries an impossible order.
func (w *world) approval(id string) *approval {
	if a := last(w.approvals, func(a approval) bool { return a.id == id }); a != nil {
		return a
	}
	return &approval{}
}

func (w *world) releasesOf(a *approval) []execution {
	return where(w.executions, func(e execution) bool { return e.approval == a.id })
}

func (a *approval) open() bool {
	return a.status == client.StatusPending || a.status == client.StatusGranted
}

func (a *approval) spoil(reason client.Code) { a.status, a.staleReason = client.StatusStale, reason }

func (a *approval) shown() reply {
	return reply{http: http.StatusOK, approval: a.id, status: a.status, staleReason: a.staleReason, votes: len(a.votes), remembered: a.remembered}
}

func (w *world) get(a *approval) reply {
	var outcomes []string
	for _, e := range w.releasesOf(a) {
		outcomes = append(outcomes, e.id+":"+string(e.status))
	}
	shown := a.shown()
	shown.outcomes = inOrder(outcomes)
	return shown
}

func inOrder(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), ",") }

func (w *world) advance(by time.Duration) {
	w.now += by
	for i, a := range w.approvals {
		if a.open() && w.now >= a.expires {
			w.approvals[i].status = client.StatusExpired
		}
	}
	w.endMappings()
	for i, e := range w.executions {
		if e.status == client.Unreported && e.reportBy > 0 && w.now >= e.reportBy {
			w.executions[i].status = client.Unknown
		}
	}
}

func (w *world) publish(next policy) reply {
	w.policy = next
	w.version++
	w.endBrokenGrants(func(vote) bool { return true })
	for i := range w.approvals {
		a := &w.approvals[i]
		if a.status != client.StatusPending {
			continue
		}
		before := w.whoseTurn(a)
		switch w.route(a, a.askedDefault) {
		case "":
			if w.whoseTurn(a) != before {
				a.turnSet = w.now
			}
			w.grantIfAgreed(a)
		case client.CodePolicyDenied:
			a.spoil(client.CodePolicyDenied)
		default:
			a.spoil(client.CodePolicyChanged)
		}
	}
	return reply{http: http.StatusOK, version: w.version}
}

func (w *world) unmap(removed mapping) {
	if slices.Contains(w.mappings, removed) {
		w.mappings = where(w.mappings, func(m mapping) bool { return m != removed })
		w.endBrokenGrants(func(v vote) bool { return v.person == removed.person })
	}
}

// endBrokenGrants looks only at the grants with an affected vote. Others may be out of hours, and can wait.
func (w *world) endBrokenGrants(affected func(vote) bool) {
	for i := range w.approvals {
		if a := &w.approvals[i]; a.status == client.StatusGranted && slices.ContainsFunc(a.votes, affected) {
			if code := w.broken(a); code != "" {
				a.spoil(code)
			}
		}
	}
}

// broken says why something that a grant still covers could no longer be released, if it could not.
func (w *world) broken(a *approval) client.Code {
	if a.call.kind == kindRemembered {
		return w.rememberedBroken(a)
	}
	if a.call.kind == client.KindScope {
		rules := where([]rule{w.policy.small, w.policy.large}, func(r rule) bool { return r.scopes })
		if len(rules) == 0 {
			return client.CodePolicyChanged
		}
		var code client.Code
		for _, r := range rules {
			code = cmp.Or(code, w.votesFallShort(a, r, nil))
		}
		return code
	}
	var code client.Code
	for i, covered := range a.call.refunds() {
		if a.call.kind == client.KindBatch && w.usedUp(operation{member: i + 1}, a) != "" {
			continue
		}
		switch r := w.ruleFor(covered); {
		case r.effect == deny:
			code = cmp.Or(code, client.CodePolicyDenied)
		case r.effect == broken || r.needsTarget && a.target == 0:
			code = cmp.Or(code, client.CodePolicyChanged)
		default:
			code = cmp.Or(code, w.votesFallShort(a, r, nil))
		}
	}
	return code
}

func (w *world) cancel(a *approval, person string) reply {
	switch {
	case person != "" && !w.eligible(a, person):
		return refused(client.CodeNotEligible)
	case !a.open() && a.status != client.StatusCanceled:
		return refused(client.CodeApprovalDecided)
	}
	a.status = client.StatusCanceled
	if scope := w.approval(a.remembered); scope.open() {
		scope.status = client.StatusCanceled
	}
	return a.shown()
}

func (w *world) cancelRun(run string) reply {
	w.canceledRuns = append(slices.Clip(w.canceledRuns), run)
	for i, a := range w.approvals {
		if a.open() && a.call.run == run {
			w.approvals[i].status = client.StatusCanceled
		}
	}
	return done
}

// revokeKey voids every open approval, since the client has one key at a time and a rotation hands them on.
func (w *world) revokeKey() {
	for i, a := range w.approvals {
		if a.open() {
			w.approvals[i].spoil(client.CodeKeyRevoked)
		}
	}
}

func (w *world) lift(a *approval, person string) reply {
	switch {
	case !w.eligible(a, person):
		return refused(client.CodeNotEligible)
	case a.status != client.StatusDenied:
		return refused(client.CodeConflict)
	}
	a.deniedUntil = 0
	return a.shown()
}

func (w *world) report(o operation) reply {
	e := last(w.executions, func(e execution) bool { return e.id == o.execution })
	switch {
	case e == nil || o.person != "" && e.approval == "":
		return refused(client.CodeNotFound)
	case o.person != "" && !w.eligible(w.approval(e.approval), o.person):
		return refused(client.CodeNotEligible)
	case e.receiptStands && o.person != "" && o.outcome == client.NotSubmitted && e.status != client.Succeeded:
		e.receiptStands = false
	case slices.Contains(finalOutcomes, e.status) && e.status != o.outcome:
		return refused(client.CodeConflict)
	}
	e.status = o.outcome
	return done
}

var finalOutcomes = []client.ExecutionStatus{client.Succeeded, client.Failed, client.NotSubmitted}
