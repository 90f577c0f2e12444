package visible

import (
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON writes the hidden characters in JSON text as JSON's own escapes. The value stays the same, and a terminal
// that shows it cannot be controlled by it.
func JSON(text []byte) []byte {
	escaped := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		// Invalid bytes become U+FFFD, since a terminal could read one as a control character.
		if r > '~' && (hidden(r) || r == utf8.RuneError && size == 1) {
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return escaped
}

// JSONWriter applies JSON to each write, which must end at the end of a character.
type JSONWriter struct{ To io.Writer }

func (w JSONWriter) Write(text []byte) (int, error) {
	if _, err := w.To.Write(JSON(text)); err != nil {
		return 0, err
	}
	return len(text), nil
}
