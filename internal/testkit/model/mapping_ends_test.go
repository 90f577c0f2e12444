package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

// cover has a request approved by someone whose role ends before, or soon after, the grant is used. Then it maps them again.
func (g *generator) cover() (e episode) {
	lent, check := mapping{"bo", lead}, g.freshCheck(refunds[1])
	check.call.operationKey, check.needsPerson = "step", true
	g.elapsed += tick
	e.add(operation{verb: doPublish, policy: g.IntN(firstLimited)}, operation{verb: doMap, mapping: lent, by: oneOf(g, tick, tick, 2*tick)},
		operation{verb: doMap, mapping: oneOf(g, mappings...), by: oneOf(g, 0, tick, 3*tick)}, check)
	e = append(e, g.voteOnNewest("bo", client.Approve), g.voteOnNewest(oneOf(g, "ana", "cy"), client.Approve))
	e.add(operation{verb: doAdvance, by: tick}, oneOf(g, check, operation{verb: doMap, mapping: lent}), check)
	return e
}

func TestMappingsThatEndAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	const covers, stepsEach = 12, 20
	portal, model, g := startDriver(t, 1), newWorld(), newGenerator(0)
	var steps []string
	step := func(o operation) {
		seen := portal.perform(0, o)
		steps = append(steps, fmt.Sprintf("%4d  %s  ->  %s", len(steps)+1, o, seen))
		var expected reply
		if model, expected = model.step(o, seen); seen != expected {
			t.Fatalf("%s\nthe model expected: %s", strings.Join(steps, "\n"), expected)
		}
		g.observe(o, seen)
	}
	revoked := func() int {
		return len(where(model.approvals, func(a approval) bool { return a.staleReason == client.CodeAuthorityRevoked }))
	}
	brokenByTime := 0
	for range covers {
		for range stepsEach {
			step(g.next())
		}
		for _, next := range g.cover() {
			o, before := next(), revoked()
			if step(o); o.verb != doAdvance {
				continue
			}
			brokenByTime += revoked() - before
			step(operation{verb: doGet, approval: g.newestRequest().id})
			for _, person := range people {
				step(operation{verb: doInbox, person: person})
			}
		}
	}
	require.NotZero(t, brokenByTime, "no grant was broken by a mapping's end")
}
