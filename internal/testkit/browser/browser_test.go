package browser_test

import (
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

func serve(t *testing.T, status int, policy, body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `<!doctype html><html lang="en"><title>Sample</title>`+body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// recorder keeps the failures that a page reports.
type recorder struct {
	testing.TB
	failures strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.failures, format, args...) }

func TestWhatGoesWrongInAPageFailsTheTest(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		status                int
		policy, body, failure string
	}{
		"console error":   {200, "", `<script>console.error("broken")</script>`, "broken"},
		"exception":       {200, "", `<script>missing()</script>`, "missing is not defined"},
		"policy":          {200, "default-src 'self'", `<p style="color: red">`, "Content Security Policy"},
		"error status":    {500, "", "", "status of 500"},
		"expected status": {403, "", "", ""},
		"clean page":      {200, "", `<script>console.log("fine")</script>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, seen := serve(t, c.status, c.policy, c.body), &recorder{TB: t}
			t.Cleanup(func() {
				assert.Contains(t, seen.failures.String(), c.failure)
				assert.Equal(t, c.failure == "", seen.failures.Len() == 0, seen.failures.String())
			})
			browser.Open(seen).Visit(url).ExpectStatus(http.StatusForbidden)
		})
	}
}

func TestPagesShareNoCookies(t *testing.T) {
	t.Parallel()
	url := serve(t, 200, "", "")
	assert.Equal(t, "who=ada", browser.Open(t).Visit(url).MustEval(`() => { document.cookie = "who=ada"; return document.cookie }`).Str())
	assert.Empty(t, browser.Open(t).Visit(url).MustEval(`() => document.cookie`).Str())
}

func TestAFormWorksWithoutJavaScript(t *testing.T) {
	t.Parallel()
	url := serve(t, 200, "", `<script>document.title = "ran"</script><form><input name="q"><p style="height: 200vh"></p><button>Go</button></form>`)
	page := browser.Open(t)
	page.DisableJavaScript()
	page.Visit(url)
	page.Type("input", "refund")
	page.Follow("button")
	assert.Equal(t, url+"/?q=refund", page.MustInfo().URL)
	assert.Equal(t, "Sample", page.MustEval(`() => document.title`).Str())
}

func TestScreenshotShowsTheViewportAndScheme(t *testing.T) {
	t.Parallel()
	url := serve(t, 200, "", `<style>@media (prefers-color-scheme: dark) { html { background: black } }</style>`)
	page := browser.Open(t).Visit(url)
	page.Viewport(360, 640)
	page.Dark()
	path := filepath.Join(t.TempDir(), "shots", "dark.png")
	page.SaveScreenshot(path)
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	image, err := png.Decode(strings.NewReader(string(saved)))
	require.NoError(t, err)
	assert.Equal(t, 360, image.Bounds().Dx())
	red, _, _, _ := image.At(5, 5).RGBA()
	assert.Zero(t, red)
}

func TestAxeRunsUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	good, bad := serve(t, 200, "default-src 'none'", `<label>Reason <input></label>`), serve(t, 200, "default-src 'none'", `<input>`)
	page := browser.Open(t)
	assert.Empty(t, page.Visit(good).Axe())
	violations := page.Visit(bad).Axe()
	require.Len(t, violations, 1)
	assert.Equal(t, "label", violations[0].Rule)
}
