package lifecycle

import (
	"cmp"
	"strconv"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// SaveProgress stores what a vote, a change to a voter's roles or time has done to a request that was pending. If it
// now awaits people whom it did not, an event has them told.
func (c Locked) SaveProgress(a *approval.Approval) {
	if a.Status != approval.Pending {
		c.Transition(a, approval.Pending)
	} else if change := c.saveAwaited(a); change.AsksMore && len(change.Escalations) == 0 {
		c.emitBy(byAuthority, audit.Rerouted, stillNeeds(a))
	}
}

// SaveProgressAfter is SaveProgress for a new decision, which may have completed its stage.
func (c Locked) SaveProgressAfter(a *approval.Approval, decision *approval.Decision) {
	if a.Status != approval.Pending || a.Progress().Stage() <= decision.Stage {
		c.SaveProgress(a)
		return
	}
	payload := stillNeeds(a)
	payload.Details = map[string]string{"stage": strconv.Itoa(decision.Stage + 1)}
	c.Emit(audit.StageCompleted, payload)
	c.saveAwaited(a)
}

// saveAwaited stores whose vote a pending request awaits, and announces the escalations that have passed.
func (c Locked) saveAwaited(a *approval.Approval) store.AwaitedChange {
	change, err := store.UpdateAwaited(c.Tx, a)
	c.err = cmp.Or(c.err, err)
	for _, e := range change.Escalations {
		payload := stillNeeds(a)
		payload.Role = e.To
		payload.Details = map[string]string{"stage": strconv.Itoa(e.Stage + 1), "after": policy.FormatDuration(e.After)}
		c.emitBy(byDeadline, audit.Escalated, payload)
	}
	return change
}

func stillNeeds(a *approval.Approval) audit.Payload {
	payload := PayloadOf(a)
	payload.Reason = "It still needs " + a.Progress().DescribeMissing() + "."
	return payload
}
