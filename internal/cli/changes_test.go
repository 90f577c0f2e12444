package cli_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAChangeThatWaitsPrintsItsLinkAndTheDatabaseIsTheWayOut(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Approver("sam", "security")
	p.Publish("changes: {require: [{role: security}]}")
	ci, file := terminalOf(t, p.Admin), save(t, "default: {effect: allow}\n")
	for _, command := range [][]string{{"policy", "apply", file}, {"observe", "start", "operator", "--for", "1h"}} {
		waiting := ci.exits(4, command...)
		require.Empty(t, waiting.Stdout)
		require.Regexp(t, "Nothing has changed yet. This change needs approval by 1 security before .* See "+p.URL+"/approvals/[0-9a-f-]{36}\n$", waiting.Stderr)
	}

	id := portaltest.Decode[client.PendingChange](p.Admin.Do(http.MethodPut, "/api/v1/policy", "default: {effect: allow}\n")).ApprovalID
	require.Regexp(t, `(?s)Proposed by +a key of operator.*\nDiff\n.*> \+default: \{effect: allow\}\n.*\nForecast\n`, ci.prints("approvals", "show", id))

	operator := terminal{t, []string{"PORTAL_DATABASE_URL=" + p.Settings.DatabaseURL}}
	require.Contains(t, operator.exits(1, "policy", "apply", "--direct", save(t, "changes: {require: [{role: nobody}]}")).Stdout, ":1: changes: nobody could approve")
	operator.exits(1, "policy", "apply", "--direct", "--dry-run", file)
	require.Equal(t, "Published version 3.\n", operator.prints("policy", "apply", "--direct", file))
	require.Contains(t, operator.prints("policy", "apply", "--direct", file), "nothing was published")
	require.Equal(t, 1, p.Count("events WHERE type = 'policy_published' AND actor_name = 'command line'"))
	p.Admin.Check(`{"tool":"anything"}`).Released()
	ci.exits(0, "observe", "start", "operator", "--for", "1h")
}
