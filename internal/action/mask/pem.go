package mask

import "strings"

const (
	pemBegin = "-----BEGIN "
	pemEnd   = "-----END "
	// Only the last line of a key is shorter than this.
	minKeyLine = 16
)

// privateKeys finds the base64 lines of PEM private keys. Whatever else lies between the markers stays in view.
func privateKeys(text string) (spans []span) {
	for at := 0; ; {
		i := strings.Index(text[at:], pemBegin)
		if i < 0 {
			return spans
		}
		label := at + i + len(pemBegin)
		at = skip(text, label, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
		if !strings.Contains(text[label:at], "PRIVATE KEY") {
			continue
		}
		at = skip(text, at, func(c byte) bool { return c == '-' })
		body, _, closed := strings.Cut(text[at:], pemEnd)
		for _, s := range keyLines(body, closed) {
			spans = append(spans, span{at + s.start, at + s.end, "private key"})
		}
		at += len(body)
	}
}

// keyLines joins neighboring lines of key material into one span.
func keyLines(body string, closed bool) (spans []span) {
	// Inside a quoted string, line ends are written as escapes. The replacements keep every offset.
	body = strings.NewReplacer(`\n`, "\n\n", `\r`, "\n\n", "\r", "\n").Replace(body)
	isSpace := func(c byte) bool { return isBlank(c) || c == '\n' }
	follows := true // Nothing but space lies between here and the marker or the last line of the key.
	previous := 0
	for start, end := range runs(body, func(c byte) bool { return !isSpace(c) }) {
		startsLine := strings.Contains(body[previous:start], "\n")
		previous = end
		// A key that is cut short may end at a closing quote.
		line := strings.TrimRight(body[start:end], `"'`)
		continues := follows && len(spans) > 0
		last := continues && closed && skip(body, end, isSpace) == len(body)
		isKey := (follows || startsLine) && all(line, isBase64) && !looksLikePath(line) &&
			(has(line, isUpper) || has(line, isDigit) || strings.HasSuffix(line, "=")) && (len(line) >= minKeyLine || last)
		if isKey && continues {
			spans[len(spans)-1].end = start + len(line)
		} else if isKey {
			spans = append(spans, span{start: start, end: start + len(line)})
		}
		follows = isKey && start+len(line) == end
	}
	return spans
}
