package visible_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/visible"
)

func TestHiddenCharactersAreEscaped(t *testing.T) {
	t.Parallel()
	for _, r := range "\u202E\u200B\U000E0100\x1b\x00\r\x7f\u0085\u00AD\u034F\u061C\u115F\u180E\u200C\u200D\u200F" +
		"\u2028\u200A\u2060\u2066\u2800\u3164\uFE00\uFE0F\uFEFF\uFFFF\uE000\U000E0041" {
		assert.Equal(t, fmt.Sprintf("a⟨U+%04X⟩b", r), visible.Text("a"+string(r)+"b"))
	}
	assert.Equal(t, "a⟨0xFF⟩", visible.Text("a\xff"))
}

func TestOrdinaryWritingIsKept(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "two\n\tlines", "مرحبًا بالعالم", "\u0600١٢", "שָׁלוֹם", "می\u200Cخواهم", "क्\u200Dष", "你好\u3000世界", "한국어", "5\u00A0€", "\uFFFD",
		"👩\u200D👩\u200D👧", "👩🏽\u200D💻", "❤\uFE0F", "❤\uFE0F\u200D🔥", "🙂\u200D↔\uFE0F", "1\uFE0F\u20E3", "🇬🇧",
		"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	} {
		assert.Equal(t, text, visible.Text(text))
	}
}

func TestEmojiAndJoinersCannotCarryAMessage(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"❤\uFE0F\uFE0F":         "❤\uFE0F⟨U+FE0F⟩",
		"😀\U000E0100":           "😀⟨U+E0100⟩",
		"😀\u200D":               "😀⟨U+200D⟩",
		"1\uFE0F0":              "1⟨U+FE0F⟩0",
		"🏴\U000E0068\U000E007F": "🏴⟨U+E0068⟩⟨U+E007F⟩",
		"ی\u200C\u200Cخ":        "ی⟨U+200C⟩⟨U+200C⟩خ",
	} {
		assert.Equal(t, want, visible.Text(text))
	}
}

func TestLine(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "a⟨U+000A⟩⟨U+0009⟩b", visible.Line("a\n\tb"))
}

func TestSpansTellRealEscapesFromTypedOnes(t *testing.T) {
	t.Parallel()
	assert.Equal(t,
		[]visible.Span{{Text: "⟨U+202E⟩\n"}, {Text: "⟨U+202E⟩⟨U+200B⟩", Escape: true}, {Text: "b"}},
		visible.Spans("⟨U+202E⟩\n\u202E\u200Bb"))
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{"a\u202Eb", "\xff\n", "❤\uFE0F\u200D🔥", "🏴\U000E0067"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := visible.Line(text)
		require.True(t, utf8.ValidString(line))
		require.False(t, strings.ContainsAny(line, "\n\r\t\x1b\u202E\u200B\U000E0100"))
		require.Equal(t, line, visible.Line(line))
	})
}
