package scim

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/elimity-com/scim"
	"github.com/elimity-com/scim/schema"
	"github.com/scim2/filter-parser/v2"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// entraFilterForms finds two things that Entra writes and the standard's grammar does not allow: emails[type eq "work"].value,
// and a value without quotes. It finds quoted text too, so that nothing inside it is taken for those.
var entraFilterForms = lazy.Regexp(`(?i)"(?:[^"\\]|\\.)*"|(\bemails\[[^\]]*\]\.value\b)|\seq\s+([^\s"()\]]+)`)

type filterKey struct{}

// hideFilter keeps a request's filter for searchOf, because the library refuses one that names an unknown attribute.
func hideFilter(r *http.Request) *http.Request {
	query := r.URL.Query()
	text := strings.TrimSpace(query.Get("filter"))
	query.Del("filter")
	r.URL.RawQuery = query.Encode()
	return r.WithContext(context.WithValue(r.Context(), filterKey{}, text))
}

func standardFilter(text string) string {
	return entraFilterForms().ReplaceAllStringFunc(text, func(found string) string {
		switch forms := entraFilterForms().FindStringSubmatch(found); {
		case forms[1] != "":
			return "emails.value"
		case forms[2] != "" && forms[2] != "null":
			return ` eq "` + forms[2] + `"`
		default:
			return found
		}
	})
}

// searchOf reads a request for a list. Nobody has an attribute that the portal does not keep, so a filter on one finds
// nothing, which answers Entra's id eq "…" and manager eq "…". A filter on such attributes alone is refused: a directory
// that matched its users that way would take a leaver for someone it had never sent, and not deactivate them.
func searchOf(r *http.Request, resource schema.Schema, params scim.ListRequestParams) (search directory.Search, err error) {
	search = directory.Search{Offset: params.StartIndex - 1, Limit: params.Count}
	text, _ := r.Context().Value(filterKey{}).(string)
	if text == "" {
		return search, nil
	}
	expression, err := filter.ParseFilter([]byte(standardFilter(text)))
	if err != nil {
		return search, directory.ErrUnsearchable
	}
	criteria, err := equalities(expression, filter.AND, "")
	for _, criterion := range criteria {
		switch {
		case !defines(resource, criterion.Attribute):
			search.Impossible = true
		case criterion.Attribute == "emails.type":
			// A user is sought by the one address that they are matched on, whatever its type.
		default:
			criterion.Attribute = strings.TrimSuffix(criterion.Attribute, ".value")
			search.Criteria = append(search.Criteria, criterion)
		}
	}
	if len(search.Criteria) == 0 {
		return search, directory.ErrUnsearchable
	}
	return search, err
}

// equalities flattens comparisons with eq that are all joined in one way. within prefixes their attributes.
func equalities(expression filter.Expression, joined filter.LogicalOperator, within string) ([]directory.Criterion, error) {
	switch e := expression.(type) {
	case *filter.ValuePath:
		return equalities(e.ValueFilter, joined, withoutCoreSchema(e.AttributePath.String())+".")
	case *filter.LogicalExpression:
		left, leftErr := equalities(e.Left, joined, within)
		right, rightErr := equalities(e.Right, joined, within)
		if leftErr == nil && rightErr == nil && e.Operator == joined {
			return slices.Concat(left, right), nil
		}
	case *filter.AttributeExpression:
		attribute := within + withoutCoreSchema(e.AttributePath.String())
		// The parser leaves a string's escapes in it.
		var value string
		if e.Operator == filter.EQ && json.Unmarshal(fmt.Appendf(nil, `"%v"`, e.CompareValue), &value) == nil {
			return []directory.Criterion{{Attribute: strings.ToLower(attribute), Value: value}}, nil
		}
	}
	return nil, directory.ErrUnsearchable
}
