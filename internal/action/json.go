// Package action gives a call's JSON one canonical form, and hashes, masks and compares it.
// It does no I/O, and no number passes through a float on its way to a hash or a page.
package action

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON is canonical JSON text: two texts are equal exactly when their values are. The empty string means absent.
type JSON string

const null = "null"

// Canonical returns raw in RFC 8785 form, except that a number which that form would round keeps every digit.
// Its errors are problems that name the cause.
func Canonical(raw []byte) (JSON, error) {
	root, err := parse(string(raw))
	if err != nil {
		return "", err
	}
	return JSON(root.appendCanonical(make([]byte, 0, len(raw)))), nil
}

// OperationHash identifies a call by what it would do. Absent arguments count as {}.
// The names must be valid UTF-8, as any that came from JSON are.
func OperationHash(clientProfile, tool string, arguments JSON) string {
	if arguments == "" {
		arguments = "{}"
	}
	call := `{"arguments":` + arguments + `,"client_profile":` + String(clientProfile) + `,"tool":` + String(tool) + `}`
	sum := sha256.Sum256([]byte(call))
	return hex.EncodeToString(sum[:])
}

// String returns s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func String(s string) JSON { return JSON(appendString(nil, s)) }

func appendString(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // The only error reports the replacement that String documents.
	return out
}

// IsObject reports whether j is a JSON object.
func (j JSON) IsObject() bool { return strings.HasPrefix(string(j), "{") }

// Text returns the value of a JSON string, and false for any other kind.
func (j JSON) Text() (string, bool) {
	if !strings.HasPrefix(string(j), `"`) {
		return "", false
	}
	text, err := jsontext.AppendUnquote(nil, j)
	return string(text), err == nil
}

// MarshalJSON writes j as it is, or null if it is absent.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte(null), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON canonicalizes raw, and reads null as absent.
func (j *JSON) UnmarshalJSON(raw []byte) error {
	canonical, err := Canonical(raw)
	if err != nil {
		return err
	}
	if canonical == null {
		canonical = ""
	}
	*j = canonical
	return nil
}
