package model

import (
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/client"
)

// An episode is a run of steps that chance would seldom put together. Each step is chosen when its turn comes, so
// that it can name what the earlier ones made. Other operations may come between them.
type episode []func() operation

func (e *episode) add(operations ...operation) {
	for _, o := range operations {
		*e = append(*e, func() operation { return o })
	}
}

func (g *generator) publishLimited() operation {
	return operation{verb: doPublish, policy: firstLimited + g.IntN(firstWithOffers-firstLimited)}
}

// plainCheck is in a run of the episode's own, which cannot have been canceled yet.
func (g *generator) plainCheck(r refund) operation {
	return operation{verb: doCheck, call: call{kind: client.KindCall, refund: r, run: fmt.Sprint("episode", g.steps)}, target: 1}
}

func (g *generator) newestRequest() request { return g.requests[len(g.requests)-1] }

func (g *generator) voteOnNewest(person string, choice client.Choice) func() operation {
	return func() operation {
		return operation{verb: doDecide, approval: g.newestRequest().id, person: person, choice: choice}
	}
}

// spendingSpree runs into a limit with allowed refunds, tries again under a new version, gives one back and tries once more.
func (g *generator) spendingSpree() (e episode) {
	publish, check := g.publishLimited(), g.plainCheck(refunds[0])
	if policies[publish.policy].small.effect != allow {
		check.call.refund = refunds[3]
	}
	// Each has a key of its own, so that it does not find the request that an earlier one opened.
	another := func() operation {
		check.call.idempotencyKey = fmt.Sprint("key", g.steps)
		return check
	}
	e.add(publish, check, check, check, check, check, check, check, oneOf(g, publish, g.publishLimited()))
	return append(e, another, func() operation {
		return operation{verb: doReport, execution: g.executions[len(g.executions)-1], outcome: client.NotSubmitted}
	}, another)
}

// givingBack has the client and then a person say that a receipted release was not submitted, and tries its key and its limit after each.
func (g *generator) givingBack() (e episode) {
	check, small := g.freshCheck(refunds[2]), g.freshCheck(refunds[0])
	check.call.idempotencyKey = check.call.run
	notSubmitted := func(person string) func() operation {
		return func() operation {
			return operation{verb: doReport, execution: g.executions[len(g.executions)-1], person: person, outcome: client.NotSubmitted}
		}
	}
	e.add(operation{verb: doPublish, policy: firstLimited}, check)
	e = append(e, g.voteOnNewest("ana", client.Approve), g.voteOnNewest("cy", client.Approve))
	e.add(check)
	e = append(e, notSubmitted(""))
	e.add(check, small)
	e = append(e, notSubmitted("ana"))
	e.add(check)
	return e
}

// renewal changes the target of a worker's step, and asks for it again.
func (g *generator) renewal() (e episode) {
	first := g.plainCheck(oneOf(g, refunds...))
	first.call.operationKey, first.needsPerson = fmt.Sprint("step", g.steps), true
	again := first
	again.target, again.renew = 2, true
	e.add(first, again)
	return e
}

// settlement ends the unknown outcomes that keep a refund from being judged any further.
func (g *generator) settlement(blocked refund) (e episode) {
	for _, id := range g.unsettled {
		if g.refundOf[id] == blocked {
			e.add(operation{verb: doReport, execution: id, outcome: oneOf(g, finalOutcomes...)})
		}
	}
	return e
}

// splitAfterDenial follows a denied refund with a smaller one on its order.
func (g *generator) splitAfterDenial() (e episode) {
	// The denial is for someone else, so that it does not refuse a whole batch.
	large := g.plainCheck(refunds[1])
	large.verb, large.call.behalf = doAsk, "cy"
	e.add(operation{verb: doPublish, policy: oneOf(g, 2, 4)}, large)
	e = append(e, g.voteOnNewest("bo", client.Deny))
	e.add(g.publishLimited())
	return append(e, g.grantAndUse(1, nil)...)
}

// outrunGrant spends a limit's room between a grant and its use.
func (g *generator) outrunGrant() (e episode) {
	meanwhile, small := episode{g.publishLimited}, g.plainCheck(refunds[0])
	meanwhile.add(small, small, small)
	// The grant is made under no limit, so it has no limit's votes.
	e.add(operation{verb: doPublish, policy: 0})
	return append(e, g.grantAndUse(2, meanwhile)...)
}

