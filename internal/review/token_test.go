package review_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// wantNoSay checks that a token can neither vote, lift a denial nor settle an outcome, though its owner's session can.
func wantNoSay(d desk.Desk, token, owner portaltest.Caller, members ...string) {
	d.T.Helper()
	refused := func(reply portaltest.Reply) {
		d.T.Helper()
		require.Contains(d.T, reply.Problem(http.StatusForbidden, client.CodeNotEligible).Detail, "token")
	}
	call := desk.RefundOf(1, members...)
	id := d.Agent.Open(call)
	for _, choice := range []client.Choice{client.Approve, client.Deny, client.Override} {
		refused(token.Decide(id, choice, "Because"))
	}
	require.Empty(d.T, token.Approval(id).Decisions)
	require.Contains(d.T, token.Get("/api/v1/approvals/"+id+"/review").Want(http.StatusOK).Body, `"approve":false`)

	owner.Decide(id, client.Deny, "No").Want(http.StatusOK)
	refused(desk.LiftAs(token, id))
	desk.LiftAs(owner, id).Want(http.StatusOK)

	owner.Approve(d.Agent.Open(call))
	execution := d.Agent.Consume(call).Released().ExecutionID
	desk.ReportAs(d.Agent, execution, client.Unknown).Want(http.StatusOK)
	refused(desk.ReportAs(token, execution, client.NotSubmitted))
	desk.ReportAs(owner, execution, client.NotSubmitted).Want(http.StatusOK)
}

func TestATokenDecidesOnlyIfMadeTo(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", override_role: lead, channels: [web, api]"))
	issued := portaltest.Decode[client.IssuedToken](d.Lead.Post("/api/v1/tokens", `{"name":"reader"}`).Want(http.StatusCreated))
	require.False(t, issued.Decide)
	reader := d.Nobody()
	reader.Bearer = issued.Token
	wantNoSay(d, reader, d.Lead)
	reader.Post("/api/v1/tokens", `{"name":"stronger","decide":true}`).Problem(http.StatusForbidden, client.CodeForbidden)
	require.Equal(t, client.StatusGranted, d.Lead.WithToken().Approve(d.Agent.Open(desk.RefundOf(2))).Status)
}

func TestATokenDecidesForItsOwnerOnlyWhereTheRuleListsTheAPI(t *testing.T) {
	const byOwner = "require: [{role: requester}], override_role: owner"
	d := desk.Open(t, "default: {channels: [web, api]}\n"+desk.RefundRule(byOwner))
	dana := d.Approver("dana", "owner")
	token := dana.WithToken()
	wantNoSay(d, token, dana, `"on_behalf_of":"Dana@Example.com"`)

	id := d.Agent.Open(desk.RefundOf(2, desk.ForDana))
	d.Publish(desk.RefundRule(byOwner + ", channels: [web, slack, api]"))
	require.Equal(t, client.StatusGranted, token.Approve(id).Status)
}
