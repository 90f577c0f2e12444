package store

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
)

// The kinds of tag, as prefixes.
const (
	// roleTag is a role that can act on the approval.
	roleTag = "role:"
	// forTag is the call's on_behalf_of.
	forTag  = "for:"
	toolTag = "tool:"
	runTag  = "run:"
	// wordTag is a word of the request, which retention may erase. recordTag is a word of the record, which it keeps.
	wordTag   = "word:"
	recordTag = "record:"
)

// tagsOf takes a masked approval.
func tagsOf(a *approval.Approval) []string {
	tags := slices.Concat(prefixed(roleTag, a.Requirement.Roles()), prefixed(toolTag, a.Tools()), prefixed(wordTag, wordsOf(a)),
		prefixed(recordTag, recordWordsOf(a)))
	if a.OnBehalfOf != "" {
		tags = append(tags, forTag+a.FoldedOnBehalfOf())
	}
	if a.RunID != "" {
		tags = append(tags, runTag+a.RunID)
	}
	return tags
}

func prefixed(prefix string, names []string) []string {
	tags := make([]string, len(names))
	for i, name := range names {
		tags[i] = prefix + name
	}
	return tags
}
