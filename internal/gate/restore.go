package gate

import (
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// VoidRestored makes every open approval stale in a database that has gone back, and counts them. Hold releases first.
func VoidRestored(tx *database.Tx, events *audit.Log, actor audit.Actor) (int, error) {
	why := approval.WhyRestored()
	voided, err := store.VoidOpen(tx, why)
	out := &ledger{tx: tx, events: events, actor: actor, err: err}
	for _, payload := range voided {
		payload.Status, payload.Code, payload.Reason = string(approval.Stale), string(why.Code), why.Cause
		payload.ReasonCode, payload.ExpiresAt = "", time.Time{}
		out.emit(audit.Stale, payload)
	}
	return len(voided), out.err
}

// warnOfRestore has a new request replace the approval that a restore voided, whatever run, key or batch that was asked
// for under. The caller, the page and the notifications then all say that the call may have run.
func (h *hearing) warnOfRestore(tx *database.Tx) error {
	opened := h.judgement.Approval
	voided, err := store.VoidedByRestore(tx, &opened.Request)
	if voided != "" {
		opened.Replaces, h.judgement.Previous = voided, approval.WhyRestored()
	}
	return err
}
