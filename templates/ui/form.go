package ui

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
)

const (
	// FormIDField is the field that holds a form's ID.
	FormIDField = "form_id"
	// AuthorField is the field that proves to whom the portal showed the form.
	AuthorField = "form_author"
)

type authorKey struct{}

// WithAuthor gives the forms that are rendered under ctx their AuthorField.
func WithAuthor(ctx context.Context, proof string) context.Context {
	return context.WithValue(ctx, authorKey{}, proof)
}

func authorProof(ctx context.Context) string {
	proof, _ := ctx.Value(authorKey{}).(string)
	return proof
}

// NewFormID cannot be guessed, since the form's answer is encrypted under it.
func NewFormID() string { return rand.Text() }

// SentForm is a form that the portal could not act on.
type SentForm struct {
	// Action is where it was sent, and Page where it came from.
	Action, Page string
	Fields       url.Values
	// Kept says that the page will have the text back in the form on its next visit.
	Kept bool
}

// TypedText is what someone typed into one field.
type TypedText struct{ Label, Text string }

// typedFields lists every field, of a form that posts, that takes text.
var typedFields = []struct{ name, label string }{
	{"source", "Policy draft"}, {"reason", "Reason"}, {"reference", "Reference"}, {"name", "Name"}, {"url", "Address"},
	{"role", "Role"}, {"group", "Group"}, {"email", "Email"}, {"client", "Client"}, {"on_behalf_of", "On behalf of"},
	{"tool", "Tool"}, {"arguments", "Arguments"}, {"preconditions", "Preconditions"}, {"client_profile", "Client profile"},
	{"tool_version", "Tool version"}, {"run_id", "Run"}, {"reason_code", "Reason code"},
}

// TypedIn picks the typed text out of a form's fields.
func TypedIn(fields url.Values) (typed []TypedText) {
	for _, field := range typedFields {
		text := fields.Get(field.name)
		// On the profile, this field is a checkbox.
		ticked := field.name == "email" && text == "yes"
		if strings.TrimSpace(text) != "" && !ticked {
			typed = append(typed, TypedText{field.label, text})
		}
	}
	return typed
}

func (t TypedText) rows() int {
	const most = 12
	return min(strings.Count(t.Text, "\n")+2, most)
}
