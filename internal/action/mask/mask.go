// Package mask finds the secrets that no policy lists, by their shape or by the name that they go by, and hides them.
// A mask covers only the characters of a token, so that an agent cannot hide a command, a path or a host behind one.
// The package does no I/O, and its cost is in proportion to its input.
package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
)

// Kind says what sort of secret a mask covers.
type Kind string

// Prefix starts every mask that this package writes.
const Prefix = "[redacted: "

// Mask is the text that stands in for a secret of this kind.
func (k Kind) Mask() string { return Prefix + string(k) + "]" }

// Secret is a text that was hidden.
type Secret struct {
	Kind Kind
	Text string
}

// Finder hides secrets and remembers them. The zero Finder is ready to use.
type Finder struct {
	Found []Secret
}

// Text hides the secrets in free text.
func Text(text string) string { return new(Finder).Text(text) }

// JSON hides the secrets in the keys and values of j.
func JSON(j action.JSON) action.JSON { return new(Finder).JSON("", j) }

// Text hides the secrets in free text.
func (f *Finder) Text(text string) string { return f.hideAll("", text) }

// JSON hides the secrets in the keys and values of j, which goes by the given name.
func (f *Finder) JSON(name string, j action.JSON) action.JSON {
	return j.Rewrite(name, action.Rewriter{Key: f.Text, Leaf: f.leaf})
}

func (f *Finder) leaf(name string, value action.JSON) action.JSON {
	text, isString := value.Text()
	if !isString {
		// Under any other name, a number is a count or an ID.
		if text = string(value); kindOfName(name) != password || !all(text, isDigit) {
			return value
		}
	}
	if shown := f.hideAll(name, text); shown != text {
		return action.String(shown)
	}
	return value
}

// hideAll looks again after hiding anything, because a mask can split a run of characters that held another secret.
func (f *Finder) hideAll(name, text string) string {
	const maxRounds = 8 // The bound keeps the cost linear.
	for range maxRounds {
		spans := find(name, text)
		if len(spans) == 0 {
			break
		}
		text = f.hide(text, spans)
	}
	return text
}

func (f *Finder) hide(text string, spans []span) string {
	var shown strings.Builder
	at := 0
	for _, s := range spans {
		shown.WriteString(text[at:s.start])
		shown.WriteString(s.kind.Mask())
		f.Found, at = append(f.Found, Secret{s.kind, text[s.start:s.end]}), s.end
	}
	shown.WriteString(text[at:])
	return shown.String()
}

// span is the bytes text[start:end].
type span struct {
	start, end int
	kind       Kind
}

// find lists the secrets in a text that goes by the given name. They are in order and do not overlap.
func find(name, text string) []span {
	passwords, hosts := inURLs(text)
	// Of two that start together, the one listed first gives the kind.
	spans := slices.Concat(privateKeys(text), shaped(text), passwords, named(text), wholeValue(name, text))
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, s := range spans {
		for len(hosts) > 0 && hosts[0].end <= s.start {
			hosts = hosts[1:]
		}
		if len(hosts) > 0 {
			s.end = min(s.end, hosts[0].start)
		}
		switch last := len(merged) - 1; {
		case s.end <= s.start:
		case last >= 0 && s.start < merged[last].end:
			merged[last].end = max(merged[last].end, s.end)
		default:
			merged = append(merged, s)
		}
	}
	return merged
}
