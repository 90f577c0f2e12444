package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func largeCall(t *testing.T) policy.Call {
	return call(t, fmt.Sprintf(`{"s":%q,"xs":[%s],"words":[%s],"m":{%s},"nested":[[%[2]s]],"pattern":"[a-z]{1000}x$"}`,
		strings.Repeat("a", 100_000), numbered(20_000, "%d"), numbered(2_000, `"w%d"`), numbered(5_000, `"k%d":1`)))
}

func TestWorkIsPaidForBeforeItRuns(t *testing.T) {
	t.Parallel()
	large := largeCall(t)
	for _, when := range []string{
		`arguments.s.matches("[a-z]{1000}x$")`,
		`matches(arguments.s, "[a-z]{1000}x$")`,
		`arguments.s.matches(arguments.pattern)`,
		`arguments.words.exists(w, w.matches(arguments.pattern))`,
		`arguments.s.replace("", arguments.s) == ""`,
		`arguments.s.indexOf(arguments.s.substring(50000) + "b") > 0`,
		`arguments.words.join(arguments.s) == ""`,
		`"%s".format([arguments.words.map(w, arguments.s)]) == ""`,
		`arguments.xs.map(x, arguments.xs).flatten() == []`,
		`arguments.xs.distinct() == []`,
		`sets.equivalent(arguments.xs, arguments.xs)`,
		`arguments.xs.hasAll(arguments.xs)`,
		`arguments.xs.all(x, size(arguments.s) > 0)`,
		`arguments.xs.all(x, arguments.s + arguments.s != "")`,
		`arguments.xs.all(x, arguments.s <= arguments.s)`,
		`arguments.xs.all(x, arguments.nested == arguments.nested)`,
		`arguments.xs.all(x, arguments.xs in arguments.nested)`,
		`arguments.xs.all(x, arguments.words.sort() != [])`,
		`arguments.xs.all(x, arguments.xs.reverse() != [])`,
		`arguments.xs.all(x, arguments.m.exists(k, true))`,
		`arguments.xs.all(x, !(arguments.s in arguments.m))`,
		`arguments.xs.all(x, {"k": 1}[?arguments.s].orValue(0) == 0)`,
		`arguments.xs.all(x, !arguments.xs.exists_one(y, false))`,
		`arguments.xs.all(x, lists.range(100000) != [])`,
		`[arguments.xs]` + strings.Repeat(`.map(a, a + a)`, 25) + `.all(a, !(-1 in a))`,
		`arguments.s.matches("[a-z]{1000}x$") || true`,
	} {
		_, err := guard(t, when).Match(large)
		assert.ErrorContains(t, err, "cost limit", when)
	}
}

func TestOrdinaryConditionsOnLargeCallsStayInsideTheLimit(t *testing.T) {
	t.Parallel()
	large := largeCall(t)
	for _, when := range []string{
		`!arguments.s.matches("(?i)(drop|truncate)\\s+table|ghp_[A-Za-z0-9]{36}")`,
		`["^b", "^a"].exists(p, arguments.s.matches(p))`,
		`size(arguments.s) == 100000 && arguments.s.startsWith("aa") && !arguments.s.contains("b") && arguments.s.indexOf("b") < 0`,
		`arguments.s.upperAscii().replace("A", "b").split("c").size() == 1 && !(arguments.s in ["x", "y"])`,
		`arguments.xs.all(x, x >= 0) && 19999 in arguments.xs && arguments.xs != [] && arguments.xs != null`,
		`arguments.xs.filter(x, x < 3).map(x, x + 1) == [1, 2, 3]`,
		`arguments.m.all(k, arguments.m[k] == 1) && arguments.xs[arguments.xs[arguments.m.k1]] == 1`,
		`arguments.words.all(w, {w: 1}[w] == 1 && !arguments.m[?w].hasValue())`,
		`arguments.words.sort()[0] == "w0" && arguments.xs.sortBy(x, -x)[0] == 19999`,
		`arguments.nested.flatten().slice(0, 2) == [0, 1] && sets.intersects(arguments.words, ["w7"])`,
		`arguments.words.join(",").endsWith("w1999") && "%d".format([arguments.xs[1]]) == string(1)`,
		`timestamp("2026-01-01T10:00:00Z").getHours("+01:00") == 11 && duration("90m").getHours() == 1`,
	} {
		rule, err := guard(t, when).Match(large)
		if assert.NoError(t, err, when) {
			assert.Equal(t, "guard", rule.Name, when)
		}
	}
}

func TestTheCallsOfARequestShareOneBudget(t *testing.T) {
	t.Parallel()
	matchAll := func(p *policy.Policy, member policy.Call, count int) (matched int, err error) {
		for member.Budget = new(policy.Budget); matched < count; matched++ {
			if _, err = p.Match(member); err != nil {
				break
			}
		}
		return matched, err
	}
	costly := call(t, fmt.Sprintf(`{"to":[%s],"cc":[%s]}`, numbered(200, `"t%d"`), numbered(200, `"c%d"`)))
	matched, err := matchAll(guard(t, "arguments.to.all(a, arguments.cc.all(b, a != b))"), costly, 400)
	require.ErrorContains(t, err, "cost limit")
	assert.Contains(t, []int{3, 4, 5}, matched)

	const rule = `{name: r%d, when: "arguments.currency in ['GBP', 'USD'] && arguments.to.matches('@example[.]com$') && arguments.amount > 5000"}`
	_, err = matchAll(parse(t, "rules: ["+numbered(200, rule)+"]"), call(t, `{"amount":10,"currency":"USD","to":"someone.else@example.com"}`), 1000)
	require.NoError(t, err)
}

func TestATitleSpendsWhatTheConditionsLeft(t *testing.T) {
	t.Parallel()
	const costly = `arguments.xs.all(a, arguments.xs.all(b, a + b >= 0))`
	p, titled := parse(t, fmt.Sprintf(`rules: [{name: r, when: %q, title: %q}]`, costly, costly+` ? "yes" : "no"`)), call(t, `{"xs":[`+numbered(300, "%d")+`]}`)
	require.Equal(t, "yes", p.Rules[0].Title(titled))
	titled.Budget = new(policy.Budget)
	rule, err := p.Match(titled)
	require.NoError(t, err)
	assert.Equal(t, titled.Tool, rule.Title(titled))
}

func TestOnlyTheFirstHundredMistakesAreReported(t *testing.T) {
	t.Parallel()
	// The missing name is found last, but is on an earlier line than the unknown keys.
	_, err := policy.Parse([]byte("rules:\n- tool: t\n" + strings.ReplaceAll(numbered(60_000, "  k%d: 1\n"), ",", "")))
	var mistakes policy.Errors
	require.ErrorAs(t, err, &mistakes)
	require.Len(t, mistakes, 100)
	assert.Equal(t, policy.LineError{Line: 2, Message: "this rule needs a name"}, mistakes[0])
	assert.Equal(t, 101, mistakes[99].Line)
}
