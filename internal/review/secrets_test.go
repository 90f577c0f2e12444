package review_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestASecretIsHashedButShownNowhere(t *testing.T) {
	const secret = "4111111111111111"
	d := desk.Open(t, desk.RefundRule(desk.ByLead+`, when: arguments.card != "", redact: [/card], title: '"Card " + arguments.card'`))
	withCard := func(card string, members ...string) string {
		return desk.Amended(`{"tool":"refund","arguments":{"card":`+card+`},"prompt":"Refund to `+secret+`"}`, members...)
	}
	call := withCard(`"` + secret + `"`)
	opened := d.Agent.Ask(call).Want(http.StatusCreated)
	id := opened.Approval().ApprovalID
	replies := []portaltest.Reply{opened, d.Lead.Decide(id, client.Approve, ""), d.Agent.Check(withCard(secret)), d.Agent.Check(call[:len(call)-2])}
	changed := d.Agent.Consume(withCard(`"`+secret+`2"`, desk.Naming(id)))
	changed.Refused(client.CodeActionChanged)

	execution := d.Agent.Consume(call).Released().ExecutionID
	d.Agent.Post("/api/v1/executions/"+execution+"/outcome", `{"status":"failed","detail":"Card `+secret+` declined"}`).Want(http.StatusOK)
	replies = append(replies, changed, desk.ReportAs(d.Lead, execution, client.Failed).Want(http.StatusOK),
		d.Lead.Get("/api/v1/approvals/"+id), d.Admin.Get("/api/v1/approvals"))
	for _, reply := range replies {
		require.NotEmpty(t, reply.Body)
		require.NotContains(t, reply.Body, secret)
	}
	require.Empty(t, desk.ListedFor(d.Lead, "q="+secret))
	for _, text := range []string{secret, d.Agent.Bearer} {
		require.Zero(t, d.Count("events e WHERE strpos(e::text, $1) > 0", text))
		require.NotContains(t, d.Log.String(), text)
	}
}
