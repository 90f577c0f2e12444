// Package gateways runs the manual's forward auth recipe in a real gateway, in front of a real MCP server.
package gateways

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

type refund struct {
	Amount int `json:"amount"`
}

// payments serves one tool, and adds up what it has refunded.
func payments(t *testing.T) (url string, refunded *atomic.Int64) {
	refunded = new(atomic.Int64)
	server := mcp.NewServer(&mcp.Implementation{Name: "payments", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "refund"}, func(_ context.Context, _ *mcp.CallToolRequest, in refund) (*mcp.CallToolResult, refund, error) {
		refunded.Add(int64(in.Amount))
		return nil, in, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Countersign-Key"), "the key reached the server")
		assert.Empty(t, r.Header.Get("Upgrade"), "the server was asked for a tunnel, whose messages nobody would check")
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listening.Close)
	return listening.URL, refunded
}

// traefik runs the manual's recipe for Traefik, with pairs of old and new text replaced, and returns the MCP server's address behind it.
func traefik(t *testing.T, portal *portaltest.Portal, server string, edits ...string) string {
	manual, err := os.ReadFile("../../../docs/agents.md")
	require.NoError(t, err)
	recipe := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(manual))[1]
	recipe = strings.NewReplacer(append(edits, "https://portal.example.com", portal.URL, "http://payments.internal:3000", server)...).Replace(recipe)
	path := filepath.Join(t.TempDir(), "routes.yaml")
	require.NoError(t, os.WriteFile(path, []byte(recipe), 0o600))

	// Traefik does not report a port that the system chose, so it inherits a socket as it would from systemd.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	socket, err := listener.File()
	require.NoError(t, err)
	defer func() { _ = socket.Close() }()
	cmd := exec.Command("sh", "-c", `LISTEN_PID=$$ LISTEN_FDS=1 LISTEN_FDNAMES=web exec "$@"`, "sh", tools.Path(t, "traefik"),
		"--global.checkNewVersion=false", "--global.sendAnonymousUsage=false", "--providers.file.filename="+path,
		"--entryPoints.web.address="+listener.Addr().String())
	cmd.ExtraFiles = []*os.File{socket}
	t.Cleanup(portaltest.Launch(t, cmd).Kill)

	visitor := portal.Nobody().At(listener.Addr().String())
	require.Eventually(t, func() bool { return visitor.Get("/mcp").Status == http.StatusUnauthorized }, time.Minute, 50*time.Millisecond)
	return listener.Addr().String()
}

// withKey is a transport that sends a client key.
type withKey string

func (key withKey) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Countersign-Key", string(key))
	return http.DefaultTransport.RoundTrip(r)
}

func TestARefundPassesTraefikOnlyAfterApprovalAndOnce(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	server, refunded := payments(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{
		Endpoint: "http://" + traefik(t, portal, server) + "/mcp", HTTPClient: &http.Client{Transport: withKey(portal.Client("agent").Bearer)},
	}, nil)
	require.NoError(t, err)
	defer func() { _ = session.Close() }()
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 1)
	call := func(amount int) error {
		_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "refund", Arguments: refund{amount}})
		return err
	}

	held := call(45)
	require.ErrorContains(t, held, portal.URL+"/approvals/")
	portal.Approver("dana", "approver").Approve(regexp.MustCompile(`/approvals/(\S+)`).FindStringSubmatch(held.Error())[1])
	require.ErrorContains(t, call(450), "A person must approve it first")
	require.Zero(t, refunded.Load())
	require.NoError(t, call(45))
	require.ErrorContains(t, call(45), "approved and released before")
	require.EqualValues(t, 45, refunded.Load())
}

// Traefik does not show the portal this header, so the recipe itself must deal with it.
func TestTraefikAsksTheServerForNoOtherProtocol(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	server, _ := payments(t)
	agent := portal.Client("agent").At(traefik(t, portal, server)).With("Connection", "Upgrade").With("Upgrade", "h2c")
	require.Contains(t, agent.With("Accept", "text/event-stream").Get("/mcp").Body, "Mcp-Session-Id", "this is the server's own refusal")
}

func TestATraefikThatForwardsNoBodyPassesNoCall(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	portal.Publish("default: {effect: allow}")
	server, _ := payments(t)
	address := traefik(t, portal, server, "forwardBody: true", "forwardBody: false", "preserveRequestMethod: true", "preserveRequestMethod: false")
	agent := portal.Client("agent").At(address).With("Content-Type", "application/json").With("X-Forwarded-Method", "GET")
	reply := agent.Post("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund","arguments":{"amount":45}}}`)
	require.Contains(t, reply.Want(http.StatusBadRequest).Body, "The gateway must forward")
}
