package admintest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

const (
	smallRefunds = `rules:
  - {name: small, tool: pay, when: arguments.amount <= 50, subject: arguments.order, effect: allow}
  - {name: large, tool: pay, require: [{role: lead}], redact: [/card]}
default: {require: [{role: lead}]}
`
	dailyLimit = "limits: [{name: daily, tool: pay, sum: arguments.amount, max: 100, per: 24h, by: [client], require: [{role: treasury}]}]\n"
)

func limitedWith(oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(smallRefunds + dailyLimit)
}

func payment(order string, amount int) string {
	return fmt.Sprintf(`{"tool":"pay","arguments":{"order":%q,"amount":%d}}`, order, amount)
}

func (d desk) tryPayment(draft, arguments string, now time.Time) client.Treatment {
	d.t.Helper()
	found, err := d.api.TryPolicy(d.t.Context(), client.Trial{
		Policy: draft, Client: "refund-agent", Call: client.Call{Tool: "pay", Arguments: []byte(arguments)}, Now: now,
	})
	require.NoError(d.t, err)
	return found
}

func (d desk) denyPayment(body string) string {
	id := d.agent.Check(body).Refused(client.CodePending).ApprovalID
	d.sam.Decide(id, client.Deny, "").Want(http.StatusOK)
	return id
}

func TestTheReviewReplaysCallsInOrderAgainstALimit(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(smallRefunds)
	d.sam.Approve(d.agent.Check(payment("a", 60)).Refused(client.CodePending).ApprovalID)
	d.agent.Check(payment("a", 60)).Released()
	returned := d.agent.Check(payment("b", 40)).Released().ExecutionID
	d.agent.Post("/api/v1/executions/"+returned+"/outcome", `{"status":"not_submitted"}`).Want(http.StatusOK)
	for _, order := range []string{"c", "d", "e"} {
		d.agent.Check(payment(order, 40)).Released()
	}
	d.Advance(25 * time.Hour)
	d.agent.Check(payment("f", 40)).Released()

	found := d.simulate(limitedWith())
	require.False(t, found.ChangesNothing)
	require.Len(t, found.CallShifts, 1)
	shift := found.CallShifts[0]
	require.Equal(t, []any{client.ShiftNeedsApproval, 2}, []any{shift.Shift, shift.Count})
	require.Equal(t, []any{"small", []string{"daily"}, ""}, []any{shift.After.Rule, shift.After.OverLimits, shift.After.Subject})
	require.Equal(t, []any{"added", true, 2}, []any{found.Limits[0].Edit, found.Limits[0].StartsEmpty, found.Limits[0].CallsOver})
	require.Equal(t, []any{"daily", true}, []any{found.Understaffed[0].Rule, found.Understaffed[0].Limit})

	denying := limitedWith("require: [{role: treasury}]", "over: deny")
	shift = d.simulate(denying).CallShifts[0]
	require.Equal(t, []any{client.ShiftRefused, client.CodeOverLimit, 2}, []any{shift.Shift, shift.After.Code, shift.Count})
}

func TestTheReviewSaysWhatBecomesOfALimitsTotals(t *testing.T) {
	d := staffedDesk(t)
	denying := limitedWith("require: [{role: treasury}]", "over: deny")
	d.Publish(denying)
	d.agent.Check(payment("a", 50)).Released()
	d.agent.Check(payment("b", 50)).Released()
	d.agent.Check(payment("c", 50)).Refused(client.CodeOverLimit)
	require.True(t, d.simulate(denying).ChangesNothing)

	raised := d.simulate(strings.Replace(denying, "max: 100", "max: 150", 1))
	require.Equal(t, map[client.Shift]int{client.ShiftAllowed: 1}, raised.Calls.Shifts)
	require.False(t, raised.Limits[0].StartsEmpty)
	require.True(t, d.simulate(strings.Replace(denying, "[client]", "[tool]", 1)).Limits[0].StartsEmpty)
	require.Equal(t, "removed", d.simulate(smallRefunds).Limits[0].Edit)

	subject := d.simulate(strings.Replace(denying, "arguments.order", "run_id", 1))
	require.Equal(t, []client.SettingChange{{Key: "subject", Before: "arguments.order", After: "run_id"}}, subject.Rules[0].Changes)
	require.Equal(t, map[client.Shift]int{client.ShiftAdjusted: 2}, subject.Calls.Shifts)

	d.Publish(smallRefunds)
	restored := d.simulate(denying).Limits[0]
	require.False(t, restored.StartsEmpty)
	require.Contains(t, restored.Notes[0], "from an earlier version")
}

func TestTheReviewJudgesEachCallAtItsOwnTimeAndUnderTheDenialsBeforeIt(t *testing.T) {
	d := staffedDesk(t)
	noSubject := strings.Replace(smallRefunds, "subject: arguments.order, ", "", 1)
	d.Publish(noSubject)
	id := d.agent.Check(payment("a", 90)).Refused(client.CodePending).ApprovalID
	d.agent.Check(payment("a", 1)).Released()
	d.sam.Decide(id, client.Deny, "").Want(http.StatusOK)
	d.agent.Check(payment("a", 45)).Released()
	d.Advance(2 * time.Hour)
	d.agent.Check(payment("a", 45)).Released()

	found := d.simulate(smallRefunds)
	require.Equal(t, map[client.Shift]int{client.ShiftNeedsApproval: 1, client.ShiftAdjusted: 2}, found.Calls.Shifts)
	require.True(t, found.CallShifts[0].After.Held)

	freeze := fmt.Sprintf("rules:\n  - {name: freeze, effect: deny, when: 'now > timestamp(%q)'}", time.Now().Add(time.Hour).Format(time.RFC3339))
	require.Equal(t, map[client.Shift]int{client.ShiftDenied: 1}, d.simulate(strings.Replace(noSubject, "rules:", freeze, 1)).Calls.Shifts)
}

