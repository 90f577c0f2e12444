package settingstest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

const approvals = "/api/v1/approvals"

func (o office) clientNamed(name string) client.RegisteredClient {
	o.t.Helper()
	all, err := o.api(o.Admin).Clients(o.t.Context())
	require.NoError(o.t, err)
	for _, found := range all {
		if found.Name == name {
			return found
		}
	}
	require.FailNow(o.t, "no such client", name)
	return client.RegisteredClient{}
}

func TestAKeyIsShownOnceRotatedWithAnOverlapAndRevoked(t *testing.T) {
	o := openOffice(t)
	refused := send(o.ada, "/admin/clients", "create-key", "client", " ", "on_behalf_of", "lee@example.com").Want(http.StatusUnprocessableEntity)
	require.Contains(t, refused.Body, "name is missing")
	require.Contains(t, refused.Body, `value="lee@example.com"`)

	created := send(o.ada, "/admin/clients", "create-key", "client", " laptop ", "on_behalf_of", "lee@example.com").Want(http.StatusOK)
	old, laptop := o.bearer(o.text(created, "secret")), o.clientNamed("laptop")
	page, oldID := "/admin/clients/"+laptop.ID, laptop.Keys[0].ID
	nevers := strings.Count(o.text(read(o.ada, page), "client-keys"), "Never")
	asked := old.Open(`{"tool":"deploy","ttl_seconds":86400}`)
	shown := read(o.ada, page)
	require.Equal(t, nevers-1, strings.Count(o.text(shown, "client-keys"), "Never"), "its last use is no longer Never")
	require.NotContains(t, shown.Body, old.Bearer)

	successor := o.bearer(o.text(send(o.ada, page, "rotate-key", "target", oldID, "overlap", "1h").Want(http.StatusOK), "secret"))
	require.Equal(t, "lee@example.com", successor.Approval(asked).OnBehalfOf)
	require.Equal(t, "lee@example.com", o.clientNamed("laptop").Keys[0].OnBehalfOf)
	successor.Get("/api/v1/clients").Want(http.StatusForbidden)
	send(o.ada, page, "rotate-key", "target", oldID, "overlap", "24h").Want(http.StatusConflict)
	o.Advance(59 * time.Minute)
	old.Get(approvals).Want(http.StatusOK)
	o.Advance(time.Minute)
	old.Get(approvals).Want(http.StatusUnauthorized)

	revoked := change(o.ada, page, "revoke-key", "target", o.clientNamed("laptop").Keys[0].ID)
	require.Equal(t, "The key is revoked.", o.text(revoked, "done"))
	successor.Get(approvals).Want(http.StatusUnauthorized)
	require.Contains(t, o.text(read(o.ada, "/admin/clients"), "clients"), "laptop None active")
	require.Equal(t, 4, o.Count("events WHERE type LIKE 'client_key_%' AND actor_name = 'ada@example.com'"))
	o.ada.Get("/admin/clients/nonsense").Want(http.StatusNotFound)

	o.Advance(31 * 24 * time.Hour)
	require.Empty(t, o.clientNamed("laptop").Keys)
}

func TestKeysOverTheAPI(t *testing.T) {
	o := openOffice(t)
	ctx, admin := t.Context(), o.api(o.Admin)
	first, err := admin.CreateKey(ctx, client.NewKey{Client: "terraform", Admin: true})
	require.NoError(t, err)
	for _, seconds := range []int32{-1, 604801} {
		_, err = admin.RotateKey(ctx, first.ID, client.KeyRotation{OverlapSeconds: seconds})
		require.Equal(t, client.CodeInvalidRequest, client.CodeOf(err))
	}
	o.Client("agent").Post("/api/v1/keys/"+first.ID+"/rotate", "").Want(http.StatusForbidden)

	second, err := o.api(o.bearer(first.Key)).RotateKey(ctx, first.ID, client.KeyRotation{})
	require.NoError(t, err)
	o.bearer(first.Key).Get(approvals).Want(http.StatusUnauthorized)
	o.bearer(second.Key).Get("/api/v1/clients").Want(http.StatusOK)
	require.NoError(t, admin.RevokeKey(ctx, second.ID))
	o.bearer(second.Key).Get(approvals).Want(http.StatusUnauthorized)
}

func TestAWebhookThatFailsIsEnabledAndRetried(t *testing.T) {
	o := openOffice(t)
	var answer, delivered atomic.Int32
	answer.Store(http.StatusBadGateway)
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if answer.Load() == http.StatusOK {
			delivered.Add(1)
		}
		w.WriteHeader(int(answer.Load()))
	}))
	t.Cleanup(target.Close)
	agent, sam := o.Client("agent"), o.Approver("sam", "approver")
	page := "/admin/clients/" + o.clientNamed("agent").ID

	refused := send(o.ada, page, "set-webhook", "client", "agent", "url", "ftp://files").Want(http.StatusUnprocessableEntity)
	require.Contains(t, refused.Body, `value="ftp://files"`)
	require.Contains(t, o.text(send(o.ada, page, "set-webhook", "client", "agent", "url", target.URL).Want(http.StatusOK), "secret"), "whsec_")
	sam.Approve(agent.Open(`{"tool":"one"}`))
	sam.Approve(agent.Open(`{"tool":"two"}`))
	o.AwaitJobs()
	require.Contains(t, o.text(read(o.ada, "/admin/notifications"), "failures"), "Will try again")
	answer.Store(http.StatusGone)
	o.HurryJobs()
	failed := read(o.ada, "/admin/notifications")
	require.Contains(t, o.text(failed, "failures"), "Given up the webhook is disabled")
	require.Contains(t, o.text(failed, "channels"), "The webhook of agent is disabled.")
	require.Contains(t, o.text(failed, "channels"), "PORTAL_SMTP_URL")

	hooks, err := o.api(o.Admin).Webhooks(t.Context())
	require.NoError(t, err)
	require.Contains(t, o.text(send(o.ada, page, "test-webhook", "target", hooks[0].ID).Want(http.StatusOK), "tested"), "not sent")
	answer.Store(http.StatusOK)
	change(o.ada, page, "enable-webhook", "target", hooks[0].ID)
	failures, err := o.api(o.Admin).FailedNotifications(t.Context(), "")
	require.NoError(t, err)
	change(o.ada, "/admin/notifications", "retry", "target", failures.Items[0].ID)
	o.AwaitJobs()
	require.EqualValues(t, 1, delivered.Load())
	require.Contains(t, o.text(change(o.ada, "/admin/notifications", "retry-all"), "failures"), "Nothing has failed")
	o.AwaitJobs()
	require.EqualValues(t, 2, delivered.Load())
	require.Contains(t, o.text(change(o.ada, page, "remove-webhook", "target", hooks[0].ID), "webhook"), "There is none")
}

func TestATestNotificationSaysWhetherItWasSent(t *testing.T) {
	o := openOffice(t, withSlack(t, "ada"))
	channels, err := o.api(o.ada).NotificationChannels(t.Context())
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"slack", "webhook"}, channels)
	require.Equal(t, "Slack: the test was sent.", o.text(send(o.ada, "/admin/notifications", "send-test").Want(http.StatusOK), "tested"))
	require.Contains(t, o.text(send(o.Person("lee"), "/profile", "send-test").Want(http.StatusOK), "tested"), "Slack: the test was not sent.")
}
