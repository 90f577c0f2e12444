// Package clients is the admin's list of clients, and each client's keys and webhook.
package clients

import (
	"time"

	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
)

// What the forms ask for.
const (
	CreateKey     = "create-key"
	RotateKey     = "rotate-key"
	RevokeKey     = "revoke-key"
	SetWebhook    = "set-webhook"
	TestWebhook   = "test-webhook"
	EnableWebhook = "enable-webhook"
	RemoveWebhook = "remove-webhook"
)

// ListView is every client.
type ListView struct {
	Layout   ui.Layout
	Feedback settings.Feedback
	Clients  []credential.Client
	// Webhooks goes by the client's ID.
	Webhooks map[string]*webhook.Webhook
}

// View is one client.
type View struct {
	Layout   ui.Layout
	Feedback settings.Feedback
	Client   credential.Client
	Webhook  *webhook.Webhook
	// Voids holds, by key, the IDs of the open approvals that revoking it would void.
	Voids map[string][]string
}

func pageOf(client credential.Client) string { return string(admin.Clients) + "/" + client.ID }

func (v View) form(action, target, label, of string) settings.Form {
	return settings.Form{
		Page: pageOf(v.Client), Action: action, Target: target, Label: label, Of: of,
		Danger: action == RevokeKey || action == RemoveWebhook,
	}
}

func activeKeys(client credential.Client) (count int, anyAdmin bool) {
	for _, key := range client.Keys {
		if key.Active {
			count, anyAdmin = count+1, anyAdmin || key.Admin
		}
	}
	return count, anyAdmin
}

func lastUse(client credential.Client) (last *time.Time) {
	for _, key := range client.Keys {
		if key.LastUsedAt != nil && (last == nil || key.LastUsedAt.After(*last)) {
			last = key.LastUsedAt
		}
	}
	return last
}
