package scim

import (
	"slices"
	"strings"

	"github.com/elimity-com/scim/schema"
)

// withoutCoreSchema drops the URN with which a path may name a core attribute in full.
func withoutCoreSchema(path string) string {
	path = strings.TrimSpace(path)
	for _, urn := range []string{schema.UserSchema, schema.GroupSchema} {
		if strings.EqualFold(path, urn) {
			return ""
		}
		if len(path) > len(urn) && strings.EqualFold(path[:len(urn)+1], urn+":") {
			return path[len(urn)+1:]
		}
	}
	return path
}

// attributeOf is the attribute that a path starts with, in lower case. An extension's attribute keeps a colon.
func attributeOf(path string) string {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		path = path[:end]
	}
	return strings.ToLower(path)
}

// notKept reports whether a path is one that directories may send and the portal has no use for: an extension's, or one
// that is secret or not theirs to set. Entra leaves the URN off the enterprise extension's manager.
func notKept(path string) bool {
	name := attributeOf(path)
	_, enterprise := enterpriseSchema.Attributes.ContainsAttribute(name)
	return enterprise || strings.Contains(name, ":") || slices.Contains([]string{"id", "meta", "schemas", "password", "groups"}, name)
}

// defines reports whether a resource of the schema can have the attribute that a path starts with.
func defines(resource schema.Schema, path string) bool {
	_, found := slices.Concat(resource.Attributes, schema.CommonAttributes()).ContainsAttribute(attributeOf(path))
	return found
}
