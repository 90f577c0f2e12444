// Package input checks the text and the IDs that identity and its subpackages are given.
package input

import (
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Limits, in characters.
const (
	MaxName  = 100
	MaxEmail = 320
	MaxGroup = 512
)

// OptionalText trims what someone typed into field, and refuses what is not one short line of text.
func OptionalText(field, typed string, limit int) (string, error) {
	text := strings.TrimSpace(typed)
	if utf8.RuneCountInString(text) > limit {
		return "", problem.New(problem.Invalid, "The %s is longer than %d characters.", field, limit)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", problem.New(problem.Invalid, "The %s holds a control character or invalid Unicode.", field)
	}
	return text, nil
}

// OptionalAddress reduces what someone typed or pasted into field to the bare address, and refuses anything else.
func OptionalAddress(field, typed string) (string, error) {
	text, err := OptionalText(field, typed, MaxEmail)
	if err != nil || text == "" {
		return "", err
	}
	address, ok := approval.BareAddress(text)
	if !ok {
		return "", problem.New(problem.Invalid, "The %s must be one email address, such as dana@example.com.", field)
	}
	return address, nil
}

// RequiredText is OptionalText for a field that must not be empty.
func RequiredText(field, typed string, limit int) (string, error) {
	text, err := OptionalText(field, typed, limit)
	if err == nil && text == "" {
		return "", problem.New(problem.Invalid, "The %s is missing.", field)
	}
	return text, err
}

// ID reads the ID of a thing. A malformed one gets the same error as an unknown one.
func ID(thing, id string) (string, error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return "", NotFound(thing)
	}
	return parsed.String(), nil
}

// NotFound refuses an ID that names no thing of this kind.
func NotFound(thing string) error {
	return problem.New(problem.NotFound, "There is no such %s.", thing)
}

// IfMissing replaces the error of a query that found no row with refusal. It returns any other error as it is.
func IfMissing(err, refusal error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) || errors.Is(err, pgx.ErrNoRows) {
		return refusal
	}
	return err
}

// Take reads the row that a given ID names into a model, or returns NotFound.
func Take[Model any](query *gorm.DB, thing, id string, into *Model) error {
	id, err := ID(thing, id)
	if err != nil {
		return err
	}
	return IfMissing(query.Where("id = ?", id).Take(into).Error, NotFound(thing))
}

// RequireFuture refuses an end that has passed by the database's clock. A nil end never passes.
func RequireFuture(tx *database.Tx, end *time.Time) error {
	if end == nil {
		return nil
	}
	now, err := tx.Now()
	if err == nil && !end.After(now) {
		return problem.New(problem.Invalid, "The end, %s, has already passed.", end.UTC().Format(time.RFC3339))
	}
	return err
}
