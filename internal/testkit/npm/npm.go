// Package npm holds the Node packages that tests run against, pinned in package.json beside this file.
package npm

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/filelock"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// Dir is the directory that holds node_modules, installed first if it is missing or out of date.
func Dir(t testing.TB) string {
	t.Helper()
	return Install(t, filepath.Join(tools.Root(t), "internal", "testkit", "npm"))
}

// Install does the same for another directory that has a package.json and its lock, and returns that directory.
func Install(t testing.TB, dir string) string {
	t.Helper()
	// npm does not rewrite package.json on ci, so it can serve as the lock between test binaries.
	lock, err := filelock.Acquire(t.Context(), filepath.Join(dir, "package.json"))
	require.NoError(t, err)
	defer func() { _ = lock.Close() }()

	wanted, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	require.NoError(t, err)
	stamp := filepath.Join(dir, "node_modules", ".installed-lock.json")
	if installed, _ := os.ReadFile(stamp); bytes.Equal(installed, wanted) {
		return dir
	}
	install := exec.CommandContext(t.Context(), tools.Path(t, "npm"), "ci")
	install.Dir = dir
	output, err := install.CombinedOutput()
	require.NoError(t, err, "npm ci: %s", output)
	require.NoError(t, os.WriteFile(stamp, wanted, 0o644))
	return dir
}

// Path resolves a name inside node_modules, such as "axe-core/axe.min.js".
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Dir(t), "node_modules", name)
	_, err := os.Stat(path)
	require.NoError(t, err, "is its package in internal/testkit/npm/package.json?")
	return path
}
