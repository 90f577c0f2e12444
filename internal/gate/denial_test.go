package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestADenialSticks(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", allow_scope: true, deny_for: 20m"))
	d.Run("under any run or key", func(t *testing.T, d desk.Desk) {
		call := desk.RefundOf(100, desk.ForDana)
		earlier := d.Granted(desk.Amended(call, `"run_id":"earlier"`))
		id := d.Denied(call)
		for _, dodge := range []string{
			desk.ForDana, desk.InRun, desk.AsStep, `"idempotency_key":"k"`, `"tool_version":"2"`, `"on_behalf_of":"DANA@example.com "`, `"renew":true`, desk.Paid, `"run_id":"earlier"`,
		} {
			refusal := d.Agent.Check(desk.Amended(call, dodge)).Refused(client.CodeDenied)
			require.Equal(t, id, refusal.ApprovalID)
			require.False(t, refusal.Retryable)
			require.Regexp(t, "Already refunded.*Do not retry", refusal.Detail)
			require.Equal(t, id, d.Agent.Ask(desk.Amended(call, dodge)).Want(http.StatusOK).Approval().ApprovalID)
		}
		require.Equal(t, []string{id, earlier}, desk.ListedFor(d.Agent, ""))
		d.Agent.Open(desk.RefundOf(100, `"on_behalf_of":"sam@example.com"`))
		d.Agent.Open(desk.RefundOf(101, desk.ForDana))
	})
	d.Run("in a batch or a scope", func(t *testing.T, d desk.Desk) {
		batch, scope := d.Granted(desk.BatchOf(100, 200)), d.Granted(desk.RefundScope(`"max_count":5`))
		id := d.Denied(desk.RefundOf(100))
		d.Agent.Consume(desk.MemberOf(batch, 100)).Refused(client.CodeDenied)
		d.Agent.Consume(desk.RefundOf(100, desk.Naming(scope))).Refused(client.CodeDenied)
		require.Equal(t, id, d.Agent.Ask(desk.BatchOf(300, 100)).Want(http.StatusOK).Approval().ApprovalID)
		d.Agent.Consume(desk.MemberOf(batch, 200)).Released()
	})
	d.Run("to each member of a denied batch", func(t *testing.T, d desk.Desk) {
		id := d.Denied(desk.BatchOf(100, 200))
		require.Equal(t, id, d.Agent.Check(desk.RefundOf(200, desk.InRun)).Refused(client.CodeDenied).ApprovalID)
		desk.LiftAs(d.Lead, id).Want(http.StatusOK)
		d.Agent.Open(desk.RefundOf(200))
	})
	d.Run("until an eligible approver lifts it", func(t *testing.T, d desk.Desk) {
		id := d.Denied(desk.RefundOf(100, desk.ForDana))
		for _, caller := range []portaltest.Caller{d.Agent, d.Admin, d.Approver("dana", "lead"), d.Person("sam")} {
			desk.LiftAs(caller.In(t), id).Problem(http.StatusForbidden, client.CodeNotEligible)
		}
		require.Equal(t, client.StatusDenied, desk.LiftAs(d.Lead, id).Want(http.StatusOK).Approval().Status)
		desk.LiftAs(d.Lead, id).Want(http.StatusOK)
		require.Equal(t, []string{"tool_call_require_approval", "decision_recorded", "approval_denied", "denial_lifted"}, d.EventTypes(id))
		d.Agent.Check(desk.RefundOf(100, desk.ForDana)).Refused(client.CodePending)
	})
	d.Run("for no longer because of repeats", func(_ *testing.T, d desk.Desk) {
		d.Denied(desk.RefundOf(100))
		d.Advance(15 * time.Minute)
		d.Agent.Check(desk.RefundOf(100)).Refused(client.CodeDenied)
		d.Advance(5 * time.Minute)
		d.Agent.Check(desk.RefundOf(100)).Refused(client.CodePending)
	})
}

func TestADenialSticksToALookAlikeAddress(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	d.Lead.Decide(d.Agent.Open(desk.RefundOf(1, `"on_behalf_of":"kim@example.com"`)), client.Deny, "No").Want(http.StatusOK)
	d.Agent.Check(desk.RefundOf(1, `"on_behalf_of":"\u212Aim@example.com"`)).Refused(client.CodeDenied)
}
