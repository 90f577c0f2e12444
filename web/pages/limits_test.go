package pages_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
)

const limitedPolicy = `
default: {require: [{role: support_lead}]}
limits:
  - {name: daily-refunds, tool: issue_refund, sum: arguments.amount_minor, max: 10000, per: 24h, by: [client, arguments.currency]}
  - {name: weekly-calls, max: 500, per: 7d, over: deny}
  - {name: payouts, tool: send_payout, max: 0, per: 10m}
rules:
  - {name: small, when: arguments.amount_minor <= 5000, subject: arguments.order_id, effect: allow}
  - {name: large, subject: arguments.order_id, require: [{role: support_lead}]}
`

func refundIn(currency, order string, amount int) string {
	return fmt.Sprintf(`{"tool":"issue_refund","arguments":{"order_id":%q,"amount_minor":%d,"currency":%q}}`, order, amount, currency)
}

func TestPagesShowLimitsSubjectsAndHolds(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.MapGroup("support_lead", "auditor")
	assert.Contains(t, d.sam.Get("/admin/limits").Want(http.StatusOK).Body, "The policy has no limits")
	d.Publish(limitedPolicy)
	const order = "ord <1>&2"
	for _, amount := range []int{1500, 3000, 4000} {
		d.Advance(3 * time.Hour)
		d.agent.Check(refundIn("GBP", order, amount)).Released()
	}
	d.agent.Check(refundIn("<b>EUR", "ord_2", 700)).Released()
	d.sam = d.Person("sam", "support_lead")
	denied := d.agent.Open(refundIn("GBP", order, 9000))
	assert.Contains(t, d.read(d.sam, path(denied)).text("will-hold"), "holds this client’s other calls of the same tool on "+order)
	d.sam.Decide(denied, client.Deny, "Already refunded").Want(http.StatusOK)
	assert.Contains(t, d.read(d.sam, path(denied)).text("holding"), order)
	id := d.agent.Check(refundIn("GBP", order, 4500)).Refused(client.CodePending).ApprovalID

	b := d.browse(path(id))
	assert.Contains(t, b.Text("#held"), "Already refunded")
	assert.Contains(t, b.Text("[data-limit]"), "Over the limit daily-refunds")
	assert.Contains(t, b.Text("#limits"), "8,500 of 10,000 used in 24h. This adds 4,500, which goes 3,000 over.")
	assert.Len(t, b.MustElements("#subject li"), 4)
	assert.Equal(t, "/activity?client=refund-agent&subject=ord+%3C1%3E%262", *b.MustElement("#subject .card-head a").MustAttribute("href"))
	d.agent.Check(refundIn("GBP", "ord_3", 100)).Released()
	b.MustElementR("#limits", "8,600 of 10,000")
	b.Inspect("over-a-limit")

	b.inspectAt("limits", "/admin/limits")
	for _, text := range []string{"8,600 of 10,000", "Nearly full", "refund-agent, <b>EUR", "5 of 500", "Nothing used in this window"} {
		assert.Contains(t, b.Text("main"), text)
	}
	assert.NotContains(t, d.sam.Get("/admin/limits?key=eur").Want(http.StatusOK).Body, "GBP")
}
