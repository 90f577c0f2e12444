package revision_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/countersign-portal/countersign/internal/policy/revision"
	"github.com/countersign-portal/countersign/internal/policy/starter"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const desk = `# The desk.
name: desk
default:
  decide_within: 1h
  redact: &secrets [/card]
rules:
  # Shell commands.
  - name: commands
    tool: Bash
    risk: high
    use_within: 15m

  - name: edits
    tool: Write
    redact: *secrets
  - {name: reads, tool: Read, effect: allow}
`

const (
	endOfCommands = "    use_within: 15m\n"
	deploys       = "\n  - name: deploys\n    tool: Deploy\n    risk: high\n    use_within: 15m\n"
	require2      = "    require: [{role: lead, count: 2}]\n"
	edits         = "\n  - name: edits\n    tool: Write\n    redact: *secrets\n"
	reads         = "  - {name: reads, tool: Read, effect: allow}\n"
)

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(desk) }

func TestMerge(t *testing.T) {
	t.Parallel()
	const conflict = ""
	for name, c := range map[string]struct{ mine, theirs, want string }{
		"a key at the end of a rule, and a like rule below it": {
			edited(endOfCommands, endOfCommands+require2), edited(endOfCommands, endOfCommands+deploys), edited(endOfCommands, endOfCommands+require2+deploys),
		},
		"neighbouring keys":        {edited("Bash", "Shell"), edited("high", "low"), edited("Bash", "Shell", "high", "low")},
		"a comment and a key":      {edited("Shell commands", "Commands"), edited("Bash", "Shell"), edited("Shell commands", "Commands", "Bash", "Shell")},
		"the same change":          {edited("high", "low"), edited("high", "low", "1h", "2h"), edited("high", "low", "1h", "2h")},
		"a removal and an edit":    {edited(edits, ""), edited("high", "low"), edited(edits, "", "high", "low")},
		"a move and an edit":       {edited(edits, "", reads, reads+edits), edited("Write", "Edit"), edited(edits, "", reads, reads+strings.Replace(edits, "Write", "Edit", 1))},
		"an anchor and a key":      {edited("/card", "/cvc"), edited("Write", "Edit"), edited("/card", "/cvc", "Write", "Edit")},
		"Windows line ends":        {edited("\n", "\r\n", "1h", "2h"), edited("high", "low"), edited("1h", "2h", "high", "low")},
		"the same key":             {edited("high", "low"), edited("high", "medium"), conflict},
		"the same new key, apart":  {edited("    tool: Bash\n", require2+"    tool: Bash\n"), edited(endOfCommands, endOfCommands+"    require: owner\n"), conflict},
		"two rules in one place":   {edited(reads, reads+deploys), edited(reads, reads+"  - name: rest\n"), conflict},
		"a key in a removed rule":  {edited(edits, ""), edited("    tool: Write\n", "    tool: Write\n"+require2), conflict},
		"a key in a renamed rule":  {edited("name: edits", "name: changes"), edited("Write", "Edit"), conflict},
		"a removal and a new name": {edited(edits, ""), edited("name: edits", "name: changes"), conflict},
		"a move and a new rule":    {edited(edits, "", reads, reads+edits), edited(endOfCommands, endOfCommands+deploys), conflict},
		"an anchor and a new use":  {edited("/card", "/cvc"), edited(endOfCommands, endOfCommands+"    redact: *secrets\n"), conflict},
		"another indentation":      {edited("\n  ", "\n    "), edited(endOfCommands, endOfCommands+require2), conflict},
		"not YAML":                 {edited("high", "[high"), edited("1h", "2h"), conflict},
	} {
		for _, sides := range [][2]string{{c.mine, c.theirs}, {c.theirs, c.mine}} {
			merged, ok := revision.Merge(desk, sides[0], sides[1])
			assert.Equal(t, c.want != conflict, ok, name)
			assert.Equal(t, c.want, merged, name)
		}
	}
}

