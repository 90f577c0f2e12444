package python_test

import (
	"io/fs"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/sdktest"
)

func TestThePythonSDK(t *testing.T) {
	const script = "../../scripts/sdk-python"
	// Go reuses a cached result unless the test itself has looked at the file that changed.
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(_ string, _ fs.DirEntry, err error) error { return err }))
	for _, path := range []string{script, "../../docs/sdks.md", "../../docs/receipts.md", "../../client/receipt/testdata/vectors.json"} {
		require.FileExists(t, path)
	}
	sdktest.Run(t, exec.CommandContext(t.Context(), script, "test"))
}
