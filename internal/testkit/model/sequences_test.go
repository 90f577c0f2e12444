package model

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
)

const (
	defaultSeeds = 4
	stepsPerSeed = 400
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
	for range stepsPerSeed {
		o := g.next()
		if touched := cmp.Or(step(o).approval, o.approval); touched != "" && o.verb != doGet {
			step(operation{verb: doGet, approval: touched})
		}
		if slices.Contains([]verb{doDecide, doPublish, doMap, doUnmap}, o.verb) {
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
		portal, model := startDriver(t, 1), newWorld()
		var steps []string
		play(seed, func(o operation) reply {
			seen := portal.perform(0, o)
			steps = append(steps, fmt.Sprintf("%4d  %s  ->  %s", len(steps)+1, o, seen))
			var expected reply
			if model, expected = model.step(o, seen); seen != expected {
				t.Fatalf("seed %d:\n%s\nthe model expected: %s", seed, strings.Join(steps, "\n"), expected)
			}
			return seen
		})
	})
}

// The generator depends only on the seed and the replies, so the model alone walks the same steps as a portal
// that agrees with it.
func TestTheDefaultSeedsReachEveryStatusAndRefusal(t *testing.T) {
	t.Parallel()
	reached := map[string]bool{}
	for seed := range defaultSeeds {
		model := newWorld()
		play(seed, func(o operation) (expected reply) {
			fresh := len(model.approvals) + len(model.executions) + 1
			model, expected = model.step(o, reply{approval: fmt.Sprint("A", fresh), execution: fmt.Sprint("E", fresh)})
			for _, fact := range factsOf(model, o, expected) {
				reached[fact] = true
			}
			return expected
		})
	}
	for kind, values := range map[string]string{
		"status": "pending granted consumed denied expired canceled stale",
		"stale":  "policy_changed policy_denied authority_revoked key_revoked precondition_changed",
		"code": "pending not_approved action_changed policy_changed policy_denied policy_error authority_revoked expired " +
			"precondition_changed precondition_missing denied canceled already_consumed outcome_unknown out_of_scope limit_exceeded " +
			"not_eligible not_found conflict approval_conflict approval_decided",
		"accepted": "check consume ask decide cancel cancel-run lift-denial report get publish map unmap rotate-key revoke-key advance",
		"choice":   "approve deny override",
		"outcome":  "unreported in_flight unknown succeeded failed not_submitted",
		"consumed": "call batch scope",
		"path":     "replayed renewed allowed-by-rule quorum",
	} {
		for value := range strings.FieldsSeq(values) {
			assert.Truef(t, reached[kind+" "+value], "no seed reaches %s %s", kind, value)
		}
	}
}

func factsOf(after world, o operation, r reply) []string {
	facts := []string{"status " + string(r.status), "stale " + string(r.staleReason), "code " + string(r.code)}
	note := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	a := after.approval(r.approval)
	note(r.code == "", "accepted "+string(o.verb))
	note(r.code == "", "choice "+string(o.choice))
	note(r.status == client.StatusConsumed, "consumed "+string(a.call.kind))
	note(r.replayed, "path replayed")
	note(o.renew && r.previous != "", "path renewed")
	note(r.execution != "" && r.approval == "", "path allowed-by-rule")
	note(r.execution != "" && len(a.votes) > 1, "path quorum")
	for _, e := range after.executions {
		facts = append(facts, "outcome "+string(e.status))
	}
	return facts
}
