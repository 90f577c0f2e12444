//go:build installed

package demo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

// Each way builds the last commit, from a clone, into $OUT/portal.
func TestEveryWayOfInstallingDoesTheMainJob(t *testing.T) {
	dockerfile, err := os.ReadFile(filepath.Join(tools.Root(t), "Dockerfile"))
	require.NoError(t, err)
	var dockerSteps string
	for _, step := range regexp.MustCompile(`(?m)^RUN (.*)$`).FindAllStringSubmatch(string(dockerfile), -1) {
		dockerSteps += step[1] + "\n"
	}
	for name, script := range map[string]string{
		"go install": `GOBIN="$OUT" go install ./cmd/portal`,
		"make dist":  `make dist; tar -xzf dist/*.tar.gz -C "$OUT" --strip-components 1`,
		"Dockerfile": "rm -rf .git; VERSION=v1\n" + dockerSteps + `mv bin/portal "$OUT"`,
	} {
		t.Run(name, func(t *testing.T) {
			clone, out := t.TempDir(), t.TempDir()
			install := exec.Command("sh", "-ec", `git clone --quiet "$SOURCE" .`+"\n"+script)
			// This is Go's default. An empty GOFLAGS would leave the flags from `go env -w` in force.
			install.Dir, install.Env = clone, append(os.Environ(), "GOFLAGS=-buildvcs=auto", "SOURCE="+tools.Root(t), "OUT="+out)
			built := portaltest.Run(t, install)
			require.Zero(t, built.Code, built.Stderr)
			require.NoError(t, os.RemoveAll(clone))

			portal := func(args ...string) *exec.Cmd {
				cmd := exec.Command(filepath.Join(out, "portal"), args...)
				cmd.Dir = t.TempDir()
				return cmd
			}
			version := strings.Fields(portaltest.Run(t, portal("--version")).Stdout)
			require.Len(t, version, 3)
			require.NotEqual(t, "(devel)", version[1])
			approveInTheBrowser(t, launchCommand(t, portal("demo", "--listen", demo.AnyPort)))
		})
	}
}
