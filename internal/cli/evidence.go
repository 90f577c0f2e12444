package cli

import (
	"context"
	"io"
	"path"
	"strings"

	"github.com/countersign-portal/countersign/client"
)

// Evidence prints an evidence file.
type Evidence struct {
	ID        string `arg:"" help:"The approval's ID, or its link."`
	Execution bool   `help:"The ID is that of one release, which may be of a call that a rule allowed."`
	Portal
}

// Run runs the command.
func (c *Evidence) Run(ctx context.Context, out io.Writer) error {
	id := path.Base(strings.TrimSuffix(strings.TrimSpace(c.ID), "/evidence"))
	file, err := ask(c.Portal, func(portal *client.Client) (client.EvidenceFile, error) {
		if c.Execution {
			return portal.ExecutionEvidence(ctx, id)
		}
		return portal.ApprovalEvidence(ctx, id)
	})
	if err != nil {
		return err
	}
	return write(out, Format{JSON: true}, file, nil)
}
