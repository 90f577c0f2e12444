package admintest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRolesAndTryShowStagesInOrder(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(`
changes: {require: [{role: lead}]}
rules:
  - name: large
    stages: [{require: [{role: lead}]}, {require: [{role: finance, count: 2}, {role: legal}]}]
    decide_within: 4h
    escalate: {after: 15m, to: director}
`)
	rules := d.read(rolesPage).text("rules")
	require.Contains(t, rules, "1 lead (held by 1) then 2 finance (held by 0) and 1 legal (held by 0) or, once a stage has waited 15 minutes, director")
	require.Contains(t, rules, "changes What admins change")

	trial := d.submit(editor, d.read(editor).form("do", "try", "tool", "pay"), http.StatusOK).text("trial")
	require.Contains(t, trial, "It would wait for 1 lead, then 2 finance and 1 legal.")
	require.Contains(t, trial, "To director once a stage has waited 15 minutes")
}
