package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/url"
	"slices"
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

// untypedFields are hidden, ticked or chosen. Every other field counts as text, so a new one cannot be lost.
var untypedFields = []string{
	FormIDField, AuthorField, "do", "form", "return", "target", "operation_hash", "execution_id", "base", "restores", "reviewed",
	"decision", "preset", "confirmed", "status", "basis", "replace", "overlap", "admin", "scope", "decide", "direct_messages", "mine",
	"seconds", "shown", "id", "remember_version", "lifetime",
	PasskeyOptionsField, PasskeySignedField, PasskeyCreatedField,
}

// labels is for the fields whose names would not be understood.
var labels = map[string]string{"source": "Policy draft", "url": "Address", "run_id": "Run", "expires_at": "Until"}

// TypedIn picks the typed text out of a form's fields.
func TypedIn(fields url.Values) (typed []TypedText) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text := fields.Get(name)
		// On the profile, this field is a checkbox.
		ticked := name == "email" && text == "yes"
		if strings.TrimSpace(text) != "" && !ticked && !slices.Contains(untypedFields, name) {
			typed = append(typed, TypedText{cmp.Or(labels[name], Capital(strings.ReplaceAll(name, "_", " "))), text})
		}
	}
	return typed
}

func (t TypedText) rows() int {
	const most = 12
	return min(strings.Count(t.Text, "\n")+2, most)
}
