package deploy_test

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

type alert struct {
	Alert, Expr, For string
	Annotations      struct{ Summary string }
}

type alertFile struct{ Groups []struct{ Rules []alert } }

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func readAlerts(t *testing.T) (file alertFile) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(readFile(t, chart+"/alerts.yaml")), &file))
	require.NotEmpty(t, file.Groups[0].Rules)
	return file
}

func TestEachAlertFiresWhenItShouldAndIsInTheManual(t *testing.T) {
	t.Parallel()
	const cases = "testdata/alerts_test.yaml"
	tested := portaltest.Run(t, exec.Command(tools.Path(t, "promtool"), "test", "rules", cases))
	require.Zero(t, tested.Code, tested.Stdout+tested.Stderr)
	for _, rule := range readAlerts(t).Groups[0].Rules {
		require.Contains(t, readFile(t, cases), "alertname: "+rule.Alert+"\n")
		require.Contains(t, readFile(t, "../docs/monitoring.md"), "`"+rule.Alert+"`")
	}
}

var (
	selectorForm = regexp.MustCompile(`(countersign_\w+)(?:\{(.*?)\})?`)
	matcherForm  = regexp.MustCompile(`(\w+)(=~|!=|=)"(.*?)"`)
	// usedLabelForm finds the labels that a rule sums over or quotes.
	usedLabelForm = regexp.MustCompile(`without \(.*?\)|\$labels\.\w+`)
	wordForm      = regexp.MustCompile(`\w+`)
)

func TestThePortalServesEachMetricLabelAndValueThatTheAlertsUse(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t, func(s *app.Settings) { s.MaxPending = 1 })
	agent := p.Client("agent")
	agent.Open(`{"tool":"first"}`)
	agent.Check(`{"tool":"second"}`).Want(http.StatusTooManyRequests)
	_, err := p.SQL.Pool().Exec(t.Context(), "ALTER TABLE executions RENAME TO lost")
	require.NoError(t, err)
	agent.Check(`{"tool":"third"}`).Want(http.StatusServiceUnavailable)
	p.Nobody().Get("/readyz").Want(http.StatusOK)
	served := p.Admin.Get("/metrics").Want(http.StatusOK).Body

	requireSeries := func(metric, label, valuePattern string) {
		require.Regexp(t, `(?m)^`+metric+`\{(.*,)?`+label+`="(`+valuePattern+`)"`, served)
	}
	for _, rule := range readAlerts(t).Groups[0].Rules {
		selectors := selectorForm.FindAllStringSubmatch(rule.Expr, -1)
		require.NotEmpty(t, selectors, rule.Alert)
		for _, selector := range selectors {
			require.Regexp(t, `(?m)^`+selector[1]+`[{ ]`, served)
			for _, matcher := range matcherForm.FindAllStringSubmatch(selector[2], -1) {
				requireSeries(selector[1], matcher[1], matcher[3])
			}
		}
		for _, use := range usedLabelForm.FindAllString(rule.Expr+rule.Annotations.Summary, -1) {
			for _, label := range wordForm.FindAllString(use, -1)[1:] {
				if addedByPrometheus := []string{"instance", "pod"}; !slices.Contains(addedByPrometheus, label) {
					requireSeries(selectors[0][1], label, ".+")
				}
			}
		}
	}
}
