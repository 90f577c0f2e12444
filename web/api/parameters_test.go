package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

type describedParameter struct {
	Name, In string
	Schema   struct {
		Type    string
		Enum    []string
		Maximum *int64
	}
}

func (p describedParameter) badValues() (values []string) {
	if p.Schema.Type != "string" || len(p.Schema.Enum) > 0 {
		values = append(values, "hunter2", "-1", "1.5", "99999999999999999999")
	}
	if p.Schema.Maximum != nil {
		values = append(values, fmt.Sprint(*p.Schema.Maximum+1))
	}
	return values
}

func TestEveryParameterIsValidatedAsItIsDescribed(t *testing.T) {
	t.Parallel()
	portal, placeholder := portaltest.Start(t), regexp.MustCompile(`\{\w+\}`)
	spec := portaltest.Decode[struct {
		Paths map[string]map[string]struct{ Parameters []describedParameter }
	}](portal.Nobody().Get("/api/openapi.json"))
	var refused int
	for path, methods := range spec.Paths {
		for method, operation := range methods {
			var inPath []string
			for _, p := range operation.Parameters {
				if p.In == "path" {
					inPath = append(inPath, "{"+p.Name+"}")
				}
				for _, value := range p.badValues() {
					address := placeholder.ReplaceAllString(path, "x") + "?" + p.Name + "=" + value
					detail := portal.Admin.Do(strings.ToUpper(method), address, `{"tool":"t"}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest).Detail
					require.True(t, strings.HasPrefix(detail, p.Name+" "), "%s: %s", address, detail)
					require.NotContains(t, detail, "hunter2")
					refused++
				}
			}
			require.Equal(t, placeholder.FindAllString(path, -1), inPath, path)
		}
	}
	require.Greater(t, refused, 50)
	portal.Admin.Get("/api/v1/events?after=1000000000000000&limit=0").Want(http.StatusOK)
	portal.Admin.Get("/api/v1/approvals?limit=200&status=&waiting_for_me=false").Want(http.StatusOK)
}
