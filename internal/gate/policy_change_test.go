package gate_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestAGrantIsJudgedUnderThePolicyInForceAtRelease(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	replica := d.Replica()
	for name, c := range map[string]struct {
		policy string
		stale  client.Code
	}{
		"an unrelated edit": {refundRule(byLead+", risk: high") + "  - {name: other, tool: other, effect: deny}", ""},
		"a renamed rule":    {"default: {" + byLead + "}", ""},
		"now allowed":       {refundRule("effect: allow"), ""},
		"another role":      {refundRule("require: [{role: finance}]"), client.CodePolicyChanged},
		"one more person":   {refundRule("require: [{role: lead, count: 2}]"), client.CodePolicyChanged},
		"another channel":   {refundRule(byLead + ", channels: [slack]"), client.CodePolicyChanged},
		"now denied":        {refundRule("effect: deny"), client.CodePolicyDenied},
	} {
		d.run(name, func(t *testing.T, d desk) {
			d.Publish(refundRule(byLead))
			agent, id := d.agent.At(replica.Address), d.agent.Open(refundOf(100))
			agent.Consume(refundOf(100)).Refused(client.CodePending)
			d.lead.Approve(id)
			version := d.Publish(c.policy)
			if c.stale == "" {
				release := agent.Consume(refundOf(100)).Released()
				require.Equal(t, id, release.ApprovalID)
				require.Equal(t, version, release.PolicyVersion)
				return
			}
			require.Contains(t, agent.Consume(refundOf(100)).Refused(c.stale).Detail, fmt.Sprint("version ", version))
			d.Publish(refundRule(byLead))
			d.wantStale(id, c.stale)
			require.Equal(t, c.stale, agent.Check(refundOf(100)).Refused(client.CodePending).Previous.Code)
		})
	}
}

func TestPublishingReroutesPendingRequests(t *testing.T) {
	d := openDesk(t, refundRule("require: [{role: lead, count: 2}]"))
	fin, id := d.Approver("fin", "finance"), d.agent.Open(refundOf(100))
	deadline := d.lead.Approve(id).ExpiresAt

	version := d.Publish(refundRule("require: [{role: finance}], decide_within: 9h"))
	require.Equal(t, []string{id}, listedFor(fin, "waiting_for_me=true"))
	require.Empty(t, listedFor(d.lead, ""))
	require.Equal(t, deadline, d.wantStatus(id, client.StatusPending).ExpiresAt)
	d.Approver("lou", "lead").Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	decisions := fin.Approve(id).Decisions
	require.Equal(t, []int{version - 1, version}, []int{decisions[0].PolicyVersion, decisions[1].PolicyVersion})
	d.agent.Consume(refundOf(100)).Released()

	id = d.agent.Open(refundOf(200))
	d.Publish(refundRule("effect: allow"))
	require.Equal(t, id, d.agent.Check(refundOf(200)).Refused(client.CodePending).ApprovalID)
	d.Publish(refundRule("effect: deny"))
	d.wantStale(id, client.CodePolicyDenied)
}

func TestAConditionThatFailsNeverFallsThrough(t *testing.T) {
	d := openDesk(t, "default: {effect: allow}\n"+refundRule("when: arguments.amount > 2500, "+byLead))
	for _, arguments := range []string{`{}`, `{"amount":"9000"}`, `{"amount":null}`, `{"amount":1,"Amount":9000}`} {
		require.Contains(t, d.agent.Check(refundOf(0, `"arguments":`+arguments)).Refused(client.CodePolicyError).Detail, "refunds")
	}
	d.agent.Check(`{"tool":"refund","arguments":{"amount":1`).Want(http.StatusBadRequest)
	d.agent.Check(`{"tool":"refund","arguments":{"amount":9000,"amount":1}}`).Want(http.StatusBadRequest)
	d.agent.Check(`{"tool":"refund","arguments":[]}`).Want(http.StatusUnprocessableEntity)
	require.Zero(t, d.Count("executions"))
}

func TestACallThatARuleAllows(t *testing.T) {
	d := openDesk(t, "default: {"+byLead+"}\n"+refundRule("effect: allow"))
	require.Empty(t, d.agent.Check(refundOf(1)).Released().ApprovalID)
	require.Equal(t, 1, d.Count("events WHERE type = 'tool_call_allowed'"))
	d.agent.Consume(refundOf(1)).Refused(client.CodeNotApproved)

	id := d.agent.Check(refundOf(1, `"require_approval":true`)).Refused(client.CodePending).ApprovalID
	require.Equal(t, []client.Seat{{Role: "lead", Count: 1}}, d.agent.Approval(id).Require)
	d.agent.Check(refundOf(1)).Refused(client.CodePending)
	d.lead.Approve(id)
	require.Equal(t, id, d.agent.Check(refundOf(1)).Released().ApprovalID)

	d.denied(refundOf(2))
	d.agent.Check(refundOf(2)).Refused(client.CodeDenied)
}

// Each step adds a reason to refuse that outranks all before it.
func TestTheOrderOfJudgement(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	call := refundOf(100, inRun, `"idempotency_key":"k"`)
	elsewhere := func(n int) string { return amended(call, fmt.Sprintf(`"run_id":"other_%d"`, n)) }
	d.granted(call)
	toDeny, unsure := d.agent.Open(elsewhere(2)), d.released(refundOf(100)).ExecutionID
	reportAs(d.agent, unsure, client.Unknown).Want(http.StatusOK)
	d.agent.Check(call).Refused(client.CodeOutcomeUnknown)

	d.lead.Decide(toDeny, client.Deny, "").Want(http.StatusOK)
	d.agent.Check(call).Refused(client.CodeDenied)

	d.Publish(refundRule("effect: deny"))
	d.agent.Check(call).Refused(client.CodePolicyDenied)

	d.Publish(refundRule(byLead))
	liftAs(d.lead, toDeny).Want(http.StatusOK)
	reportAs(d.agent, unsure, client.Failed).Want(http.StatusOK)
	d.released(elsewhere(1))
	d.Publish(refundRule("effect: deny"))
	d.agent.Check(call).Refused(client.CodeAlreadyConsumed)

	d.agent.Post("/api/v1/runs/run_1/cancel", "").Want(http.StatusOK)
	d.agent.Check(call).Refused(client.CodeCanceled)
}
