package api

import (
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// A route's parameters are the fields of a struct, with huma's tags: `path`, `query` or `header` gives the name, and
// `doc`, `enum`, `minimum` and `maximum` the rest. Huma turns these into a schema, which is both published and
// validated against. The same goes for those tags on a body's fields.

// The parameters that several routes take.
type (
	byID struct {
		ID string `path:"id"`
	}
	paged struct {
		Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
	}
	waiting struct {
		Seconds int `query:"wait" minimum:"0" maximum:"60" doc:"Seconds to wait for a decision while the request is pending."`
	}
)

// input is a parameter, or a field of a body that has constraints.
type input struct {
	// place is path, query or header, or empty for a body's field.
	place, name string
	index       []int
	schema      *huma.Schema
}

type inputs struct {
	schemas huma.Registry
	fields  []input
}

func parametersOf(schemas huma.Registry, declared reflect.Type) inputs {
	found := inputs{schemas: schemas}
	for _, field := range reflect.VisibleFields(declared) {
		for _, place := range []string{"path", "query", "header"} {
			if name := field.Tag.Get(place); name != "" {
				found.fields = append(found.fields, input{place, name, field.Index, huma.SchemaFromField(schemas, field, "")})
			}
		}
	}
	return found
}

// constraintsOf finds the constrained fields of a body and of the objects within it. Lists are not entered.
func constraintsOf(schemas huma.Registry, body reflect.Type) inputs {
	found := inputs{schemas: schemas}
	if body.Kind() == reflect.Pointer {
		body = body.Elem()
	}
	if body.Kind() != reflect.Struct {
		return found
	}
	for _, field := range reflect.VisibleFields(body) {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "":
		case field.Tag.Get("enum")+field.Tag.Get("minimum")+field.Tag.Get("maximum") != "":
			found.fields = append(found.fields, input{name: name, index: field.Index, schema: huma.SchemaFromField(schemas, field, "")})
		default:
			for _, inner := range constraintsOf(schemas, field.Type).fields {
				inner.name, inner.index = name+"."+inner.name, slices.Concat(field.Index, inner.index)
				found.fields = append(found.fields, inner)
			}
		}
	}
	return found
}

// read fills in a struct of parameters, and validates it. An empty parameter counts as absent.
func (in inputs) read(c echo.Context, into reflect.Value) error {
	for _, field := range in.fields {
		if text := field.text(c); text != "" {
			if err := field.set(into.FieldByIndex(field.index), text); err != nil {
				return err
			}
		}
	}
	return in.validate(into)
}

// validate passes over zero values, which stand for fields that were left out. Huma's messages quote no value.
func (in inputs) validate(whole reflect.Value) error {
	for _, field := range in.fields {
		value, absent := whole.FieldByIndexErr(field.index)
		if absent != nil || value.IsZero() {
			continue
		}
		var result huma.ValidateResult
		huma.Validate(in.schemas, field.schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, plainValue(value), &result)
		// The error's own text would quote the value.
		if detail, invalid := errors.AsType[*huma.ErrorDetail](errors.Join(result.Errors...)); invalid {
			return problem.New(problem.Invalid, "%s is not valid: %s.", field.name, detail.Message)
		}
	}
	return nil
}

// plainValue drops a string's named type, which huma would not take for a string.
func plainValue(value reflect.Value) any {
	if value.Kind() == reflect.String {
		return value.String()
	}
	return value.Interface()
}

func (field input) text(c echo.Context) string {
	switch {
	case field.place == "query":
		return c.QueryParam(field.name)
	case field.place == "header":
		return c.Request().Header.Get(field.name)
	case c.Request().URL.RawPath == "":
		return c.Param(field.name)
	default:
		// Echo leaves a parameter escaped when the path holds something like %2F.
		text, _ := url.PathUnescape(c.Param(field.name)) // net/http has refused any bad escape.
		return text
	}
}

func (field input) set(value reflect.Value, text string) error {
	switch field.schema.Type {
	case huma.TypeInteger:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return problem.New(problem.Invalid, "%s must be a whole number, zero or more.", field.name)
		}
		value.SetInt(number)
	case huma.TypeBoolean:
		flag, err := strconv.ParseBool(text)
		if err != nil {
			return problem.New(problem.Invalid, "%s must be true or false.", field.name)
		}
		value.SetBool(flag)
	default:
		value.SetString(text)
	}
	return nil
}
