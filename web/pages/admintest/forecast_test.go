package admintest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/store"
)

func (d desk) review(draft string) document {
	d.t.Helper()
	return d.submit(editor, d.read(editor).form("do", "review", "source", draft), http.StatusOK)
}

func shiftsByTool(shifts []client.CallShift) map[string]client.Shift {
	found := map[string]client.Shift{}
	for _, shift := range shifts {
		found[shift.Tool] = shift.Shift
	}
	return found
}

func TestRefusedCallsAreInTheForecast(t *testing.T) {
	d := staffedDesk(t)
	const (
		plain   = `{"tool":"delete_file","arguments":{"card":"` + card + `"}}`
		asked   = `{"tool":"delete_user","require_approval":true}`
		batched = `{"kind":"batch","members":[{"action_id":"a","tool":"delete_row","arguments":{"card":"` + card + `"}}]}`
	)
	d.agent.Check(plain).Refused(client.CodePolicyDenied)
	d.agent.Check(asked).Refused(client.CodePolicyDenied)
	d.agent.Ask(batched).Want(http.StatusForbidden)
	d.agent.Consume(refund("1")).Refused(client.CodeNotApproved)
	require.Zero(t, d.Count("refused_calls r WHERE r::text LIKE $1", "%"+card+"%"))
	require.Equal(t, 2, d.Count("refused_calls WHERE encrypted IS NOT NULL"))

	draft := edited("effect: deny", "effect: allow")
	found := d.simulate(draft)
	require.Equal(t, map[string]client.Shift{
		"delete_file": client.ShiftAllowed, "delete_user": client.ShiftNeedsApproval, "delete_row": client.ShiftNeedsApproval,
	}, shiftsByTool(found.CallShifts))
	require.Equal(t, client.LeftOut{RefusedForHistory: 1}, found.LeftOut)

	d.Publish(draft)
	d.agent.Check(plain).Released()
	d.agent.Check(asked).Refused(client.CodePending)
	require.Equal(t, client.StatusPending, d.agent.Approval(d.agent.Open(batched)).Status)

	d.Advance(2 * lifecycle.MinRetention)
	d.agent.Consume(refund("2")).Refused(client.CodeNotApproved)
	require.NoError(t, d.Lifecycle.Erase(t.Context(), lifecycle.MinRetention))
	require.Equal(t, 1, d.Count("refused_calls"))
}

func TestEachClientKeepsOnlyItsLatestRefusedCalls(t *testing.T) {
	d := staffedDesk(t)
	d.Client("other").Check(`{"tool":"delete_other"}`).Refused(client.CodePolicyDenied)
	d.agent.Check(`{"tool":"delete_first"}`).Refused(client.CodePolicyDenied)
	_, err := d.SQL.Pool().Exec(t.Context(), `INSERT INTO refused_calls (id, client_id, client_name, client_profile, on_behalf_of, run_id,
			tool, code, rule, asked, by_policy, content, bytes, refused_at)
		SELECT gen_random_uuid(), client_id, client_name, '', '', '', 'delete_copy', code, rule, asked, by_policy, content, bytes, refused_at
		FROM refused_calls, generate_series(2, $1::int) WHERE tool = 'delete_first'`, store.MaxRefusedCalls)
	require.NoError(t, err)
	d.agent.Check(`{"tool":"delete_last"}`).Refused(client.CodePolicyDenied)
	require.Equal(t, store.MaxRefusedCalls, d.Count("refused_calls WHERE client_name = 'refund-agent'"))
	require.Zero(t, d.Count("refused_calls WHERE tool = 'delete_first'"))

	_, err = d.SQL.Pool().Exec(t.Context(), `UPDATE refused_calls SET bytes = $1 WHERE tool = 'delete_last'`, store.MaxRefusedBytes-1000)
	require.NoError(t, err)
	d.agent.Check(`{"tool":"delete_large","arguments":{"text":"` + strings.Repeat("word ", 200) + `"}}`).Refused(client.CodePolicyDenied)
	require.Equal(t, 2, d.Count("refused_calls"))
	require.Equal(t, 2, d.Count("refused_calls WHERE tool IN ('delete_other', 'delete_large')"))
}

func TestARuleCanReadAllOfAnAllowedCall(t *testing.T) {
	d := staffedDesk(t)
	const call = `{"tool":"get_order","tool_version":"3","client_profile":"Shop","on_behalf_of":"sam@example.com","run_id":"r",
		"reason_code":"BULK","arguments":{"n":1},"preconditions":{"v":2}}`
	d.agent.Check(call).Released()
	draft := edited("rules:\n", `rules:
  - name: bulk
    effect: deny
    when: >-
      [client, tool, tool_version, client_profile, on_behalf_of, run_id, reason_code] ==
      ["refund-agent", "get_order", "3", "Shop", "sam@example.com", "r", "BULK"] && arguments.n == 1 && preconditions.v == 2
`)
	require.Equal(t, map[string]client.Shift{"get_order": client.ShiftDenied}, shiftsByTool(d.simulate(draft).CallShifts))
	d.Publish(draft)
	d.agent.Check(call).Refused(client.CodePolicyDenied)
}

