package portaltest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/filelock"
	"github.com/countersign-portal/countersign/internal/platform/tether"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

var (
	building sync.Once
	buildErr error
)

// Binary is the path of the portal command, built from this checkout.
func Binary(t testing.TB) string {
	t.Helper()
	root := tools.Root(t)
	// One path for every package's tests, so that only the first of them has to link.
	binary := filepath.Join(root, "bin", "test", "portal")
	building.Do(func() { buildErr = build(root, binary) })
	require.NoError(t, buildErr)
	return binary
}

func build(root, binary string) error {
	if err := os.MkdirAll(filepath.Dir(binary), 0o755); err != nil {
		return err
	}
	lock, err := filelock.Acquire(context.Background(), binary+".lock")
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if output, err := exec.Command("go", "build", "-C", root, "-buildvcs=false", "-o", binary, "./cmd/portal").CombinedOutput(); err != nil {
		return fmt.Errorf("build the portal: %w\n%s", err, output)
	}
	return nil
}

// Command is the portal command with these variables, and no PORTAL_ ones from outside.
func Command(t testing.TB, env []string, args ...string) *exec.Cmd {
	t.Helper()
	return commandOf(Binary(t), env, args...)
}

func commandOf(program string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "PORTAL_") }), env...)
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command to its end.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	require.NotNil(t, cmd.ProcessState, "%v", err)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Process is a command that runs until it is stopped or the test ends.
type Process struct {
	*tether.Process
	// Output holds both its standard output and its errors.
	Output *Log
	// Address is where a server listens.
	Address string

	t testing.TB
}

// Launch starts a command.
func Launch(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	output := newLog(t.Output())
	cmd.Stdout, cmd.Stderr = output, output
	running, err := tether.Start(cmd, tether.Orphaned{Signal: syscall.SIGKILL})
	require.NoError(t, err)
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		_ = running.Stop(syscall.SIGTERM) // The test may have killed it.
	})
	return &Process{Process: running, Output: output, t: t}
}

// Await waits for the output to match pattern, and returns the match and its groups.
func (p *Process) Await(pattern string) []string {
	p.t.Helper()
	return p.Output.await(p.t, pattern, p.Done())
}

// Kill is kill -9.
func (p *Process) Kill() { _ = p.Stop(syscall.SIGKILL) }

// Serve runs `portal serve` with these settings, and returns once it is serving.
func Serve(t testing.TB, settings app.Settings) *Process {
	t.Helper()
	return serve(t, Binary(t), settings)
}

func serve(t testing.TB, program string, settings app.Settings) *Process {
	t.Helper()
	process := Launch(t, commandOf(program, Environment(settings), "serve"))
	process.Address = process.Await(`msg=serving listen=(\S+) `)[1]
	return process
}

// Process starts a replica in a process of its own.
func (p *Portal) Process(configure ...func(*app.Settings)) *Process {
	p.t.Helper()
	settings := p.Settings
	settings.Listen = "127.0.0.1:0"
	for _, change := range configure {
		change(&settings)
	}
	return Serve(p.t, settings)
}

// Environment gives settings as variables.
func Environment(settings app.Settings) []string { return variablesOf(reflect.ValueOf(settings)) }

func variablesOf(settings reflect.Value) (env []string) {
	for field, value := range settings.Fields() {
		switch name := field.Tag.Get("env"); {
		case !field.IsExported() || value.IsZero():
		case name == "":
			env = append(env, variablesOf(value)...)
		case value.Kind() == reflect.Slice:
			env = append(env, name+"="+strings.Join(value.Interface().([]string), ","))
		default:
			env = append(env, fmt.Sprint(name, "=", value.Interface()))
		}
	}
	return env
}
