package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The punctuation that a secret may hold. Neither set has a quote, a bracket, a space or a shell's operator.
const (
	// bare is for text that a shell may read.
	bare = "-_.+/=~@%:!#^"
	// literal is for a value that stands alone or in single quotes.
	literal = bare + "$*?,"
)

// tokenEnd returns the end of the run of letters, digits and the given punctuation that starts at i.
func tokenEnd(text string, i int, punctuation string) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		next := byteAt(text, i+1)
		expands := r == '$' && (oneOf(next, "({'") || isUpper(next) && isUpper(byteAt(text, i+2)))
		if expands || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r) {
			break
		}
		i += size
	}
	return i
}

// valueEnd returns the end of a value in text, which starts at i after the given quote or none.
func valueEnd(text string, i int, quote byte) int {
	if quote == '\'' {
		return tokenEnd(text, i, literal)
	}
	return tokenEnd(text, i, bare)
}

// withoutPlace cuts off the host or the path that an unquoted value runs into, and the full stop after it.
func withoutPlace(value string) string {
	if looksRandom(value) {
		return value
	}
	if at := strings.LastIndexByte(value, '@'); at >= 0 && strings.ContainsAny(strings.TrimRight(value[at:], "."), ".:") {
		value = value[:at]
	}
	value, _, _ = strings.Cut(value, "/")
	return strings.TrimRight(value, ".:")
}

var settings = []string{"true", "false", "null", "none", "nil", "undefined", "required", "optional", "enabled", "disabled", "string", "include"}

// couldBeSecret rules out what is plainly something else: a setting, a variable, an option, a path or a wallet's address.
func couldBeSecret(kind Kind, value string) bool {
	const minPassword, minOther, addressBytes = 4, 6, 42
	switch {
	case len(value) < minPassword, len(value) < minOther && kind != password:
		return false
	case kind == token && len(value) == addressBytes && strings.HasPrefix(value, "0x"):
		return false
	case value[0] == '$' && !isDigit(value[1]), strings.HasPrefix(value, "--"), !has(value, isAlnum) && utf8.RuneCountInString(value) == len(value):
		return false
	}
	return !looksLikePath(value) && !slices.ContainsFunc(settings, func(word string) bool { return strings.EqualFold(word, value) })
}

// Parts lists the pieces of a known secret that would give it away by themselves, such as the X of "Bearer X".
func Parts(secret string) (parts []string) {
	const minBytes = 8
	for _, s := range slices.Concat(find("", secret), wholeValue("authorization", secret)) {
		parts = append(parts, secret[s.start:s.end])
	}
	for start, end := range runs(secret, func(c byte) bool { return isDotted(c) || c == '+' || c == '/' }) {
		if part := secret[start:end]; len(part) >= minBytes && (has(part, isDigit) || notWords(part)) {
			parts = append(parts, part)
		}
	}
	return parts
}
