package policy

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEverySettingOfARuleIsCompared(t *testing.T) {
	var compared []string
	for _, s := range newRule("").settings() {
		compared = append(compared, s.key)
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(settingKeys(newRule("")))), compared)
}

func TestCompareNamesEachRuleThatDiffers(t *testing.T) {
	parsed := func(source string) *Policy {
		p, err := Parse([]byte(source))
		require.NoError(t, err)
		return p
	}
	before := parsed("rules: [{name: a, tool: [x, y], decide_within: 1h}, {name: b}, {name: c}, {name: d}]")
	require.Empty(t, Compare(before, parsed("# Tidied.\nrules: [{name: a, tool: [y, x], decide_within: 60m}, {name: b}, {name: c}, {name: d}]")))
	require.Equal(t, []RuleChange{
		{"a", Edited, []Change{{"tool", "x, y", "x"}, {"decide_within", "1h", "1s"}}},
		{"b", Moved, nil}, {"e", Added, nil},
		{"default", Edited, []Change{{"report_within", "", "5m"}}},
		{"d", Removed, nil},
	}, Compare(before, parsed("default: {report_within: 5m}\nrules: [{name: a, tool: x, decide_within: 1s}, {name: c}, {name: b}, {name: e}]")))
}
