package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/npm"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// typescript is the official TypeScript client, driven through testdata/client.mjs.
type typescript struct {
	t      *testing.T
	input  io.Writer
	events <-chan clientEvent
	// seen holds the events that were not answers.
	seen []clientEvent
}

type clientEvent struct {
	Result       json.RawMessage
	Error        string
	Notification string
	Progress     *progress
}

type progress struct {
	Progress, Total float64
	Message         string
}

// npmServer is the command of one of the official servers.
func npmServer(t *testing.T, name string, args ...string) []string {
	return append([]string{tools.Path(t, "node"), npm.Path(t, "@modelcontextprotocol/"+name+"/dist/index.js")}, args...)
}

// overStdio has the client start the proxy, as a desktop application does.
func (w *world) overStdio(args ...string) *typescript {
	return connectTypeScript(w.t, fmt.Sprintf(`{"command":%s,"args":%s,"env":{"PORTAL_URL":%q,"PORTAL_CLIENT_KEY":%q,"COPY":"Bearer %[4]s","KEPT":"for the server"}}`,
		quote(portaltest.Binary(w.t)), quote(append([]string{"mcp-proxy"}, args...)), w.URL, w.agent.Bearer))
}

func connectTypeScript(t *testing.T, where string) *typescript {
	script, err := os.ReadFile("testdata/client.mjs")
	require.NoError(t, err)
	cmd := exec.Command(tools.Path(t, "node"), "--input-type=module", "--eval", string(script))
	cmd.Dir, cmd.Stderr = npm.Dir(t), t.Output()
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		require.NoError(t, cmd.Wait())
	})
	c := &typescript{t: t, input: input, events: decodeAll[clientEvent](output)}
	c.do("connect", where)
	return c
}

func (c *typescript) start(method, params string, timeout time.Duration) {
	_, err := fmt.Fprintf(c.input, `{"method":%q,"params":%s,"timeout":%d}`+"\n", method, params, timeout.Milliseconds())
	require.NoError(c.t, err)
}

func (c *typescript) until(wanted func(clientEvent) bool) clientEvent {
	c.t.Helper()
	for {
		event := next(c.t, c.events)
		if !isAnswer(event) {
			c.seen = append(c.seen, event)
		}
		if wanted(event) {
			return event
		}
		require.False(c.t, isAnswer(event), "an answer came too soon: %s%s", event.Result, event.Error)
	}
}

func isAnswer(event clientEvent) bool { return event.Result != nil || event.Error != "" }

func (c *typescript) result() string {
	c.t.Helper()
	answer := c.until(isAnswer)
	require.Empty(c.t, answer.Error)
	return string(answer.Result)
}

func (c *typescript) do(method, params string) string {
	c.t.Helper()
	c.start(method, params, 0)
	return c.result()
}

func (c *typescript) callTool(params string) toolResult {
	c.t.Helper()
	return parse[toolResult](c.t, c.do("callTool", params))
}

// awaitPending returns the approval that the proxy says it is waiting for.
func (c *typescript) awaitPending() string {
	c.t.Helper()
	return approvalIn(c.t, c.until(func(event clientEvent) bool { return event.Progress != nil }).Progress.Message)
}

func (c *typescript) awaitNotification(method string) {
	c.t.Helper()
	for _, event := range c.seen {
		if event.Notification == method {
			return
		}
	}
	c.until(func(event clientEvent) bool { return event.Notification == method })
}
