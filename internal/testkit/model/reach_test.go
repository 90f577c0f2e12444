package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
)

// The generator depends only on the seed and the replies, so the model alone walks the same steps as a portal
// that agrees with it.
func TestTheDefaultSeedsReachEveryStatusAndRefusal(t *testing.T) {
	t.Parallel()
	reached := map[string]bool{}
	for seed := range defaultSeeds {
		model := newWorld()
		play(seed, func(o operation) (expected reply) {
			before, number := model, len(model.approvals)+len(model.executions)+1
			fresh := reply{approval: fmt.Sprint("A", number), execution: fmt.Sprint("E", number)}
			model, expected = model.step(o, fresh)
			for _, fact := range append(factsOf(model, o, expected), causesOf(before, o, fresh, expected)...) {
				reached[fact] = true
			}
			return expected
		})
	}
	for kind, values := range map[string]string{
		"status": "pending granted consumed denied expired canceled stale",
		"stale":  "policy_changed policy_denied authority_revoked key_revoked precondition_changed over_limit",
		"code": "pending not_approved action_changed policy_changed policy_denied policy_error authority_revoked expired " +
			"precondition_changed precondition_missing denied canceled already_consumed outcome_unknown out_of_scope limit_exceeded " +
			"over_limit paused forbidden not_eligible not_found conflict approval_conflict approval_decided amended invalid_request ready",
		"accepted": "check consume ask decide cancel cancel-run lift-denial report get publish map unmap rotate-key revoke-key advance " +
			"pause resume observe stop-observing",
		"choice":          "approve deny override amend",
		"outcome":         "unreported in_flight unknown succeeded failed not_submitted",
		"consumed":        "call batch scope remembered",
		"amendment":       "released pending of-an-amendment of-a-step that-a-rule-allows",
		"remembered":      "released by-two-people stale canceled expired",
		"path":            "replayed renewed allowed-by-rule quorum observed",
		"released":        "over-a-limit held",
		"stages":          "released out-of-turn escalated with-a-limit",
		"opened":          "batch-over-a-limit",
		"limit":           "pending wait over_limit in-batch in-scope",
		"window":          "released",
		"giving-back":     "released",
		"earlier-policy":  "pending wait",
		"new-meter":       "released",
		"hold":            "pending in-batch in-scope",
		"night":           "policy_denied",
		"pause":           "paused",
		"receipt":         "already_consumed pending",
		"receipt-settled": "pending",
		"ready":           "by-rule on-a-grant",
		"observing":       "released",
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
	note(r.code == client.CodeReady && after.needsNobody(o), "ready by-rule")
	note(r.code == client.CodeReady && after.approval(o.approval).status == client.StatusGranted, "ready on-a-grant")
	note(r.observed, "path observed")
	note(r.execution != "" && len(a.limits) > 0, "released over-a-limit")
	note(r.execution != "" && len(a.holds) > 0, "released held")
	note(a.call.kind == client.KindBatch && len(a.limits) > 0, "opened batch-over-a-limit")
	isStaged := slices.ContainsFunc(after.approval(cmp.Or(r.approval, o.approval)).rules, func(r rule) bool { return len(r.later) > 0 })
	note(isStaged && r.execution != "", "stages released")
	note(isStaged && r.execution != "" && len(a.limits) > 0, "stages with-a-limit")
	note(isStaged && r.code == client.CodeNotEligible && o.person == "cy", "stages out-of-turn")
	note(isStaged && r.execution != "" && slices.ContainsFunc(a.votes, func(v vote) bool { return slices.Contains(v.roles, director) }), "stages escalated")
	note(r.execution != "" && a.amends != "", "amendment released")
	if o.choice == client.Amend && r.code == "" {
		note(true, "amendment "+string(r.status))
		note(after.approval(a.amends).amends != "", "amendment of-an-amendment")
		note(a.call.operationKey != "", "amendment of-a-step")
		note(after.ruleFor(a.call.refund).effect == allow, "amendment that-a-rule-allows")
	}
	if a.call.kind == kindRemembered {
		note(true, "remembered "+string(r.status))
		note(r.execution != "" && o.approval == "", "remembered released")
		note(r.execution != "" && len(a.votes) > 1, "remembered by-two-people")
	}
	for _, e := range after.executions {
		facts = append(facts, "outcome "+string(e.status))
	}
	return facts
}

// causesOf says what decided an attempt's answer. Each cause is found by taking it out of the world, and seeing the answer change.
func causesOf(before world, o operation, fresh, r reply) (facts []string) {
	if o.verb != doCheck && o.verb != doConsume && o.verb != doAsk {
		return nil
	}
	eachExecution := func(change func(*execution)) func(*world) {
		return func(w *world) {
			w.executions = slices.Clone(w.executions)
			for i := range w.executions {
				change(&w.executions[i])
			}
		}
	}
	for cause, remove := range map[string]func(*world){
		"limit":     func(w *world) { w.policy.limits = nil },
		"hold":      func(w *world) { w.policy.small.subject, w.policy.large.subject = false, false },
		"night":     func(w *world) { w.policy.night = rule{} },
		"pause":     func(w *world) { w.pauses = nil },
		"observing": func(w *world) { w.observedUntil = 0 },
		"window":    eachExecution(func(e *execution) { e.released = before.now }),
		"giving-back": eachExecution(func(e *execution) {
			if e.status == client.NotSubmitted {
				e.status = client.Failed
			}
		}),
		"receipt":         eachExecution(func(e *execution) { e.receiptStands = false }),
		"receipt-settled": eachExecution(func(e *execution) { e.receiptStands = e.receipt }),
		"earlier-policy": eachExecution(func(e *execution) {
			if e.version != before.version {
				e.limits = nil
			}
		}),
		"new-meter": eachExecution(func(e *execution) {
			if len(e.limits) > 0 {
				e.limits = before.policy.limits
			}
		}),
	} {
		without := before
		remove(&without)
		if _, otherwise := without.step(o, fresh); otherwise != r && !r.replayed {
			facts = append(facts, cause+" "+answerKind(r), cause+" in-"+string(before.approval(o.approval).call.kind))
		}
	}
	return facts
}

func answerKind(r reply) string {
	switch {
	case r.execution != "":
		return "released"
	case r.retryAfter > 0:
		return "wait"
	default:
		return string(r.code)
	}
}
