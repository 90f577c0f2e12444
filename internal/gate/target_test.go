package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
)

func TestTheTargetMustBeAsItWasReviewed(t *testing.T) {
	d := desk.Open(t, "rules:\n  - {name: strict, tool: strict, require_preconditions: [refunded]}\n"+
		"  - {name: free, tool: free, effect: allow, require_preconditions: [refunded]}\n  - {name: rest, "+desk.ByLead+"}")
	d.Run("unchanged", func(t *testing.T, d desk.Desk) {
		d.Granted(desk.RefundOf(100, desk.Unpaid))
		require.JSONEq(t, `{"refunded":0}`, string(d.Agent.Consume(desk.RefundOf(100, `"preconditions":{"refunded":0.0}`)).Released().Preconditions))
	})
	d.Run("changed after the grant", func(t *testing.T, d desk.Desk) {
		id := d.Granted(desk.RefundOf(100, desk.Unpaid))
		require.Equal(t, []string{"/preconditions/refunded"}, d.Agent.Consume(desk.RefundOf(100, desk.Paid)).Refused(client.CodePreconditionChanged).Changed)
		d.WantStale(id, client.CodePreconditionChanged)
		d.Agent.Consume(desk.RefundOf(100, desk.Unpaid)).Refused(client.CodePreconditionChanged)
		require.Equal(t, id, d.Agent.Ask(desk.RefundOf(100, desk.Paid)).Want(http.StatusCreated).Approval().Replaces)
	})
	d.Run("changed while pending", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.RefundOf(100, desk.Unpaid))
		next := d.Agent.Check(desk.RefundOf(100, desk.Paid)).Refused(client.CodePending)
		require.Equal(t, id, next.Previous.ApprovalID)
		require.Equal(t, client.CodePreconditionChanged, next.Previous.Code)
		require.Equal(t, id, d.Agent.Approval(next.ApprovalID).Replaces)
		d.Lead.Decide(id, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
	})
	d.Run("added after the grant", func(_ *testing.T, d desk.Desk) {
		d.Granted(desk.RefundOf(100))
		d.Agent.Consume(desk.RefundOf(100, desk.Paid)).Refused(client.CodePreconditionChanged)
	})
	d.Run("left out, or on another call", func(_ *testing.T, d desk.Desk) {
		id := d.Granted(desk.RefundOf(100, desk.Unpaid))
		d.Agent.Check(desk.RefundOf(100)).Refused(client.CodePreconditionMissing)
		d.Agent.Consume(desk.RefundOf(100, `"preconditions":{}`)).Refused(client.CodePreconditionMissing)
		d.Agent.Consume(desk.RefundOf(200, desk.Paid, desk.Naming(id))).Refused(client.CodeActionChanged)
		d.Agent.Consume(desk.RefundOf(100, desk.Unpaid)).Released()
	})
	d.Run("required by the rule", func(t *testing.T, d desk.Desk) {
		d.Agent.Check(`{"tool":"strict","preconditions":{"other":1}}`).Refused(client.CodePreconditionMissing)
		d.Agent.Ask(`{"tool":"strict"}`).Problem(http.StatusForbidden, client.CodePreconditionMissing)
		d.Agent.Check(`{"tool":"free"}`).Refused(client.CodePreconditionMissing)
		require.Empty(t, desk.ListedFor(d.Agent, ""))
	})
}
