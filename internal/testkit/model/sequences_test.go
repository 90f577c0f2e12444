package model

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	defaultSeeds = 4
	stepsPerSeed = 600
	// These follow the others, under policies that give receipts.
	stepsWithReceipts = 60
)

var seeds = flag.Int("seeds", defaultSeeds, "how many seeds each random test runs")

func eachSeed(t *testing.T, run func(t *testing.T, seed int)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			run(t, seed)
		})
	}
}

// play runs a seed's operations, each followed by a reading of the approval that it touched, and then reads them all.
// After each that can change whose vote is awaited, it also reads every inbox.
func play(seed int, perform func(operation) reply) {
	g := newGenerator(seed)
	step := func(o operation) reply {
		seen := perform(o)
		g.observe(o, seen)
		return seen
	}
	for i := range stepsPerSeed + stepsWithReceipts {
		if i == stepsPerSeed {
			g.episode = g.givingBack()
		}
		o := g.next()
		o.receipts = o.verb == doPublish && i >= stepsPerSeed
		if i%4 == 0 && (o.verb == doCheck || o.verb == doConsume) {
			// A framework first asks without spending.
			question := o
			question.noRelease = true
			perform(question)
		}
		if touched := cmp.Or(step(o).approval, o.approval); touched != "" && o.verb != doGet {
			step(operation{verb: doGet, approval: touched})
		}
		if slices.Contains([]verb{doDecide, doPublish, doMap, doUnmap, doAdvance}, o.verb) {
			for _, person := range people {
				step(operation{verb: doInbox, person: person})
			}
		}
	}
	for _, r := range g.requests {
		step(operation{verb: doGet, approval: r.id})
	}
}

func TestRandomSequencesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(t *testing.T, seed int) {
		portal := startDriver(t, 1)
		compare(t, seed, func(o *operation, _ world) reply { return portal.perform(0, *o) })
	})
}

// compare plays a seed, and fails at the first reply that the model does not give. perform may add to its operation.
func compare(t *testing.T, seed int, perform func(o *operation, before world) reply) {
	model := newWorld()
	var steps []string
	play(seed, func(o operation) reply {
		seen := perform(&o, model)
		steps = append(steps, fmt.Sprintf("%4d  %s  ->  %s", len(steps)+1, o, seen))
		var expected reply
		if model, expected = model.step(o, seen); seen != expected {
			t.Fatalf("seed %d:\n%s\nthe model expected: %s", seed, strings.Join(steps, "\n"), expected)
		}
		return seen
	})
}
