package identity

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Limits, in characters.
const (
	maxName  = 100
	maxEmail = 320
	maxGroup = 512
)

// optionalText trims what someone typed into field, and refuses what is not one short line of text.
func optionalText(field, typed string, limit int) (string, error) {
	text := strings.TrimSpace(typed)
	if utf8.RuneCountInString(text) > limit {
		return "", problem.New(problem.Invalid, "The %s is longer than %d characters.", field, limit)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", problem.New(problem.Invalid, "The %s holds a control character or invalid Unicode.", field)
	}
	return text, nil
}

// optionalAddress reduces what someone typed or pasted into field to the bare address, and refuses anything else.
func optionalAddress(field, typed string) (string, error) {
	text, err := optionalText(field, typed, maxEmail)
	if err != nil || text == "" {
		return "", err
	}
	address, ok := approval.BareAddress(text)
	if !ok {
		return "", problem.New(problem.Invalid, "The %s must be one email address, such as dana@example.com.", field)
	}
	return address, nil
}

func requiredText(field, typed string, limit int) (string, error) {
	text, err := optionalText(field, typed, limit)
	if err == nil && text == "" {
		return "", problem.New(problem.Invalid, "The %s is missing.", field)
	}
	return text, err
}

// parseID answers for a malformed id as for an unknown one.
func parseID(thing, id string) (string, error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return "", notFound(thing)
	}
	return parsed.String(), nil
}

func notFound(thing string) error {
	return problem.New(problem.NotFound, "There is no such %s.", thing)
}
