package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// wantNoSay checks that a token can neither vote, lift a denial nor settle an outcome, though its owner's session can.
func (d desk) wantNoSay(token, owner portaltest.Caller, members ...string) {
	d.t.Helper()
	refused := func(reply portaltest.Reply) {
		d.t.Helper()
		require.Contains(d.t, reply.Problem(http.StatusForbidden, client.CodeNotEligible).Detail, "token")
	}
	call := refundOf(1, members...)
	id := d.agent.Open(call)
	for _, choice := range []client.Choice{client.Approve, client.Deny, client.Override} {
		refused(token.Decide(id, choice, "Because"))
	}
	require.Empty(d.t, token.Approval(id).Decisions)
	require.Contains(d.t, token.Get("/api/v1/approvals/"+id+"/review").Want(http.StatusOK).Body, `"approve":false`)

	owner.Decide(id, client.Deny, "No").Want(http.StatusOK)
	refused(liftAs(token, id))
	liftAs(owner, id).Want(http.StatusOK)

	owner.Approve(d.agent.Open(call))
	execution := d.agent.Consume(call).Released().ExecutionID
	reportAs(d.agent, execution, client.Unknown).Want(http.StatusOK)
	refused(reportAs(token, execution, client.NotSubmitted))
	reportAs(owner, execution, client.NotSubmitted).Want(http.StatusOK)
}

func TestATokenDecidesOnlyIfMadeTo(t *testing.T) {
	d := openDesk(t, refundRule(byLead+", override_role: lead, channels: [web, api]"))
	issued := portaltest.Decode[client.IssuedToken](d.lead.Post("/api/v1/tokens", `{"name":"reader"}`).Want(http.StatusCreated))
	require.False(t, issued.Decide)
	reader := d.Nobody()
	reader.Bearer = issued.Token
	d.wantNoSay(reader, d.lead)
	reader.Post("/api/v1/tokens", `{"name":"stronger","decide":true}`).Problem(http.StatusForbidden, client.CodeForbidden)
	require.Equal(t, client.StatusGranted, d.lead.WithToken().Approve(d.agent.Open(refundOf(2))).Status)
}

func TestATokenDecidesForItsOwnerOnlyWhereTheRuleListsTheAPI(t *testing.T) {
	const byRequester = "require: [{role: requester}], override_role: owner"
	d := openDesk(t, "default: {channels: [web, api]}\n"+refundRule(byRequester))
	dana := d.Approver("dana", "owner")
	token := dana.WithToken()
	d.wantNoSay(token, dana, `"on_behalf_of":"Dana@Example.com"`)

	id := d.agent.Open(refundOf(2, forDana))
	d.Publish(refundRule(byRequester + ", channels: [web, slack, api]"))
	require.Equal(t, client.StatusGranted, token.Approve(id).Status)
}
