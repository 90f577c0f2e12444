package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

const leadThenFinance = "stages: [{require: [{role: Lead}]}, {require: [{role: finance, count: 2}]}]"

func TestStagesOfTheDefaultAreInheritedWhole(t *testing.T) {
	t.Parallel()
	p, err := policy.Parse([]byte(`
default: {` + leadThenFinance + `, decide_within: 1h, escalate: {after: 15m, to: " Director"}}
limits: [{name: daily, max: 1, per: 1h}]
rules: [{name: asks, allow_scope: true}, {name: allows, effect: allow, allow_scope: true}, {name: own, require: {role: ops}, allow_scope: true}]`))
	require.NoError(t, err)
	stages := [][]policy.Seat{{{Role: "lead", Count: 1}}, {{Role: "finance", Count: 2}}}
	require.Equal(t, stages, p.Rules[0].Stages())
	require.Equal(t, stages, p.Asking(p.Rules[1]).Stages())
	require.Equal(t, stages, p.Limits[0].Stages())
	require.Empty(t, p.Rules[2].LaterStages)
	require.Equal(t, []bool{false, false, true}, []bool{p.Rules[0].AllowScope, p.Rules[1].AllowScope, p.Rules[2].AllowScope})

	require.Equal(t, policy.Escalation{After: 15 * time.Minute, To: "director"}, p.Default.Escalate)
	require.Zero(t, p.Rules[0].Escalate)
	require.Equal(t, []string{"director", "finance", "lead", "ops"}, p.Roles())
	require.Contains(t, policy.DescribeChanges(p.Rules[2].ChangesTo(p.Default)),
		"require: 1 ops → not set; stages: not set → 1 lead, then 2 finance; escalate: not set → {after: 15m, to: director}")
}

func TestMistakesInStagesAndEscalation(t *testing.T) {
	t.Parallel()
	for keys, message := range map[string]string{
		"stages: []":             "the list is empty",
		"stages: [{}]":           "each stage looks like",
		"stages: [{role: lead}]": `unknown key "role" in stages`,
		leadThenFinance + ", require: {role: lead}":                                  "takes the place of `require`",
		leadThenFinance + ", effect: allow":                                          "asks nobody",
		leadThenFinance + ", remember: {}":                                           "approved by itself",
		"stages: [" + strings.Repeat("{require: {role: a}}, ", 11) + "]":             "at most 10",
		"stages: [{require: {role: requester}}, {require: {role: requester}}]":       "only one requester",
		"stages: [{require: {role: a, count: 60}}, {require: {role: b, count: 60}}]": "more than 100 people",
		"escalate: {after: 1m}":                                                      "needs both keys",
		"escalate: {after: 1m, to: Requester}":                                       "their own request",
		"escalate: {after: 5m, to: boss}":                                            "expires after 5m",
		"escalate: {after: 1h, to: boss}, decide_within: 60m":                        "expires after 1h",
		"escalate: {after: 1m, to: boss}, effect: deny":                              "asks nobody",
		"escalate: {after: 1m, to: a}, require: {role: requester}":                   "nobody can take the place",
	} {
		require.ErrorContains(t, mistakes(t, "rules: [{name: large, "+keys+"}]"), message, keys)
	}
}
