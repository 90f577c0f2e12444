package action_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/countersign-portal/countersign/internal/action"
)

func field(pointer string, value action.JSON) action.Field {
	return action.Field{Pointer: pointer, Value: value}
}

func change(pointer string, before, after action.JSON) action.Change {
	return action.Change{Pointer: pointer, Before: before, After: after}
}

func TestAt(t *testing.T) {
	t.Parallel()
	const value action.JSON = `{"":1,"a/b":{"~":[null,"x"]}}`
	for pointer, want := range map[string]action.JSON{
		"": value, "/": "1", "/a~1b/~0/0": "null", "/a~1b/~0/1": `"x"`,
		"/a~1b/~0/01": "", "/a~1b/~0/2": "", "/A~1b": "", "//x": "", "a": "", "/~2": "",
	} {
		got, found := value.At(pointer)
		assert.Equal(t, want, got, pointer)
		assert.Equal(t, want != "", found, pointer)
	}
	assert.False(t, action.ValidPointer(""))
}

func TestMask(t *testing.T) {
	t.Parallel()
	for _, tc := range [][3]string{
		{`{"Card_Number":"4111","card_number":{"a":1},"n":1e+400}`, "/card_number", `{"Card_Number":#,"card_number":#,"n":1e+400}`},
		{`{"cards":[{"n":1,"x":2},{"N":3},4]}`, "/Cards/*/n", `{"cards":[{"n":#,"x":2},{"N":#},4]}`},
		{`{"a":[1,2],"b/c":3}`, "/a/1 /b~1c", `{"a":[1,#],"b/c":#}`},
		{`{"a":{"b":1}}`, "/a/b /a", `{"a":#}`},
		{`{"ſecret":1}`, "/secret", `{"ſecret":#}`},
		{`{"a":1}`, "/b /a/b a", `{"a":1}`},
		{``, "/a", ``},
	} {
		want := strings.ReplaceAll(tc[2], "#", `"[redacted]"`)
		assert.Equal(t, action.JSON(want), action.JSON(tc[0]).Mask(strings.Fields(tc[1])))
	}
}

func TestCaseTwin(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		`{"amount":1,"Amount":2}`:     "/amount",
		`{"a/":[{"k":1,"\u212a":2}]}`: "/a~1/0/\u212a",
		`{"id":1,"ıd":2}`:             "/ıd",
		`{"a":{"A":1},"b":[1,1]}`:     "",
	} {
		pointer, found := canonical(t, raw).CaseTwin()
		assert.Equal(t, want, pointer)
		assert.Equal(t, want != "", found)
	}
}

func TestFields(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []action.Field{field("/a/0", "9007199254740993"), field("/a/1", "{}"), field("/b~1", "[]")},
		action.JSON(`{"a":[9007199254740993,{}],"b/":[]}`).Fields())
	assert.Empty(t, action.JSON("").Fields())
}

func TestDiff(t *testing.T) {
	t.Parallel()
	assert.Equal(t,
		[]action.Change{
			change("/a", "100", `"100"`), change("/b/1", "2", ""), change("/c", "null", ""),
			change("/d", "", `{"x":1}`), change("/e", "[]", "{}"),
		},
		action.Diff(`{"a":100,"b":[1,2],"c":null,"e":[],"f":1}`, `{"a":"100","b":[1],"d":{"x":1},"e":{},"f":1}`))
	assert.Equal(t, []string{"/a", "/b"}, action.Changed("", `{"a":1,"b":2}`))
	assert.Equal(t, []string{""}, action.Changed("{}", ""))
}

func TestLongKeyOverLongArrayIsOneField(t *testing.T) {
	t.Parallel()
	key := strings.Repeat("k", 1<<17)
	zeros := action.JSON("[" + strings.Repeat("0,", 1<<15) + "0]")
	before := "{" + action.String(key) + ":" + zeros + "}"
	after := action.JSON(strings.ReplaceAll(string(before), "0", "1"))
	fields := before.Fields()
	require.Len(t, fields, 1)
	assert.Equal(t, field("/"+key, zeros), fields[0])
	assert.Equal(t, []string{"/" + key}, action.Changed(before, after))
}

func TestPointersLeadToTheirValues(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		before, after := canonical(t, documents(3).Draw(t, "before")), canonical(t, documents(3).Draw(t, "after"))
		at := func(j action.JSON, pointer string) action.JSON {
			value, _ := j.At(pointer)
			return value
		}
		for _, field := range before.Fields() {
			require.Equal(t, field.Value, at(before, field.Pointer))
			if field.Pointer != "" {
				require.Equal(t, action.String("[redacted]"), at(before.Mask([]string{field.Pointer}), field.Pointer))
			}
		}
		changes := action.Diff(before, after)
		require.Equal(t, before == after, len(changes) == 0)
		for _, got := range changes {
			require.NotEqual(t, got.Before, got.After)
			require.Equal(t, change(got.Pointer, at(before, got.Pointer), at(after, got.Pointer)), got)
		}
	})
}
