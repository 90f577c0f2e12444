package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/client"
)

const schemaPrefix = "#/components/schemas/"

// Huma describes the routes and validates their inputs, but does not serve them. Its own decoding goes through
// map[string]any, which would round numbers and hide duplicate keys.
func newSpec() *huma.OpenAPI {
	schemas := huma.NewMapRegistry(schemaPrefix, huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[json.Number](), reflect.TypeFor[float64]())
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{Title: "Countersign", Version: "1",
			Description: "People approve AI agents' risky tool calls. On /check and /consume, 200 means run the call, and nothing else is 2xx.",
			// SPDX's word for making no statement.
			License: &huma.License{Name: "Not stated", Identifier: "NOASSERTION"}},
		Servers:  []*huma.Server{{URL: "/", Description: "The portal that serves this document."}},
		Security: []map[string][]string{{"bearer": {}}},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			"bearer": {Type: "http", Scheme: "bearer", Description: "A client key or a personal token. A browser session works too."},
		}},
	}
}

// idMeanings says what {id} is, by the part of the path before it.
var idMeanings = map[string]string{
	"approvals":     "An approval_id.",
	"clients":       "A client's ID.",
	"executions":    "The execution_id of a release.",
	"failures":      "A failed notification's ID.",
	"keys":          "A client key's ID, not its secret.",
	"observations":  "An observation's ID.",
	"pauses":        "A pause's ID.",
	"people":        "A person's ID.",
	"restores":      "A restore's ID.",
	"role-mappings": "A role mapping's ID.",
	"tokens":        "A personal token's ID, not its secret.",
	"webhooks":      "A webhook's ID.",
}

// Every route can give these answers, so the reference page tells of them once.
const (
	unauthenticatedAnswer = "401"
	problemAnswer         = "default"
)

func (s *server) describe(op operation, parameters inputs, in, out reflect.Type) {
	problem := s.content(reflect.TypeFor[client.Problem](), problemType)
	described := &huma.Operation{
		OperationID: op.id, Method: op.method, Path: prefix + op.path, Tags: []string{op.tag},
		Summary: op.summary, Description: op.description,
		Responses: map[string]*huma.Response{
			strconv.Itoa(op.status): {Description: http.StatusText(op.status), Content: s.content(out, echo.MIMEApplicationJSON)},
			unauthenticatedAnswer:   {Description: "The key, token or session is missing, wrong or no longer works.", Content: problem},
			problemAnswer:           {Description: "A problem", Content: problem},
		},
	}
	for status, meaning := range op.alsoAnswers {
		content := s.content(out, echo.MIMEApplicationJSON)
		if status >= http.StatusBadRequest {
			maps.Copy(content, problem)
		}
		described.Responses[strconv.Itoa(status)] = &huma.Response{Description: meaning, Content: content}
	}
	if op.mayWait {
		described.Responses[strconv.Itoa(http.StatusAccepted)] = &huma.Response{
			Description: "Nothing has changed: the policy has changes, and this one waits for approval",
			Content:     s.content(reflect.TypeFor[client.PendingChange](), echo.MIMEApplicationJSON),
		}
	}
	if content := s.content(in, echo.MIMEApplicationJSON); content != nil {
		described.RequestBody = &huma.RequestBody{Required: !op.bodyOptional, Content: content}
	}
	for _, p := range parameters.fields {
		if before, _, found := strings.Cut(op.path, "/{id}"); found && p.name == "id" {
			p.schema.Description = cmp.Or(p.schema.Description, idMeanings[path.Base(before)])
		}
		described.Parameters = append(described.Parameters, &huma.Param{
			Name: p.name, In: p.place, Description: p.schema.Description, Required: p.place == "path", Schema: p.schema,
		})
	}
	s.spec.AddOperation(described)
	s.described = append(s.described, described)
}

func (s *server) content(body reflect.Type, jsonType string) map[string]*huma.MediaType {
	switch body {
	case reflect.TypeFor[nothing]():
		return nil
	case reflect.TypeFor[csvFile]():
		return map[string]*huma.MediaType{csvType: {Schema: &huma.Schema{Type: "string"}}}
	case reflect.TypeFor[yamlText]():
		return map[string]*huma.MediaType{yamlType: {Schema: &huma.Schema{Type: "string"}}}
	case reflect.TypeFor[jsonLines]():
		return map[string]*huma.MediaType{linesType: {Schema: &huma.Schema{Type: "string"}}}
	default:
		return map[string]*huma.MediaType{jsonType: {Schema: s.spec.Components.Schemas.Schema(body, true, "")}}
	}
}

func (s *server) serveSpec() {
	render := sync.OnceValues(s.spec.MarshalJSON)
	s.echo.GET("/api/openapi.json", func(c echo.Context) error {
		text, err := render()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, text)
	})
}
