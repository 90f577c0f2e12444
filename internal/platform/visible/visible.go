// Package visible shows the characters that would otherwise hide in, or rearrange, the text that a person approves.
package visible

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Span is a run of ordinary text, or of escapes that stand for hidden characters.
type Span struct {
	Text   string
	Escape bool
}

// Text replaces each hidden character with an escape such as ⟨U+202E⟩. It keeps newlines and tabs.
func Text(s string) string { return join(spans(s, true)) }

// Line is Text for places that hold one line: it escapes newlines and tabs too.
func Line(s string) string { return join(spans(s, false)) }

// Joined is Line for prose, such as a person's reason: its lines are joined with spaces.
func Joined(s string) string {
	return Line(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == '\n' || r == '\r' || r == '\t' }), " "))
}

// Spans is Text in pieces, so that a page can tell real escapes from text that only looks like one.
func Spans(s string) []Span { return slices.Collect(spans(s, true)) }

func join(spans iter.Seq[Span]) string {
	var joined strings.Builder
	for span := range spans {
		joined.WriteString(span.Text)
	}
	return joined.String()
}

func spans(s string, multiline bool) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; at < len(s); {
			start := at
			for size := shownAt(s, at, multiline); size > 0; size = shownAt(s, at, multiline) {
				at += size
			}
			if at > start && !yield(Span{Text: s[start:at]}) {
				return
			}
			var escapes []byte
			for at < len(s) && shownAt(s, at, multiline) == 0 {
				r, size := utf8.DecodeRuneInString(s[at:])
				if r == utf8.RuneError {
					escapes = fmt.Appendf(escapes, "⟨0x%02X⟩", s[at])
				} else {
					escapes = fmt.Appendf(escapes, "⟨U+%04X⟩", r)
				}
				at += size
			}
			if len(escapes) > 0 && !yield(Span{Text: string(escapes), Escape: true}) {
				return
			}
		}
	}
}

// shownAt is how many bytes from s[at] can be shown as they are. It is 0 at a hidden character and at the end.
func shownAt(s string, at int, multiline bool) int {
	r, size := utf8.DecodeRuneInString(s[at:])
	switch {
	case r >= ' ' && r <= '~', multiline && (r == '\n' || r == '\t'):
		return size
	case r == utf8.RuneError && size <= 1:
		return 0
	case r == blackFlag:
		return max(size, regionalFlagLength(s[at:]))
	case !hidden(r), shapesNeighbours(s[:at], r, s[at+size:]):
		return size
	default:
		return 0
	}
}
