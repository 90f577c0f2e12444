package model

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

func (w *world) ask(o operation, seen reply) reply {
	if w.paused(o.call) {
		return refused(client.CodePaused)
	}
	a := w.find(o)
	if answer, answered := w.amended(o, a); answered {
		return answer
	}
	if a.hasKeyOf(o) {
		if a.call != o.call {
			return refused(client.CodeApprovalConflict)
		}
		if a.noticeTarget(o.target); !a.renewedBy(o) {
			return reply{http: http.StatusOK, approval: a.id}
		}
	}
	code := w.runOrKeyRefusal(o)
	switch {
	case code == client.CodeActionChanged:
		return refused(client.CodeApprovalConflict)
	case code != "":
		return refused(code)
	}
	if o.call.kind == client.KindCall {
		if code := w.policyRefusal(o, a); code != "" {
			return refused(code)
		}
	}
	if denial := w.denial(o.call, seen); denial != "" {
		return reply{http: http.StatusOK, approval: denial}
	}
	if w.outcomeUnknown(o.call) {
		return refused(client.CodeOutcomeUnknown)
	}
	if o.call.kind == client.KindCall && (a == nil || !a.open()) && w.deniedByLimit(o.call.refund, w.now) {
		return refused(client.CodeOverLimit)
	}
	if a != nil {
		if a.noticeTarget(o.target); a.open() {
			return reply{http: http.StatusOK, approval: a.id}
		}
	}
	if code := w.open(o, seen); code != "" {
		return refused(code)
	}
	return reply{http: http.StatusCreated, approval: w.newest().id}
}

// find returns the approval that an operation is about, or nil.
func (w *world) find(o operation) *approval {
	keyed := last(w.approvals, func(a approval) bool { return a.call.run == o.call.run && a.hasKeyOf(o) })
	final := []client.Status{client.StatusConsumed, client.StatusDenied, client.StatusCanceled}
	switch {
	case keyed != nil && slices.Contains(final, keyed.status):
		// An operation key's final state outranks the approval that the call names.
		return keyed
	case o.approval != "":
		return w.approval(o.approval)
	case o.call.operationKey != "":
		return keyed
	default:
		return last(w.approvals, func(a approval) bool { return a.call == o.call })
	}
}

func (a *approval) hasKeyOf(o operation) bool {
	return a != nil && o.call.operationKey != "" && a.call.operationKey == o.call.operationKey
}

func (a *approval) renewedBy(o operation) bool {
	return o.renew && o.verb != doConsume && o.approval == "" && (a.status == client.StatusExpired || a.status == client.StatusStale)
}

// noticeTarget leaves a granted batch alone, since its own releases change its targets.
func (a *approval) noticeTarget(target int) {
	watched := a.call.kind == client.KindCall && a.open() || a.call.kind == client.KindBatch && a.status == client.StatusPending
	if watched && target != 0 && target != a.target {
		a.spoil(client.CodePreconditionChanged)
	}
}

func (w *world) open(o operation, seen reply) client.Code {
	a := approval{id: seen.approval, call: o.call, target: o.target, status: client.StatusPending, ttl: o.ttl, opened: w.now}
	if a.id == "" || w.approval(a.id).id != "" {
		a.id = "a new approval"
	}
	if a.limits = w.askingLimits(o.call.refunds()...); o.call.kind == client.KindCall {
		a.holds = w.holdsOn(o.call.refund)
	}
	if code := w.route(&a, o.verb == doAsk || o.needsPerson); code != "" {
		return code
	}
	a.expires = w.decisionDeadline(&a)
	w.approvals = append(w.approvals, a)
	return ""
}

func (w *world) decisionDeadline(a *approval) time.Duration {
	return w.now + cmp.Or(a.ttl, a.shortest(func(r rule) time.Duration { return r.decideWithin }))
}

func (w *world) newest() *approval { return &w.approvals[len(w.approvals)-1] }

// route names the approvers under the present policy, or says why it would not take the request. The request keeps
// its holds, and those of its limits that still ask. Beside those, the default is asked only with wantsDefault.
func (w *world) route(a *approval, wantsDefault bool) client.Code {
	var rules []rule
	for _, covered := range a.call.refunds() {
		r := w.ruleFor(covered)
		if r.refusal() != "" {
			return r.refusal()
		}
		if a.call.kind == client.KindBatch && len(r.later) > 0 {
			return client.CodeOutOfScope
		}
		if r.needsTarget && a.target == 0 {
			return client.CodePreconditionMissing
		}
		rules = append(rules, r)
	}
	if a.call.kind == client.KindScope {
		if rules = where([]rule{w.policy.small, w.policy.large}, func(r rule) bool { return r.scopes }); len(rules) == 0 {
			return client.CodeOutOfScope
		}
	}
	w.renewOffer(a)
	if a.amends != "" && rules[0].effect == allow {
		// An amendment that its rule allows keeps its approvers, under the default's deadlines.
		kept := a.rules[0]
		kept.useWithin, kept.denyFor = w.policy.fallback.useWithin, w.policy.fallback.denyFor
		a.rules = []rule{kept}
		return ""
	}
	a.limits = where(w.policy.limits, func(l limit) bool {
		return !l.denies() && slices.ContainsFunc(a.limits, func(was limit) bool { return was.name == l.name })
	})
	a.rules, a.askedDefault = rules, false
	for i, r := range rules {
		if r.effect == allow {
			rules[i] = w.policy.fallback
			rules[i].standsIn, a.askedDefault = true, wantsDefault || len(a.holds)+len(a.limits) == 0
		}
	}
	return ""
}

func (r rule) refusal() client.Code {
	return map[effect]client.Code{deny: client.CodePolicyDenied, broken: client.CodePolicyError}[r.effect]
}

// refunds lists what a request is known to cover. A scope's calls are not chosen yet.
func (c call) refunds() []refund {
	return map[client.Kind][]refund{client.KindCall: {c.refund}, client.KindBatch: members}[c.kind]
}

// denial names a denial that sticks to the call, if there is one.
func (w *world) denial(c call, seen reply) (id string) {
	for _, a := range w.approvals {
		overlaps := a.call.kind == client.KindScope && c.kind == client.KindScope ||
			slices.ContainsFunc(a.call.refunds(), func(r refund) bool { return slices.Contains(c.refunds(), r) })
		if overlaps && a.call.behalf == c.behalf && w.now < a.deniedUntil && (id == "" || a.id == seen.approval) {
			id = a.id
		}
	}
	return id
}
