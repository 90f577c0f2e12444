package review_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAQuorumIsMetInAnyOrder(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance))
	both, fin, otherLead := d.Approver("bo", "lead", "finance"), d.Approver("fin", "finance"), d.Approver("lou", "lead")
	for i, voters := range [][]portaltest.Caller{
		{d.Lead, fin}, {fin, d.Lead}, {both, d.Lead}, {both, fin}, {fin, both}, {d.Lead, otherLead, fin}, {both, both.WithToken(), fin},
	} {
		id := d.Agent.Open(desk.RefundOf(i))
		for _, voter := range voters {
			d.Agent.Consume(desk.RefundOf(i)).Refused(client.CodePending)
			voter.Approve(id)
		}
		d.Agent.Consume(desk.RefundOf(i)).Released()
	}

	id := d.Agent.Open(desk.RefundOf(100))
	both.Approve(id)
	decisions := d.Lead.Approve(id).Decisions
	require.Equal(t, []string{"finance", "lead"}, []string{decisions[0].Role, decisions[1].Role})

	id = d.Agent.Open(desk.RefundOf(200))
	together := desk.InBackground(4, func(i int) portaltest.Reply {
		return []portaltest.Caller{d.Lead, fin}[i%2].Decide(id, client.Approve, "")
	})()
	require.Equal(t, map[string]int{"200": 4}, desk.Tallied(together))
	require.Equal(t, []string{"tool_call_require_approval", "decision_recorded", "decision_recorded", "approval_granted"}, d.EventTypes(id))
}

func TestADecisionCanBeRepeatedButNotChanged(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance))
	fin, id := d.Approver("fin", "finance"), d.Agent.Open(desk.RefundOf(100))
	first := d.Lead.Approve(id)
	require.Equal(t, first, d.Lead.Decide(id, client.Approve, "Again").Want(http.StatusOK).Approval())
	d.Lead.Decide(id, client.Deny, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
	fin.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"approve","operation_hash":"00"}`).Problem(http.StatusConflict, client.CodeApprovalConflict)

	denied := fin.Decide(id, client.Deny, "No").Want(http.StatusOK).Approval()
	require.Equal(t, client.StatusDenied, denied.Status)
	require.Equal(t, denied, fin.Decide(id, client.Deny, "No").Want(http.StatusOK).Approval())
	fin.Decide(id, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
	require.Contains(t, d.Approver("fay", "finance").Decide(id, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided).Detail, fin.Email)
}

func TestOpposedDecisionsHaveOneOutcome(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	lou := d.Approver("lou", "lead")
	for i := range 5 {
		id := d.Agent.Open(desk.RefundOf(i))
		denial := desk.InBackground(1, func(int) portaltest.Reply { return lou.Decide(id, client.Deny, "") })
		winner, loser := d.Lead.Decide(id, client.Approve, ""), denial()[0]
		if winner.Status != http.StatusOK {
			winner, loser = loser, winner
		}
		decisions := d.Agent.Approval(id).Decisions
		require.Equal(t, winner.Want(http.StatusOK).Approval().Decisions, decisions)
		require.Contains(t, loser.Problem(http.StatusConflict, client.CodeApprovalDecided).Detail, decisions[0].Email)
	}
}

func TestWhoMayDecide(t *testing.T) {
	d := desk.Open(t, `rules:
  - {name: confirmed, tool: confirmed, require: [{role: requester}, {role: lead}]}
  - {name: web, tool: web, channels: [web], require: [{role: lead}]}
  - {name: refunds, require: [{role: lead, count: 2}], override_role: owner}`)
	dana, owner := d.Approver("dana", "lead"), d.Approver("olga", "owner")
	d.Run("not the person it is for", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.RefundOf(1, `"on_behalf_of":" Dana@Example.com "`))
		dana.In(t).Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
		require.Empty(t, d.WantStatus(id, client.StatusPending).Decisions)
	})
	d.Run("the requester fills only that seat", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.Amended(`{"tool":"confirmed"}`, desk.ForDana))
		require.Equal(t, "requester", dana.In(t).Approve(id).Decisions[0].Role)
		d.WantStatus(id, client.StatusPending)
		require.Equal(t, client.StatusGranted, d.Lead.Approve(id).Status)

		id = d.Agent.Open(`{"tool":"confirmed","on_behalf_of":"sam@example.com"}`)
		d.Lead.Approve(id)
		require.Equal(t, client.StatusPending, dana.In(t).Approve(id).Status)
	})
	d.Run("only through the rule's channels", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(`{"tool":"web"}`)
		d.Lead.WithToken().Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
		require.Equal(t, "web", d.Lead.Approve(id).Decisions[0].Channel)
	})
	d.Run("an override, even of one's own request", func(t *testing.T, d desk.Desk) {
		call, owner := desk.RefundOf(1, `"on_behalf_of":"olga@example.com"`), owner.In(t)
		id := d.Agent.Open(call)
		d.Lead.Decide(id, client.Override, "Outage").Problem(http.StatusForbidden, client.CodeNotEligible)
		owner.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
		owner.Decide(id, client.Override, " ").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
		require.Equal(t, client.Override, owner.Decide(id, client.Override, "Outage").Want(http.StatusOK).Approval().Decisions[0].Decision)
		d.Agent.Consume(call).Released()
		require.Equal(t, []string{"tool_call_require_approval", "approval_overridden", "approval_granted", "approval_consumed"}, d.EventTypes(id))
		owner.Decide(d.Agent.Open(`{"tool":"web"}`), client.Override, "Outage").Problem(http.StatusForbidden, client.CodeNotEligible)
	})
}
