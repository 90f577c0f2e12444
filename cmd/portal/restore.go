package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/countersign-portal/countersign/internal/app"
)

type afterRestoreCommand struct {
	app.Storage
	// A restore script that passes these must not stop here, with the database still unsafe.
	Slack app.Slack `embed:"" prefix:"slack-" group:"Slack (not needed: the next portal to serve corrects the cards)"`
}

func (c *afterRestoreCommand) Run(ctx context.Context, log *slog.Logger) error {
	done, err := c.AfterRestore(ctx, log)
	if err != nil {
		return fmt.Errorf("the restored database is not yet safe to serve: %w", err)
	}
	fmt.Printf(`Open approvals made stale: %d
Browser sessions ended:    %d
Last audit event kept:     %d

The portal can be started. What is left for you to do:
- %s
`, done.ApprovalsVoided, done.SessionsEnded, done.LastSeq, strings.Join(done.Losses(), "\n- "))
	return nil
}
