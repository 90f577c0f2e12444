package policy_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

func TestAnExcerptHasOnlyWhatIsNamedAndStandsAlone(t *testing.T) {
	const source = "name: desk\r\ndefault: {require: &leads [{role: lead}]}\r\n" +
		"rules: [{name: a, tool: a}, {name: 7, tool: b, require: *leads}]\r\nlimits: {name: daily, max: 1, per: 24h}\r\n"
	text, err := policy.Excerpt([]byte(source), []string{"7"}, []string{"daily"})
	require.NoError(t, err)
	require.YAMLEq(t, "rules: [{name: 7, tool: b, require: [{role: lead}]}]\nlimits: [{name: daily, max: 1, per: 24h}]", text)

	text, err = policy.Excerpt([]byte("rules: [{name: a}]"), []string{"default"}, nil)
	require.NoError(t, err)
	require.Empty(t, text)
}
