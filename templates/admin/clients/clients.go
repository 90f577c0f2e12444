// Package clients is the admin's list of clients, and each client's keys and webhook.
package clients

import (
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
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
	RenameClient  = "rename-client"
	RetireClient  = "retire-client"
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

// RenameField is the parameter of a client's page that asks what a rename would do.
const RenameField = "rename"

func pageOf(client credential.Client) string { return pageOfID(client.ID) }

func pageOfID(clientID string) string { return string(admin.Clients) + "/" + clientID }

// lifetimes are those that the forms offer for a key.
var lifetimes = []struct{ value, label string }{{"7d", "In 7 days"}, {"30d", "In 30 days"}, {"90d", "In 90 days"}, {"365d", "In a year"}}

var scopeChoices = []struct {
	scope identity.Scope
	label string
}{
	{identity.PolicyScope, "Test and publish policies"},
	{identity.AuditScope, "Read events, approvals and executions"},
	{identity.MetricsScope, "Read metrics"},
}

// othersBehind lists the people who may know a key's secret, apart from its maker.
func othersBehind(key credential.Key) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(key.CreatorNames), func(name string) bool { return name == key.CreatedBy }), ", ")
}

func (v View) form(action, target, label, of string) settings.Form {
	return settings.Form{
		Page: pageOf(v.Client), Action: action, Target: target, Label: label, Of: of,
		Danger: action == RevokeKey || action == RetireClient || action == RemoveWebhook,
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
