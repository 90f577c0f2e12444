package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
)

func (b tab) inspectAt(name, path string) {
	b.Visit(b.d.URL + path)
	b.Inspect(name)
}

func TestListsAndMessagesAreAccessible(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	b := d.browse("/")
	b.press('?')
	b.Inspect("empty-with-keys")
	d.sam.Decide(d.agent.Open(refund("ord_1", 0)), client.Deny, "").Want(http.StatusOK)
	approved := d.sam.Approve(d.agent.Open(refund("ord_2", 0))).ApprovalID
	for _, call := range []string{refund("ord_4471", 0), payout, scope, batchOf(3), `{"tool":"restart_service","arguments":{"name":"billing"},"ttl_seconds":100}`} {
		d.agent.Open(call)
	}
	b.inspectAt("inbox", "/")
	b.inspectAt("decided", path(approved)+"?decided="+approved)
	b.inspectAt("history", "/history?client=refund-agent")
	b.inspectAt("for-me", "/for-me")
	b.ExpectStatus(http.StatusNotFound, http.StatusUnauthorized)
	b.inspectAt("not-found", path("missing"))
	b.Visit(d.URL + path(d.agent.Open(refund("ord_3", 0))))
	b.Type("#reason", "The photo shows another lamp.")
	b.MustSetCookies()
	b.MustElement("#session .notice")
	b.Follow("#deny")
	b.Inspect("session-ended")
	b.inspectAt("signed-out", "/auth/signed-out")
}

func TestRequestsAreAccessibleInEveryState(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Person("lee", "support_lead")
	d.Approver("fay", "finance")
	d.MapGroup("support_lead", "owner")
	read := fmt.Sprintf(`{"observed_at":%q,`, time.Now().Format(time.RFC3339))
	id := d.agent.Open(strings.Replace(refund("ord_4471", 0), "{", read, 1))
	b := d.browse(path(id))
	b.Inspect("request")

	d.sam.Approve(id)
	release := d.agent.Check(refund("ord_4471", 0)).Released()
	d.Advance(6 * time.Minute)
	b.inspectAt("unknown-outcome", path(id))
	assert.Contains(t, b.Text("#unknown"), "Nobody knows whether the call ran")

	d.agent.Post("/api/v1/executions/"+release.ExecutionID+"/outcome", `{"status":"succeeded","reference":"re_77"}`).Want(http.StatusOK)
	denied := d.agent.Open(refund("ord_2", 0))
	d.sam.Decide(denied, client.Deny, "Not enough evidence").Want(http.StatusOK)
	b.inspectAt("denied", path(denied))
	b.inspectAt("warnings", path(d.agent.Open(refund("ord_4471", 4500))))
	assert.Contains(t, b.Text("#changes"), "/preconditions/refunded_minor")
	assert.Contains(t, b.Text("#earlier-releases"), "re_77")
	assert.Contains(t, b.Text("#denials"), "Not enough evidence")

	b.Visit(d.URL + path(d.agent.Open(strings.Replace(payout, "Acme", `Acme\u202e`, 1))))
	b.Click(".chip")
	b.Click("#confirmed")
	b.ExpectStatus(http.StatusUnprocessableEntity)
	b.Follow("#approve")
	b.Click("summary")
	b.Inspect("refused-with-override")
	b.inspectAt("batch", path(d.agent.Open(batchOf(3))))
	b.inspectAt("granted-scope", path(d.sam.Approve(d.agent.Open(scope)).ApprovalID))
}

func TestAnErasedRequestIsAccessible(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.sam.Approve(d.agent.Open(refund("ord_4471", 0))).ApprovalID
	d.agent.Check(refund("ord_4471", 0)).Released()
	d.Advance(2 * time.Hour)
	assert.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	b := d.browse(path(id))
	b.Inspect("erased")
	assert.NotContains(t, b.Text("main"), "ord_4471")
}
