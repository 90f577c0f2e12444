package webhook

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// A replica that finds no enabled webhook at all assumes for this long that there still is none. That saves a query
// on almost every decision in a busy portal that has no webhooks.
const assumeNoneFor = 200 * time.Millisecond

// hasEnabled reports whether a client has a webhook that is enabled.
func (w *Webhooks) hasEnabled(tx *database.Tx, clientID string) (bool, error) {
	now := time.Now()
	if checked := w.foundNoneAt.Load(); checked != nil && now.Sub(*checked) < assumeNoneFor {
		return false, nil
	}
	// The client's own webhook sorts first, so one row says both whether it has one and whether anyone has.
	var first []Webhook
	err := tx.Query().Select("client_id, client_id = ? AS own", clientID).Where("disabled_at IS NULL").Order("own DESC").Limit(1).Find(&first).Error
	if err == nil && len(first) == 0 {
		w.foundNoneAt.Store(&now)
	}
	return slices.ContainsFunc(first, func(hook Webhook) bool { return hook.ClientID == clientID }), err
}

// awaitReplicas returns once no replica can still assume that there is no webhook. Call it after committing a new or
// enabled one, so that the webhook gets every event from the moment that the admin is answered.
func awaitReplicas() { time.Sleep(assumeNoneFor) }
