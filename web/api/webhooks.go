package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
)

func (s *server) webhookRoutes() {
	const tag = "Webhooks"
	route(s, operation{
		id: "listWebhooks", method: http.MethodGet, path: "/webhooks", tag: tag, summary: "List webhooks", description: adminsOnly,
	}, func(r *request, _ nothing) (client.WebhookList, error) {
		hooks, err := s.Webhooks.List(r.ctx, r.caller)
		return client.WebhookList{Items: convertAll(hooks, showWebhook)}, err
	})
	routeWithBody(s, operation{
		id: "setWebhook", method: http.MethodPost, path: "/webhooks", tag: tag, status: http.StatusCreated,
		summary: "Set a client's webhook", description: adminsOnly + " It replaces any that the client had. The new secret is shown once.",
	}, func(r *request, _ nothing, in client.NewWebhook) (client.IssuedWebhook, error) {
		hook, secret, err := s.Webhooks.Set(r.ctx, r.caller, in.Client, in.URL)
		return client.IssuedWebhook{Webhook: showWebhook(hook), Secret: secret}, err
	})
	route(s, operation{
		id: "removeWebhook", method: http.MethodDelete, path: "/webhooks/{id}", tag: tag, status: http.StatusNoContent,
		summary: "Remove a webhook", description: adminsOnly,
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Webhooks.Remove(r.ctx, r.caller, p.ID)
	})
	route(s, operation{
		id: "enableWebhook", method: http.MethodPost, path: "/webhooks/{id}/enable", tag: tag, status: http.StatusNoContent,
		summary: "Resume a webhook whose target answered 410", description: adminsOnly,
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Webhooks.Enable(r.ctx, r.caller, p.ID)
	})
	route(s, operation{
		id: "testWebhook", method: http.MethodPost, path: "/webhooks/{id}/test", tag: tag,
		summary: "Call a webhook once with a test event", description: adminsOnly,
	}, func(r *request, p byID) (client.TestNotification, error) {
		failure, err := s.Webhooks.Test(r.ctx, r.caller, p.ID)
		return client.TestNotification{Channel: "webhook", Sent: failure == "", Detail: failure}, err
	})
}

func showWebhook(hook webhook.Webhook) client.Webhook {
	return client.Webhook{
		ID: hook.ID, Client: hook.Client, URL: hook.URL, CreatedAt: hook.CreatedAt.UTC(), DisabledAt: utc(hook.DisabledAt),
		FailingSince: utc(hook.FailingSince), LastError: hook.LastError,
	}
}
