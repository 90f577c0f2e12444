package settingstest

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func (b tab) textAt(path, selector string) string {
	return b.Visit(b.url + path).Text(selector)
}

func (o office) onlyFailure() client.FailedNotification {
	o.t.Helper()
	failures, err := o.api(o.Admin).FailedNotifications(o.t.Context(), "")
	require.NoError(o.t, err)
	require.Len(o.t, failures.Items, 1)
	return failures.Items[0]
}

// requireRetryRefused tries every way of retrying the only failure, which must stay as it is.
func (o office) requireRetryRefused(why string) {
	o.t.Helper()
	failed := o.onlyFailure()
	require.Contains(o.t, failed.Blocked, why)
	require.Contains(o.t, o.Admin.Post("/api/v1/notifications/failures/"+failed.ID+"/retry", "").Want(http.StatusConflict).Body, why)
	count, err := o.api(o.Admin).RetryNotifications(o.t.Context())
	require.NoError(o.t, err)
	require.Zero(o.t, count)
	require.Contains(o.t, o.text(read(o.ada, "/admin/notifications"), "failures"), why)
	require.Equal(o.t, failed, o.onlyFailure())
	require.Zero(o.t, o.Count("events WHERE type = 'notification_retried'"))
}

func TestAFailingWebhookSaysSoAndIsNotRetriedIntoNothing(t *testing.T) {
	o := openOffice(t)
	var answer atomic.Int32
	answer.Store(http.StatusBadGateway)
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1200")
		w.WriteHeader(int(answer.Load()))
	}))
	t.Cleanup(target.Close)
	agent, admin := o.Client("refund-agent"), o.api(o.Admin)
	hook, err := admin.SetWebhook(t.Context(), client.NewWebhook{Client: "refund-agent", URL: target.URL})
	require.NoError(t, err)
	lastError := func() string {
		hooks, err := admin.Webhooks(t.Context())
		require.NoError(t, err)
		require.Equal(t, hooks[0].LastError == "", hooks[0].FailingSince.IsZero())
		return hooks[0].LastError
	}
	o.Approver("sam", "approver").Approve(agent.Open(call("refund")))
	o.AwaitJobs()
	failed := o.onlyFailure()
	require.Equal(t, []string{"refund-agent", "approval_granted", ""}, []string{failed.Client, failed.Event, failed.Blocked})
	require.Contains(t, lastError(), "502")

	b := o.browseAs("ada")
	require.Contains(t, b.textAt("/admin/clients", "#clients"), "Failing")
	require.Regexp(t, `(?s)Failing.*502 Bad Gateway`, b.textAt("/admin/clients/"+o.clientNamed("refund-agent").ID, "#webhook"))
	b.Inspect("failing-webhook")
	require.Regexp(t, `(?s)The webhook of refund-agent is failing.*refund-agent\s+approval_granted`, b.textAt("/admin/notifications", "main"))
	b.Inspect("failing-notifications")

	answer.Store(http.StatusOK)
	_, err = admin.TestWebhook(t.Context(), hook.ID)
	require.NoError(t, err)
	require.Empty(t, lastError())

	answer.Store(http.StatusGone)
	o.HurryJobs()
	o.requireRetryRefused("webhook is disabled")
	require.NoError(t, admin.RemoveWebhook(t.Context(), hook.ID))
	o.requireRetryRefused("webhook has been removed")
	require.Contains(t, b.textAt("/admin/notifications", "#failures"), "webhook has been removed")
	require.Empty(t, b.MustElements("#failures button"))
	b.Inspect("blocked-notifications")

	answer.Store(http.StatusOK)
	_, err = admin.SetWebhook(t.Context(), client.NewWebhook{Client: "refund-agent", URL: target.URL})
	require.NoError(t, err)
	require.NoError(t, admin.RetryNotification(t.Context(), failed.ID))
}

func TestAFailureOfAChannelThatIsOffIsNotRetried(t *testing.T) {
	o := openOffice(t)
	for channel, why := range map[string]string{"email": "Email is off", "slack": "Slack is off"} {
		o.exec(`DELETE FROM river_job; INSERT INTO river_job (kind, queue, args, state, max_attempts, finalized_at, errors)
			VALUES ('notification', '` + channel + `', '{"task":"send"}', 'discarded', 1, now(), ARRAY['{"error":"down"}'::jsonb])`)
		o.requireRetryRefused(why)
	}
}

func TestAnOffboardedPersonIsNotCalledSuspended(t *testing.T) {
	o := openOffice(t)
	id, admin := o.idOf(o.Person("sam")), o.api(o.Admin)
	b := o.browseAs("ada")
	requireState := func(badge, told string) {
		t.Helper()
		require.Equal(t, badge, b.textAt("/admin/people?q=sam", "#people .badge"))
		require.Equal(t, badge, b.textAt("/admin/people/"+id, "#access .badge"))
		person, err := admin.Person(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, badge == "Offboarded", !person.OffboardedAt.IsZero())
		_, err = o.People.CallerOf(t.Context(), id)
		require.ErrorContains(t, err, told)
		require.ErrorContains(t, o.SQL.Transact(t.Context(), func(tx *database.Tx) error { return identity.HoldPerson(tx, id) }), told)
	}
	require.NoError(t, admin.Suspend(t.Context(), id))
	requireState("Suspended", "is suspended")
	b.Click("[popovertarget=offboard-]")
	b.Follow("button[value=offboard]")
	requireState("Offboarded", "has been offboarded")
	b.Inspect("offboarded-person")
	require.NoError(t, admin.Reinstate(t.Context(), id))
	require.NoError(t, admin.Suspend(t.Context(), id))
	requireState("Suspended", "is suspended")
}
