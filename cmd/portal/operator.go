package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/app/doctor"
)

// version is set by the linker where the build cannot see git.
var version string

type operatorCommands struct {
	Doctor  doctorCommand    `cmd:"" help:"Try the settings of \"serve\" against the database, the sign-in provider, Slack and SMTP."`
	Version kong.VersionFlag `help:"Print the version."`
}

type doctorCommand struct{ app.Settings }

func (c *doctorCommand) Run(ctx context.Context) error { return doctor.Run(ctx, c.Settings, os.Stdout) }

func versionLine() string {
	build, _ := debug.ReadBuildInfo()
	if version == "" {
		version = build.Main.Version
	}
	return "portal " + version + " " + build.GoVersion
}