func TestACallThatAskedForAPersonIsNotShownAsAllowed(t *testing.T) {
	d := staffedDesk(t)
	const flagged, posted, checked = `{"tool":"a","require_approval":true}`, `{"tool":"b"}`, `{"tool":"c"}`
	for _, id := range []string{d.agent.Check(flagged).Refused(client.CodePending).ApprovalID,
		d.agent.Ask(posted).Approval().ApprovalID, d.agent.Check(checked).Refused(client.CodePending).ApprovalID} {
		d.sam.Approve(id)
	}
	for _, call := range []string{`{"tool":"a"}`, posted, checked} {
		d.agent.Consume(call).Released()
	}
	draft := edited("tool: get_order", "tool: [a, b, c]")
	require.Equal(t, map[string]client.Shift{"a": client.ShiftRerouted, "b": client.ShiftRerouted, "c": client.ShiftAllowed},
		shiftsByTool(d.simulate(draft).CallShifts))
	d.Publish(draft)
	d.agent.Check(flagged).Refused(client.CodePending)
	require.Equal(t, client.StatusPending, d.agent.Ask(posted).Approval().Status)
	d.agent.Check(checked).Released()
}

func TestEverySettingThatChangesWhatHappensIsReported(t *testing.T) {
	d := staffedDesk(t)
	with := func(setting string) string {
		return fmt.Sprintf("default: {require: [{role: lead}]}\nrules: [{name: asks, tool: a, %s}, {name: runs, tool: b, effect: allow, %[1]s}]", setting)
	}
	d.Publish(with("decide_within: 1h"))
	pending, grant := d.agent.Open(`{"tool":"a"}`), d.sam.Approve(d.agent.Open(`{"tool":"a","arguments":{"n":1}}`)).ApprovalID
	d.agent.Check(`{"tool":"b"}`).Released()
	for setting, want := range map[string]struct{ calls, open int }{
		"use_within: 1s": {2, 1}, "deny_for: 1s": {2, 1}, "risk: critical": {2, 1}, "reason_code: BIG": {2, 1}, "title: tool": {2, 1},
		"channels: [web, slack, api]": {2, 1}, "redact: [/x]": {3, 1}, "report_within: 1s": {3, 2}, "allow_scope: true": {0, 0},
	} {
		found := d.simulate(with("decide_within: 1h, " + setting))
		key, _, _ := strings.Cut(setting, ":")
		require.False(t, found.ChangesNothing, setting)
		require.Equal(t, key, found.Rules[0].Changes[0].Key)
		require.Equal(t, want.calls, found.Calls.Shifts[client.ShiftAdjusted], setting)
		require.Equal(t, want.open, found.Open.Shifts[client.ShiftAdjusted], setting)
	}
	require.Contains(t, d.review("# Tidied.\n"+with("decide_within: 60m")).text("forecast"), "Nothing would change.")

	draft := with("decide_within: 1s, report_within: 1s")
	require.NotContains(t, d.review(draft).text("forecast"), "Nothing would change")
	found := d.simulate(draft)
	reporting := client.SettingChange{Key: "report_within", After: "1s"}
	require.Equal(t, []client.SettingChange{{Key: "decide_within", Before: "1h", After: "1s"}, reporting}, found.CallShifts[0].Changes)
	require.Equal(t, grant, found.OpenShifts[0].ApprovalID)
	require.Equal(t, []client.SettingChange{reporting}, found.OpenShifts[1].Changes)

	d.Publish(draft)
	later := d.agent.Open(`{"tool":"a","arguments":{"n":2}}`)
	d.agent.Consume(`{"tool":"a","arguments":{"n":1}}`).Released()
	d.Advance(2 * time.Second)
	require.Equal(t, client.StatusExpired, d.agent.Approval(later).Status)
	require.Equal(t, client.StatusPending, d.agent.Approval(pending).Status)
	d.agent.Check(`{"tool":"a","arguments":{"n":1}}`).Refused(client.CodeOutcomeUnknown)
}

