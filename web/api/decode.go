package api

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/share"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const maxBodyBytes = 1 << 20

var (
	errTooLarge  = problem.New(problem.TooLarge, "The body is larger than the limit of 1 MiB.")
	errCutShort  = problem.New(problem.Malformed, "The body did not arrive whole.")
	errWrongKind = errors.New("wrong kind of value")
)

// These forms, which Python's str and strftime write, are accepted as well as RFC 3339. A time without an offset is
// ambiguous, and is refused.
var timeLayouts = []string{"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700"}

// Names match exactly, and duplicates and invalid Unicode are refused, so that no two readers of a body can disagree.
var decodeOptions = json.JoinOptions(json.RejectUnknownMembers(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	// An int field must be 1 or more: handlers take 0 for "left out", so a max_count of 0 would mean no cap.
	json.UnmarshalFunc(func(text []byte, limit *int) error {
		var canonical action.JSON // The canonical form of 1800.0 is 1800.
		if err := canonical.UnmarshalJSON(text); err != nil {
			return errWrongKind
		}
		parsed, err := strconv.ParseInt(string(canonical), 10, 32)
		if *limit = int(parsed); string(text) != "null" && (err != nil || parsed < 1) {
			return errWrongKind
		}
		return nil
	}),
	json.UnmarshalFunc(func(text []byte, moment *time.Time) (err error) {
		for _, layout := range timeLayouts {
			if *moment, err = time.Parse(`"`+layout+`"`, string(text)); err == nil {
				return nil
			}
		}
		return json.Unmarshal(text, moment)
	}),
	json.UnmarshalFunc(func(text []byte, number *stdjson.Number) error {
		if *number = stdjson.Number(text); jsontext.Value(text).Kind() != '0' {
			return errWrongKind
		}
		return nil
	}),
)))

func decode[In any](c echo.Context, optional bool) (in In, err error) {
	if _, bodiless := any(in).(nothing); bodiless {
		return in, nil
	}
	body, err := readBody(c)
	if err != nil {
		return in, err
	}
	if text, verbatim := any(&in).(*yamlText); verbatim {
		*text = body
		return in, nil
	}
	switch empty := len(bytes.TrimSpace(body)) == 0; {
	case empty && optional:
		return in, nil
	case empty:
		return in, problem.New(problem.Malformed, "The body is empty; it must be a JSON object.")
	}
	// Some Windows tools put a byte order mark at the start of every file.
	if err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &in, decodeOptions); err != nil {
		return in, explain(err)
	}
	return in, nil
}

// bodySize is the most that a body can hold. One that is sent without a length counts as the largest, unless a look
// at its start shows that it is small.
func bodySize(r *http.Request) (int64, error) {
	if r.ContentLength > maxBodyBytes {
		return 0, errTooLarge
	}
	if r.ContentLength >= 0 {
		return r.ContentLength, nil
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, share.MinBytes))
	if err != nil {
		return 0, errCutShort
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	if len(start) < share.MinBytes {
		return int64(len(start)), nil
	}
	return maxBodyBytes, nil
}

func readBody(c echo.Context) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	} else if err != nil {
		return nil, errCutShort
	}
	return body, nil
}

// explain turns a decoding error into a problem that names the field. It quotes no value, since any may be a secret.
func explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch {
		case strings.Count(string(syntax.JSONPointer), "/") > action.MaxDepth:
			return problem.New(problem.Invalid, "The body is nested deeper than the limit of %d.", action.MaxDepth)
		case errors.Is(err, jsontext.ErrDuplicateName):
			return problem.New(problem.Malformed, "The body has a duplicate key: %s.", fieldName(syntax.JSONPointer))
		default:
			return problem.New(problem.Malformed, "The body is not valid JSON at byte %d: %s.", syntax.ByteOffset, visible.Line(syntax.Err.Error()))
		}
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return problem.New(problem.Invalid, "The body has an unknown field: %s.", fieldName(semantic.JSONPointer))
	case semantic.JSONPointer == "":
		return problem.New(problem.Invalid, "The body must be a JSON object.")
	default:
		return problem.New(problem.Invalid, "%s must be %s.", fieldName(semantic.JSONPointer), describeType(semantic.GoType))
	}
}

func fieldName(pointer jsontext.Pointer) string {
	const maxShown = 200
	name := []rune(strings.TrimPrefix(string(pointer), "/"))
	return visible.Line(string(name[:min(len(name), maxShown)]))
}

func describeType(t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[time.Time]():
		return "a time such as 2026-09-14T10:02:00Z"
	case t == reflect.TypeFor[stdjson.Number]():
		return "a number"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number from 1 to 2147483647"
	case t.Kind() == reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}
