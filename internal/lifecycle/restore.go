package lifecycle

import (
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// VoidRestored makes every open approval stale in a database that was restored, and counts them.
// The caller must hold releases.
func VoidRestored(tx *database.Tx, events *audit.Log, actor audit.Actor) (int, error) {
	why := approval.WhyRestored()
	voided, err := store.VoidOpen(tx, why)
	out := &Writer{Tx: tx, events: events, Actor: actor, err: err}
	for _, payload := range voided {
		payload.Status, payload.Code, payload.Reason = string(approval.Stale), string(why.Code), why.Cause
		payload.ReasonCode, payload.ExpiresAt = "", time.Time{}
		out.Emit(audit.Stale, payload)
	}
	return len(voided), out.err
}
