// Package sdktest gives the SDKs' own test suites real portals. A suite finds this API at COUNTERSIGN_TEST_CONTROL:
//
//	POST   /portals                     starts a portal under the policy in the body, and answers with a portal
//	*      /portals/{id}/approver/PATH  sends the request to PATH as a person who holds the role approver
//	POST   /portals/{id}/advance        moves the portal's clock by the duration in the body
//	DELETE /portals/{id}                stops the portal
package sdktest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/clock"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// Run runs a test suite, and fails the test if it fails.
func Run(t *testing.T, suite *exec.Cmd) {
	t.Helper()
	ctx, stopPortals := context.WithCancel(t.Context())
	c := &control{t: t, ctx: ctx, portals: map[string]*portal{}}
	defer c.running.Wait()
	defer stopPortals()

	routes := http.NewServeMux()
	routes.HandleFunc("POST /portals", c.start)
	routes.HandleFunc("/portals/{id}/approver/{path...}", c.on((*portal).askAsApprover))
	routes.HandleFunc("POST /portals/{id}/advance", c.on((*portal).advance))
	routes.HandleFunc("DELETE /portals/{id}", c.on(func(p *portal, _ http.ResponseWriter, _ *http.Request, _ string) { p.stop() }))
	server := httptest.NewServer(routes)
	defer server.Close()

	suite.Env = append(suite.Environ(), "COUNTERSIGN_TEST_CONTROL="+server.URL)
	output := t.Output()
	suite.Stdout, suite.Stderr = output, output
	require.NoError(t, suite.Run())
}

type control struct {
	t       *testing.T
	ctx     context.Context
	running sync.WaitGroup
	mu      sync.Mutex
	portals map[string]*portal
}

type portal struct {
	ID        string `json:"id"`
	URL       string `json:"url"`
	ClientKey string `json:"client_key"`
	AdminKey  string `json:"admin_key"`

	portal   *portaltest.Portal
	approver portaltest.Caller
	stop     context.CancelFunc
}

// start gives each portal a subtest, whose end stops it and drops its database.
func (c *control) start(w http.ResponseWriter, r *http.Request) {
	source, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	ctx, stop := context.WithCancel(c.ctx)
	p, started := &portal{ID: rand.Text(), stop: stop}, make(chan bool, 2)
	c.running.Go(func() {
		c.t.Run("portal", func(t *testing.T) {
			p.portal = portaltest.Start(t)
			p.approver = p.portal.Approver("approver", "approver")
			p.portal.Publish(string(source))
			p.URL, p.ClientKey, p.AdminKey = p.portal.URL, p.portal.Client("agent").Bearer, p.portal.Admin.Bearer
			started <- true
			<-ctx.Done()
		})
		started <- false
	})
	if !<-started {
		http.Error(w, "The portal did not start, or refused the policy. The Go test's output says why.", http.StatusInternalServerError)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.portals[p.ID] = p
	_ = json.NewEncoder(w).Encode(p)
}

func (c *control) on(handle func(p *portal, w http.ResponseWriter, r *http.Request, body string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		p := c.portals[r.PathValue("id")]
		c.mu.Unlock()
		body, err := io.ReadAll(r.Body)
		if p == nil || err != nil {
			http.Error(w, "There is no such portal, or the body was cut short.", http.StatusBadRequest)
			return
		}
		handle(p, w, r, string(body))
	}
}

func (p *portal) askAsApprover(w http.ResponseWriter, r *http.Request, body string) {
	reply := p.approver.Do(r.Method, "/"+r.PathValue("path")+"?"+r.URL.RawQuery, body)
	if reply.Err != nil {
		http.Error(w, reply.Err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", reply.Header.Get("Content-Type"))
	w.WriteHeader(reply.Status)
	_, _ = io.WriteString(w, reply.Body)
}

func (p *portal) advance(w http.ResponseWriter, r *http.Request, body string) {
	duration, err := time.ParseDuration(strings.TrimSpace(body))
	if err == nil {
		err = clock.Advance(r.Context(), p.portal.SQL, duration)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}
