package model

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

const (
	// A replay follows its release within this many steps, well inside the real minute that it has.
	replayReach = 10
	// Personal tokens last 30 days.
	longestRun = 25 * 24 * time.Hour
	// With this stream the default seeds reach all that reach_test.go lists. A change to the generator may need another.
	stream = 93
)

// generator chooses operations. Uniform choice would seldom get past pending, so it learns from the replies and
// mostly pushes a recent request one step further, with a small change now and then.
type generator struct {
	*rand.Rand
	// stopClock leaves out the operations that cannot run beside others: moving the clock and changing the key.
	stopClock bool

	steps, firstRun int
	elapsed         time.Duration
	requests        []request
	// unsettled holds the executions with no final outcome.
	executions, unsettled []string
	refundOf              map[string]refund
	unmapped              []mapping
	lastRelease           operation
	lastReleaseStep       int
	episode               episode
	pauses                []pause
	observing             bool
}

type request struct {
	id     string
	opener operation
	status client.Status
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), stream)), refundOf: map[string]refund{}}
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) next() operation {
	g.steps++
	if o, chosen := g.control(); chosen {
		return o
	}
	if len(g.episode) == 0 && len(g.requests) > 0 && len(g.executions) > 0 && g.chance(8) {
		g.episode = oneOf(g, g.spendingSpree, g.outrunGrant, g.outrunGrant, g.splitAfterDenial, g.splitAfterDenial, g.renewal,
			g.amendment, g.amendment, g.remembering, g.remembering, g.stageByStage, g.stageByStage)()
	}
	if len(g.episode) > 0 && g.chance(95) {
		step := g.episode[0]
		g.episode = g.episode[1:]
		return step()
	}
	switch roll := g.IntN(100); {
	case roll < 14 || len(g.requests) == 0:
		return g.newRequest()
	case roll < 19:
		return operation{verb: doPublish, policy: oneOf(g, g.IntN(3), g.IntN(firstLimited), g.IntN(len(policies)))}
	case roll < 25:
		return g.changeMapping()
	case roll < 28 && !g.stopClock && g.elapsed < longestRun:
		by := oneOf(g, clockMoves...)
		g.elapsed += by
		return operation{verb: doAdvance, by: by}
	case roll == 28 && !g.stopClock:
		return operation{verb: oneOf(g, doRotate, doRevoke)}
	case roll < 36 && len(g.executions) > 0:
		return g.report()
	case roll < 43 && g.lastRelease.attemptID != "" && g.steps-g.lastReleaseStep < replayReach:
		again := g.lastRelease
		again.target = oneOf(g, again.target, again.target, again.target, g.IntN(3))
		return again
	default:
		return g.followUp()
	}
}

// control now and then chooses a pause or an observation, and soon ends it, since little else happens meanwhile.
func (g *generator) control() (o operation, chosen bool) {
	switch roll := g.IntN(100); {
	case len(g.pauses) > 0 && roll < 25:
		p := oneOf(g, g.pauses...)
		return operation{verb: doResume, pause: pause{name: p.name}, person: oneOf(g, "", p.madeBy, p.madeBy, "ana")}, true
	case g.observing && roll >= 25 && roll < 31:
		return operation{verb: doEnforce}, true
	case roll == 97:
		return operation{verb: doObserve, by: oneOf(g, 10*time.Minute, time.Hour)}, true
	case roll > 97:
		p := pause{name: fmt.Sprint("P", g.steps), behalf: oneOf(g, "", "ana", "ana"), tool: oneOf(g, "", refundsPattern, otherTool), madeBy: oneOf(g, "", "ana")}
		return operation{verb: doPause, pause: p}, true
	}
	return o, false
}

func (g *generator) run() string { return fmt.Sprint("run", g.firstRun+oneOf(g, 0, 0, 1)) }

func (g *generator) newRequest() operation {
	o := operation{
		verb: oneOf(g, doCheck, doCheck, doCheck, doAsk, doAsk, doConsume), target: oneOf(g, 1, 1, 1, 2, 0),
		call: call{kind: client.KindCall, run: g.run(), behalf: oneOf(g, "", "", "ana", "dee")},
		ttl:  oneOf(g, 0, 0, 0, 15*time.Minute, 2*time.Hour),
	}
	switch g.IntN(7) {
	case 0:
		o.verb, o.call.kind = doAsk, client.KindBatch
	case 1:
		o.verb, o.call.kind, o.target = doAsk, client.KindScope, 0
	default:
		o.call.refund = oneOf(g, refunds[0], oneOf(g, refunds...), oneOf(g, refunds...))
		o.call.operationKey, o.call.idempotencyKey = oneOf(g, "", "", "", "step1", "step2"), oneOf(g, "", "", "", "key1", "key2")
		o.needsPerson = o.verb == doCheck && g.chance(20)
		o.attemptID = g.attemptID(o)
	}
	return o
}

func (g *generator) attemptID(o operation) string {
	if o.verb == doAsk || g.chance(30) {
		return ""
	}
	return fmt.Sprint("attempt", g.steps)
}

func (g *generator) changeMapping() operation {
	if len(g.unmapped) > 0 && g.chance(75) {
		restored := g.unmapped[0]
		g.unmapped = g.unmapped[1:]
		return operation{verb: doMap, mapping: restored}
	}
	removed := oneOf(g, mappings...)
	g.unmapped = append(g.unmapped, removed)
	return operation{verb: doUnmap, mapping: removed}
}

