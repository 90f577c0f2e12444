package scim

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/elimity-com/scim/filter"
	"github.com/elimity-com/scim/schema"
)

const (
	patchSchema  = "urn:ietf:params:scim:api:messages:2.0:PatchOp"
	deactivation = `{"schemas":["` + patchSchema + `"],"Operations":[{"op":"replace","path":"active","value":false}]}`
)

// standardize rewrites what directories send and the library would refuse, and readies the request for the library.
func standardize(r *http.Request, body []byte) *http.Request {
	r.URL.Path = strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	if resource, found := schemaAt(r.URL.Path); found {
		r = hideFilter(r)
		if r.Method == http.MethodPatch {
			body = standardPatch(resource, body)
		}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return r
}

// schemaAt is the schema of the users or groups at a path.
func schemaAt(path string) (resource schema.Schema, found bool) {
	switch {
	case strings.HasPrefix(path, usersPath):
		return userSchema, true
	case strings.HasPrefix(path, groupsPath):
		return groupSchema, true
	default:
		return resource, false
	}
}

type operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
}

// standardPatch gives every operation a path, and leaves out those on attributes that the portal does not keep. Beside
// a deactivation or a removal of members it leaves out unknown paths too, so that none can fail it. Elsewhere an unknown
// path is refused, since it may be a misspelling of active. What it cannot read, it leaves for the library to refuse.
func standardPatch(resource schema.Schema, body []byte) []byte {
	var patch struct {
		Schemas    []string `json:"schemas"`
		Operations []operation
	}
	if json.Unmarshal(body, &patch) != nil || len(patch.Operations) == 0 || !slices.Contains(patch.Schemas, patchSchema) {
		return body
	}
	// The library wants an operation, and this one changes nothing.
	standard := []operation{{Op: "add", Value: json.RawMessage("{}")}}
	for _, sent := range patch.Operations {
		standard = append(standard, sent.split()...)
	}
	takesAway := slices.ContainsFunc(standard, operation.takesAway)
	patch.Schemas = []string{patchSchema}
	patch.Operations = slices.DeleteFunc(standard, func(o operation) bool { return notKept(o.Path) || takesAway && o.unknownTo(resource) })
	rewritten, _ := json.Marshal(patch) // It has just been read from JSON.
	return rewritten
}

// deactivates reports whether a request is a PUT or a PATCH of a user whose last word on active is false.
func deactivates(r *http.Request, body []byte) (inactive bool) {
	var patch struct{ Operations []operation }
	switch {
	case !strings.HasPrefix(r.URL.Path, usersPath+"/"):
		return false
	case r.Method == http.MethodPut:
		patch.Operations = []operation{{Op: "replace", Value: body}}
	case r.Method != http.MethodPatch || json.Unmarshal(body, &patch) != nil:
		return false
	}
	for _, sent := range patch.Operations {
		for _, o := range sent.split() {
			if strings.EqualFold(o.Path, "active") {
				inactive = (o.Op == "add" || o.Op == "replace") && o.takesAway()
			}
		}
	}
	return inactive
}

// split returns an operation for each attribute that this one names, with its verb in lower case.
func (o operation) split() (parts []operation) {
	o.Op, o.Path = strings.ToLower(o.Op), withoutCoreSchema(o.Path)
	var values map[string]json.RawMessage
	switch {
	case o.Path == "" && o.Op != "remove" && json.Unmarshal(o.Value, &values) == nil:
		for _, path := range slices.Sorted(maps.Keys(values)) {
			parts = append(parts, operation{Op: o.Op, Path: path, Value: values[path]}.split()...)
		}
		return parts
	case string(o.Value) == "null" && o.Op == "replace" && attributeOf(o.Path) != "active":
		return []operation{{Op: "remove", Path: o.Path}}
	default:
		return []operation{o}
	}
}

func (o operation) takesAway() bool {
	switch attributeOf(o.Path) {
	case "active":
		active, err := strconv.ParseBool(strings.Trim(string(o.Value), `"`))
		return err == nil && !active
	case "members":
		return o.Op != "add"
	default:
		return false
	}
}

// unknownTo is never true of a path into active or members, because passing over that could leave someone their access.
func (o operation) unknownTo(resource schema.Schema) bool {
	if slices.Contains([]string{"active", "members"}, attributeOf(o.Path)) || o.Path == "" || strings.EqualFold(o.Path, schema.CommonAttributeExternalID) {
		return false
	}
	path, err := filter.NewPathValidator(o.Path, resource)
	return err != nil || path.Validate() != nil
}
