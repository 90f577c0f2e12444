package gate_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
)

func TestAGrantIsJudgedUnderThePolicyInForceAtRelease(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	replica := d.Replica()
	for name, c := range map[string]struct {
		policy string
		stale  client.Code
	}{
		"an unrelated edit": {desk.RefundRule(desk.ByLead+", risk: high") + "  - {name: other, tool: other, effect: deny}", ""},
		"a renamed rule":    {"default: {" + desk.ByLead + "}", ""},
		"now allowed":       {desk.RefundRule("effect: allow"), ""},
		"another role":      {desk.RefundRule("require: [{role: finance}]"), client.CodePolicyChanged},
		"one more person":   {desk.RefundRule("require: [{role: lead, count: 2}]"), client.CodePolicyChanged},
		"another channel":   {desk.RefundRule(desk.ByLead + ", channels: [slack]"), client.CodePolicyChanged},
		"now denied":        {desk.RefundRule("effect: deny"), client.CodePolicyDenied},
	} {
		d.Run(name, func(t *testing.T, d desk.Desk) {
			d.Publish(desk.RefundRule(desk.ByLead))
			agent, id := d.Agent.At(replica.Address), d.Agent.Open(desk.RefundOf(100))
			agent.Consume(desk.RefundOf(100)).Refused(client.CodePending)
			d.Lead.Approve(id)
			version := d.Publish(c.policy)
			if c.stale == "" {
				release := agent.Consume(desk.RefundOf(100)).Released()
				require.Equal(t, id, release.ApprovalID)
				require.Equal(t, version, release.PolicyVersion)
				return
			}
			require.Contains(t, agent.Consume(desk.RefundOf(100)).Refused(c.stale).Detail, fmt.Sprint("version ", version))
			d.Publish(desk.RefundRule(desk.ByLead))
			d.WantStale(id, c.stale)
			require.Equal(t, c.stale, agent.Check(desk.RefundOf(100)).Refused(client.CodePending).Previous.Code)
		})
	}
}

func TestPublishingReroutesPendingRequests(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: lead, count: 2}]"))
	fin, id := d.Approver("fin", "finance"), d.Agent.Open(desk.RefundOf(100))
	deadline := d.Lead.Approve(id).ExpiresAt

	version := d.Publish(desk.RefundRule("require: [{role: finance}], decide_within: 9h"))
	require.Equal(t, []string{id}, desk.ListedFor(fin, "waiting_for_me=true"))
	require.Empty(t, desk.ListedFor(d.Lead, ""))
	require.Equal(t, deadline, d.WantStatus(id, client.StatusPending).ExpiresAt)
	d.Approver("lou", "lead").Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	decisions := fin.Approve(id).Decisions
	require.Equal(t, []int{version - 1, version}, []int{decisions[0].PolicyVersion, decisions[1].PolicyVersion})
	d.Agent.Consume(desk.RefundOf(100)).Released()

	id = d.Agent.Open(desk.RefundOf(200))
	d.Publish(desk.RefundRule("effect: allow"))
	require.Equal(t, id, d.Agent.Check(desk.RefundOf(200)).Refused(client.CodePending).ApprovalID)
	d.Publish(desk.RefundRule("effect: deny"))
	d.WantStale(id, client.CodePolicyDenied)
}

func TestAConditionThatFailsNeverFallsThrough(t *testing.T) {
	d := desk.Open(t, "default: {effect: allow}\n"+desk.RefundRule("when: arguments.amount > 2500, "+desk.ByLead))
	for _, arguments := range []string{`{}`, `{"amount":"9000"}`, `{"amount":null}`, `{"amount":1,"Amount":9000}`} {
		require.Contains(t, d.Agent.Check(desk.RefundOf(0, `"arguments":`+arguments)).Refused(client.CodePolicyError).Detail, "refunds")
	}
	d.Agent.Check(`{"tool":"refund","arguments":{"amount":1`).Want(http.StatusBadRequest)
	d.Agent.Check(`{"tool":"refund","arguments":{"amount":9000,"amount":1}}`).Want(http.StatusBadRequest)
	d.Agent.Check(`{"tool":"refund","arguments":[]}`).Want(http.StatusUnprocessableEntity)
	require.Zero(t, d.Count("executions"))
}

func TestACallThatARuleAllows(t *testing.T) {
	d := desk.Open(t, "default: {"+desk.ByLead+"}\n"+desk.RefundRule("effect: allow"))
	require.Empty(t, d.Agent.Check(desk.RefundOf(1)).Released().ApprovalID)
	require.Equal(t, 1, d.Count("events WHERE type = 'tool_call_allowed'"))
	d.Agent.Consume(desk.RefundOf(1)).Refused(client.CodeNotApproved)

	id := d.Agent.Check(desk.RefundOf(1, `"require_approval":true`)).Refused(client.CodePending).ApprovalID
	require.Equal(t, []client.Seat{{Role: "lead", Count: 1}}, d.Agent.Approval(id).Require)
	d.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending)
	d.Lead.Approve(id)
	require.Equal(t, id, d.Agent.Check(desk.RefundOf(1)).Released().ApprovalID)

	d.Denied(desk.RefundOf(2))
	d.Agent.Check(desk.RefundOf(2)).Refused(client.CodeDenied)
}

// Each step adds a reason to refuse that outranks all before it.
func TestTheOrderOfJudgement(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	call := desk.RefundOf(100, desk.InRun, `"idempotency_key":"k"`)
	elsewhere := func(n int) string { return desk.Amended(call, fmt.Sprintf(`"run_id":"other_%d"`, n)) }
	d.Granted(call)
	toDeny, unsure := d.Agent.Open(elsewhere(2)), d.Released(desk.RefundOf(100)).ExecutionID
	desk.ReportAs(d.Agent, unsure, client.Unknown).Want(http.StatusOK)
	d.Agent.Check(call).Refused(client.CodeOutcomeUnknown)

	d.Lead.Decide(toDeny, client.Deny, "").Want(http.StatusOK)
	d.Agent.Check(call).Refused(client.CodeDenied)

	d.Publish(desk.RefundRule("effect: deny"))
	d.Agent.Check(call).Refused(client.CodePolicyDenied)

	d.Publish(desk.RefundRule(desk.ByLead))
	desk.LiftAs(d.Lead, toDeny).Want(http.StatusOK)
	desk.ReportAs(d.Agent, unsure, client.Failed).Want(http.StatusOK)
	d.Released(elsewhere(1))
	d.Publish(desk.RefundRule("effect: deny"))
	d.Agent.Check(call).Refused(client.CodeAlreadyConsumed)

	d.Agent.Post("/api/v1/runs/run_1/cancel", "").Want(http.StatusOK)
	d.Agent.Check(call).Refused(client.CodeCanceled)
}
