package api

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/countersign-portal/countersign/templates/apidocs"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// serveReference shows the OpenAPI description as a page. Huma's own page loads its script from a CDN.
func (s *server) serveReference() {
	reference := sync.OnceValue(s.reference)
	s.echo.GET("/api/docs", func(c echo.Context) error {
		return page.Render(c, http.StatusOK, apidocs.Page(reference()))
	}, middleware.Gzip())
}

func (s *server) reference() apidocs.Reference {
	reference := apidocs.Reference{Description: s.spec.Info.Description, Authentication: s.spec.Components.SecuritySchemes["bearer"].Description}
	for _, op := range s.described {
		at := slices.IndexFunc(reference.Groups, func(group apidocs.Group) bool { return group.Name == op.Tags[0] })
		if at < 0 {
			at, reference.Groups = len(reference.Groups), append(reference.Groups, apidocs.Group{Name: op.Tags[0]})
		}
		reference.Groups[at].Routes = append(reference.Groups[at].Routes, referenceRoute(op))
	}
	registry := s.spec.Components.Schemas
	for _, name := range slices.Sorted(maps.Keys(registry.Map())) {
		schema, object := registry.Map()[name], apidocs.Object{Name: name}
		for _, key := range inDeclaredOrder(schema, registry.TypeFromRef(schemaPrefix+name)) {
			property := schema.Properties[key]
			object.Fields = append(object.Fields, apidocs.Field{
				Name: key, Type: referenceType(property), Required: slices.Contains(schema.Required, key), Description: explainProperty(property),
			})
		}
		reference.Objects = append(reference.Objects, object)
	}
	return reference
}

func referenceRoute(op *huma.Operation) apidocs.Route {
	route := apidocs.Route{ID: op.OperationID, Method: op.Method, Path: op.Path, Summary: op.Summary, Description: op.Description}
	for _, p := range op.Parameters {
		if p.In != "path" {
			route.Parameters = append(route.Parameters, apidocs.Field{Name: p.Name, In: p.In, Type: referenceType(p.Schema), Description: explainProperty(p.Schema)})
		}
	}
	if op.RequestBody != nil {
		route.Body, route.BodyOptional = bodyType(op.RequestBody.Content), !op.RequestBody.Required
	}
	for _, status := range slices.Sorted(maps.Keys(op.Responses)) {
		if response := op.Responses[status]; status != problemAnswer && status != unauthenticatedAnswer {
			route.Answers = append(route.Answers, apidocs.Answer{Status: status, Description: response.Description, Body: bodyType(response.Content)})
		}
	}
	return route
}

func bodyType(content map[string]*huma.MediaType) apidocs.Type {
	if body := content[echo.MIMEApplicationJSON]; body != nil {
		return referenceType(body.Schema)
	}
	return apidocs.Type{Name: strings.Join(slices.Sorted(maps.Keys(content)), " or ")}
}

func referenceType(schema *huma.Schema) apidocs.Type {
	values, isMap := schema.AdditionalProperties.(*huma.Schema)
	switch {
	case schema.Ref != "":
		return apidocs.Type{Name: path.Base(schema.Ref), IsObject: true}
	case schema.Items != nil:
		return referenceType(schema.Items).Within("list of ")
	case isMap:
		return referenceType(values).Within("map to ")
	case schema.Format == "date-time":
		return apidocs.Type{Name: "RFC 3339 time"}
	case schema.Nullable:
		return apidocs.Type{Name: schema.Type + " or null"}
	default:
		return apidocs.Type{Name: cmp.Or(schema.Type, "JSON")}
	}
}

func explainProperty(schema *huma.Schema) string {
	text := schema.Description
	if len(schema.Enum) > 0 {
		text += " One of: " + strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Enum), "[]"), " ", ", ") + "."
	}
	if schema.Minimum != nil && *schema.Minimum > 0 {
		text += fmt.Sprintf(" At least %.0f.", *schema.Minimum)
	}
	if schema.Maximum != nil {
		text += fmt.Sprintf(" At most %.0f.", *schema.Maximum)
	}
	if schema.MaxItems != nil {
		text += fmt.Sprintf(" At most %d items.", *schema.MaxItems)
	}
	return strings.TrimSpace(text)
}

// inDeclaredOrder lists a schema's properties as its struct does, which puts what matters first.
func inDeclaredOrder(schema *huma.Schema, declared reflect.Type) []string {
	place := map[string]int{}
	for i, field := range reflect.VisibleFields(declared) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		place[name] = i
	}
	return slices.SortedFunc(maps.Keys(schema.Properties), func(a, b string) int { return place[a] - place[b] })
}
