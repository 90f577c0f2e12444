package cli_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const inStages = "stages: [{require: {role: lead}}, {require: {role: finance, count: 2}}], escalate: {after: 2m, to: director}"

func TestThePathIsShownInATerminal(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	portal.Publish("default: {" + inStages + "}")
	id, lee := portal.Client("agent").Open(`{"tool":"pay"}`), terminalOf(t, portal.Approver("lee", "lead").WithToken())
	require.Regexp(t, `(?s)Needs +1 lead, then 2 finance.*2 +2 finance +later; escalates to director after 2m`, lee.prints("approvals", "show", id))
	require.Regexp(t, `1 +1 lead +complete\n +2 +2 finance +waiting for 2 finance; escalates to director at 2`, lee.prints("approvals", "approve", id))
}

func TestAPolicyTestCanExpectStagesAndAnEscalation(t *testing.T) {
	t.Parallel()
	printed := terminal{t: t}.exits(1, "policy", "test", save(t, "default: {"+inStages+"}"), save(t, `tests:
- {tool: pay, expect: require_approval, `+inStages+`}
- {tool: pay, expect: require_approval, stages: [{require: {role: finance, count: 2}}, {require: {role: lead}}], escalate: {after: 1m, to: director}}`)).Stdout
	require.Contains(t, printed, "expected the stages 2 finance, then 1 lead, got 1 lead, then 2 finance")
	require.Contains(t, printed, "expected the escalation {after: 1m, to: director}, got {after: 2m, to: director}")
	require.Contains(t, printed, "1 passed, 1 failed.")
}