// grantAndUse has one of the batch's refunds approved, by itself, in the batch or in a scope, and then tries it.
func (g *generator) grantAndUse(member int, meanwhile episode) (e episode) {
	use := g.plainCheck(members[member-1])
	opener := use
	switch g.IntN(3) {
	case 0:
		opener.verb, opener.call.kind, opener.call.refund, use.member = doAsk, client.KindBatch, refund{}, member
	case 1:
		opener.verb, opener.call.kind, opener.call.refund, opener.target = doAsk, client.KindScope, refund{}, 0
	}
	e.add(opener)
	e = append(e, g.voteOnNewest("bo", client.Approve), func() operation {
		use.approval = g.newestRequest().id
		return g.voteOnNewest("ana", client.Approve)()
	})
	return append(append(e, meanwhile...), func() operation { return use })
}

func (g *generator) publishOffers() operation {
	return operation{verb: doPublish, policy: firstWithOffers + g.IntN(firstStaged-firstWithOffers)}
}

// freshCheck is for someone of the episode's own, so that no earlier denial refuses it.
func (g *generator) freshCheck(r refund) operation {
	check := g.plainCheck(r)
	check.call.behalf = check.call.run
	return check
}

// amendment has a refund amended, perhaps twice, and tries the original before and after the amended call.
func (g *generator) amendment() (e episode) {
	original := g.freshCheck(refunds[2])
	original.call.operationKey = oneOf(g, "", "step")
	amend := func(person string, amount int) func() operation {
		return func() operation {
			return operation{verb: doDecide, approval: g.newestRequest().id, person: person, choice: client.Amend, amount: amount}
		}
	}
	e.add(g.publishOffers(), original)
	e = append(e, amend("ana", oneOf(g, 10, 40)), oneOf(g, amend("cy", 15), g.voteOnNewest("cy", client.Approve)))
	e.add(original)
	e = append(e, g.voteOnNewest("bo", client.Approve), func() operation {
		follow, latest := original, g.newestRequest()
		follow.verb, follow.approval, follow.call.refund.amount = doConsume, latest.id, latest.opener.call.refund.amount
		return follow
	})
	e.add(original)
	return e
}

// remembering has an approval remembered, and then makes calls inside and outside its bounds, with a change among them.
func (g *generator) remembering() (e episode) {
	publish, first := g.publishOffers(), g.freshCheck(refund{4, 30})
	if policies[publish.policy].small.remember {
		first.call.refund.amount = oneOf(g, 10, 10, 30)
	}
	remember := func(person string) func() operation {
		return func() operation {
			o := g.voteOnNewest(person, client.Approve)()
			o.remember = g.chance(95)
			return o
		}
	}
	e.add(publish, first)
	e = append(e, remember("ana"), remember("cy"))
	later := first
	later.call.refund.amount++
	later.call.operationKey = oneOf(g, "", "", "step")
	otherOrder, otherRun := later, later
	otherOrder.call.refund.order, otherOrder.call.operationKey, otherRun.call.run = 5, "", g.run()
	e.add(later, oneOf(g, otherOrder, otherRun))
	e = append(e, func() operation {
		scope := last(g.requests, func(r request) bool { return strings.HasPrefix(r.id, rememberedName("")) })
		switch roll := g.IntN(5); {
		case roll == 0 && scope != nil:
			return operation{verb: doCancel, approval: scope.id}
		case roll == 1 && !g.stopClock:
			g.elapsed += rememberFor
			return operation{verb: doAdvance, by: rememberFor}
		case roll == 2:
			return g.publishOffers()
		default:
			return later
		}
	})
	e.add(later, first, first, first)
	return e
}

// stageByStage has people vote in and out of turn on a staged request, with waits and one change among the votes.
func (g *generator) stageByStage() (e episode) {
	publish := func() operation {
		return operation{verb: doPublish, policy: firstStaged + g.IntN(len(policies)-firstStaged)}
	}
	check := g.freshCheck(oneOf(g, refunds[0], refunds[2], refunds[2]))
	if g.chance(20) {
		check.call.behalf = "ana"
	}
	wait := func() operation {
		if g.stopClock {
			return check
		}
		g.elapsed += escalateAfter
		return operation{verb: doAdvance, by: escalateAfter}
	}
	approve := func(people ...string) func() operation { return g.voteOnNewest(oneOf(g, people...), client.Approve) }
	e.add(publish(), check)
	e = append(e, approve("cy", "dee"), oneOf(g, wait, approve("ana")), approve("dee", "bo"), oneOf(g, wait, wait, publish, g.changeMapping),
		approve("dee", "ana"), approve("cy", "bo"), approve("cy", "bo", "ana"))
	e.add(check)
	return e
}
