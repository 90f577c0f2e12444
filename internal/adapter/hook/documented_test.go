package hook_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestTheDocumentedSetUpLetsOnePersonApproveTheirOwnAgent(t *testing.T) {
	t.Parallel()
	portal, home := portaltest.Start(t), t.TempDir()
	page, err := os.ReadFile("../../../docs/agents.md")
	require.NoError(t, err)
	block := func(start string) string {
		found := regexp.MustCompile("(?s)```\\w+\n(" + start + ".*?)```").FindSubmatch(page)
		require.NotNil(t, found, start)
		return strings.ReplaceAll(string(found[1]), "https://approvals.example.com", portal.URL)
	}
	installed := "PATH=" + filepath.Dir(portaltest.Binary(t))
	shell := func(script, input string, env ...string) portaltest.Result {
		cmd := exec.Command("/bin/sh", "-c", script)
		cmd.Env, cmd.Stdin = append(env, "HOME="+home, "PORTAL_WAIT=0", "PORTAL_HOOK_DEADLINE=2m"), strings.NewReader(input)
		return portaltest.Run(t, cmd)
	}

	setUp := shell(block("export"), "", append(portaltest.Environment(portal.Settings), installed)...)
	key, published := strings.CutPrefix(setUp.Stdout, "Published version 2.\n")
	require.True(t, published, setUp.Stderr)
	require.NoError(t, os.WriteFile(filepath.Join(home, ".countersign.key"), []byte(key), 0o600))
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(t, json.Unmarshal([]byte(block(`\{\s+"hooks"`)), &settings))
	command, a := settings.Hooks["PreToolUse"][0].Hooks[0].Command, agent{t: t}

	a.leftToTheAgent(shell(command, read, installed))
	push := event("/app", "Bash", `{"command":"git push"}`)
	portal.Person("you").Approve(a.awaited(shell(command, push, installed)))
	a.allowed(shell(command, push, installed))
	a.blocked(shell(command, read, "PATH="+home), "not found")
}
