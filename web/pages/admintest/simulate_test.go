package admintest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/lifecycle"
)

const (
	card   = "4242424242424242"
	payout = `{"tool":"send_payout","arguments":{"card":"` + card + `"}}`
	batch  = `{"kind":"batch","members":[{"action_id":"a","tool":"issue_refund","arguments":{"order":"b1","amount":1}}]}`
	scope  = `{"kind":"scope","scope":{"tools":["issue_refund"],"max_count":5}}`
)

func (d desk) simulate(draft string) client.Simulation {
	d.t.Helper()
	found, err := d.api.SimulatePolicy(d.t.Context(), []byte(draft), 0)
	require.NoError(d.t, err)
	return found
}

func shiftsByID(shifts []client.OpenShift) map[string]client.Shift {
	found := map[string]client.Shift{}
	for _, shift := range shifts {
		found[shift.ApprovalID] = shift.Shift
	}
	return found
}

func TestTheForecastIsWhatPublishingThenDoes(t *testing.T) {
	d := staffedDesk(t)
	granted := func(body string) string { return d.sam.Approve(d.agent.Open(body)).ApprovalID }
	grant, batchGrant, scopeGrant, untouched := granted(refund("1")), granted(batch), granted(scope), granted(`{"tool":"restart"}`)
	pending, halfVoted, forbidden := d.agent.Open(refund("2")), granted(payout), d.agent.Open(`{"tool":"drop_table"}`)
	d.agent.Check(`{"tool":"get_order"}`).Released()
	draft := edited("    require: [{role: lead}]\n    title", "    require: [{role: finance}]\n    title",
		"[{role: lead}, {role: finance}]", "[{role: lead}]", `"delete_*"`, `"drop_*"`, "    effect: allow\n", "")

	require.Empty(t, d.simulate(deskPolicy).OpenShifts)
	require.Empty(t, d.simulate(deskPolicy).CallShifts)
	events, found := d.Count("events"), d.simulate(draft)
	require.Equal(t, events, d.Count("events"))
	require.Equal(t, map[string]client.Shift{
		grant: client.ShiftStale, batchGrant: client.ShiftStale, scopeGrant: client.ShiftStale,
		pending: client.ShiftRerouted, halfVoted: client.ShiftGranted, forbidden: client.ShiftStale,
	}, shiftsByID(found.OpenShifts))
	require.Equal(t, client.ShiftTally{Total: 8, Masked: 1, Shifts: map[client.Shift]int{
		client.ShiftRerouted: 5, client.ShiftDenied: 1, client.ShiftNeedsApproval: 1,
	}}, found.Calls)
	require.Equal(t, "refunds", found.Understaffed[0].Rule)
	require.False(t, found.Partial)

	d.Publish(draft)
	for _, id := range []string{grant, batchGrant, scopeGrant, forbidden} {
		require.Equal(t, client.StatusStale, d.agent.Approval(id).Status)
	}
	d.agent.Consume(refund("1")).Refused(client.CodePolicyChanged)
	d.agent.Consume(`{"approval_id":"` + batchGrant + `","action_id":"a","tool":"issue_refund","arguments":{"order":"b1","amount":1}}`).Refused(client.CodePolicyChanged)
	d.agent.Consume(`{"approval_id":"` + scopeGrant + `","tool":"issue_refund"}`).Refused(client.CodePolicyChanged)
	require.Equal(t, []client.Seat{{Role: "finance", Count: 1}}, d.agent.Approval(pending).Require)
	require.Equal(t, halfVoted, d.agent.Consume(payout).Released().ApprovalID)
	require.Equal(t, untouched, d.agent.Consume(`{"tool":"restart"}`).Released().ApprovalID)
	d.agent.Check(`{"tool":"get_order"}`).Refused(client.CodePending)
}

func TestAForecastNamesWhatWouldRunFreelyOrFail(t *testing.T) {
	d := staffedDesk(t)
	checked := func(order string) string { return d.agent.Check(refund(order)).Refused(client.CodePending).ApprovalID }
	first, second := checked("1"), d.sam.Approve(checked("2")).ApprovalID
	d.agent.Check(`{"tool":"get_order"}`).Released()
	draft := edited("tool: get_order", "tool: [get_order, issue_refund]\n    when: arguments.amount < 5000")
	found := d.simulate(draft)
	require.Len(t, found.CallShifts, 2)
	allowed, failing := found.CallShifts[0], found.CallShifts[1]
	require.Equal(t, client.ShiftAllowed, allowed.Shift)
	require.Equal(t, []string{second, first}, allowed.ApprovalIDs)
	require.Equal(t, []string{"refunds", "lookups"}, []string{allowed.Before.Rule, allowed.After.Rule})
	require.Equal(t, client.CodePolicyError, failing.After.Code)
	shown := d.submit(editor, d.read(editor).form("do", "review", "source", draft), http.StatusOK)
	require.Equal(t, "3 recent calls Allowed with no approval: 2 Refused: 1", shown.text("call-tally"))

	latest, err := d.api.SimulatePolicy(t.Context(), []byte(draft), 1)
	require.NoError(t, err)
	require.Equal(t, 2, latest.Calls.Total)

	d.Publish(edited("    require: [{role: lead}]\n    title", "    require: [{role: finance}]\n    title"))
	require.NotContains(t, shiftsByID(d.simulate(deskPolicy).OpenShifts), second)
}

func TestErasedCallsAreLeftOutOfTheForecast(t *testing.T) {
	d := staffedDesk(t)
	d.agent.Check(`{"tool":"get_order"}`).Released()
	for _, body := range []string{refund("1"), batch, scope} {
		d.sam.Decide(d.agent.Open(body), client.Deny, "").Want(http.StatusOK)
	}
	const draft = "default: {effect: deny}"
	require.Equal(t, 4, d.simulate(draft).Calls.Total)
	d.Advance(2 * lifecycle.MinRetention)
	require.NoError(t, d.Lifecycle.Erase(t.Context(), lifecycle.MinRetention))
	require.Zero(t, d.simulate(draft).Calls.Total)
}

func TestADraftCannotUnmaskASecret(t *testing.T) {
	d := staffedDesk(t)
	d.agent.Open(payout)
	draft := edited("redact: [/card]", "title: arguments.card", "{role: finance}", "{role: owner}")
	reply := d.Admin.Post("/api/v1/policy/simulate", draft).Want(http.StatusOK)
	require.Contains(t, reply.Body, "send_payout")
	require.NotContains(t, reply.Body, card)
}

func TestABadSimulationIsRefused(t *testing.T) {
	d := staffedDesk(t)
	const path = "/api/v1/policy/simulate"
	require.Equal(t, 2, d.Admin.Post(path, "name: a\nrulez: []").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy).Errors[0].Line)
	d.Admin.Post(path, "").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	d.Admin.Post(path+"?calls=5001", deskPolicy).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	d.Approver("aud", "auditor").Post(path, deskPolicy).Problem(http.StatusForbidden, client.CodeForbidden)
}
