package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/alecthomas/kong"

	"github.com/countersign-portal/countersign/internal/adapter/hook"
	"github.com/countersign-portal/countersign/internal/adapter/mcp"
)

type agentCommands struct {
	MCPProxy mcpProxyCommand `cmd:"" name:"mcp-proxy" help:"Put an MCP server's tools behind the portal."`
	Hook     struct {
		ClaudeCode claudeCodeCommand `cmd:"" help:"Answer a PreToolUse event on stdin. Whatever is not a release exits 2, which blocks the call."`
	} `cmd:"" help:"Put a coding agent's tools behind the portal."`
}

type mcpProxyCommand struct{ mcp.Settings }

func (c *mcpProxyCommand) Run(ctx context.Context, log *slog.Logger) error {
	return mcp.Run(ctx, c.Settings, log)
}

type claudeCodeCommand struct{ hook.ClaudeCode }

func (c *claudeCodeCommand) Run(ctx context.Context, command *kong.Context) error {
	command.Exit(c.Decide(ctx, os.Stdin, os.Stdout, os.Stderr))
	return nil
}
