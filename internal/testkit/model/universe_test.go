// Package model compares the running portal with a plain reference model of the gate. The model shares no code
// with the gate, and meets it only over HTTP.
package model

import (
	"slices"
	"time"
)

// The universe is small so that random operations keep running into one another.

type role string

const (
	lead      role = "lead"
	finance   role = "finance"
	director  role = "director"
	owner     role = "owner"
	requester role = "requester"
)

// A mapping gives a role to one person, through a group that has their name.
type mapping struct {
	person string
	role   role
}

var (
	people   = []string{"ana", "bo", "cy", "dee"}
	mappings = []mapping{{"ana", lead}, {"bo", lead}, {"bo", finance}, {"cy", finance}, {"dee", owner}, {"dee", director}}
)

// A refund is a call's arguments. Two calls have the same operation hash exactly when their refunds are equal.
type refund struct{ order, amount int }

const (
	smallAmount = 20

	batchMaxCount = 2

	scopeMaxOrder = 2
	scopeMaxCount = 3
	scopeMaxTotal = 100

	rememberFor   = 15 * time.Minute
	rememberCount = 3

	escalateAfter = 10 * time.Minute
)

var (
	refunds = []refund{{1, 10}, {1, 40}, {2, 60}, {3, 40}}
	// The batch names each member by its place here, from 1.
	members = refunds[:3]
)

type effect string

const (
	ask   effect = "require_approval"
	allow effect = "allow"
	deny  effect = "deny"
	// A broken rule's condition reads a field that no call has.
	broken effect = "broken"
)

type rule struct {
	effect effect
	// seats has one entry for each person needed in the first stage, and later has the stages that follow.
	seats                                          []role
	later                                          [][]role
	escalateTo                                     role
	decisionTime, overridable, scopes, needsTarget bool
	// subject says that the rule's calls are about their order.
	subject bool
	// receipts says that the rule has an audience.
	receipts bool
	// editable lets an approver change the amount, and remember lets an approval cover later refunds on its order.
	editable, remember bool
	// stepUp counts only the votes that a passkey signed.
	stepUp bool
	// standsIn marks the default where it is asked about a call that a rule allows.
	standsIn                                       bool
	decideWithin, useWithin, reportWithin, denyFor time.Duration
}

// A policy has a rule for small refunds, a rule for the others, and a default that is asked about allowed calls.
type policy struct {
	small, large, fallback rule
	// night, if it has an effect, takes the place of large in every second shift.
	night  rule
	limits []limit
}

// published is the policy that a step publishes.
func (o operation) published() policy {
	p := policies[o.policy].with(o.stepUps)
	p.small.receipts, p.large.receipts = o.receipts && p.small.refusal() == "", o.receipts && p.large.refusal() == ""
	return p
}

const shift = 20 * time.Minute

func (p policy) ruleAt(now time.Duration, r refund) rule {
	switch {
	case r.amount <= smallAmount:
		return p.small
	case p.night.effect != "" && now/shift%2 == 1:
		return p.night
	default:
		return p.large
	}
}

// A meter is what a limit counts. Limits with equal meters share their totals, whichever policies they are in.
type meter struct {
	name                 string
	countsCalls, byOrder bool
}

// A limit with no seats denies what is over it.
type limit struct {
	meter
	max   int
	per   time.Duration
	seats []role
}

// Every duration and every move of the clock is a multiple of tick, so a deadline is either reached or further off
// than real time can carry a test.
const (
	tick          = 5 * time.Minute
	longestWindow = 24 * time.Hour
)

