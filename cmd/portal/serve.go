package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

type serveCommand struct {
	app.Settings
	LogLevel slog.Level `env:"PORTAL_LOG_LEVEL" default:"info" help:"debug, info, warn or error. debug logs every request."`
	LogJSON  bool       `name:"log-json" env:"PORTAL_LOG_JSON" help:"Log JSON lines instead of text."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	log := slog.New(slog.NewTextHandler(os.Stderr, options))
	if c.LogJSON {
		log = slog.New(slog.NewJSONHandler(visible.JSONWriter{To: os.Stderr}, options))
	}
	c.Pool = []database.Option{database.FullPool}
	portal, err := app.Start(ctx, c.Settings, log)
	if err != nil {
		return err
	}
	return portal.Wait(ctx)
}
