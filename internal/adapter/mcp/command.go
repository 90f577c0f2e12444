package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// command is a transport that starts a stdio server for each connection.
type command struct {
	args, env []string
	log       *slog.Logger
}

func newCommand(args []string, clientKey string, log *slog.Logger) (*command, error) {
	if _, err := exec.LookPath(args[0]); err != nil {
		return nil, fmt.Errorf("start the MCP server: %w", err)
	}
	// The key may have reached us through a variable of another name.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "PORTAL_") || strings.Contains(pair, strings.TrimSpace(clientKey))
	})
	return &command{args: args, env: env, log: log}, nil
}

func (c *command) Connect(ctx context.Context) (mcp.Connection, error) {
	running, terminate := context.WithCancel(context.WithoutCancel(ctx))
	output, stdout := io.Pipe()
	cmd := exec.CommandContext(running, c.args[0], c.args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.env, stdout, os.Stderr, grace
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		terminate()
		return nil, fmt.Errorf("start the MCP server: %w", err)
	}
	server := &process{WriteCloser: stdin, terminate: terminate, exited: make(chan struct{})}
	go func() {
		defer terminate()
		_ = cmd.Wait() // Its error would make the server's exit status ours.
		stdout.CloseWithError(errors.New(cmd.ProcessState.String()))
		close(server.exited)
	}()
	return connectLines(ctx, output, server, func(line []byte, _ error) {
		c.log.Warn("the MCP server wrote a line that is not a message, and it was dropped", "bytes", len(line))
	})
}

// process is a server's input. Closing it ends the server: by the end of input, then SIGTERM, then SIGKILL.
type process struct {
	io.WriteCloser
	terminate context.CancelFunc
	exited    chan struct{}
}

func (p *process) Close() error {
	defer time.AfterFunc(grace, p.terminate).Stop()
	err := p.WriteCloser.Close()
	<-p.exited
	return err
}
