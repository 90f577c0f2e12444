package scim

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/elimity-com/scim"
	"github.com/elimity-com/scim/schema"
	"github.com/scim2/filter-parser/v2"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// object is a complex attribute, as the library gives it.
type object = map[string]any

// patchUser applies an operation that the library has checked against the schema. It never changes the values of an
// operation, because a patch may be applied a second time after a rollback.
func patchUser(attributes scim.ResourceAttributes, operation scim.PatchOperation) error {
	path, removing := operation.Path, operation.Op == scim.PatchOperationRemove
	if path == nil {
		return nil
	}
	attribute, core := userSchema.Attributes.ContainsAttribute(path.AttributePath.AttributeName)
	name, value := attribute.Name(), operation.Value
	if !core {
		name = schema.CommonAttributeExternalID
	}
	part, hasPart := attribute.SubAttributes().ContainsAttribute(path.AttributePath.SubAttributeName() + path.SubAttributeName())
	// amend changes one complex value, and returns nil if nothing is left of it.
	amend := func(old any) any {
		amended := object{}
		if fields, ok := old.(object); ok && (hasPart || !removing) {
			amended = maps.Clone(fields)
		}
		switch fields, _ := value.(object); {
		case removing:
			delete(amended, part.Name())
		case hasPart:
			amended[part.Name()] = value
		default:
			maps.Copy(amended, fields)
		}
		if len(amended) == 0 {
			return nil
		}
		return amended
	}
	list, _ := attributes[name].([]any)
	sent, _ := value.([]any)
	switch {
	case attribute.MultiValued() && (hasPart || path.ValueExpression != nil):
		patched, err := patchSelected(list, path.ValueExpression, amend, !removing)
		if err != nil {
			return err
		}
		attributes[name] = patched
	case attribute.MultiValued() && operation.Op == scim.PatchOperationAdd:
		attributes[name] = append(withoutAny(demoted(list, sent), sent), sent...)
	case attribute.MultiValued() && removing && value != nil:
		attributes[name] = withoutAny(list, sent)
	case attribute.HasSubAttributes() && !attribute.MultiValued():
		attributes[name] = amend(attributes[name])
	case removing:
		attributes[name] = nil
	default:
		attributes[name] = value
	}
	if left, isList := attributes[name].([]any); attributes[name] == nil || isList && len(left) == 0 {
		delete(attributes, name)
	}
	return nil
}

// patchSelected amends the entries that a filter selects. Entra sets emails[type eq "work"].value whether or not there
// is such an entry, so one is made from the filter where there is none.
func patchSelected(list []any, selector filter.Expression, amend func(any) any, create bool) (patched []any, err error) {
	var wanted []directory.Criterion
	if selector != nil {
		if wanted, err = equalities(selector, filter.AND, ""); err != nil {
			return nil, problem.New(problem.Invalid, "A path's filter may use only eq and and.")
		}
	}
	for _, entry := range list {
		fields, _ := entry.(object)
		if !slices.ContainsFunc(wanted, func(c directory.Criterion) bool { return !strings.EqualFold(fmt.Sprint(fields[c.Attribute]), c.Value) }) {
			entry, create = amend(entry), false
		}
		if entry != nil {
			patched = append(patched, entry)
		}
	}
	if !create {
		return patched, nil
	}
	made := object{}
	for _, criterion := range wanted {
		if made[criterion.Attribute] = criterion.Value; criterion.Attribute == "primary" {
			made["primary"] = strings.EqualFold(criterion.Value, "true")
		}
	}
	return append(patched, amend(made)), nil
}

// withoutAny drops the entries that equal one of others, or share its value.
func withoutAny(list, others []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(entry any) bool {
		return slices.ContainsFunc(others, func(other any) bool {
			return reflect.DeepEqual(entry, other) || textAt(entry, "value") != "" && strings.EqualFold(textAt(entry, "value"), textAt(other, "value"))
		})
	})
}

// demoted makes way for an added entry that is primary.
func demoted(list, added []any) []any {
	if slices.ContainsFunc(added, func(entry any) bool { return textAt(entry, "primary") == "true" }) {
		list = slices.Clone(list)
		for i, entry := range list {
			if fields, ok := entry.(object); ok {
				fields = maps.Clone(fields)
				delete(fields, "primary")
				list[i] = fields
			}
		}
	}
	return list
}

func textAt(entry any, name string) string {
	if fields, _ := entry.(object); fields[name] != nil {
		return fmt.Sprint(fields[name])
	}
	return ""
}
