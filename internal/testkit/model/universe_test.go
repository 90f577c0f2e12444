// Package model compares the running portal with a plain reference model of the gate. The model shares no code
// with the gate, and meets it only over HTTP.
package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The universe is small so that random operations keep running into one another.

type role string

const (
	lead      role = "lead"
	finance   role = "finance"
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
	mappings = []mapping{{"ana", lead}, {"bo", lead}, {"bo", finance}, {"cy", finance}, {"dee", owner}}
)

// A refund is a call's arguments. Two calls have the same operation hash exactly when their refunds are equal.
type refund struct{ order, amount int }

const (
	smallAmount = 20

	batchMaxCount = 2

	scopeMaxOrder = 2
	scopeMaxCount = 3
	scopeMaxTotal = 100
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
	// seats has one entry for each person needed.
	seats                                          []role
	decisionTime, overridable, scopes, needsTarget bool
	decideWithin, useWithin, reportWithin, denyFor time.Duration
}

// A policy has a rule for small refunds, a rule for the others, and a default that is asked about allowed calls.
type policy struct{ small, large, fallback rule }

func (p policy) ruleFor(r refund) rule {
	if r.amount <= smallAmount {
		return p.small
	}
	return p.large
}

// Every duration and every move of the clock is a multiple of five minutes, so a deadline is either reached or
// further off than real time can carry a test.
var (
	clockMoves = []time.Duration{10 * time.Minute, 10 * time.Minute, 20 * time.Minute, time.Hour, 24 * time.Hour}

	oneLead     = rule{effect: ask, seats: []role{lead}, overridable: true, scopes: true, decideWithin: time.Hour, useWithin: 25 * time.Minute}
	anyFinance  = rule{effect: ask, seats: []role{finance}}
	leadAndCash = rule{effect: ask, seats: []role{lead, finance}, overridable: true, scopes: true, decideWithin: time.Hour, useWithin: time.Hour, denyFor: 15 * time.Minute}

	policies = []policy{
		{small: oneLead, large: oneLead, fallback: anyFinance},
		{small: rule{effect: allow, scopes: true, reportWithin: 15 * time.Minute}, large: oneLead, fallback: oneLead.withoutScopes()},
		{small: oneLead, large: leadAndCash, fallback: anyFinance},
		{small: anyFinance, large: rule{effect: ask, seats: []role{lead}, decisionTime: true, scopes: true, needsTarget: true, reportWithin: 5 * time.Minute}, fallback: anyFinance},
		{small: rule{effect: ask, seats: []role{requester}}, large: rule{effect: ask, seats: []role{lead, lead}, scopes: true}, fallback: anyFinance},
		{small: rule{effect: allow}, large: rule{effect: allow}, fallback: anyFinance},
		{small: oneLead, large: rule{effect: deny}, fallback: anyFinance},
		{small: oneLead, large: rule{effect: broken}, fallback: anyFinance},
	}
)

func (r rule) withoutScopes() rule {
	r.scopes = false
	return r
}

func (p policy) yaml() string {
	large := p.large.yaml()
	if p.large.effect == broken {
		large = `when: "arguments.absent > 0", channels: [api]`
	}
	return fmt.Sprintf("name: model\ndefault: {%s}\nrules:\n- {name: small, when: \"arguments.amount <= %d\", %s}\n- {name: large, %s}\n",
		p.fallback.yaml(), smallAmount, p.small.yaml(), large)
}

func (r rule) yaml() string {
	var seats []string
	for _, needed := range slices.Compact(slices.Clone(r.seats)) {
		count := len(where(r.seats, func(seat role) bool { return seat == needed }))
		seats = append(seats, fmt.Sprintf("{role: %s, count: %d}", needed, count))
	}
	// People here use tokens, which decide on their own requests only where the rule lists the channel.
	keys := []string{"effect: " + string(r.effect), "channels: [api]"}
	add := func(wanted bool, key string) {
		if wanted {
			keys = append(keys, key)
		}
	}
	add(len(seats) > 0, "require: ["+strings.Join(seats, ", ")+"]")
	add(r.decisionTime, "authority: decision_time")
	add(r.overridable, "override_role: "+string(owner))
	add(r.scopes, "allow_scope: true")
	add(r.needsTarget, "require_preconditions: [revision]")
	add(r.decideWithin > 0, "decide_within: "+r.decideWithin.String())
	add(r.useWithin > 0, "use_within: "+r.useWithin.String())
	add(r.reportWithin > 0, "report_within: "+r.reportWithin.String())
	add(r.denyFor > 0, "deny_for: "+r.denyFor.String())
	return strings.Join(keys, ", ")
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
