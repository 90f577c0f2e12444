package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/countersign-portal/countersign/internal/notify"
)

const callTimeout = 15 * time.Second

var errGone = errors.New("the target answered 410 Gone")

// post signs a body and sends it. Its errors hold neither the URL, which may have a token in it, nor the reply.
func (w *Webhooks) post(ctx context.Context, to Webhook, messageID string, body []byte) error {
	key, err := w.keys.Decrypt(secretPurpose, to.EncryptedSecret, to.ID)
	if err != nil {
		return notify.Permanent(fmt.Errorf("read the webhook's secret: %w; set the webhook again", err))
	}
	signer, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return notify.Permanent(err)
	}
	now := time.Now()
	signature, err := signer.Sign(messageID, now, body)
	if err != nil {
		return notify.Permanent(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err != nil {
		return notify.Permanent(notify.WithoutURL(err))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Countersign")
	request.Header.Set(standardwebhooks.HeaderWebhookID, messageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := w.http.Do(request)
	if err != nil {
		return notify.WithoutURL(err)
	}
	_ = response.Body.Close() // Only the status matters.
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusGone:
		return errGone
	case status/100 == 3:
		return fmt.Errorf("the target answered %d, and redirects are not followed", status)
	default:
		return notify.RetryAfter(notify.RetryAfterHeader(response.Header), fmt.Errorf("the target answered %d %s", status, http.StatusText(status)))
	}
}
