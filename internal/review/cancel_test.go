package review_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestCancelingARequestOrAGrant(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	for i, caller := range []portaltest.Caller{d.Agent, d.Lead, d.Admin} {
		pending, granted := d.Agent.Open(desk.RefundOf(i)), d.Granted(desk.RefundOf(i, desk.InRun))
		desk.CancelAs(d.Person("sam"), pending).Problem(http.StatusForbidden, client.CodeNotEligible)
		for _, id := range []string{pending, pending, granted} {
			require.Equal(t, client.StatusCanceled, desk.CancelAs(caller, id).Want(http.StatusOK).Approval().Status)
		}
		d.Lead.Decide(pending, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
		require.Equal(t, []string{"tool_call_require_approval", "approval_canceled"}, d.EventTypes(pending))
		d.Agent.Consume(desk.RefundOf(i, desk.InRun)).Refused(client.CodeCanceled)
		require.Equal(t, client.CodeCanceled, d.Agent.Check(desk.RefundOf(i, desk.InRun)).Refused(client.CodePending).Previous.Code)
	}
	desk.CancelAs(d.Agent, d.Released(desk.RefundOf(100)).ApprovalID).Problem(http.StatusConflict, client.CodeApprovalDecided)
}

func TestCancelingARun(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead)+"  - {name: reads, tool: read, effect: allow}")
	for name, caller := range map[string]portaltest.Caller{"client": d.Agent, "approver": d.Lead, "admin": d.Admin} {
		run := fmt.Sprintf(`"run_id":%q`, name)
		pending, granted := d.Agent.Open(desk.RefundOf(1, run)), d.Granted(desk.RefundOf(2, run))
		desk.CancelRunAs(d.Person("sam"), name).Problem(http.StatusNotFound, client.CodeNotFound)
		require.Equal(t, []string{pending, granted}, portaltest.Decode[client.CanceledRun](desk.CancelRunAs(caller, name).Want(http.StatusOK)).ApprovalIDs)
		desk.CancelRunAs(caller, name).Want(http.StatusOK)

		d.Lead.Decide(pending, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
		for _, call := range []string{desk.RefundOf(1, run), desk.RefundOf(2, run), desk.RefundOf(3, run), `{"tool":"read",` + run + `}`} {
			d.Agent.Check(call).Refused(client.CodeCanceled)
		}
		d.Agent.Ask(desk.Amended(desk.BatchOf(4), run)).Problem(http.StatusForbidden, client.CodeCanceled)
	}
	require.Equal(t, 3, d.Count("events WHERE type = 'run_canceled'"))

	d.Run("that was never seen", func(_ *testing.T, d desk.Desk) {
		for _, id := range []string{"plain", "team/7/cancel", "100% é?#", "a%2Fb", "a+b c/d"} {
			desk.CancelRunAs(d.Agent, id).Want(http.StatusOK)
			d.Agent.Check(desk.RefundOf(1, fmt.Sprintf(`"run_id":%q`, id))).Refused(client.CodeCanceled)
		}
	})
	d.Run("with an empty ID stops nothing", func(_ *testing.T, d desk.Desk) {
		desk.CancelRunAs(d.Agent, "").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
		d.Agent.Check(`{"tool":"read"}`).Released()
	})
	d.Run("leaves no racing request open", func(t *testing.T, d desk.Desk) {
		replies := desk.InBackground(20, func(i int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(i, desk.InRun)) })
		desk.CancelRunAs(d.Agent, "run_1").Want(http.StatusOK)
		opened := desk.Tallied(replies())["pending"]
		require.Len(t, desk.ListedFor(d.Agent, "status=canceled"), opened)
		require.Empty(t, desk.ListedFor(d.Agent, "status=pending"))
	})
}
