package npm_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/npm"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func TestThePinnedPackagesLoadOnThisNode(t *testing.T) {
	t.Parallel()
	const script = `Promise.all([import("oidc-provider"), import("@modelcontextprotocol/sdk/client/index.js")])
		.then(([oidc, mcp]) => console.log(oidc.default.name, mcp.Client.name))`
	cmd := exec.CommandContext(t.Context(), tools.Path(t, "node"), "--eval", script)
	cmd.Dir = npm.Dir(t)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "Provider Client")
}