func TestAForecastTellsNothingOfAMaskedValue(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(edited("effect: allow", "effect: allow\n    redact: [/card]", "allow_scope: true", "redact: [/card]"))
	holding := func(tool string) string { return `"tool":"` + tool + `","arguments":{"card":"` + card + `"}}` }
	d.agent.Open(payout)
	d.sam.Approve(d.agent.Open("{" + holding("issue_refund")))
	d.agent.Open(`{"kind":"batch","members":[{"action_id":"a",` + holding("issue_refund") + `]}`)
	d.agent.Check("{" + holding("get_order")).Released()
	d.agent.Check("{" + holding("delete_card")).Refused(client.CodePolicyDenied)
	guess := func(digit string) client.Simulation {
		found := d.simulate(`rules: [{name: guess, effect: deny, when: 'arguments.card.startsWith("` + digit + `")'}]`)
		found.Rules = nil
		return found
	}
	right := guess("4")
	require.Equal(t, guess("5"), right)
	require.Equal(t, []int{5, 3}, []int{right.Calls.Masked, right.Open.Masked})
	require.Contains(t, right.Caveats[0], "Open approvals that hold masked values: 3.")
}

func TestMasksDoNotMakeAnUntouchedGrantLookBroken(t *testing.T) {
	d := staffedDesk(t)
	const reads = "rules: [{name: large, tool: pay, when: arguments.sum > 5, redact: [/sum], require: [{role: lead}]}"
	const call = `{"tool":"pay","arguments":{"sum":9}}`
	d.Publish(reads + "]")
	grant := d.sam.Approve(d.agent.Open(call)).ApprovalID
	require.Equal(t, map[string]client.Shift{grant: client.ShiftStale}, shiftsByID(d.simulate("default: {effect: deny}").OpenShifts))
	draft := reads + ", {name: other, tool: other}]"
	require.Equal(t, client.ShiftTally{Total: 1, Masked: 1, Shifts: map[client.Shift]int{}}, d.simulate(draft).Open)
	d.Publish(draft)
	d.agent.Consume(call).Released()
}

func TestTryUsesTheClientsKey(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(`rules: [{name: sams, when: on_behalf_of == "sam@example.com", effect: allow}]`)
	own := d.Key(credential.NewKey{Client: "own", OnBehalfOf: "sam@example.com"})
	try := func(name, onBehalfOf string) client.Treatment {
		t.Helper()
		found, err := d.api.TryPolicy(t.Context(), client.Trial{Client: name, Call: client.Call{Tool: "a", OnBehalfOf: onBehalfOf}})
		require.NoError(t, err)
		return found
	}
	require.Equal(t, client.OutcomeAllow, try("Own", "").Outcome)
	require.Equal(t, "sam@example.com", try("own", "").OnBehalfOf)
	own.Check(`{"tool":"a"}`).Released()
	require.Equal(t, client.CodeForbidden, try("own", "lee@example.com").Code)
	own.Check(`{"tool":"a","on_behalf_of":"lee@example.com"}`).Problem(http.StatusForbidden, client.CodeForbidden)

	d.Key(credential.NewKey{Client: "own", OnBehalfOf: "lee@example.com"})
	_, err := d.api.TryPolicy(t.Context(), client.Trial{Client: "own", Call: client.Call{Tool: "a"}})
	require.ErrorContains(t, err, "fixed to different people")

	_, err = d.SQL.Pool().Exec(t.Context(), `UPDATE people SET deactivated_at = now() WHERE email = 'sam@example.com'`)
	require.NoError(t, err)
	require.Equal(t, client.CodePersonInactive, try("refund-agent", "sam@example.com").Code)
	d.agent.Check(`{"tool":"a","on_behalf_of":"sam@example.com"}`).Refused(client.CodePersonInactive)
}

func TestAnAdminReadsTheForecastAndThenSeesItHappen(t *testing.T) {
	d := staffedDesk(t)
	const forbidden = `{"tool":"delete_file"}`
	d.agent.Check(forbidden).Refused(client.CodePolicyDenied)
	d.sam.Approve(d.agent.Open(payout))
	d.MapGroup("LEAD", "finance")
	b := d.browse(rolesPage + "/" + d.MapGroup("lead", "lead") + "/removal")
	require.Contains(t, b.Text("#losing-votes"), "1 pending request")
	b.Inspect("forecast-removal")
	b.Visit(d.URL + rolesPage)
	require.Contains(t, b.Text("#unmatched"), `spells it "lead"`)
	b.Inspect("forecast-roles")

	b.Visit(d.URL + editor)
	b.MustElement("#source").MustEval(`text => { this.value = text }`,
		edited("effect: deny", "effect: allow", "    decide_within: 2h\n    redact", "    decide_within: 1s\n    channels: [slack]\n    redact"))
	b.followByKeyboard("#review-draft")
	require.Contains(t, b.Text("#call-shifts"), "Allowed with no approval")
	require.Contains(t, b.Text("#call-shifts"), "decide_within: 2h → 1s")
	require.Contains(t, b.Text("#caveats"), "Recent calls that held masked values: 1.")
	require.Contains(t, b.Text("#understaffed"), "Slack is not set up")
	b.Inspect("forecast-review")
	b.followByKeyboard("#publish")
	d.agent.Check(forbidden).Released()
}
