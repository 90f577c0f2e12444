package settingstest

import (
	"html"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const refundForDana = `{"tool":"refund","on_behalf_of":"dana@example.com"}`

func pressPause(b tab, reason string) {
	b.Click("[popovertarget=pause-]")
	b.Type("#pause- [name=reason]", reason)
	b.Follow("#pause- button[value=pause]")
}

func TestThePauseButtonsOfARequestAndOfTheActivityNeedNoJavaScript(t *testing.T) {
	o := openOffice(t)
	agent := o.Client("refund-agent")
	id := agent.Open(refundForDana)
	b := o.browseAs("ada", (*browser.Page).DisableJavaScript)
	b.Visit(o.URL + "/approvals/" + id)
	pressPause(b, "Refunding twice")
	agent.Check(call("other")).Refused(client.CodePaused)
	o.Client("other").Check(refundForDana).Refused(client.CodePending)

	b.Click("[popovertarget^=resume]")
	b.Follow("button[value=resume]")
	agent.Check(refundForDana).Refused(client.CodePending)

	b.Visit(o.URL + "/activity?client=other")
	pressPause(b, "Only this one")
	o.Client("other").Check(refundForDana).Refused(client.CodePaused)
	agent.Check(refundForDana).Refused(client.CodePending)
	b.Visit(o.URL + "/activity")
	pressPause(b, "Everything")
	agent.Check(refundForDana).Refused(client.CodePaused)
}

func TestPausingAndObservingAreAccessible(t *testing.T) {
	o := openOffice(t)
	agent := o.Client("refund-agent")
	id := agent.Open(refundForDana)
	b := o.browseAs("ada")
	b.Visit(o.URL + "/admin/observations")
	b.MustElement("select[name=client]").MustSelect("refund-agent")
	b.Follow("button[value=start-observing]")
	agent.Check(call("close_account")).Released()
	b.Inspect("observations")
	b.Follow("#observations a")
	require.Contains(t, b.Text("#report tbody"), "close_account")
	b.Inspect("observation")
	b.Follow("button[value=stop-observing]")
	agent.Check(call("close_account")).Refused(client.CodePending)

	change(o.ada, "/pauses", "pause", "reason", "Vendor outage", "tool", "send_emial")
	b.Visit(o.URL + "/admin/clients/" + o.clientNamed("refund-agent").ID)
	b.Click("[popovertarget=pause-]")
	b.Type("#pause- [name=reason]", "It is refunding the same orders twice")
	b.Inspect("pause-client")
	b.Follow("#pause- button[value=pause]")
	b.Inspect("pauses")
	b.inspectAt("paused-request", "/approvals/"+id)
}

func TestBannersShowToThoseWhomTheyConcern(t *testing.T) {
	o := openOffice(t)
	agent, dana, sam := o.Client("agent"), o.Person("dana"), o.Approver("sam", "approver")
	request := "/approvals/" + agent.Open(refundForDana)
	poll := regexp.MustCompile(`hx-get="([^"]+)"`).FindStringSubmatch(read(sam, request).Body)[1]
	polled := func() portaltest.Reply { return sam.With("HX-Request", "true").Get(html.UnescapeString(poll)) }
	polled().Want(http.StatusNoContent)
	require.Contains(t, read(dana, request).Body, "Pause all calls from agent made for you?")
	require.NotContains(t, read(sam, request).Body, "Pause all calls")

	refused := send(dana, "/pauses", "pause", "reason", "On <b>leave</b>", "client", "agnet").Want(http.StatusUnprocessableEntity)
	require.Contains(t, refused.Body, `value="On &lt;b&gt;leave&lt;/b&gt;"`)
	change(dana, "/pauses", "pause", "reason", "On <b>leave</b>", "client", "agent")
	require.Contains(t, o.text(read(dana, "/"), "paused"), "All calls from agent for dana@example.com are paused. dana@example.com: On <b>leave</b>")
	require.Contains(t, o.text(polled().Want(http.StatusOK), "request-paused"), "A pause stops this request.")
	for _, other := range []portaltest.Caller{sam, o.ada} {
		require.NotContains(t, read(other, "/").Body, `id="paused"`)
	}
	require.Contains(t, o.text(read(o.ada, "/pauses"), "pauses"), "dana@example.com")

	change(o.ada, "/pauses", "pause", "reason", "Incident")
	for _, everyone := range []portaltest.Caller{sam, o.ada} {
		require.Contains(t, o.text(read(everyone, "/profile"), "paused"), "All calls are paused. ada@example.com: Incident")
	}

	change(o.ada, "/admin/observations", "start-observing", "client", "agent", "seconds", "3600")
	require.Contains(t, o.text(read(o.ada, "/admin/policy"), "observing"), "Observing agent. Its calls run without approval until")
	o.Advance(time.Hour)
	require.NotContains(t, read(o.ada, "/admin/policy").Body, `id="observing"`)
}
