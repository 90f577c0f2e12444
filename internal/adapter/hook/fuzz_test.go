package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
)

func FuzzAnEventIsAskedAboutWhole(f *testing.F) {
	agents := []Agent{ClaudeCode, Codex, Cursor, Gemini}
	f.Add(uint8(0), `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls","timeout":1.50,"é":[null]}}`)
	f.Add(uint8(0), "\uFEFF"+`{"tool_name":"Write","tool_input":{"a":1,"_CWD":"/"}}`)
	f.Add(uint8(1), `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"a":1,"a":2},"tool_response":"\ud800"}`)
	f.Add(uint8(2), `{"hook_event_name":"beforeMCPExecution","tool_name":"pay","tool_input":"{\"n\":1}","workspace_roots":["/"]}`)
	f.Add(uint8(2), `{"hook_event_name":"beforeShellExecution","command":"ls"}`)
	f.Add(uint8(3), "null")
	directory, err := filepath.EvalSymlinks(f.TempDir())
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, agent uint8, text string) {
		e, err := readEvent(agents[int(agent)%len(agents)], strings.NewReader(text))
		require.NotNil(t, e.dialect.blocked, "a refusal could not be worded")
		if err != nil {
			return
		}
		// The hook knows no paths of this tool, so it reads no file that the input names.
		e.Tool, e.Directory = "mcp__any", directory
		call, _, err := e.call("")
		if err != nil {
			require.ErrorContains(t, err, "only the approval hook may set")
			return
		}
		want := map[string]string{directoryArgument: string(action.String(directory))}
		sent := map[string]json.RawMessage{}
		if (e.Name == cursorBeforeShell || e.Name == cursorAfterShell) && e.Command != "" {
			sent["command"] = []byte(action.String(e.Command))
		} else {
			require.NoError(t, json.Unmarshal(e.Input.text, &sent))
		}
		for name, value := range sent {
			want[name] = string(value)
		}
		for _, name := range e.dialect.scheduling {
			delete(want, name)
		}
		var asked map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(call.Arguments, &asked))
		require.Len(t, asked, len(want))
		for name, value := range asked {
			require.Equal(t, want[name], string(value), name)
		}
	})
}
