package pages_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func (d desk) report(release client.Verdict, report string) {
	d.t.Helper()
	d.agent.Post("/api/v1/executions/"+release.ExecutionID+"/outcome", report).Want(http.StatusOK)
}

func executions(who portaltest.Caller, query string) client.ExecutionList {
	return portaltest.Decode[client.ExecutionList](who.Get("/api/v1/executions?" + query).Want(http.StatusOK))
}

func TestEachSettleFormNamesItsCall(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.sam.Approve(d.agent.Open(scope)).ApprovalID
	d.consume(id, scoped(1))
	second := d.consume(id, scoped(2))
	d.Advance(6 * time.Minute)
	b := d.browse(path(id))
	b.Inspect("two-unknown-outcomes")
	require.Contains(t, b.Text("#executions .member:has(#settle-"+second.ExecutionID+")"), "ord_2")

	b.inspectAt("inbox-with-outcomes", "/")
	entry := "#execution-" + second.ExecutionID
	require.Contains(t, b.Text(entry), "ord_2")
	b.Click(entry + " summary")
	b.Click(entry + " [value=failed]")
	b.Follow(entry + " button")
	require.Equal(t, "Inbox", b.Text("h1"))
	require.Contains(t, b.Text("#outcomes"), "ord_1")
	require.NotContains(t, b.Text("#outcomes"), "ord_2")
	require.Equal(t, second.ExecutionID, executions(d.sam, "status=failed").Items[0].ExecutionID)
}

func TestUnknownOutcomesAreListedMaskedForThoseWhoMaySeeThem(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish(deskPolicy + "  - {name: lookups, tool: lookup, effect: allow, redact: [/card_number]}\n")
	fay := d.Approver("fay", "finance")
	fay.Approve(d.sam.Approve(d.agent.Open(payout)).ApprovalID)
	approved, allowed := d.agent.Check(payout).Released(), d.agent.Check(`{"tool":"lookup","arguments":{"card_number":"`+cardNumber+`"}}`).Released()
	for _, release := range []client.Verdict{approved, allowed} {
		d.report(release, `{"status":"unknown","detail":"Timed out on `+cardNumber+`"}`)
	}
	d.agent.Check(`{"tool":"lookup"}`).Released()

	auditor := d.Approver("aud", "auditor")
	for name, c := range map[string]struct {
		who           portaltest.Caller
		sees, settles []string
	}{
		"approver": {fay, []string{"payouts"}, []string{"payouts"}}, "requester": {d.Person("dana"), []string{"payouts"}, nil},
		"auditor": {auditor, []string{"lookups", "payouts"}, nil}, "client": {d.agent, []string{"lookups", "payouts"}, nil},
		"stranger": {d.Person("stranger"), nil, nil}, "other client": {d.Client("other"), nil, nil},
	} {
		for query, want := range map[string][]string{"status=unknown": c.sees, "waiting_for_me=true": c.settles} {
			var rules []string
			for _, call := range executions(c.who, query).Items {
				rules = append(rules, call.Rule)
				require.Contains(t, string(call.ArgumentsSummary), "[redacted]")
				require.NotContains(t, string(call.ArgumentsSummary)+call.Detail, cardNumber)
			}
			require.Equal(t, want, rules, "%s, %s", name, query)
		}
	}
	first := executions(auditor, "status=unknown&limit=1")
	rest := executions(auditor, "status=unknown&limit=1&cursor="+*first.NextCursor)
	require.Equal(t, approved.ExecutionID, rest.Items[0].ExecutionID)
	require.Nil(t, rest.NextCursor)
	require.Len(t, executions(auditor, "tool=lookup&client=refund-agent").Items, 2)
	auditor.Get("/api/v1/executions?cursor=nonsense").Want(http.StatusUnprocessableEntity)
	require.NotContains(t, auditor.Get("/outcomes").Want(http.StatusOK).Body, "Record outcome")
	require.NotContains(t, fay.Get(path(approved.ApprovalID)).Body, cardNumber)

	admin := d.Person("root", portaltest.AdminGroup)
	inbox := d.read(admin, "/").text("outcomes")
	require.Contains(t, inbox, "by the rule lookups")
	require.NotContains(t, inbox, "send_payout", "an admin cannot settle what others approved")
	form := admin.With("Content-Type", "application/x-www-form-urlencoded")
	form.Post("/outcomes?in=inbox", "status=failed&execution_id="+allowed.ExecutionID).Want(http.StatusSeeOther)
	late := form.Post("/outcomes?in=inbox", "status=succeeded&reason=my+words&execution_id="+allowed.ExecutionID).Want(http.StatusConflict)
	require.Contains(t, late.Body, "my words")
}
