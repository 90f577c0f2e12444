//go:build agents

package mcp_test

import (
	"net"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// peer runs Node in testdata/peers, whose packages make test-mcp installs.
func peer(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(tools.Path(t, "node"), args...)
	cmd.Dir = filepath.Join("testdata", "peers")
	return cmd
}

func (w *world) listening(args ...string) (url string) {
	return portaltest.Launch(w.t, w.command(append([]string{"--listen=127.0.0.1:0"}, args...)...)).Await(servingAt)[1]
}

func TestPeersConformanceSuitePassesThroughTheProxy(t *testing.T) {
	server := filepath.Join(t.TempDir(), "server")
	built := portaltest.Run(t, exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server"))
	require.Zero(t, built.Code, built.Stderr)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().String()
	require.NoError(t, free.Close())
	portaltest.Launch(t, exec.Command(server, "-http", address, "-stateless=false"))
	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	}, patience, 20*time.Millisecond)

	for name, run := range map[string]struct {
		upstream []string
		summary  string
	}{
		"stdio": {[]string{"--", server}, `Total: 44 passed, 0 failed`},
		// In this scenario the server closes the stream with no answer and no way to resume, which the proxy calls an error.
		"HTTP": {[]string{"--upstream", "http://" + address}, `(?s)server-sse-polling: 0 passed, 1 failed.*Total: 44 passed, 1 failed`},
	} {
		t.Run(name, func(t *testing.T) {
			url := newWorld(t, "default: {effect: allow}").listening(run.upstream...)
			result := portaltest.Run(t, peer(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server", "--suite=all", "--url", url))
			require.Regexp(t, run.summary, result.Stdout, result.Stderr)
		})
	}
}

func TestPeersNewestTypeScriptPairWorksOverEveryTransport(t *testing.T) {
	script, err := filepath.Abs("testdata/peers/server.mjs")
	require.NoError(t, err)
	upstreams := map[string][]string{
		"stdio": {"--", tools.Path(t, "node"), script},
		"HTTP":  {"--upstream", portaltest.Launch(t, peer(t, script, "http")).Await(`http://127\S+/mcp`)[0]},
	}
	for mode, revision := range map[string]string{"auto": "2026-07-28", "legacy": "2025-11-25"} {
		for to, upstream := range upstreams {
			for _, from := range []string{"stdio", "HTTP"} {
				t.Run(revision+" from "+from+" to "+to, func(t *testing.T) {
					w := newWorld(t, readsRun)
					proxy := w.command(upstream...)
					if from == "HTTP" {
						proxy.Args = []string{w.listening(upstream...)}
					}
					cmd := peer(t, append([]string{"client.mjs", mode}, proxy.Args...)...)
					cmd.Env = proxy.Env
					client := portaltest.Launch(t, cmd)
					w.dana.Approve(client.Await(`/approvals/([0-9a-f-]{36})`)[1])
					client.Await(revision + `: paid in Zürich\.`)
					require.NoError(t, client.Wait())
				})
			}
		}
	}
}
