// Package tools finds the repository and the outside programs that tests run.
package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is the directory that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	require.NotEmpty(t, root, "tests must run inside the repository")
	return root
}

// Found before any test can change directory.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return ""
}()

// Path finds a program, by the first of its names that is in .tools/bin or on PATH, or fails the test.
// .tools/bin comes first, since it holds newer releases of programs that are too old on the system.
func Path(t testing.TB, name string, otherNames ...string) string {
	t.Helper()
	for _, known := range append([]string{name}, otherNames...) {
		for _, candidate := range []string{filepath.Join(Root(t), ".tools", "bin", known), known} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	t.Fatalf("%s is neither on PATH nor in .tools/bin; `make tools` installs it", name)
	return ""
}
