package webhook

import (
	"context"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func (w *Webhooks) whyBlocked(ctx context.Context, job notify.Job[message]) (string, error) {
	switch hooks, err := w.find(ctx, &Webhook{ClientID: job.Args.ClientID}); {
	case err != nil:
		return "", err
	case len(hooks) == 0:
		return "The client’s webhook has been removed. Set one, then retry.", nil
	case hooks[0].DisabledAt != nil:
		return "The client’s webhook is disabled. Enable it, then retry.", nil
	default:
		return "", nil
	}
}

// recordCall stores with a webhook whether its latest call got through. failure is nil if it did.
func (w *Webhooks) recordCall(ctx context.Context, hook Webhook, failure error) error {
	if failure == nil && hook.FailingSince == nil {
		return nil
	}
	changes := map[string]any{"failing_since": nil, "last_error": ""}
	if failure != nil {
		changes["failing_since"], changes["last_error"] = gorm.Expr("coalesce(failing_since, portal_now())"), notify.ErrorText(failure)
	}
	return w.hub.Transact(ctx, func(tx *database.Tx) error { return tx.Query().Model(&hook).Updates(changes).Error })
}

// retryWaiting sends a client's waiting calls now. Their backoff may have grown to hours.
func (w *Webhooks) retryWaiting(tx *database.Tx, clientID string) error {
	return w.call.RetryWaiting(tx, "client_id", clientID)
}