func (g *generator) report() operation {
	o := operation{verb: doReport, execution: oneOf(g, g.executions...), outcome: oneOf(g, finalOutcomes...)}
	if len(g.unsettled) > 0 && g.chance(85) {
		o.execution = oneOf(g, g.unsettled...)
	}
	if g.chance(25) {
		o.person = oneOf(g, people...)
	} else if g.chance(25) {
		o.outcome = oneOf(g, client.InFlight, client.Unknown)
	}
	return o
}

func (g *generator) followUp() operation {
	pool := where(g.requests, func(r request) bool { return r.status == client.StatusPending || r.status == client.StatusGranted })
	if len(pool) == 0 || g.chance(25) {
		pool = g.requests
	}
	r := oneOf(g, pool[max(0, len(pool)-4):]...)
	switch roll := g.IntN(100); {
	case roll < 3:
		return operation{verb: doCancel, approval: r.id, person: oneOf(g, "", oneOf(g, people...))}
	case roll < 4:
		g.firstRun++
		return operation{verb: doCancelRun, call: call{run: r.opener.call.run}}
	case roll < 7:
		return operation{verb: doGet, approval: oneOf(g, g.requests...).id}
	case roll < 9 || roll < 60 && r.status == client.StatusDenied:
		return operation{verb: doLift, approval: r.id, person: oneOf(g, people...)}
	case roll < 14 || roll < 75 && r.status == client.StatusPending:
		return g.vote(r)
	default:
		return g.retry(r)
	}
}

func (g *generator) vote(r request) operation {
	o := operation{verb: doDecide, approval: r.id, person: oneOf(g, "ana", "bo", oneOf(g, people...), oneOf(g, people...)), choice: client.Approve}
	if g.chance(8) {
		o.choice = client.Deny
	} else if g.chance(4) || o.person == "dee" && g.chance(70) {
		o.choice = client.Override
	} else if g.chance(10) {
		o.choice, o.amount = client.Amend, oneOf(g, refunds...).amount
	} else {
		o.remember = g.chance(10)
	}
	return o
}

func (g *generator) retry(r request) operation {
	o := r.opener
	o.verb, o.renew = oneOf(g, doCheck, doCheck, doCheck, doConsume, doConsume, doConsume, doAsk), o.call.operationKey != "" && g.chance(50)
	if o.attemptID = g.attemptID(o); o.verb == doAsk {
		o.needsPerson = false
	} else if o.call.kind != client.KindCall || g.chance(35) {
		o.approval = r.id
		g.chooseCall(&o)
	}
	switch roll := g.IntN(100); {
	case o.call.kind == client.KindScope:
	case roll < 12:
		o.target = g.IntN(3)
	case o.call.kind == client.KindBatch:
	case roll < 17:
		o.call.refund = oneOf(g, refunds...)
	case roll < 19:
		o.call.run = g.run()
	case roll < 21:
		o.call.version = "2"
	case roll < 23:
		o.call.behalf = "cy"
	}
	return o
}

// chooseCall turns a request for a batch or a scope into an attempt at one of its calls, or at one just outside it.
func (g *generator) chooseCall(o *operation) {
	switch o.call.kind {
	case client.KindBatch:
		o.member = oneOf(g, 1+g.IntN(len(members)), 1+g.IntN(len(refunds)))
		o.call.refund = refunds[o.member-1]
	case client.KindScope:
		o.call.refund, o.call.idempotencyKey = oneOf(g, refunds...), oneOf(g, "", "", "key1", fmt.Sprint("key", g.steps))
		o.target = oneOf(g, 1, 1, 0)
	}
	o.call.kind = client.KindCall
}

func (g *generator) observe(o operation, seen reply) {
	known := last(g.requests, func(r request) bool { return r.id == seen.approval })
	switch {
	case o.verb == doPause && seen == done:
		g.pauses = append(g.pauses, o.pause)
	case o.verb == doResume && seen == done:
		g.pauses = where(g.pauses, func(p pause) bool { return p.name != o.pause.name })
	case o.verb == doObserve || o.verb == doEnforce:
		g.observing = o.verb == doObserve
	case known != nil && seen.status != "":
		known.status = seen.status
		if seen.remembered != "" && last(g.requests, func(r request) bool { return r.id == seen.remembered }) == nil {
			g.requests = append(g.requests, request{seen.remembered, known.opener, client.StatusGranted})
		}
	case o.choice == client.Amend && seen.approval != "":
		opener := last(g.requests, func(r request) bool { return r.id == o.approval }).opener
		opener.call.refund.amount = o.amount
		g.requests = append(g.requests, request{seen.approval, opener, seen.status})
	case known == nil && (seen.http == http.StatusCreated || seen.code == client.CodePending):
		g.requests = append(g.requests, request{seen.approval, o, client.StatusPending})
	case seen.execution != "" && !seen.replayed:
		g.executions, g.unsettled = append(g.executions, seen.execution), append(g.unsettled, seen.execution)
		g.lastRelease, g.lastReleaseStep, g.refundOf[seen.execution] = o, g.steps, o.call.refund
	case seen.code == client.CodeOutcomeUnknown && len(g.episode) == 0 && g.chance(50):
		g.episode = g.settlement(o.call.refund)
	case o.verb == doReport && seen == done && slices.Contains(finalOutcomes, o.outcome):
		g.unsettled = where(g.unsettled, func(id string) bool { return id != o.execution })
	}
}
