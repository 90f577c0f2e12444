package mcp_test

import (
	"encoding/json"
	"io"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	patience  = 2 * time.Minute
	servingAt = `msg="serving MCP" url=(\S+)\s`
	// readsRun allows tools whose names start with "read", and asks about the rest.
	readsRun = `rules: [{name: reads, tool: "read*", effect: allow}]`
)

type world struct {
	*portaltest.Portal
	t           *testing.T
	agent, dana portaltest.Caller
}

func newWorld(t *testing.T, policy string) *world {
	portal := portaltest.Start(t)
	portal.Publish(policy)
	return &world{Portal: portal, t: t, agent: portal.Client("agent"), dana: portal.Approver("dana", "approver")}
}

func (w *world) command(args ...string) *exec.Cmd {
	return portaltest.Command(w.t, []string{"PORTAL_URL=" + w.URL, "PORTAL_CLIENT_KEY=" + w.agent.Bearer}, append([]string{"mcp-proxy"}, args...)...)
}

// outcome waits for the outcome of an approval's one release.
func (w *world) outcome(approvalID string) client.ExecutionStatus {
	w.t.Helper()
	deadline := time.Now().Add(patience)
	for poll := time.Tick(20 * time.Millisecond); ; <-poll {
		if executions := w.agent.Approval(approvalID).Executions; len(executions) == 1 && executions[0].Status != client.Unreported {
			return executions[0].Status
		}
		require.True(w.t, time.Now().Before(deadline), "no outcome was reported")
	}
}

type toolResult struct {
	Content []struct{ Text string }
	IsError bool
}

func (r toolResult) text() (text string) {
	for _, part := range r.Content {
		text += part.Text
	}
	return text
}

func approvalIn(t *testing.T, text string) string {
	t.Helper()
	link := regexp.MustCompile(`/approvals/([0-9a-f-]{36})`).FindStringSubmatch(text)
	require.NotNil(t, link, "no approval link in: %s", text)
	return link[1]
}

func quote[T string | []string](value T) string {
	text, _ := json.Marshal(value) // Strings always encode.
	return string(text)
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func decodeAll[T any](stream io.Reader) <-chan T {
	values := make(chan T, 1000)
	go func() {
		defer close(values)
		for decoder := json.NewDecoder(stream); ; {
			var value T
			if decoder.Decode(&value) != nil {
				return
			}
			values <- value
		}
	}()
	return values
}

func next[T any](t *testing.T, values <-chan T) T {
	t.Helper()
	select {
	case value, open := <-values:
		require.True(t, open, "the stream has ended")
		return value
	case <-time.After(patience):
		require.FailNow(t, "nothing came")
		panic("unreachable")
	}
}
