package mask

import (
	"iter"
	"strings"
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt is 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the end of the run of matching bytes that starts at i.
func skip(text string, i int, matches func(byte) bool) int {
	for i < len(text) && matches(text[i]) {
		i++
	}
	return i
}

func all(text string, matches func(byte) bool) bool { return skip(text, 0, matches) == len(text) }

func has(text string, matches func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !matches(c) })
}

// runs yields the start and end of each longest run of matching bytes.
func runs(text string, matches func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if start := i; matches(text[i]) {
				if i = skip(text, i, matches); !yield(start, i) {
					return
				}
			}
		}
	}
}

// looksRandom reports whether text is base64 that switches between digits and cases more often than words do.
func looksRandom(text string) bool {
	const minBytes, bytesPerSwitch = 20, 6
	if len(text) < minBytes || !all(text, isBase64) {
		return false
	}
	switches := 0
	for i := 1; i < len(text); i++ {
		if a, b := text[i-1], text[i]; isLower(a) && isUpper(b) || isLetter(a) && isDigit(b) || isDigit(a) && isLetter(b) {
			switches++
		}
	}
	return switches*bytesPerSwitch >= len(text)
}

// looksLikePath reports whether text names a file or a URL. Base64 has slashes too.
func looksLikePath(text string) bool {
	if !strings.Contains(text, "/") || looksRandom(text) {
		return false
	}
	return oneOf(text[0], "/.~") || !has(text, isUpper) || strings.Contains(text, ":/") || strings.Contains(text, "/../")
}
