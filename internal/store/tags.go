package store

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
)

// The kinds of tag, as prefixes.
const (
	// roleTag is a role that can act on the approval, and seatTag one that is asked to.
	roleTag = "role:"
	seatTag = "seat:"
	// forTag is the call's on_behalf_of.
	forTag  = "for:"
	toolTag = "tool:"
	runTag  = "run:"
	wordTag = "word:"
)

// Search covers this many distinct words of a request, so that a huge one does not write a huge index.
const (
	maxWords     = 200
	maxWordBytes = 64
)

// tagsOf takes a masked approval.
func tagsOf(a *approval.Approval) []string {
	tags := slices.Concat(prefixed(roleTag, a.Terms.Roles()), prefixed(toolTag, a.Tools()), prefixed(wordTag, wordsOf(a)))
	for _, seat := range a.Terms.Require() {
		tags = append(tags, seatTag+seat.Role)
	}
	if a.OnBehalfOf != "" {
		tags = append(tags, forTag+a.Beneficiary())
	}
	if a.RunID != "" {
		tags = append(tags, runTag+a.RunID)
	}
	return tags
}

// wordsOf takes a masked approval, or a search could confirm a guess at a secret.
func wordsOf(a *approval.Approval) []string {
	found := map[string]bool{}
	add := func(texts ...string) {
		for _, text := range texts {
			for word := range strings.FieldsFuncSeq(strings.ToLower(text), separatesWords) {
				// "ord_4471" is found by either half too.
				for _, part := range append([]string{word}, strings.Split(word, "_")...) {
					if len(found) == maxWords {
						return
					}
					if part != "" && len(part) <= maxWordBytes {
						found[part] = true
					}
				}
			}
		}
	}
	addValues := func(arguments action.JSON) {
		if len(found) == maxWords || arguments == "" {
			return
		}
		for _, field := range arguments.Fields() {
			text, isString := field.Value.Text()
			if !isString {
				text = string(field.Value)
			}
			add(text)
		}
	}
	add(a.Terms.Title, a.Client, a.ClientProfile, a.OnBehalfOf, a.RunID)
	add(a.Tools()...)
	addValues(a.Arguments)
	for _, member := range a.Members {
		addValues(member.Arguments)
	}
	add(a.Prompt)
	return slices.Sorted(maps.Keys(found))
}

func separatesWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func prefixed(prefix string, names []string) []string {
	tags := make([]string, len(names))
	for i, name := range names {
		tags[i] = prefix + name
	}
	return tags
}
