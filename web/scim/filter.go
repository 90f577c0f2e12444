package scim

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/elimity-com/scim"
	"github.com/scim2/filter-parser/v2"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
)

func searchOf(params scim.ListRequestParams) (search directory.Search, err error) {
	search = directory.Search{Offset: params.StartIndex - 1, Limit: params.Count}
	if params.FilterValidator == nil {
		return search, nil
	}
	criteria, err := equalities(params.FilterValidator.GetFilter(), filter.AND, "")
	for _, criterion := range criteria {
		// A user is sought by the one address that they are matched on, whatever its type.
		if criterion.Attribute != "emails.type" || len(criteria) == 1 {
			criterion.Attribute = strings.TrimSuffix(criterion.Attribute, ".value")
			search.Criteria = append(search.Criteria, criterion)
		}
	}
	return search, err
}

// equalities flattens comparisons with eq that are all joined in one way. within prefixes their attributes.
func equalities(expression filter.Expression, joined filter.LogicalOperator, within string) ([]directory.Criterion, error) {
	switch e := expression.(type) {
	case *filter.ValuePath:
		return equalities(e.ValueFilter, joined, e.AttributePath.AttributeName+".")
	case *filter.LogicalExpression:
		left, leftErr := equalities(e.Left, joined, within)
		right, rightErr := equalities(e.Right, joined, within)
		if leftErr == nil && rightErr == nil && e.Operator == joined {
			return slices.Concat(left, right), nil
		}
	case *filter.AttributeExpression:
		attribute := strings.TrimSuffix(within+e.AttributePath.AttributeName+"."+e.AttributePath.SubAttributeName(), ".")
		// The parser leaves a string's escapes in it.
		var value string
		if e.Operator == filter.EQ && json.Unmarshal(fmt.Appendf(nil, `"%v"`, e.CompareValue), &value) == nil {
			return []directory.Criterion{{Attribute: strings.ToLower(attribute), Value: value}}, nil
		}
	}
	return nil, directory.ErrUnsearchable
}
