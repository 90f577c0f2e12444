package visible

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner  = '\u200C'
	joiner     = '\u200D'
	textStyle  = '\uFE0E'
	emojiStyle = '\uFE0F'
	keycap     = '\u20E3'
	blackFlag  = '\U0001F3F4'
)

var (
	hiddenClasses = []*unicode.RangeTable{
		unicode.Cc, unicode.Cf, unicode.Co, unicode.Z, unicode.Variation_Selector,
		unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point,
	}
	// In these scripts a joiner or non-joiner is part of ordinary spelling.
	joiningScripts = []*unicode.RangeTable{
		unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi,
		unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam,
		unicode.Sinhala, unicode.Myanmar, unicode.Khmer,
	}
	// England, Scotland and Wales are the only flags spelled with tag characters, which otherwise smuggle text.
	regionalFlags = []string{
		"\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
		"\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
		"\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
	}
)

func hidden(r rune) bool {
	switch r {
	case '\u00A0', '\u202F', '\u3000': // The spaces of everyday French and CJK writing.
		return false
	case '\u2800', '\uFFFC', '\U0001D159': // Symbols that are drawn as nothing.
		return true
	}
	return unicode.In(r, hiddenClasses...) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// shapesNeighbours reports whether the hidden character r, alone, changes how the text around it is drawn.
func shapesNeighbours(before string, r rune, after string) bool {
	previous, size := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch r {
	case textStyle, emojiStyle:
		return emoji(previous) || next == keycap && strings.ContainsRune("0123456789#*", previous)
	case joiner, nonJoiner:
		if previous == emojiStyle {
			previous, _ = utf8.DecodeLastRuneInString(before[:len(before)-size])
			return r == joiner && emoji(previous) && emoji(next)
		}
		return r == joiner && emoji(previous) && emoji(next) || joins(previous) && joins(next)
	default:
		return false
	}
}

func joins(r rune) bool {
	return unicode.In(r, joiningScripts...) && unicode.In(r, unicode.L, unicode.M) && !hidden(r)
}

// emoji errs towards symbols in general, since the standard library has no table of pictographs.
func emoji(r rune) bool {
	return r >= 0x1F000 && r <= 0x1FAFF ||
		r < utf8.RuneError && unicode.Is(unicode.So, r) && !hidden(r) ||
		strings.ContainsRune("‼⁉ℹ↔◻◼◽◾⤴⤵〰〽", r)
}

func regionalFlagLength(s string) int {
	for _, flag := range regionalFlags {
		if strings.HasPrefix(s, flag) {
			return len(flag)
		}
	}
	return 0
}
