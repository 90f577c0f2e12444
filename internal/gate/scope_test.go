package gate_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAScope(t *testing.T) {
	d := desk.Open(t, `rules:
  - {name: urgent, tool: refund, when: has(arguments.urgent), require: [{role: lead}]}
  - {name: risky, tool: refund, when: has(arguments.risky), risk: critical, allow_scope: true, require: [{role: lead}]}
  - {name: refunds, tool: [refund, credit], allow_scope: true, require: [{role: lead}]}`)
	const upTo = `"max_total":{"pointer":"/amount","value":%s}`
	d.Run("refuses what is out of bounds", func(t *testing.T, d desk.Desk) {
		scope := desk.RefundScope(`"targets":{"/order":["ord_1"]},"max_risk":"high",` + fmt.Sprintf(upTo, "100"))
		id := d.Granted(scope)
		require.Equal(t, id, d.Agent.Ask(scope).Want(http.StatusOK).Approval().ApprovalID)
		for _, change := range []string{
			`"tool":"credit"`, desk.InRun, desk.ForDana, `"client_profile":"x"`, `"arguments":{"order":"ord_2","amount":1}`, `"arguments":{"amount":1}`,
			`"arguments":{"order":["ord_1"],"amount":1}`, `"arguments":{"order":"ord_1"}`, `"arguments":{"order":"ord_1","amount":-1}`,
			`"arguments":{"order":"ord_1","amount":"1"}`, `"arguments":{"order":"ord_1","amount":1e-999999999}`,
			`"arguments":{"order":"ord_1","amount":1,"urgent":true}`, `"arguments":{"order":"ord_1","amount":1,"risky":true}`,
		} {
			d.Agent.Check(desk.RefundOf(1, desk.Naming(id), change)).Refused(client.CodeOutOfScope)
		}
		d.Agent.Consume(desk.RefundOf(101, desk.Naming(id))).Refused(client.CodeLimitExceeded)
		d.Agent.Consume(desk.RefundOf(1)).Refused(client.CodeNotApproved)
		require.EqualValues(t, "100", d.WantStatus(id, client.StatusGranted).Remaining.Total)
	})
	d.Run("adds exactly and refunds nothing", func(t *testing.T, d desk.Desk) {
		id := d.Granted(desk.RefundScope(fmt.Sprintf(upTo, "0.3")))
		spend := func(amount string) portaltest.Reply {
			return d.Agent.Consume(desk.RefundOf(0, desk.Naming(id), `"arguments":{"amount":`+amount+`}`))
		}
		desk.ReportAs(d.Agent, spend("0.1").Released().ExecutionID, client.Failed).Want(http.StatusOK)
		spend("0.10").Refused(client.CodeAlreadyConsumed)
		spend("0.20000000000000000001").Refused(client.CodeLimitExceeded)
		spend("0.2").Released()
		require.Len(t, d.WantStatus(id, client.StatusConsumed).Executions, 2)
		spend("0").Refused(client.CodeLimitExceeded)
	})
	d.Run("keeps to its count under a race", func(t *testing.T, d desk.Desk) {
		id := d.Granted(desk.RefundScope(`"max_count":3`))
		replies := desk.InBackground(20, func(i int) portaltest.Reply { return d.Agent.Consume(desk.RefundOf(i, desk.Naming(id))) })()
		require.Equal(t, map[string]int{"200": 3, "limit_exceeded": 17}, desk.Tallied(replies))
	})
	d.Run("is only for tools whose rules allow one", func(_ *testing.T, d desk.Desk) {
		d.Agent.Ask(`{"kind":"scope","scope":{"tools":["refund","deploy"],"max_count":1}}`).Problem(http.StatusForbidden, client.CodeOutOfScope)
	})
	d.Run("meets the same conditions as any grant", func(_ *testing.T, d desk.Desk) {
		expiring := d.Granted(desk.Amended(desk.RefundScope(`"max_count":3`), `"ttl_seconds":60`))
		id := d.Granted(desk.RefundScope(`"max_count":4`))
		d.Advance(time.Minute)
		d.Agent.Check(desk.RefundOf(1, desk.Naming(expiring))).Refused(client.CodeExpired)
		d.Agent.Check(desk.RefundOf(1, desk.Naming(id))).Released()
		d.Person("lee")
		d.Agent.Check(desk.RefundOf(2, desk.Naming(id))).Refused(client.CodeAuthorityRevoked)
		d.WantStale(id, client.CodeAuthorityRevoked)
	})
}
