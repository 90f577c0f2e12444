package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func member(n int) string {
	return fmt.Sprintf(`{"tool":"issue_refund","preconditions":{"refunded_minor":0},"arguments":{"order_id":"ord_%d","amount_minor":100,"currency":"GBP"}}`, n)
}

// consume releases a call under a batch or a scope.
func (d desk) consume(id, call string) client.Verdict {
	d.t.Helper()
	return d.agent.Consume(`{"approval_id":"` + id + `",` + call[1:]).Released()
}

func scoped(n int) string { return `{"run_id":"run_9",` + member(n)[1:] }

func TestAnApproverCanStillOverrideAndItIsShownAsOne(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.MapGroup("support_lead", "owner")
	id := d.sam.Approve(d.agent.Open(payout)).ApprovalID
	b := d.browse(path(id))
	b.Click("#override-pending summary")
	b.Type("#override-pending textarea", "Outage")
	b.Click("#override-pending [name=confirmed]")
	b.Follow("#override-pending button")
	b.Inspect("overridden")

	const summary = "sam@example.com granted this request by override."
	require.Equal(t, summary, b.Text("#standing"))
	require.Regexp(t, `(?s)finance\s+0 of 1 approved.*Overrode`, b.Text("#approvers"))
	a := d.sam.Approve(id)
	require.Equal(t, summary, a.Summary)
	require.Len(t, a.Decisions, 2, "repeating the approval adds nothing")
	require.Equal(t, []client.Choice{client.Approve, client.Override}, []client.Choice{a.Decisions[0].Decision, a.Decisions[1].Decision})
	d.agent.Check(payout).Released()
}

func TestABatchOrAScopeSaysWhatRemainsAndHowItEnded(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	batch := d.agent.Open(`{"max_count":2,` + batchOf(5)[1:])
	b := d.browse(path(batch))
	require.Equal(t, "Approve any 2 of 5 calls", strings.TrimSpace(b.Text("#approve")))
	b.Follow("#approve")
	d.consume(batch, `{"action_id":"a1",`+member(1)[1:])
	require.Contains(t, d.agent.Approval(batch).Summary, "1 of 5 calls was released, and 1 remains.")
	d.consume(batch, `{"action_id":"a2",`+member(2)[1:])
	b.inspectAt("partly-released", path(batch))
	require.Contains(t, b.Text("#standing"), "2 of 5 calls were released, and no more can be.")
	require.Equal(t, "Partly released", b.Text("#review header .badge"))

	id := d.sam.Approve(d.agent.Open(scope)).ApprovalID
	d.consume(id, scoped(1))
	require.Contains(t, d.read(d.sam, path(id)).text("call"), "9900 left")
	d.submit(d.sam, id, "cancel").Want(http.StatusSeeOther)
	b.Visit(d.URL + path(id))
	require.Contains(t, b.Text("#call"), "(100 used)")
	require.NotContains(t, b.Text("#call"), "left")
}

func TestADenialKeepsItsLinesAndSaysWhenItNoLongerStands(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	lifted, lapsed := d.agent.Open(refund("ord_1", 0)), d.agent.Open(refund("ord_2", 0))
	d.sam.Decide(lifted, client.Deny, "Wrong order.\r\nAsk Dana\u202e").Want(http.StatusOK)
	d.sam.Decide(lapsed, client.Deny, "").Want(http.StatusOK)
	refusal := client.Refusal{Verdict: d.agent.Check(refund("ord_1", 0)).Refused(client.CodeDenied)}
	require.Contains(t, refusal.Detail, "Wrong order.\nAsk Dana⟨U+202E⟩.")
	require.Contains(t, refusal.Error(), "Wrong order. Ask Dana", "an error is one line of a log")

	d.submit(d.sam, lifted, "lift-denial").Want(http.StatusSeeOther)
	b := d.browse(path(lifted))
	require.Contains(t, b.Text("#standing"), "Wrong order.\nAsk Dana⟨U+202E⟩. The denial has since been lifted.")
	require.NotContains(t, d.agent.Approval(lapsed).Summary, "since")
	d.Advance(61 * time.Minute)
	require.Contains(t, d.agent.Approval(lapsed).Summary, "The denial has since lapsed.")
	b.Visit(d.URL + "/history")
	require.Regexp(t, "(?s)Denial lapsed.*Denial lifted", b.Text("#requests"))
}

func TestAnAuditorReadsThePolicyVersionThatADecisionNames(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.sam.Approve(d.agent.Open(refund("ord_1", 0))).ApprovalID
	require.NotContains(t, d.sam.Get(path(id)).Body, "/admin/policy")
	d.Publish("name: later\ndefault: {require: [{role: support_lead}]}")
	d.MapGroup("support_lead", "auditor")
	b := d.browse(path(id))
	b.Follow("#approvers a")
	b.Inspect("policy-for-an-auditor")
	require.Contains(t, b.Text("#text"), "APPROVAL_THRESHOLD_EXCEEDED")
	require.NotContains(t, b.Text("main"), "Roll back")
}

func TestAPageStopsSayingThatOthersAreNeededOnceTheyApprove(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.sam.Approve(d.agent.Open(payout)).ApprovalID
	b := d.browse(path(id) + "?decided=" + id)
	require.Contains(t, b.Text("main"), "still needs others")
	b.Inspect("others-needed")
	d.Approver("fay", "finance").Approve(id)
	b.MustElementR("#review header .badge", "Approved")
	require.NotContains(t, b.Text("main"), "still needs")
}
