package admin

import (
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/templates/admin/clients"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

func (p *pages) clientRoutes() {
	p.settingsForAdmins("/clients", page.Settings{Show: p.showClients, Actions: map[string]page.Action{
		clients.CreateKey: {Answer: p.createKey},
	}})
	p.settingsForAdmins("/clients/:id", page.Settings{Show: p.showClient, Actions: map[string]page.Action{
		clients.CreateKey:   {Answer: p.createKey},
		clients.RotateKey:   {Answer: p.rotateKey},
		clients.SetWebhook:  {Answer: p.setWebhook},
		clients.TestWebhook: {Answer: p.testWebhook},
		clients.RevokeKey: {Done: "The key is revoked.", Change: func(v *page.Visit) error {
			return p.Administration.RevokeKey(v.Ctx, v.Caller, v.Field("target"))
		}},
		clients.EnableWebhook: {Done: "The webhook is enabled. Calls that failed can be retried under Notifications; later events were not queued.", Change: func(v *page.Visit) error {
			return p.Webhooks.Enable(v.Ctx, v.Caller, v.Field("target"))
		}},
		clients.RemoveWebhook: {Done: "The webhook is removed.", Change: func(v *page.Visit) error {
			return p.Webhooks.Remove(v.Ctx, v.Caller, v.Field("target"))
		}},
	}})
}

func (p *pages) settingsForAdmins(path string, forms page.Settings) {
	p.forAdmins(http.MethodGet, path, forms.Serve)
	p.forAdmins(http.MethodPost, path, forms.Serve)
}

func (p *pages) showClients(v *page.Visit, feedback settings.Feedback) (err error) {
	view := clients.ListView{Layout: v.Layout("Clients", ui.Admin), Feedback: feedback}
	if view.Clients, err = p.Credentials.Clients(v.Ctx, v.Caller); err != nil {
		return err
	}
	if view.Webhooks, err = p.webhooksByClient(v); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), clients.List(view))
}

func (p *pages) showClient(v *page.Visit, feedback settings.Feedback) error {
	client, err := p.Credentials.Client(v.Ctx, v.Caller, v.Param("id"))
	if err != nil {
		return err
	}
	hooks, err := p.webhooksByClient(v)
	if err != nil {
		return err
	}
	view := clients.View{Layout: v.Layout(client.Name, ui.Admin), Feedback: feedback, Client: client, Webhook: hooks[client.ID]}
	if view.Voids, err = p.Administration.PreviewRevocations(v.Ctx, v.Caller, client); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), clients.Page(view))
}

func (p *pages) webhooksByClient(v *page.Visit) (map[string]*webhook.Webhook, error) {
	hooks, err := p.Webhooks.List(v.Ctx, v.Caller)
	byClient := map[string]*webhook.Webhook{}
	for _, hook := range hooks {
		byClient[hook.ClientID] = &hook
	}
	return byClient, err
}

func (p *pages) createKey(v *page.Visit) (settings.Feedback, error) {
	request := credential.NewKey{Client: v.Field("client"), Admin: v.Field("admin") != "", OnBehalfOf: v.Field("on_behalf_of")}
	request.Scopes = identity.ScopesNamed(v.Request().PostForm["scope"])
	key, err := p.Credentials.CreateKey(v.Ctx, v.Caller, request)
	return p.issuedKey(key), err
}

func (p *pages) rotateKey(v *page.Visit) (settings.Feedback, error) {
	overlap, err := time.ParseDuration(v.Field("overlap"))
	if err != nil {
		return settings.Feedback{}, problem.New(problem.Invalid, "Choose when the old key stops working.")
	}
	key, err := p.Credentials.RotateKey(v.Ctx, v.Caller, credential.KeyRotation{KeyID: v.Field("target"), Overlap: overlap})
	return p.issuedKey(key), err
}

func (p *pages) issuedKey(key credential.IssuedKey) settings.Feedback {
	use := "Send it as a bearer token to " + p.URL + "/api/v1/check, or set it as PORTAL_CLIENT_KEY for the MCP proxy or the hook."
	if slices.Contains(key.Scopes, identity.MetricsScope) {
		use = "Have your scraper send it as a bearer token to " + p.URL + "/metrics."
	}
	return settings.Feedback{Issued: &settings.Issued{
		Title: "Here is the new key for " + visible.Line(key.Client) + ".", Secret: key.Secret, Use: use,
	}}
}

func (p *pages) setWebhook(v *page.Visit) (settings.Feedback, error) {
	_, secret, err := p.Webhooks.Set(v.Ctx, v.Caller, v.Field("client"), v.Field("url"))
	return settings.Feedback{Issued: &settings.Issued{
		Title: "Here is the webhook’s signing secret.", Secret: secret, Use: "Give it to a Standard Webhooks library, to verify each call.",
	}}, err
}

func (p *pages) testWebhook(v *page.Visit) (settings.Feedback, error) {
	failure, err := p.Webhooks.Test(v.Ctx, v.Caller, v.Field("target"))
	return settings.Feedback{Tested: []notify.TestResult{{Label: webhook.Label, Sent: failure == "", Detail: failure}}}, err
}