var (
	clockMoves = []time.Duration{10 * time.Minute, 10 * time.Minute, 20 * time.Minute, time.Hour, 24 * time.Hour}

	oneLead     = rule{effect: ask, seats: []role{lead}, overridable: true, scopes: true, decideWithin: time.Hour, useWithin: 25 * time.Minute}
	anyFinance  = rule{effect: ask, seats: []role{finance}}
	leadAndCash = rule{effect: ask, seats: []role{lead, finance}, overridable: true, scopes: true, decideWithin: time.Hour, useWithin: time.Hour, denyFor: 15 * time.Minute}

	allowed = rule{effect: allow, scopes: true}

	money, moneyByOrder, calls = meter{name: "money"}, meter{name: "money", byOrder: true}, meter{name: "calls", countsCalls: true}

	policies = []policy{
		{small: oneLead, large: oneLead, fallback: anyFinance},
		{small: rule{effect: allow, scopes: true, reportWithin: 15 * time.Minute}, large: oneLead, fallback: oneLead.withoutScopes()},
		{small: oneLead, large: leadAndCash, fallback: anyFinance},
		{small: anyFinance, large: rule{effect: ask, seats: []role{lead}, decisionTime: true, scopes: true, needsTarget: true, reportWithin: 5 * time.Minute}, fallback: anyFinance},
		{small: rule{effect: ask, seats: []role{requester}}, large: rule{effect: ask, seats: []role{lead, lead}, scopes: true}, fallback: anyFinance},
		{small: rule{effect: allow}, large: rule{effect: allow}, fallback: anyFinance},
		{small: oneLead, large: rule{effect: deny}, fallback: anyFinance},
		{small: oneLead, large: rule{effect: broken}, fallback: anyFinance},
		{small: allowed.withSubject(), large: oneLead.withSubject(), fallback: anyFinance, limits: []limit{{money, 60, time.Hour, []role{finance}}}},
		{small: allowed, large: oneLead.withSubject(), night: rule{effect: deny}, fallback: anyFinance, limits: []limit{{money, 50, 30 * time.Minute, nil}}},
		{small: allowed.withSubject(), large: oneLead, night: anyFinance, fallback: oneLead.withoutScopes(), limits: []limit{
			{moneyByOrder, 60, longestWindow, []role{lead, finance}}, {calls, 4, 20 * time.Minute, nil},
		}},
		{small: anyFinance.withSubject(), large: allowed, fallback: anyFinance, limits: []limit{
			{money, 120, time.Hour, nil}, {calls, 2, time.Hour, []role{lead}},
		}},
		{small: oneLead.withOffers(), large: leadAndCash.withOffers(), fallback: anyFinance},
		{small: allowed.withSubject(), large: oneLead.withSubject().withOffers(), fallback: anyFinance, limits: []limit{{moneyByOrder, 90, time.Hour, []role{finance}}}},
		{small: oneLead.withOffers(), large: oneLead.withOffers(), night: rule{effect: deny}, fallback: anyFinance},
		{small: oneLead.escalating(director), large: inStages([]role{lead}, []role{finance}).escalating(director), fallback: anyFinance},
		{small: leadAndCash.escalating(lead), large: inStages([]role{finance}, []role{lead, lead}).escalating(finance), fallback: anyFinance},
		{small: inStages([]role{requester}, []role{lead}).escalating(director), large: inStages([]role{lead}, []role{lead}, []role{finance}), fallback: anyFinance},
		{small: allowed.withSubject(), large: inStages([]role{lead}, []role{finance}).escalating(director).withSubject(), fallback: anyFinance, limits: []limit{
			{money, 50, time.Hour, []role{lead}},
		}},
	}
)

// The policies from firstLimited have limits and subjects, until those from firstWithOffers, which offer to amend and remember.
// Those from firstStaged have stages and escalation.
const (
	firstLimited    = 8
	firstWithOffers = 12
	firstStaged     = 15
)

func inStages(first []role, later ...[]role) rule {
	return rule{effect: ask, seats: first, later: later, overridable: true, editable: true, decideWithin: time.Hour, useWithin: time.Hour}
}

func (r rule) escalating(to role) rule {
	r.escalateTo = to
	return r
}

func (r rule) withOffers() rule {
	r.editable, r.remember = true, true
	return r
}

func (r rule) withoutScopes() rule {
	r.scopes = false
	return r
}

func (r rule) withSubject() rule {
	r.subject = true
	return r
}

func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// last points into items, or is nil if none matches.
func last[T any](items []T, matches func(T) bool) *T {
	for i, item := range slices.Backward(items) {
		if matches(item) {
			return &items[i]
		}
	}
	return nil
}
