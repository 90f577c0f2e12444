package api_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/npm"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
	"github.com/countersign-portal/countersign/web/api"
	"github.com/countersign-portal/countersign/web/backend"
)

func openAPIDocument(t *testing.T) []byte {
	router, answer := echo.New(), httptest.NewRecorder()
	api.Register(router, nil, backend.Services{})
	router.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/api/openapi.json", nil))
	require.Equal(t, http.StatusOK, answer.Code)
	return answer.Body.Bytes()
}

func TestRedoclyFindsNothingInTheOpenAPIDescription(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "openapi.json"), openAPIDocument(t), 0o600))
	// These are the recommended rules, with every warning made an error.
	lint := exec.CommandContext(t.Context(), tools.Path(t, "node"), npm.Path(t, ".bin/redocly"),
		"lint", "--extends=recommended-strict", "--format=stylish", "openapi.json")
	lint.Dir, lint.Env = dir, append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true", "TMPDIR="+dir)
	output, err := lint.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "Your API description is valid")
	require.NotContains(t, string(output), "warning")
}

// describedSchema is the part of a JSON schema that holds descriptions.
type describedSchema struct {
	Description string
	Properties  map[string]describedSchema
}

func TestEveryOperationParameterAndFieldHasADescription(t *testing.T) {
	t.Parallel()
	var document struct {
		Paths map[string]map[string]struct {
			OperationID, Description string
			Parameters               []struct{ Name, Description string }
		}
		Components struct{ Schemas map[string]describedSchema }
	}
	require.NoError(t, json.Unmarshal(openAPIDocument(t), &document))
	require.Contains(t, document.Paths, "/api/v1/check")
	require.Contains(t, document.Components.Schemas["Verdict"].Properties, "outcome")

	var missing []string
	need := func(description, advice string) {
		if strings.TrimSpace(description) == "" {
			missing = append(missing, advice)
		}
	}
	for _, methods := range document.Paths {
		for _, op := range methods {
			need(op.Description, "Give the operation "+op.OperationID+" a description, in web/api.")
			for _, parameter := range op.Parameters {
				need(parameter.Description, "Give the parameter "+parameter.Name+" of "+op.OperationID+" a doc tag in web/api or, for an id, an entry in idMeanings.")
			}
		}
	}
	for name, schema := range document.Components.Schemas {
		for field, property := range schema.Properties {
			need(property.Description, "Give the field "+field+" of client."+name+" a doc tag.")
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		t.Errorf("The OpenAPI description leaves these unexplained:\n%s", strings.Join(missing, "\n"))
	}
}