func TestTryShowsTheSubjectTotalsAndHoldAtAnyTime(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(limitedWith())
	d.agent.Check(payment("a", 50)).Released()
	denied := d.denyPayment(payment("b", 51))

	found := d.tryPayment("", `{"order":"c","amount":50}`, time.Time{})
	require.Equal(t, []any{client.Outcome("allow"), "c"}, []any{found.Outcome, found.Subject})
	require.Equal(t, []client.TrialLimit{{Name: "daily", Key: "refund-agent", Used: "50", Amount: "50", Max: "100", PerSeconds: 86400}}, found.Limits)
	require.Equal(t, []string{"daily"}, d.tryPayment(limitedWith("max: 100", "max: 99"), `{"order":"c","amount":50}`, time.Time{}).OverLimits)

	christmas := time.Date(2040, 12, 25, 9, 0, 0, 0, time.UTC)
	found = d.tryPayment("", `{"order":"b","amount":1}`, christmas)
	require.Equal(t, []any{[]string{denied}, "50"}, []any{found.HeldBy, found.Limits[0].Used.String()})
	freeze := "rules: [{name: freeze, when: now.getFullYear() == 2040, effect: deny}]"
	require.Equal(t, "freeze", d.tryPayment(freeze, `{}`, christmas).Rule)
	require.Equal(t, "default", d.tryPayment(freeze, `{}`, time.Time{}).Rule)

	typed := func(now string) string {
		return d.submit(editor, d.read(editor).form("do", "try", "source", freeze, "tool", "pay", "now", now), http.StatusOK).text("trial")
	}
	require.Contains(t, typed("2040-12-25 09:00 +01:00"), "It would be refused.")
	require.Contains(t, typed("Christmas"), "is not a date and time")
	d.agent.Check(payment("c", 50)).Released()
}

func TestTryConfirmsNoGuessAtAMaskedValue(t *testing.T) {
	d := staffedDesk(t)
	byCard := limitedWith("[client]", "[arguments.card]", "arguments.order", "arguments.card", "redact:", "subject: arguments.card, redact:")
	d.Publish(byCard)
	d.agent.Check(`{"tool":"pay","arguments":{"card":"` + card + `","amount":5}}`).Released()
	d.denyPayment(`{"tool":"pay","arguments":{"card":"` + card + `","amount":60}}`)
	for _, draft := range []string{byCard, strings.NewReplacer(", redact: [/card]", "", "subject: arguments.card", "subject: 'arguments.card.charAt(0)'").Replace(byCard)} {
		right, wrong := d.tryPayment(draft, `{"card":"`+card+`","amount":1}`, time.Time{}), d.tryPayment(draft, `{"card":"5555","amount":1}`, time.Time{})
		require.Equal(t, []any{wrong.Held, wrong.Limits[0].Used, true}, []any{right.Held, right.Limits[0].Used, right.Masked})
	}
}

func TestARoleThatOnlyALimitAsksForIsStaffed(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(limitedWith())
	require.Contains(t, d.read("/admin/").text("step-roles"), "Too few people can approve under 1 limit")
	page := d.read(rolesPage)
	require.Contains(t, page.text("understaffed"), "The limit daily lacks 1 treasury")
	require.Contains(t, page.text("roles"), "Named by the limit daily")

	d.Approver("tess", "treasury")
	require.Nil(t, d.read(rolesPage).find("understaffed"))
	removal, err := d.api.ForecastMappingRemoval(t.Context(), d.MapGroup("treasury", "treasury"))
	require.NoError(t, err)
	require.Equal(t, "daily", removal.Understaffed[0].Rule)
}

func TestLimitsInTheEditorAreAccessible(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(limitedWith())
	d.agent.Check(payment("ord_1", 50)).Released()
	d.agent.Check(payment("ord_2", 30)).Released()
	d.denyPayment(payment("ord_3", 90))
	b := d.browse(rolesPage)
	b.Inspect("roles-limits")
	b.Visit(d.URL + editor)
	b.fill("#tool", "pay")
	b.fill("#client", "refund-agent")
	b.fill("#arguments", `{"order": "ord_3", "amount": 45}`)
	b.followByKeyboard("#try")
	require.Contains(t, b.Text("#trial"), "80 of 100 used")
	b.Inspect("trial-limits")
	b.MustEval(`draft => { source.value = draft }`, limitedWith("max: 100", "max: 60", "limits: [", "limits: [{name: hourly, max: 9, per: 1h, over: deny}, "))
	b.Follow("#review-draft")
	require.Contains(t, b.Text("#limit-changes"), "It starts empty")
	require.Contains(t, b.Text("#call-shifts"), "over the limit “daily”")
	b.Inspect("review-limits")
}

func TestTryDoesNotShowAMaskedAmountAsZero(t *testing.T) {
	d := staffedDesk(t)
	draft, arguments := limitedWith("[/card]", "[/amount]"), `{"order":"a","amount":101}`
	use := d.tryPayment(draft, arguments, time.Time{}).Limits[0]
	require.True(t, use.Masked && use.Over)
	shown := d.submit(editor, d.read(editor).form("do", "try", "source", draft, "tool", "pay", "arguments", arguments), http.StatusOK)
	require.Contains(t, shown.text("trial"), "The amounts are masked. Over")
}
