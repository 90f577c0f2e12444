package main

import (
	"context"
	"io"
	"log/slog"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/cli"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
)

type policyCommands struct {
	cli.Policy
	Apply applyCommand `cmd:"" help:"Publish a policy file as the next version."`
}

type applyCommand struct {
	cli.Apply
	Direct      bool `help:"Write to the database, with no portal and no approval. It is the way out if nobody can approve a change."`
	app.Storage `embed:"" group:"With --direct"`
}

func (c *applyCommand) Run(ctx context.Context, log *slog.Logger, out io.Writer) error {
	if !c.Direct {
		return c.Apply.Run(ctx, out)
	}
	return c.RunWith(out, func(source []byte) (version int, changed bool, err error) {
		err = withDatabase(ctx, log, c.Storage, func(db *app.Database) error {
			version, changed, err = c.publishDirectly(ctx, log, db, source)
			return err
		})
		return version, changed, err
	})
}

func (c *applyCommand) publishDirectly(ctx context.Context, log *slog.Logger, db *app.Database, source []byte) (version int, changed bool, err error) {
	events := &audit.Log{}
	people := identity.NewPeople(db.DB, events, identity.Config{})
	credentials := credential.New(db.DB, events, people)
	approvals, err := lifecycle.New(ctx, db.DB, events, people, credentials, log)
	if err != nil {
		return 0, false, err
	}
	service := admin.New(db.DB, approvals, people, credentials, admin.Config{URL: c.URL, Log: log})
	current, err := service.Policy(ctx, identity.CommandLine, 0)
	if err != nil || current.Source == string(source) {
		return current.Version, false, err
	}
	version, err = service.Publish(ctx, identity.CommandLine, source, int(c.Replaces))
	return version, true, err
}
