package settingstest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

type tab struct {
	*browser.Page
	url string
}

func (o office) browseAs(subject string, prepare ...func(*browser.Page)) tab {
	b := tab{browser.Open(o.t), o.URL}
	for _, step := range prepare {
		step(b.Page)
	}
	b.Visit(o.URL + "/profile")
	b.Follow("button[value=" + subject + "]")
	return b
}

func (b tab) inspectAt(name, path string) { b.Visit(b.url + path).Inspect(name) }

func TestTheProfileAndPeopleAreAccessible(t *testing.T) {
	l := withLeaver(t)
	l.Person("lee")
	l.Approver("fay", "finance", "approver")
	b := l.browseAs("sam")
	b.Type("#token-name", "Work laptop")
	b.Click("[name=decide]")
	b.Follow("button[value=create-token]")
	require.Contains(t, b.Text("#tokens tbody"), "Decides")
	b.Click("#claims summary")
	b.Inspect("profile")

	b = l.browseAs("ada")
	b.inspectAt("person", "/admin/people/"+l.id)
	b.MustElement("[popovertarget=offboard-]").MustType(input.Enter)
	b.Inspect("offboard")
	b.AwaitLoad(func() { require.NoError(t, b.Keyboard.Type(input.Tab, input.Enter)) })
	require.Equal(t, client.StatusStale, l.agent.Approval(l.granted).Status)
	b.Inspect("offboarded")
	b.inspectAt("people", "/admin/people")
}

func TestOffboardingNeedsNoJavaScript(t *testing.T) {
	l := withLeaver(t)
	b := l.browseAs("ada", (*browser.Page).DisableJavaScript)
	b.Visit(l.URL + "/admin/people?q=sam")
	b.Follow("#people a")
	b.Click("[popovertarget=offboard-]")
	b.Follow("button[value=offboard]")
	l.token.Get("/api/v1/me").Want(http.StatusUnauthorized)
}

func TestClientsAndNotificationsAreAccessible(t *testing.T) {
	o := openOffice(t, withSlack(t, "ada"))
	gone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }))
	t.Cleanup(gone.Close)
	agent := o.Client("refund-agent")
	page := "/admin/clients/" + o.clientNamed("refund-agent").ID
	send(o.ada, page, "set-webhook", "client", "refund-agent", "url", gone.URL).Want(http.StatusOK)
	o.Approver("sam", "approver").Approve(agent.Open(call("refund")))
	o.AwaitJobs()

	b := o.browseAs("ada")
	b.inspectAt("clients", "/admin/clients")
	b.Type("#client", "prometheus")
	b.Click("[name=scope][value=metrics]")
	b.Follow("button[value=create-key]")
	require.Equal(t, []string{"metrics"}, o.clientNamed("prometheus").Keys[0].Scopes)
	b.Visit(o.URL + page)
	b.Click("[popovertarget^=rotate-key]")
	b.Inspect("rotate")
	b.Follow("button[value=rotate-key]")
	b.Inspect("client")
	b.Click("[popovertarget^=revoke-key]")
	require.Contains(t, b.Text(":popover-open"), "This voids 1 open request,")
	b.Inspect("revoke")
	b.Follow(":popover-open button[value=revoke-key]")
	require.Equal(t, 1, o.Count("approvals WHERE stale_reason = 'key_revoked'"))
	b.Visit(o.URL + "/admin/notifications")
	b.Follow("button[value=send-test]")
	b.Inspect("notifications")
}
