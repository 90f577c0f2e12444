package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

// restless serves a page whose button is replaced, and moved, as fast as htmx can poll.
func restless(t *testing.T) string {
	const region = `<div hx-get="/region" hx-trigger="every 5ms" hx-swap="outerHTML" style="margin-left: %dpx">
		<button onclick="count.value++">Add<span hidden> nothing</span></button></div>`
	var polls atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/htmx.min.js", http.FileServer(http.Dir("../../../static/files")))
	mux.HandleFunc("/region", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, region, polls.Add(1)%7*100) })
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><script src="/htmx.min.js"></script><input id="count" value="0">`+region, 0)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestClicksAndReadsOutlastLiveUpdates(t *testing.T) {
	t.Parallel()
	url := restless(t)
	page := browser.Open(t).Visit(url)
	for range 10 {
		// Updates go on after each click.
		page.MustEval(`() => new Promise(swapped => addEventListener('htmx:afterSwap', () => swapped(), { once: true }))`)
		assert.Equal(t, "Add", page.Text("button"))
		page.Click("button")
	}
	assert.Equal(t, "10", page.Text("#count"))
}
