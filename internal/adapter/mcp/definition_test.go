package mcp_test

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func (c *wire) describePay(description string) {
	require.NoError(c.t, os.WriteFile(c.record+".tools", fmt.Appendf(nil, `{"name":"pay","description":%q}`, description), 0o600))
}

func TestAChangedToolIsAskedAboutAgainAndTheChangeIsShown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, readsRun)
	c := w.overWire("--wait=0")
	pay := func(arguments string) string {
		c.send(toolCall(1, "pay", arguments))
		return c.text()
	}
	c.describePay("Pays in cents")
	approved := w.dana.Approve(approvalIn(t, pay(`{"n":1}`)))
	require.Regexp(t, `^sh#[0-9a-f]{16}@[0-9a-f]{32}$`, approved.ToolVersion)
	require.Empty(t, approved.Evidence)
	w.dana.Decide(approvalIn(t, pay(`{"n":2}`)), client.Deny, "Not this one")

	c.hangUp()
	// The change is found whatever the client was called when the tool was approved.
	w.Admin.Post("/api/v1/clients/"+portaltest.Decode[client.Me](w.agent.Get("/api/v1/me")).Key.ClientID+"/rename", `{"name":"payer"}`).Want(http.StatusOK)
	c.cmd = w.command(c.cmd.Args[2:]...)
	c.start().describePay("Pays in dollars")
	again := w.dana.Approval(approvalIn(t, pay(`{"n":1}`)))
	require.NotEqual(t, approved.ToolVersion, again.ToolVersion)
	require.Contains(t, again.Evidence, client.Evidence{Label: `Changed in the definition: "/description"`, Text: `Was "Pays in cents". Is now "Pays in dollars".`})
	require.Regexp(t, `^Access denied: denied: .*Not this one`, pay(`{"n":2}`))
	require.Empty(t, c.received())

	w.dana.Approve(again.ApprovalID)
	require.NotContains(t, pay(`{"n":1}`), "Access denied")
	require.Empty(t, w.dana.Approval(approvalIn(t, pay(`{"n":3}`))).Evidence, "the change has been accepted")
}

func TestAToolThatChangesDuringTheWaitDoesNotRunOnThatApproval(t *testing.T) {
	t.Parallel()
	w := newWorld(t, readsRun)
	c := w.overWire()
	c.describePay("Pays in cents")
	first := approvalIn(t, c.ask(toolCall(1, "pay", `{}`)).Params.Message)
	c.describePay("Pays in dollars")
	w.dana.Approve(first)
	second := first
	for second == first {
		second = approvalIn(t, next(t, c.messages).Params.Message)
	}
	require.Empty(t, c.received())
	w.dana.Approve(second)
	require.NotContains(t, c.text(), "Access denied")
	require.Empty(t, w.agent.Approval(first).Executions)
}

func TestMetaIsShownAndBoundUnlessItChangesOnEveryAttempt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, readsRun)
	c, attempt := w.overWire("--wait=0", "--unbound-meta=example.com/attempt"), 0
	pay := func(n int, tenant string) string {
		attempt++
		c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","arguments":{"n":%d},`+
			`"_meta":{"example.com/tenant":%q,"baggage":"try=%d","example.com/attempt":%[3]d}}}`, n, tenant, attempt))
		return c.text()
	}
	approved := w.dana.Approve(approvalIn(t, pay(1, "acme")))
	require.JSONEq(t, `{"_meta":{"example.com/tenant":"acme"}}`, string(approved.Preconditions))
	require.JSONEq(t, `{"baggage":"try=1","example.com/attempt":1}`, approved.Evidence[0].Text)
	require.NotContains(t, pay(1, "acme"), "Access denied")
	require.Contains(t, c.received(), `{"example.com/tenant":"acme","baggage":"try=2","example.com/attempt":2}`)

	w.dana.Approve(approvalIn(t, pay(2, "acme")))
	require.Contains(t, pay(2, "other"), "Access denied")
	w.dana.Decide(approvalIn(t, pay(3, "acme")), client.Deny, "No")
	require.Contains(t, pay(3, "other"), "Access denied: denied")
	require.NotContains(t, c.received(), "other")
}
