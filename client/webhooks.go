package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"
)

// NewWebhook says where a client is called.
type NewWebhook struct {
	Client string `json:"client" doc:"The client's name."`
	URL    string `json:"url" doc:"The address that the client's events are posted to."`
}

// Webhook is a client's target.
type Webhook struct {
	ID           string    `json:"id" doc:"The webhook's ID."`
	Client       string    `json:"client" doc:"The name of the client whose events it gets."`
	URL          string    `json:"url" doc:"The address that they are posted to."`
	CreatedAt    time.Time `json:"created_at" doc:"When it was set."`
	DisabledAt   time.Time `json:"disabled_at,omitzero" doc:"When the target answered 410."`
	FailingSince time.Time `json:"failing_since,omitzero" doc:"Set from a failed call or test until one gets through."`
	LastError    string    `json:"last_error,omitzero" doc:"Why the latest call failed."`
}

// IssuedWebhook is a webhook with its secret, which is shown only once.
type IssuedWebhook struct {
	Webhook
	Secret string `json:"secret" doc:"Starts with whsec_. Give it to a Standard Webhooks library."`
}

// WebhookList is every webhook.
type WebhookList struct {
	Items []Webhook `json:"items" doc:"Every webhook."`
}

// WebhookEvent is the body that a target receives. Verify its signature before reading it.
type WebhookEvent struct {
	Type      string          `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Data      WebhookApproval `json:"data,omitzero"`
}

// WebhookApproval is an approval as it stood when the webhook was sent. It releases nothing: ask the gate.
type WebhookApproval struct {
	ApprovalID    string          `json:"approval_id"`
	ApprovalURL   string          `json:"approval_url"`
	Kind          Kind            `json:"kind"`
	Status        Status          `json:"status"`
	StaleReason   Code            `json:"stale_reason,omitzero"`
	Summary       string          `json:"summary"`
	Client        string          `json:"client"`
	Tool          string          `json:"tool,omitzero"`
	OperationHash string          `json:"operation_hash"`
	OnBehalfOf    string          `json:"on_behalf_of,omitzero"`
	RunID         string          `json:"run_id,omitzero"`
	OperationKey  string          `json:"operation_key,omitzero"`
	ExpiresAt     time.Time       `json:"expires_at"`
	Metadata      json.RawMessage `json:"metadata,omitzero"`
	// These four are the IDs of related approvals, as in [Approval].
	Amends         string `json:"amends,omitzero"`
	AmendedTo      string `json:"amended_to,omitzero"`
	Remembered     string `json:"remembered,omitzero"`
	RememberedFrom string `json:"remembered_from,omitzero"`
}

func webhookPath(id string) string { return "/webhooks/" + url.PathEscape(id) }

// Webhooks lists every webhook. Admins only.
func (c *Client) Webhooks(ctx context.Context) ([]Webhook, error) {
	list, err := send[WebhookList](ctx, c, request{method: http.MethodGet, path: "/webhooks"})
	return list.Items, err
}

// SetWebhook gives a client a target and a new secret, in place of any that it had. Admins only.
func (c *Client) SetWebhook(ctx context.Context, hook NewWebhook) (IssuedWebhook, error) {
	return send[IssuedWebhook](ctx, c, request{method: http.MethodPost, path: "/webhooks", body: hook})
}

// RemoveWebhook deletes a webhook. Admins only.
func (c *Client) RemoveWebhook(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: webhookPath(id)})
	return err
}

// EnableWebhook resumes a webhook whose target answered 410. Admins only.
func (c *Client) EnableWebhook(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: webhookPath(id) + "/enable"})
	return err
}

// TestWebhook calls a target once with an event of the type webhook_test. Admins only.
func (c *Client) TestWebhook(ctx context.Context, id string) (TestNotification, error) {
	return send[TestNotification](ctx, c, request{method: http.MethodPost, path: webhookPath(id) + "/test", wait: longestWait})
}
