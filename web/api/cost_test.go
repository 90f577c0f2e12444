package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// series joins count items, each made from its index.
func series(count int, format, separator string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, separator)
}

func TestABatchHasOneCostLimitWhereverThePolicyMeetsIt(t *testing.T) {
	t.Parallel()
	const draft = `rules: [{name: disjoint, tool: mail, when: "arguments.to.all(a, arguments.cc.all(b, a != b))"}]`
	member := `{"action_id":"m%d","tool":"mail","arguments":{"to":[` + series(200, "%d", ",") + `],"cc":[` + series(200, "-1%d", ",") + `]}}`
	batch := func(run string) string {
		return fmt.Sprintf(`{"kind":"batch","run_id":%q,"members":[%s]}`, run, series(400, member, ","))
	}
	portal := portaltest.Start(t)
	agent := portal.Client("agent")
	pending, granted, plain := agent.Open(batch("a")), agent.Open(batch("b")), agent.Open(`{"tool":"t"}`)
	portal.Approver("dana", "approver").Approve(granted)

	forecast := portaltest.Decode[client.Simulation](portal.Admin.Post("/api/v1/policy/simulate", draft).Want(http.StatusOK))
	require.Len(t, forecast.OpenShifts, 2)
	for _, shift := range forecast.OpenShifts {
		require.Contains(t, shift.Detail, "cost limit")
	}
	portal.Publish(draft)
	require.Equal(t, client.StatusStale, agent.Approval(pending).Status)
	require.Equal(t, client.StatusStale, agent.Approval(granted).Status)
	desk.CancelAs(agent, plain).Want(http.StatusOK)
	require.Contains(t, agent.Ask(batch("c")).Problem(http.StatusForbidden, client.CodePolicyError).Detail, "cost limit")
}

func TestARequestThatCannotBeReroutedHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	agent := portal.Client("agent")
	var ids []string
	for i := range 3 {
		ids = append(ids, agent.Open(fmt.Sprintf(`{"tool":"t%d"}`, i)))
	}
	_, err := portal.SQL.SQL().Exec(fmt.Sprintf("ALTER TABLE approvals ADD CHECK (id <> '%s' OR policy_version = 1)", ids[1]))
	require.NoError(t, err)
	portal.Publish("name: next")
	require.Equal(t, 2, portal.Count("approvals WHERE policy_version = 2"))
	desk.CancelAs(agent, ids[2]).Want(http.StatusOK)
}

func TestAPolicyOfNothingButMistakesGetsTheFirstHundred(t *testing.T) {
	t.Parallel()
	reply := portaltest.Start(t).Admin.Do(http.MethodPut, "/api/v1/policy", series(60_000, "k%d: 1", "\n"))
	require.Len(t, reply.Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy).Errors, 100)
	require.Less(t, len(reply.Body), 50_000)
}

func TestManyChangedPreconditionsGiveAPageInProportion(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	agent, dana := portal.Client("agent"), portal.Approver("dana", "approver")
	for tool, preconditions := range map[string]string{
		"list":     `{"xs":[` + strings.Repeat("#,", 50_000) + `#]}`,
		"keys":     `{` + series(8_000, `"k%d":#`, ",") + `}`,
		"long key": `{"` + strings.Repeat("k", 80_000) + `":[` + strings.Repeat("#,", 99) + `#]}`,
	} {
		call := func(value string) string {
			return fmt.Sprintf(`{"tool":%q,"preconditions":%s}`, tool, strings.ReplaceAll(preconditions, "#", value))
		}
		first := agent.Open(call("1"))
		dana.Approve(first)
		second := agent.Check(call("2")).Refused(client.CodePending).ApprovalID

		replaced := reviewOf(dana, second).Replaced
		require.True(t, replaced.MoreChanges, tool)
		require.LessOrEqual(t, len(replaced.Changes), 100, tool)
		page := dana.Get("/approvals/" + second).Want(http.StatusOK).Body
		require.True(t, strings.Contains(page, `id="more-changes"`), tool)
		require.Less(t, len(page), 20*len(preconditions), tool)
	}
}
