package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestABatch(t *testing.T) {
	d := desk.Open(t, `rules:
  - {name: huge, when: arguments.amount > 9000, effect: deny}
  - {name: large, when: arguments.amount > 1000, require: [{role: finance}]}
  - {name: refunds, require: [{role: lead}]}`)
	d.Run("releases each reviewed member once", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.BatchOf(1, 2))
		require.Equal(t, id, d.Agent.Ask(desk.BatchOf(2, 1)).Want(http.StatusOK).Approval().ApprovalID)
		d.Agent.Consume(desk.MemberOf(id, 1)).Refused(client.CodePending)
		require.Len(t, d.Lead.Approve(id).Members, 2)

		for _, change := range []string{`"arguments":{"order":"ord_1","amount":2}`, desk.InRun, desk.ForDana, `"tool_version":"2"`, `"client_profile":"x"`} {
			d.Agent.Consume(desk.MemberOf(id, 1, change)).Refused(client.CodeActionChanged)
		}
		d.Agent.Check(desk.MemberOf(id, 3)).Refused(client.CodeNotApproved)
		d.Agent.Consume(desk.RefundOf(1, desk.Unpaid)).Refused(client.CodeNotApproved)
		desk.ReportAs(d.Agent, d.Agent.Check(desk.MemberOf(id, 1)).Released().ExecutionID, client.Failed).Want(http.StatusOK)
		d.Agent.Consume(desk.MemberOf(id, 1, `"idempotency_key":"k"`)).Refused(client.CodeAlreadyConsumed)
		require.Equal(t, 1, *d.WantStatus(id, client.StatusGranted).Remaining.Count)

		d.Agent.Consume(desk.MemberOf(id, 2)).Released()
		d.WantStatus(id, client.StatusConsumed)
		d.Agent.Check(desk.MemberOf(id, 2)).Refused(client.CodeAlreadyConsumed)
	})
	d.Run("loses only the member whose target changed", func(_ *testing.T, d desk.Desk) {
		id := d.Granted(desk.BatchOf(1, 2))
		d.Agent.Consume(desk.MemberOf(id, 1, desk.Paid)).Refused(client.CodePreconditionChanged)
		d.Agent.Consume(desk.MemberOf(id, 1)).Refused(client.CodePreconditionChanged)
		d.Agent.Consume(desk.MemberOf(id, 2)).Released()
		d.WantStatus(id, client.StatusConsumed)
	})
	d.Run("must satisfy every member's rule", func(t *testing.T, d desk.Desk) {
		d.Agent.Ask(desk.BatchOf(1, 9001)).Problem(http.StatusForbidden, client.CodePolicyDenied)
		id := d.Agent.Open(desk.BatchOf(1, 2000))
		d.Lead.Approve(id)
		d.Agent.Consume(desk.MemberOf(id, 1)).Refused(client.CodePending)
		d.Approver("fin", "finance").In(t).Approve(id)
		d.Agent.Consume(desk.MemberOf(id, 2000)).Released()
	})
	for name, limit := range map[string]string{"count": `"max_count":2`, "total": `"max_total":{"pointer":"/amount","value":250}`} {
		d.Run("keeps to its "+name+" under a race", func(t *testing.T, d desk.Desk) {
			id := d.Granted(desk.Amended(desk.BatchOf(100, 101, 102, 103, 104), limit))
			replies := desk.InBackground(5, func(i int) portaltest.Reply { return d.Agent.Consume(desk.MemberOf(id, 100+i)) })()
			require.Equal(t, map[string]int{"200": 2, "limit_exceeded": 3}, desk.Tallied(replies))
		})
	}
	d.Run("ends when it is canceled", func(_ *testing.T, d desk.Desk) {
		id := d.Granted(desk.BatchOf(1, 2))
		d.Agent.Consume(desk.MemberOf(id, 1)).Released()
		desk.CancelAs(d.Lead, id).Want(http.StatusOK)
		d.Agent.Consume(desk.MemberOf(id, 2)).Refused(client.CodeCanceled)
	})
}
