package mask

import (
	"slices"
	"strings"
)

// The kinds of secret that are known by their name.
const (
	password      Kind = "password"
	token         Kind = "token"
	key           Kind = "key"
	secret        Kind = "secret"
	authorization Kind = "credential"
	bearer        Kind = "bearer token"
)

// endings gives the kind of a name by how it ends, in lower case and without punctuation. The first match counts.
var endings = []struct {
	kind  Kind
	names []string
}{
	// These tokens mark a place in a list, or name a currency.
	{"", []string{"pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "synctoken", "idempotencytoken", "fromtoken", "selltoken", "buytoken"}},
	{password, []string{"password", "passwords", "passwd", "passphrase", "pwd", "dbpass", "smtppass", "sshpass"}},
	{token, []string{"token"}},
	{secret, []string{"secret", "secretstring", "secretvalue", "credential", "credentials", "cookie"}},
	{key, []string{
		"apikey", "apikeys", "secretkey", "secretkeybase", "privatekey", "accesskey", "accountkey", "authkey", "signingkey",
		"encryptionkey", "masterkey", "licensekey", "subscriptionkey",
	}},
	{authorization, []string{"authorization"}},
}

// kindOfName is empty unless the name says that its value is a secret.
func kindOfName(name string) Kind {
	var letters [24]byte // Longer than any ending.
	from := len(letters)
	for i := len(name) - 1; i >= 0 && from > 0; i-- {
		if c := name[i]; isLetter(c) {
			from--
			letters[from] = c | ('a' - 'A')
		} else if !isDotted(c) && c != ' ' {
			break
		}
	}
	tail := letters[from:]
	for _, group := range endings {
		for _, ending := range group.names {
			if at := len(tail) - len(ending); at >= 0 && tail[at] == ending[0] && string(tail[at:]) == ending {
				return group.kind
			}
		}
	}
	return ""
}

// wholeValue finds the secret in a JSON value that goes by the given name.
func wholeValue(name, value string) []span {
	kind := kindOfName(name)
	if kind == "" {
		return nil
	}
	start := afterScheme(value, skip(value, 0, isBlank))
	end := tokenEnd(value, start, literal)
	// The first of several words could be a command.
	next := skip(value, end, isBlank)
	startsWords := next > end && next < len(value) && !oneOf(value[next], ";&|\r\n")
	if startsWords || strings.HasPrefix(value[end:], Prefix) || !couldBeSecret(kind, value[start:end]) {
		return nil
	}
	return []span{{start, end, kind}}
}

// named finds the secrets that text itself names, as in TOKEN=x, "password": "x", --api-key x and Bearer x.
func named(text string) (spans []span) {
	read := 0 // No value is read twice.
	for start, end := range runs(text, isWord) {
		if start < read || !oneOf(byteAt(text, end), "=: \t\"'\\") {
			continue
		}
		var found span
		switch name := text[start:end]; {
		case strings.EqualFold(name, "bearer"):
			found, read = valueAfter(text, end, bearer)
		case name == "-u" || name == "--user":
			found, read = afterUser(text, end)
		default:
			if kind := kindOfName(name); kind != "" {
				found, read = valueAfter(text, end, kind)
			}
		}
		if found.kind != "" {
			spans = append(spans, found)
		}
	}
	return spans
}

// valueAfter reads the value of the name that ends at i. The span has no kind unless it is a secret.
func valueAfter(text string, i int, kind Kind) (_ span, read int) {
	nameEnd, _ := afterQuote(text, i)
	sign := skip(text, nameEnd, isBlank)
	signEnd := skip(text, sign, func(c byte) bool { return c == '=' || c == ':' })
	opening := skip(text, signEnd, isBlank)
	switch operator := text[sign:signEnd]; {
	case !slices.Contains([]string{"", "=", ":", ":="}, operator), operator == "" && (nameEnd > i || opening == i):
		return span{}, i
	case operator == "=" && sign == nameEnd && opening > signEnd:
		// To a shell, the word after "TOKEN= " is a command.
		return span{}, i
	}
	start, quote := afterQuote(text, opening)
	afterOpening := start
	// To a shell, the word after "TOKEN=basic " is a command too.
	if quote != 0 || text[sign:signEnd] == ":" {
		start = afterScheme(text, start)
	}
	end := valueEnd(text, start, quote)
	value, next := text[start:end], byteAt(text, end)
	if looksLikePath(value) {
		return span{}, end
	}
	if quote == 0 {
		value = withoutPlace(value)
	}
	// An assignment, a quoted field or a header says that a value follows. Elsewhere the value must look the part.
	announced := signEnd > sign && (quote != 0 || start > afterOpening || text[sign] == '=' && opening == signEnd) ||
		signEnd == sign && isOption(text, i)
	switch {
	case !couldBeSecret(kind, value), next == '(' || next == '[':
	case quote != 0 && isBlank(next), strings.EqualFold(value, "bearer"):
	case quote == 0 && all(value, isDotted) && !has(value, isDigit) && strings.Contains(value, ".") && kindOfName(value) != "":
		// This is code, as in password=self.password.
	case announced, looksRandom(value), kind == bearer && notWords(value):
		return span{start, start + len(value), kind}, end
	case has(value, isDigit) && has(value, isLetter) && (signEnd > sign || quote != 0 || kind == bearer):
		return span{start, start + len(value), kind}, end
	case signEnd == sign:
		// The next word may be a name itself, as in "secret password=x".
		return span{}, max(start, end-maxNameBytes)
	}
	return span{}, end
}

// Reading no more than this again keeps the cost linear.
const maxNameBytes = 64

// isOption reports whether the word that ends at i starts with two dashes.
func isOption(text string, i int) bool {
	for isWord(byteAt(text, i-1)) {
		i--
	}
	return strings.HasPrefix(text[i:], "--") && !strings.HasPrefix(text[i:], "--no-")
}

// afterUser reads the password in curl's -u name:password.
func afterUser(text string, i int) (_ span, read int) {
	user, quote := afterQuote(text, skip(text, i, func(c byte) bool { return isBlank(c) || c == '=' }))
	colon := skip(text, user, func(c byte) bool { return isDotted(c) || c == '@' })
	if byteAt(text, colon) != ':' {
		return span{}, i
	}
	end := valueEnd(text, colon+1, quote)
	// Other commands take a user and a group in this form.
	if value := text[colon+1 : end]; !couldBeSecret(password, value) || all(value, isDigit) || all(value, isLower) {
		return span{}, end
	}
	return span{colon + 1, end, password}, end
}

// afterQuote steps over a quote at i, escaped or not.
func afterQuote(text string, i int) (next int, quote byte) {
	if at := skip(text, i, func(c byte) bool { return c == '\\' }); oneOf(byteAt(text, at), `"'`) {
		return at + 1, text[at]
	}
	return i, 0
}

// afterScheme steps over the word that starts an Authorization header.
func afterScheme(text string, i int) int {
	end := skip(text, i, isLetter)
	for _, scheme := range []string{"bearer", "basic", "token", "bot", "apikey"} {
		if strings.EqualFold(text[i:end], scheme) && byteAt(text, end) == ' ' && byteAt(text, end+1) > ' ' {
			return end + 1
		}
	}
	return i
}
