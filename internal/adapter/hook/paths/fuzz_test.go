package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/adapter/hook/paths"
)

// Each byte picks a part of the path, so that most paths exist and none leaves the test's own directory.
func FuzzKnownPathsHoldTheFileThatIsOpened(f *testing.F) {
	const maxParts = 8
	parts := []string{"file", "dir", "..", ".", "", "deep", "up", "link", "loop", "missing", "a b", "../dir", "~", "-f"}
	root, err := filepath.EvalSymlinks(f.TempDir())
	require.NoError(f, err)
	cwd := root + strings.Repeat("/above", maxParts)
	require.NoError(f, os.MkdirAll(cwd+"/dir/dir", 0o700))
	for _, dir := range []string{cwd, cwd + "/dir", cwd + "/dir/dir"} {
		for _, name := range []string{"file", "a b", "-f"} {
			require.NoError(f, os.WriteFile(dir+"/"+name, nil, 0o600))
		}
		for name, target := range map[string]string{"deep": cwd + "/dir/dir", "up": "..", "link": "deep/../file", "loop": "loop"} {
			require.NoError(f, os.Symlink(target, dir+"/"+name))
		}
	}
	for _, seed := range [][]byte{{0}, {7}, {5, 2, 0}, {1, 6, 4, 10}, {9, 2, 7}, {8, 0}, {13}} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		var picked []string
		for _, pick := range picks[:min(len(picks), maxParts)] {
			picked = append(picked, parts[int(pick)%len(parts)])
		}
		written := strings.TrimLeft(strings.Join(picked, "/"), "/~")
		opened, err := filepath.EvalSymlinks(cwd + "/" + written)
		for tool, input := range map[string][2]string{
			"Write":       {"file_path", written},
			"apply_patch": {"command", "*** Begin Patch\n*** Update File: " + written + "\n*** End Patch"},
			"Bash":        {"command", "cat -- '" + written + "'"},
		} {
			named := paths.Of(tool, map[string]jsontext.Value{input[0]: jsontext.Value(action.String(input[1]))}, cwd)
			if named.Known && err == nil {
				require.Contains(t, named.Paths, opened, "%s %q", tool, written)
			}
			require.True(t, named.Known || written != "file", tool)
		}
	})
}
