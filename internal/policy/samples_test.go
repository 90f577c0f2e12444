package policy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

func TestASamplesArgumentsAreTheJSONThatTheyLookLike(t *testing.T) {
	t.Parallel()
	const source = `client: desk
tests:
  - tool: pay
    arguments: {id: 9007199254740993, big: 1e999, whole: 100.0, text: "100", 7: no, on: 2026-09-14, Yes: True, none: ~, list: [{}, [], " a,"]}
    Expect: Allow
`
	for _, saved := range []string{source, "\uFEFF" + strings.ReplaceAll(source, "\n", " \r\n\r\n")} {
		samples, err := policy.ParseSamples([]byte(saved))
		require.NoError(t, err)
		require.Equal(t, policy.Call{
			Client: "desk", ClientProfile: "desk", Tool: "pay",
			Arguments: `{"7":"no","Yes":true,"big":1e+999,"id":9007199254740993,"list":[{},[]," a,"],"none":null,"on":"2026-09-14","text":"100","whole":100}`,
		}, samples[0].Call)
		require.Equal(t, "allow", samples[0].Expect)
	}
}

func TestATestFileThatCouldBeMisreadIsRefused(t *testing.T) {
	t.Parallel()
	with := func(arguments string) string {
		return "tests:\n- tool: pay\n  expect: allow\n  arguments: " + arguments
	}
	for source, why := range map[string]string{
		"":                                 "the test file is empty",
		"client: desk":                     "needs a list under `tests`",
		"tests: []":                        "the list is empty",
		"tests: [{tool: pay}]":             "needs `expect`",
		"tests: [{tool: a, expect: pass}]": `"pass" is not one of`,
		"tests: [{tool: a, expect: allow, args: {}}]": `unknown key "args"`,
		with("{amount: 2,500}"):                       `line 4: arguments: "500" has no value`,
		with("{amount:2500}"):                         `"amount:2500" has no value`,
		with("{code: 0123}"):                          "0123 is not a JSON number",
		with("{a: 1, a: 2}"):                          "line 4: arguments:",
		with("{a: ! b}"):                              "as a tag",
		with("{<<: {a: 1}}"):                          "a key must be plain text",
		with(`'{"amount": 25}'`):                      "expected an object",
	} {
		_, err := policy.ParseSamples([]byte(source))
		require.ErrorContains(t, err, why, source)
	}
}
