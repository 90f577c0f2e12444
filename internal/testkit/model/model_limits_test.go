package model

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// The model keeps no totals. It adds up the executions each time that it needs one.

func (l limit) denies() bool { return len(l.seats) == 0 }

// share is what a refund adds to the total that the given order falls under.
func (m meter) share(r refund, order int) int {
	switch {
	case m.byOrder && r.order != order:
		return 0
	case m.countsCalls:
		return 1
	default:
		return r.amount
	}
}

// over reports whether releasing all these refunds at a time would take any of the limit's totals past its maximum.
func (w *world) over(l limit, at time.Duration, wanted ...refund) bool {
	counted := where(w.executions, func(e execution) bool {
		metered := slices.ContainsFunc(e.limits, func(then limit) bool { return then.meter == l.meter })
		return metered && (e.status != client.NotSubmitted || e.receiptStands) && at < e.released+l.per
	})
	all := slices.Clone(wanted)
	for _, e := range counted {
		all = append(all, e.attempt.call.refund)
	}
	return slices.ContainsFunc(wanted, func(r refund) bool {
		sum := 0
		for _, other := range all {
			sum += l.share(other, r.order)
		}
		return sum > l.max
	})
}

// askingLimits lists the limits whose approvers these refunds need.
func (w *world) askingLimits(wanted ...refund) []limit {
	return where(w.policy.limits, func(l limit) bool { return !l.denies() && w.over(l, w.now, wanted...) })
}

func (w *world) deniedByLimit(r refund, at time.Duration) bool {
	return slices.ContainsFunc(w.policy.limits, func(l limit) bool { return l.denies() && w.over(l, at, r) })
}

// roomIn is how long a refund must wait for the limits that deny it, or zero if waiting cannot help.
func (w *world) roomIn(r refund) time.Duration {
	for wait := tick; wait <= longestWindow; wait += tick {
		if !w.deniedByLimit(r, w.now+wait) {
			return wait
		}
	}
	return 0
}

// seatsOf asks for limits' approvers, who must keep their roles as the rule's must. No override stands in for them.
func seatsOf(limits []limit, beside rule) (quorums []rule) {
	for _, l := range limits {
		quorums = append(quorums, rule{seats: l.seats, decisionTime: beside.decisionTime, stepUp: beside.stepUp})
	}
	return quorums
}

// holdsOn lists whom the standing denials on a refund's order ask for. One of the two calls' rules must name a subject.
func (w *world) holdsOn(r refund) (quorums []rule) {
	for _, denied := range w.approvals {
		sameSubject := func(earlier refund) bool {
			return earlier.order == r.order && (w.ruleFor(r).subject || w.policy.ruleAt(denied.opened, earlier).subject)
		}
		if w.now < denied.deniedUntil && denied.amendedTo == "" && slices.ContainsFunc(denied.call.refunds(), sameSubject) {
			quorums = append(quorums, denied.quorums()...)
		}
	}
	return quorums
}

// heldOutOf reports whether a hold keeps a refund from being released under a scope or a batch.
func (w *world) heldOutOf(a *approval, r refund) bool {
	holds := w.holdsOn(r)
	return len(holds) > 0 && (a.choosesCallsLater() || a.call.kind == client.KindBatch && !a.votesMeet(holds))
}
