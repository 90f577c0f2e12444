package webhook

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

var whyBlocked = gorm.Expr(`SELECT CASE
		WHEN w.id IS NULL THEN 'The client’s webhook has been removed. Set one, then retry.'
		WHEN w.disabled_at IS NOT NULL THEN 'The client’s webhook is disabled. Enable it, then retry.' END
	FROM clients c LEFT JOIN webhooks w ON w.client_id = c.id WHERE c.id = (j.args #>> '{args,client_id}')::uuid`)

// postAndRecord is post, and keeps with the webhook whether its latest call got through.
func (w *Webhooks) postAndRecord(ctx context.Context, to target, messageID string, body []byte) error {
	failure := w.post(ctx, to, messageID, body)
	return cmp.Or(failure, w.record(ctx, to.Webhook, failure))
}

func (w *Webhooks) record(ctx context.Context, hook Webhook, failure error) error {
	if failure == nil && hook.FailingSince == nil {
		return nil
	}
	return w.hub.Transact(ctx, func(tx *database.Tx) error {
		if failure == nil {
			return tx.Query().Exec(`UPDATE webhooks SET failing_since = NULL, last_error = '' WHERE id = ?`, hook.ID).Error
		}
		return tx.Query().Exec(`UPDATE webhooks SET failing_since = coalesce(failing_since, portal_now()), last_error = ? WHERE id = ?`,
			notify.ErrorText(failure), hook.ID).Error
	})
}
