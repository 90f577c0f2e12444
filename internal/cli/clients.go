package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/client"
)

// Clients is the commands about clients.
type Clients struct {
	Rename RenameClient `cmd:"" help:"Change a client's name, and keep its keys and history."`
	Retire RetireClient `cmd:"" help:"Revoke all of a client's keys and end its open approvals. This cannot be undone."`
}

// OneClient is the flags of a command about one client.
type OneClient struct {
	Client string `arg:"" help:"The client's present name, or its ID."`
	Portal
	Format
}

func (o OneClient) find(ctx context.Context) (client.RegisteredClient, error) {
	all, err := ask(o.Portal, func(portal *client.Client) ([]client.RegisteredClient, error) { return portal.Clients(ctx) })
	if err != nil {
		return client.RegisteredClient{}, err
	}
	typed := strings.TrimSpace(o.Client)
	at := slices.IndexFunc(all, func(c client.RegisteredClient) bool { return strings.EqualFold(c.ID, typed) })
	if at < 0 {
		at = slices.IndexFunc(all, func(c client.RegisteredClient) bool { return strings.EqualFold(c.Name, typed) })
	}
	if at < 0 {
		return client.RegisteredClient{}, refused("No client is called %q.", typed)
	}
	return all[at], nil
}

// RenameClient changes a client's name.
type RenameClient struct {
	OneClient
	Name   string `arg:"" help:"The new name."`
	DryRun bool   `help:"Change nothing, and show how the policy could treat the new name differently."`
	Accept int    `placeholder:"VERSION" help:"Accept the effects that --dry-run listed under this version of the policy."`
}

// Run runs the command.
func (c *RenameClient) Run(ctx context.Context, out io.Writer) error {
	found, err := c.find(ctx)
	if err != nil {
		return err
	}
	renaming, err := ask(c.Portal, func(portal *client.Client) (client.ClientRenaming, error) {
		return portal.RenameClient(ctx, found.ID, client.ClientRename{Name: c.Name, DryRun: c.DryRun, AcceptPolicyVersion: c.Accept})
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, renaming, c.describe)
}

func (c *RenameClient) describe(p *page, r client.ClientRenaming) {
	if !c.DryRun {
		p.line("Renamed %s to %s.", r.From, r.To)
		return
	}
	p.line("Nothing was changed. This would rename %s to %s.", r.From, r.To)
	if len(r.Effects) == 0 {
		p.line("The policy treats both names alike.")
		return
	}
	for _, effect := range r.Effects {
		p.line("  %s", effect)
	}
	p.line("%s would go stale. To accept this, rename it with --accept %d.", count(r.OpenApprovals, "open approval"), r.PolicyVersion)
}

// RetireClient ends a client for good.
type RetireClient struct{ OneClient }

// Run runs the command.
func (c *RetireClient) Run(ctx context.Context, out io.Writer) error {
	found, err := c.find(ctx)
	if err != nil {
		return err
	}
	if err := tell(c.Portal, func(portal *client.Client) error { return portal.RetireClient(ctx, found.ID) }); err != nil {
		return err
	}
	// The client is not read again, since the caller's own key may have been one of its keys.
	return write(out, c.Format, retirement{found.ID, found.Name}, func(p *page, r retirement) { p.line("Retired %s.", r.Name) })
}

type retirement struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}
