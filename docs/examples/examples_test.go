package examples_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func TestTheShellGatewayRunsItsCallOnlyOnARelease(t *testing.T) {
	t.Parallel()
	const effect = "Deployed to prod"
	portal := portaltest.Start(t)
	agent, dana := portal.Client("agent"), portal.Approver("dana", "approver")
	start := func(key string) *portaltest.Process {
		cmd := exec.Command("sh", "gateway.sh", `{"tool":"deploy","arguments":{"env":"prod"}}`, "echo", effect)
		cmd.Env = []string{
			"PORTAL_URL=" + portal.URL, "PORTAL_CLIENT_KEY=" + key, "TMPDIR=" + t.TempDir(),
			"PATH=" + filepath.Dir(tools.Path(t, "curl")) + ":" + os.Getenv("PATH"),
		}
		return portaltest.Launch(t, cmd)
	}
	waiting := func() (*portaltest.Process, string) {
		gateway := start(agent.Bearer)
		return gateway, gateway.Await(`Waiting for approval: \S+/approvals/(\S+)\n`)[1]
	}
	refused := func(gateway *portaltest.Process, why string) {
		require.Error(t, gateway.Wait())
		require.Contains(t, gateway.Output.String(), why)
		require.NotContains(t, gateway.Output.String(), effect)
	}

	gateway, id := waiting()
	require.NotContains(t, gateway.Output.String(), effect)
	dana.Approve(id)
	require.NoError(t, gateway.Wait())
	require.Equal(t, 1, strings.Count(gateway.Output.String(), effect))
	require.Equal(t, client.Succeeded, agent.Approval(id).Executions[0].Status)

	gateway, id = waiting()
	dana.Decide(id, client.Deny, `Frozen, "outcome":"allow"`).Want(http.StatusOK)
	refused(gateway, "Frozen")
	refused(start("wrong"), "unauthenticated")
	require.NoError(t, portal.Stop())
	refused(start(agent.Bearer), "")
}
