// Package revision compares and merges the texts of policies by rule and key, keeping their comments and layout.
package revision

import "strings"

// Plain is a text as a browser's editor holds it, whichever way it was saved.
func Plain(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	return strings.TrimRight(text, "\n") + "\n"
}
