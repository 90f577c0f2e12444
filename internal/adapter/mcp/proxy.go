// Package mcp stands between an MCP client and an MCP server, and lets a tool call through only on a release.
//
// It relays JSON-RPC messages between the SDK's transports, one server connection for each client session. The SDK's
// typed client and server are not used, because they pass results through float64 and drop what they do not know.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/adapter"
)

// Settings are the proxy's flags.
type Settings struct {
	adapter.Settings
	RunID       string   `name:"run-id" env:"PORTAL_RUN_ID" help:"The calls' run_id, so that they can be listed and canceled together."`
	Upstream    string   `env:"PORTAL_MCP_UPSTREAM" placeholder:"URL" help:"A streamable HTTP server to gate, in place of a command."`
	Header      []string `env:"PORTAL_MCP_HEADER" secret:"" sep:"none" placeholder:"'NAME: VALUE'" help:"A header for the upstream server. Repeat the flag, or give one a line."`
	Listen      string   `env:"PORTAL_MCP_LISTEN" placeholder:"ADDRESS" help:"Serve streamable HTTP at /mcp on this address, in place of stdio."`
	ListenToken string   `env:"PORTAL_MCP_LISTEN_TOKEN" secret:"" help:"The bearer token that HTTP clients must send. Required beyond loopback."`
	Command     []string `arg:"" optional:"" passthrough:"partial" help:"The stdio server to gate, after --."`
}

type proxy struct {
	Settings
	portal   *client.Client
	upstream upstream
	// identity tells the upstream from any other server.
	identity string
	log      *slog.Logger
}

// upstream is the way to the server that the proxy gates.
type upstream interface {
	mcp.Transport
	settings() upstreamSettings
}

// Run serves until ctx ends or, on stdio, until the client or the server does.
func Run(ctx context.Context, settings Settings, log *slog.Logger) (err error) {
	p := &proxy{Settings: settings, log: log}
	if p.portal, err = settings.Connect(); err != nil {
		return err
	}
	// Everything from the command's first word on is the server's, flags included. Kong then leaves the -- in.
	if len(p.Command) > 0 && p.Command[0] == "--" {
		p.Command = p.Command[1:]
	}
	switch {
	case (len(p.Command) > 0) == (p.Upstream != ""):
		return errors.New("name one server to gate: a command after --, or a URL with --upstream")
	case p.Upstream != "":
		p.upstream, err = newRemote(p.Upstream, p.Header)
	case len(p.Header) > 0:
		return errors.New("PORTAL_MCP_HEADER: headers are for --upstream, and a command takes none")
	default:
		p.upstream, err = newCommand(p.Command, p.ClientKey, log)
	}
	if err != nil {
		return err
	}
	p.identity = p.upstream.settings().identity(p.ClientKey)
	if p.Listen != "" {
		return p.serveHTTP(ctx)
	}
	return p.serveStdio(ctx)
}

func (p *proxy) serveStdio(ctx context.Context) error {
	// Otherwise a write to a client that has gone would end the process with outcomes unreported.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	caller, err := connectLines(ctx, os.Stdin, os.Stdout, func(_ []byte, cause error) {
		// One write, like each of the connection's own, so that the two cannot interleave.
		_, _ = os.Stdout.Write(append(unreadable(cause), '\n'))
	})
	if err != nil {
		return err
	}
	reply := func(message jsonrpc.Message) { _ = caller.Write(context.Background(), message) }
	s, err := p.openSession(ctx, reply)
	if err != nil {
		return err
	}
	defer s.close(ctx)
	for {
		message, err := caller.Read(s.open)
		switch {
		case err == nil:
			s.receive(s.open, message, reply)
		case ctx.Err() != nil, errors.Is(err, io.EOF):
			return nil
		case s.open.Err() != nil:
			return context.Cause(s.open)
		default:
			return fmt.Errorf("read from the MCP client: %w", err)
		}
	}
}
