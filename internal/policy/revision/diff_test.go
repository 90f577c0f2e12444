package revision_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy/revision"
)

func TestDiffNumbersLinesAndIgnoresHowTheyWereSaved(t *testing.T) {
	t.Parallel()
	assert.Empty(t, revision.Diff("a: 1\nb: 2\n", "\uFEFFa: 1\r\nb: 2"))
	hunks := revision.Diff(desk, edited("name: desk\n", "name: desk\n\n", reads, ""))
	require.Len(t, hunks, 2)
	assert.Equal(t, revision.Line{After: 3}, hunks[0].Lines[2])
	assert.Equal(t, []revision.Line{{Before: 15, After: 16, Text: "    redact: *secrets"}, {Before: 16, Text: reads[:len(reads)-1]}}, hunks[1].Lines[2:])
}

func TestEveryHunkNamesItsRule(t *testing.T) {
	t.Parallel()
	for where, after := range map[string]string{
		`rule "commands"`:               edited(endOfCommands, endOfCommands+require2),
		`rule "deploys"`:                edited(endOfCommands, endOfCommands+deploys),
		`rule "edits"`:                  edited(edits, ""),
		`rule "commands", rule "edits"`: edited("15m", "5m", "Write", "Edit"),
		`"default"`:                     edited("1h", "2h"),
	} {
		hunks := revision.Diff(desk, after)
		require.Len(t, hunks, 1, where)
		assert.Equal(t, where, hunks[0].Where)
		assert.Contains(t, revision.Unified("a", "b", desk, after), " @@ "+where+"\n")
	}
}

func FuzzDiffAndMerge(f *testing.F) {
	f.Add(desk, edited("high", "low"), edited(edits, ""))
	f.Add("rules:\n-\n  name: a\n- name: b\n", "a: &x\n  b: 1\nc: *x\n", "? a\n: b\n---\nx")
	f.Add("a: \"x\u2028y\"\nb: 1\nc: 2\n", "rules:\n- &r\n  name: a\n- *r\n", "a: |\n  # text\nb: 1\n")
	f.Fuzz(func(t *testing.T, base, mine, theirs string) {
		assert.Equal(t, revision.Plain(base) == revision.Plain(mine), len(revision.Diff(base, mine)) == 0)
		revision.Merge(base, mine, theirs)
		if merged, ok := revision.Merge(base, mine, base); ok {
			assert.Equal(t, revision.Plain(mine), merged)
		}
	})
}
