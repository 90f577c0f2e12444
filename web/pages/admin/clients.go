package admin

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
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
		clients.RenameClient: {Done: "The client is renamed.", Change: p.renameClient},
		clients.RetireClient: {Done: "The client is retired.", Change: func(v *page.Visit) error {
			return p.Administration.RetireClient(v.Ctx, v.Caller, v.Param("id"))
		}},
		clients.EnableWebhook: {Done: "The webhook is enabled. Calls that failed can be retried under Notifications; later events were not queued.", Change: func(v *page.Visit) error {
			return p.Webhooks.Enable(v.Ctx, v.Caller, v.Field("target"))
		}},
		clients.RemoveWebhook: {Done: "The webhook is removed.", Change: func(v *page.Visit) error {
			return p.Webhooks.Remove(v.Ctx, v.Caller, v.Field("target"))
		}},
	}})
	p.forAdmins(http.MethodPost, "/changes/:id/key", p.collectKey)
}

func (p *pages) collectKey(v *page.Visit) error {
	key, err := p.Administration.CollectKey(v.Ctx, v.Caller, v.Param("id"))
	if err != nil {
		return err
	}
	return v.Show(settings.SecretAlone(v.Layout("Your new key", ui.Admin), p.issuedKey(key), ui.RequestURL(v.Param("id"))))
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
	if name := v.QueryParam(clients.RenameField); name != "" {
		renaming, err := p.Administration.PreviewRename(v.Ctx, v.Caller, admin.Rename{ClientID: client.ID, Name: name})
		if err == nil {
			return v.Show(clients.Rename(view, renaming))
		}
		refusal, known := problem.From(err)
		if !known {
			return err
		}
		view.Feedback = settings.Feedback{Refusal: refusal, Typed: v.QueryParams()}
	}
	if view.Voids, err = p.Administration.PreviewRevocations(v.Ctx, v.Caller, client); err != nil {
		return err
	}
	return page.Render(v, view.Feedback.Status(), clients.Page(view))
}

func (p *pages) renameClient(v *page.Visit) error {
	// A form without the version accepts nothing.
	shownUnder, _ := strconv.Atoi(v.Field("base"))
	_, err := p.Administration.RenameClient(v.Ctx, v.Caller, admin.Rename{ClientID: v.Param("id"), Name: v.Field("target"), AcceptedUnder: shownUnder})
	return err
}

func (p *pages) addKeyExpiryBanner(v *page.Visit) error {
	if !v.Caller.Admin {
		return nil
	}
	keys, err := p.Credentials.ExpiringKeys(v.Ctx, v.Caller)
	if len(keys) > 0 {
		v.Banners = append(v.Banners, clients.ExpiryBanner(keys))
	}
	return err
}

func chosenEnd(v *page.Visit) (credential.End, error) {
	typed := v.Field("lifetime")
	lifetime, ok := policy.ParseDuration(typed)
	if typed != "" && !ok {
		return credential.End{}, problem.New(problem.Invalid, "Choose when the key expires.")
	}
	return credential.End{Lifetime: lifetime}, nil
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
	end, err := chosenEnd(v)
	if err != nil {
		return settings.Feedback{}, err
	}
	request := credential.NewKey{Client: v.Field("client"), Admin: v.Field("admin") != "", OnBehalfOf: v.Field("on_behalf_of"), End: end}
	request.Scopes = identity.ScopesNamed(v.Request().PostForm["scope"])
	key, err := p.Administration.CreateKey(v.Ctx, v.Caller, request)
	return p.issuedKey(key), err
}

func (p *pages) rotateKey(v *page.Visit) (settings.Feedback, error) {
	overlap, err := time.ParseDuration(v.Field("overlap"))
	if err != nil {
		return settings.Feedback{}, problem.New(problem.Invalid, "Choose when the old key stops working.")
	}
	end, err := chosenEnd(v)
	if err != nil {
		return settings.Feedback{}, err
	}
	key, err := p.Administration.RotateKey(v.Ctx, v.Caller, credential.KeyRotation{KeyID: v.Field("target"), Overlap: overlap, End: end})
	return p.issuedKey(key), err
}

func (p *pages) issuedKey(key credential.IssuedKey) settings.Feedback {
	use := "Send it as a bearer token to " + p.URL + "/api/v1/check, or set it as PORTAL_CLIENT_KEY for the MCP proxy or the hook."
	if slices.Equal(key.Scopes, identity.Scopes{identity.MetricsScope}) {
		use = "Have your scraper send it as a bearer token to " + p.URL + "/metrics."
	} else if len(key.Scopes) > 0 {
		use = "Send it as a bearer token to " + p.URL + "/api/v1, or set it as PORTAL_TOKEN for the command line."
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
