package cli

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Roles is the commands about role mappings.
type Roles struct {
	Show  ShowRoles  `cmd:"" help:"Print the mappings in force, as a file for \"roles apply\"."`
	Apply ApplyRoles `cmd:"" help:"Make the mappings equal a YAML file, as one change."`
}

// ShowRoles prints the mappings.
type ShowRoles struct {
	Portal
	Format
}

// Run runs the command.
func (c *ShowRoles) Run(ctx context.Context, out io.Writer) error {
	mappings, err := ask(c.Portal, func(portal *client.Client) ([]client.RoleMapping, error) { return portal.RoleMappings(ctx) })
	if err != nil {
		return err
	}
	if c.JSON {
		return write(out, c.Format, client.RoleMappingList{Items: mappings}, nil)
	}
	entries := make([]policy.RoleEntry, len(mappings))
	for i, m := range mappings {
		entries[i] = policy.RoleEntry{Role: m.Role, Group: m.Group, Email: m.Email, ExpiresAt: m.ExpiresAt}
	}
	return writeText(out, policy.FormatRoles(entries))
}

// ApplyRoles makes the mappings equal a file.
type ApplyRoles struct {
	File       string `arg:"" help:"The mappings, or - for standard input. Any that it does not list is removed."`
	DryRun     bool   `help:"Change nothing, and show what would change."`
	AllowEmpty bool   `help:"Let a file with \"mappings: []\" remove every mapping."`
	Portal
	Format
}

// Run runs the command.
func (c *ApplyRoles) Run(ctx context.Context, out io.Writer) error {
	entries, err := parseFile(out, c.Format, c.File, policy.ParseRoles)
	if err != nil {
		return err
	}
	set := client.RoleMappingSet{Mappings: make([]client.NewRoleMapping, len(entries)), DryRun: c.DryRun, AllowEmpty: c.AllowEmpty}
	for i, entry := range entries {
		set.Mappings[i] = client.NewRoleMapping(entry)
	}
	difference, err := ask(c.Portal, func(portal *client.Client) (client.RoleMappingDifference, error) {
		return portal.ApplyRoleMappings(ctx, set)
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, difference, c.describe)
}

func (c *ApplyRoles) describe(p *page, d client.RoleMappingDifference) {
	var changes, expired, hints [][]string
	for _, m := range d.Added {
		changes = append(changes, mappingRow("+", m, until(m.ExpiresAt)))
		if m.Hint != "" {
			hints = append(hints, []string{m.Role, m.Hint})
		}
	}
	for _, m := range d.Changed {
		const noEnd = "with no end"
		changes = append(changes, mappingRow("~", m.RoleMapping, cmp.Or(until(m.ExpiresAt), noEnd)+" (was "+cmp.Or(until(m.PreviousExpiresAt), noEnd)+")"))
	}
	for _, m := range d.Removed {
		changes = append(changes, mappingRow("-", m, until(m.ExpiresAt)))
	}
	for _, m := range d.Expired {
		expired = append(expired, mappingRow("", m, until(m.ExpiresAt))[1:])
	}
	switch {
	case len(changes) == 0:
		p.line("The mappings already equal %s, so nothing was changed.", c.File)
	case c.DryRun:
		p.line("Nothing was changed. This would add %d, change %d, remove %d and keep %d.", len(d.Added), len(d.Changed), len(d.Removed), d.Unchanged)
	default:
		p.line("Added %d, changed %d, removed %d and kept %d.", len(d.Added), len(d.Changed), len(d.Removed), d.Unchanged)
	}
	p.table("  ", changes)
	p.section("Left out, because their end has passed", expired)
	p.section("Warning: these new mappings match nobody", hints)
}

func mappingRow(sign string, m client.RoleMapping, end string) []string {
	if m.Group != "" {
		return []string{sign, m.Role, "group " + m.Group, end}
	}
	return []string{sign, m.Role, m.Email, end}
}

func until(end time.Time) string {
	if end.IsZero() {
		return ""
	}
	return "until " + stamp(end)
}