func TestEveryStarterComesThroughAMergeWhole(t *testing.T) {
	t.Parallel()
	for _, offer := range starter.All() {
		const rule = "  - name: last\n    effect: deny\n"
		mine := strings.Replace(offer.Source, "  - name: ", "  - deny_for: 2h\n    name: ", 1)
		merged, _ := revision.Merge(offer.Source, mine, offer.Source+rule)
		assert.Equal(t, mine+rule, merged, offer.Name)
	}
}

// rules is a policy as the property test thinks of one. Few keys and values make many lines alike.
type rules []map[string]string

func (r rules) text() string {
	text := "rules:\n"
	for _, rule := range r {
		text += "  - name: " + rule["name"] + "\n"
		for _, key := range slices.Sorted(maps.Keys(rule)) {
			if key != "name" {
				text += fmt.Sprintf("    %s: %s\n", key, rule[key])
			}
		}
	}
	return text
}

// settings is each key's value, by "RULE KEY".
func (r rules) settings() map[string]string {
	settings := map[string]string{}
	for _, rule := range r {
		for key, value := range rule {
			settings[rule["name"]+" "+key] = value
		}
	}
	return settings
}

func (r rules) namesAmong(others rules) (names []string) {
	for _, rule := range r {
		if others.settings()[rule["name"]+" name"] != "" {
			names = append(names, rule["name"])
		}
	}
	return names
}

// edit makes a few changes, and says whether any of them was to the list of rules.
func (r rules) edit(t *rapid.T, author string) (after rules, listChanged bool) {
	for _, rule := range r {
		after = append(after, maps.Clone(rule))
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "edits") {
		at, key := rapid.IntRange(0, len(after)-1).Draw(t, "rule"), rapid.SampledFrom([]string{"risk", "title", "use_within"}).Draw(t, "key")
		rule, kind := after[at], rapid.IntRange(0, 5).Draw(t, "kind")
		switch listChanged = listChanged || kind > 2; kind {
		case 0, 1:
			rule[key] = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "value")
		case 2:
			delete(rule, key)
		case 3:
			twin := maps.Clone(rule)
			twin["name"] = fmt.Sprint(author, i)
			after = slices.Insert(after, at+1, twin)
		case 4:
			after = slices.Delete(after, at, at+1)
		case 5:
			after = append(slices.Delete(after, at, at+1), rule)
		}
	}
	return after, listChanged
}

func TestAMergeKeepsBothEditsEachInItsOwnRule(t *testing.T) {
	t.Parallel()
	var base rules
	for i := range 5 {
		base = append(base, map[string]string{"name": fmt.Sprint("r", i), "risk": "a", "title": "a"})
	}
	rapid.Check(t, func(t *rapid.T) {
		mine, myListChanged := base.edit(t, "mine")
		theirs, theirListChanged := base.edit(t, "theirs")
		b, m, th := base.settings(), mine.settings(), theirs.settings()
		want, disagree := map[string]string{}, false
		for _, key := range slices.Concat(slices.Collect(maps.Keys(m)), slices.Collect(maps.Keys(th))) {
			disagree = disagree || m[key] != b[key] && th[key] != b[key] && m[key] != th[key]
			if want[key] = m[key]; m[key] == b[key] {
				want[key] = th[key]
			}
		}
		maps.DeleteFunc(want, func(_, value string) bool { return value == "" })

		text, ok := revision.Merge(base.text(), mine.text(), theirs.text())
		if !ok {
			require.True(t, disagree || myListChanged || theirListChanged, "edits of different keys are a conflict")
			return
		}
		var merged struct{ Rules rules }
		require.NoError(t, yaml.Unmarshal([]byte(text), &merged))
		require.False(t, disagree)
		require.Equal(t, want, merged.Rules.settings())
		for _, side := range []rules{mine, theirs} {
			if order := side.namesAmong(merged.Rules); !slices.Equal(order, base.namesAmong(merged.Rules)) {
				require.Equal(t, order, merged.Rules.namesAmong(side), "an edit's order of rules is lost")
			}
		}
	})
}
