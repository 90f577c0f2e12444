package settingstest

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAKeyIsGivenScopesAndAnEndOnThePage(t *testing.T) {
	o := openOffice(t)
	send(o.ada, "/admin/clients", "create-key", "client", "ci", "lifetime", "soon").Want(http.StatusUnprocessableEntity)
	send(o.ada, "/admin/clients", "create-key", "client", "ci", "scope", "policy", "lifetime", "7d").Want(http.StatusOK)
	ci := o.clientNamed("ci")
	page, first := "/admin/clients/"+ci.ID, ci.Keys[0]
	require.WithinDuration(t, first.CreatedAt.Add(7*24*time.Hour), first.ExpiresAt, time.Minute)
	second := portaltest.Decode[client.IssuedKey](o.Admin.Post("/api/v1/keys/"+first.ID+"/rotate", `{"overlap_seconds":3600}`))
	require.NotContains(t, read(o.ada, page).Body, "expiring-keys")
	o.bearer(second.Key).Get("/api/v1/policy").Want(http.StatusOK)

	b := o.browseAs("ada")
	b.Visit(o.URL + page)
	require.Contains(t, b.Text("#expiring-keys"), second.Key[:10])
	require.Regexp(t, `(?s)Only policy.*Expires .*by a key of operator.*traces back to ada@example.com.*by ada@example.com`, b.Text("#client-keys"))
	b.Click("#client-keys summary")
	b.Inspect("expiring-key")
	b.Click("[popovertarget^=rotate-key]")
	b.MustElement(":popover-open [name=lifetime]").MustSelect("In 90 days")
	b.Inspect("rotate-with-end")
	b.Follow("button[value=rotate-key]")
	third := o.clientNamed("ci").Keys[0]
	require.WithinDuration(t, third.CreatedAt.Add(90*24*time.Hour), third.ExpiresAt, time.Minute)
	require.NotContains(t, read(o.ada, page).Body, "expiring-keys")
}

func TestAClientIsRenamedAndRetiredOnItsPage(t *testing.T) {
	o := openOffice(t)
	o.Publish("limits: [{name: daily, max: 9, per: 24h, by: [client]}]\nrules: [{name: no-drops, tool: drop, client: agent, effect: deny}]")
	agent := o.Client("agent")
	agent.Open(call("refund"))
	page := "/admin/clients/" + o.clientNamed("agent").ID
	require.Contains(t, o.ada.Get(page+"?rename=operator").Want(http.StatusConflict).Body, "belongs to the client")
	send(o.ada, page, "rename-client", "target", "billing").Want(http.StatusConflict)

	b := o.browseAs("ada")
	b.Visit(o.URL + page)
	b.Type("#rename", "billing")
	b.Follow("#client-name .filters button")
	require.Regexp(t, `(?s)no-drops.*daily.*1 open request`, b.Text("#effects"))
	b.Inspect("rename")
	b.Follow("button[value=rename-client]")
	require.Equal(t, "billing", b.Text("h1"))
	b.Inspect("renamed")
	b.Click("[popovertarget^=retire-client]")
	b.Follow("button[value=retire-client]")
	b.Inspect("retired")
	agent.Get("/api/v1/me").Want(http.StatusUnauthorized)
}

func TestAMappingIsGivenAnEndOnThePage(t *testing.T) {
	o := openOffice(t)
	end := time.Now().UTC().Add(48 * time.Hour).Truncate(time.Minute)
	for _, typed := range []string{"Friday", "2020-01-01T09:00"} {
		send(o.ada, "/admin/roles", "add", "role", "approver", "email", o.ada.Email, "expires_at", typed).Want(http.StatusUnprocessableEntity)
	}
	change(o.ada, "/admin/roles", "add", "role", "approver", "email", o.ada.Email, "expires_at", end.Format("2006-01-02T15:04"))
	require.Equal(t, 1, o.Count("role_mappings WHERE expires_at = $1", end))
	b := o.browseAs("ada")
	b.inspectAt("roles-until", "/admin/roles")
	require.Contains(t, b.Text(".mapping"), "Until ")
}
