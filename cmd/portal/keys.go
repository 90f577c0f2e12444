package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/cli"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

type keysCommand struct {
	Create createKeyCommand `cmd:"" help:"Add a key to a client, creating the client if it is new, and print the key."`
}

type createKeyCommand struct {
	Name    string     `arg:"" help:"The client's name."`
	Admin   bool       `help:"Let the key use the admin routes. It still cannot decide."`
	For     string     `placeholder:"EMAIL" help:"Fix the on_behalf_of of every call made with the key."`
	Scope   []string   `placeholder:"policy|audit|metrics" help:"Limit the key to testing and publishing policies, to reading events, approvals and executions, or to reading /metrics. Repeat it for more than one."`
	Expires cli.Length `placeholder:"90d" help:"End the key after this long. By default it does not end."`
	app.Storage
}

func (c *createKeyCommand) Run(ctx context.Context, log *slog.Logger) error {
	return withDatabase(ctx, log, c.Storage, func(db *app.Database) error {
		events := &audit.Log{}
		credentials := credential.New(db.DB, events, identity.NewPeople(db.DB, events, identity.Config{}))
		key, err := credentials.CreateKey(ctx, identity.CommandLine, credential.NewKey{
			Client: c.Name, Admin: c.Admin, OnBehalfOf: c.For, Scopes: identity.ScopesNamed(c.Scope),
			End: credential.End{Lifetime: time.Duration(c.Expires)},
		})
		if err == nil {
			fmt.Println(key.Secret)
		}
		return err
	})
}
