package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

func TestChangesTakesOnlyWhatKeepsTwoPeopleInIt(t *testing.T) {
	t.Parallel()
	for source, complaint := range map[string]string{
		"changes:": "expected `key: value` pairs",
		"changes: {stages: [{require: {role: a}}, {require: {role: requester}}]}": "approve their own changes",
		"changes: {decide_within: 1h}":                                            "say who approves",
		"changes: {require: [{role: Requester}]}":                                 "approve their own changes",
		"changes: {require: {role: a}, effect: allow}":                            `unknown key "effect"`,
		"changes: {require: {role: a}, override_role: a}":                         `unknown key "override_role"`,
		"changes: {require: {role: a}, editable: [/role]}":                        `unknown key "editable"`,
		"changes: {require: {role: a}, authority: decision_time}":                 `unknown key "authority"`,
	} {
		_, err := policy.Parse([]byte(source))
		assert.ErrorContains(t, err, complaint, source)
	}
}

func TestTheReviewReportsAnEditOfChanges(t *testing.T) {
	t.Parallel()
	read := func(source string) *policy.Policy {
		parsed, err := policy.Parse([]byte(source))
		require.NoError(t, err)
		return parsed
	}
	none, one, two := read("name: a"), read("changes: {require: {role: security}}"), read("changes: {require: {role: security, count: 2}}")
	require.Equal(t, []string{"approver", "security"}, one.Roles())
	require.Empty(t, policy.Compare(one, one))
	require.Equal(t, []policy.RuleChange{{Rule: "changes", Edit: policy.Added}}, policy.Compare(none, one))
	require.Equal(t, []policy.RuleChange{{Rule: "changes", Edit: policy.Removed}}, policy.Compare(one, none))
	require.Equal(t, "require: 2 security → 1 security", policy.DescribeChanges(policy.Compare(two, one)[0].Changes))
}
