package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

type exportCommand struct {
	After  string `placeholder:"SEQ[:HASH]" help:"Leave out this event and those before it. With its hash, a log that was replaced is noticed."`
	Follow bool   `help:"Keep writing events as they are sealed."`
	Append string `placeholder:"FILE" help:"Add to this file instead of printing. If it holds events, go on from its last one, whatever --after says."`
	API    bool   `name:"api" help:"Read from the portal at PORTAL_URL instead of the database. This is the default with a key and no database."`
	URL    string `env:"PORTAL_URL" help:"The portal's address, for --api."`
	Token  string `env:"PORTAL_TOKEN" secret:"" help:"A key with the scope audit, for --api. Prefer the variable, since other programs can read flags."`
	app.Storage
}

func (c *exportCommand) Run(ctx context.Context, log *slog.Logger) error {
	after, err := chain.ParsePlace(c.After)
	if err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	if c.Append == "" {
		return c.export(ctx, log, after, os.Stdout)
	}
	file, err := chain.OpenFile(ctx, c.Append)
	if err != nil {
		return fmt.Errorf("--append %s: %w", c.Append, err)
	}
	if file.Last.Seq > 0 {
		after = file.Last
	}
	return errors.Join(c.export(ctx, log, after, file), file.Close())
}

func (c *exportCommand) export(ctx context.Context, log *slog.Logger, after chain.Pin, to io.Writer) error {
	exportFrom := func(source chain.Source) (err error) {
		var last chain.Pin
		if c.Follow {
			last, err = source.Follow(ctx, after, to, log)
		} else {
			last, err = source.Copy(ctx, after, to)
		}
		if err == nil || last.Seq > after.Seq {
			log.Info("exported the audit log", "events", last.Seq-after.Seq, "last", last)
		}
		return err
	}
	if !c.API && (c.Token == "" || c.Exists()) {
		return withSealedLog(ctx, log, c.Storage, func(db *app.Database) error { return exportFrom(chain.From(db.DB)) })
	}
	portal, err := client.New(c.URL, c.Token)
	if err != nil || c.Token == "" {
		return errors.Join(errors.New("an export over the API needs PORTAL_URL, and a key with the scope audit in PORTAL_TOKEN"), err)
	}
	return exportFrom(overAPI(portal))
}

func overAPI(portal *client.Client) chain.Source {
	return func(ctx context.Context, after chain.Pin) (chain.Page, error) {
		page, err := portal.ExportEvents(ctx, after.String())
		if refusal, ok := errors.AsType[*client.Problem](err); ok && !refusal.Retryable {
			return chain.Page{}, problem.New(problem.Code(refusal.Code), "%s", visible.Line(refusal.Error()))
		}
		if err != nil {
			return chain.Page{}, err
		}
		last, err := chain.ParsePlace(page.NextAfter)
		return chain.Page{Lines: page.Lines, Last: last, More: page.More}, err
	}
}
