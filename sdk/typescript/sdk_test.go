package typescript_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/sdktest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

func TestSDK(t *testing.T) {
	// Go keeps a test's result until a file that this process has looked at changes.
	for _, input := range []string{"src", "test", "examples", "package.json", "package-lock.json", "README.md", "../../docs/sdks.md", "../../docs/receipts.md"} {
		require.NoError(t, filepath.WalkDir(input, func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	output, err := exec.CommandContext(t.Context(), "../../scripts/sdk-typescript", "build").CombinedOutput()
	require.NoError(t, err, "%s", output)

	node := tools.Path(t, "node")
	suite := exec.CommandContext(t.Context(), node, "--test", "--test-concurrency=1", "--test-timeout=600000", "--test-reporter=spec", "test/*.test.js")
	suite.Env = append(os.Environ(),
		// The tests start npm and tsc, which look for node on PATH.
		"PATH="+filepath.Dir(node)+string(filepath.ListSeparator)+os.Getenv("PATH"),
		// Each process that is started to be killed would otherwise compile its framework afresh.
		"NODE_COMPILE_CACHE="+t.TempDir(),
	)
	sdktest.Run(t, suite)
}
