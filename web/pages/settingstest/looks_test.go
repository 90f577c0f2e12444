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
	b.follow("button[value=" + subject + "]")
	return b
}

func (b tab) follow(selector string) { b.AwaitLoad(func() { b.Click(b.MustElement(selector)) }) }

func (b tab) inspectAt(name, path string) { b.Visit(b.url + path).Inspect(name) }

func TestTheProfileAndPeopleAreAccessible(t *testing.T) {
	l := withLeaver(t)
	l.Person("lee")
	l.Approver("fay", "finance", "approver")
	b := l.browseAs("sam")
	b.Type(b.MustElement("#token-name"), "Work laptop")
	b.Click(b.MustElement("[name=decide]"))
	b.follow("button[value=create-token]")
	require.Contains(t, b.MustElement("#tokens tbody").MustText(), "Decides")
	b.Click(b.MustElement("#claims summary"))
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
	b.follow("#people a")
	b.Click(b.MustElement("[popovertarget=offboard-]"))
	b.follow("button[value=offboard]")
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
	b.Type(b.MustElement("#client"), "prometheus")
	b.Click(b.MustElement("[name=scope][value=metrics]"))
	b.follow("button[value=create-key]")
	require.Equal(t, []string{"metrics"}, o.clientNamed("prometheus").Keys[0].Scopes)
	b.Visit(o.URL + page)
	b.Click(b.MustElement("[popovertarget^=rotate-key]"))
	b.Inspect("rotate")
	b.follow("button[value=rotate-key]")
	b.Inspect("client")
	b.Click(b.MustElement("[popovertarget^=revoke-key]"))
	require.Contains(t, b.MustElement(":popover-open").MustText(), "This voids 1 open request,")
	b.Inspect("revoke")
	b.follow(":popover-open button[value=revoke-key]")
	require.Equal(t, 1, o.Count("approvals WHERE stale_reason = 'key_revoked'"))
	b.Visit(o.URL + "/admin/notifications")
	b.follow("button[value=send-test]")
	b.Inspect("notifications")
}
