package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/policy/starter"
)

// Policy is the commands about policies, other than Apply, to which the program adds a flag that reaches the database.
type Policy struct {
	Starter Starter    `cmd:"" help:"List the starter policies, or print one."`
	Check   Check      `cmd:"" help:"List a policy file's mistakes. Needs no portal."`
	Test    Test       `cmd:"" help:"Run sample calls against a policy file. Needs no portal."`
	Show    ShowPolicy `cmd:"" help:"Print the published policy."`
	Schema  Schema     `cmd:"" help:"Print the JSON Schema of a policy file, for your editor. Needs no portal."`
}

// Schema prints the JSON Schema of a policy file.
type Schema struct{}

// Run runs the command.
func (*Schema) Run(out io.Writer) error { return writeText(out, policy.Schema) }

// Starter prints a policy to begin from.
type Starter struct {
	Name string `arg:"" optional:"" help:"The one to print."`
}

// Run runs the command.
func (c *Starter) Run(out io.Writer) error {
	var names []string
	rows := [][]string{{"NAME", "PURPOSE"}}
	for _, offered := range starter.All() {
		if strings.EqualFold(offered.Name, c.Name) {
			return writeText(out, offered.Source)
		}
		names, rows = append(names, offered.Name), append(rows, []string{offered.Name, offered.Summary})
	}
	if c.Name != "" {
		return refused("no starter policy is named %q; choose from %s", c.Name, strings.Join(names, ", "))
	}
	return write(out, Format{}, rows, func(p *page, rows [][]string) { p.table("", rows) })
}

// ShowPolicy prints a published version.
type ShowPolicy struct {
	Version uint32 `arg:"" optional:"" help:"The default is the one in force."`
	Portal
	Format
}

// Run runs the command.
func (c *ShowPolicy) Run(ctx context.Context, out io.Writer) error {
	published, err := ask(c.Portal, func(portal *client.Client) (client.Policy, error) { return portal.Policy(ctx, int(c.Version)) })
	if err != nil {
		return err
	}
	type version struct {
		Version int    `json:"version"`
		Source  string `json:"source"`
	}
	// Byte for byte, so that it can be saved and compared. A published policy holds no control character.
	return write(out, c.Format, version{published.Version, string(published.Source)}, func(p *page, v version) { p.text.WriteString(v.Source) })
}

// Check compiles a policy.
type Check struct {
	File string `arg:"" help:"The policy, or - for standard input."`
	Format
}

type checked struct {
	File   string               `json:"file"`
	Valid  bool                 `json:"valid"`
	Errors []client.PolicyError `json:"errors"`
	Limits []checkedLimit       `json:"limits,omitzero"`
}

type checkedLimit struct {
	Name        string `json:"name"`
	Line        int    `json:"line"`
	Description string `json:"description"`
}

// Run runs the command.
func (c *Check) Run(out io.Writer) error {
	compiled, err := parseFile(out, c.Format, c.File, policy.Parse)
	if err != nil {
		return err
	}
	result, limits := checked{File: c.File, Valid: true, Errors: []client.PolicyError{}}, [][]string{}
	for _, limit := range compiled.Limits {
		result.Limits = append(result.Limits, checkedLimit{limit.Name, limit.Line, limit.Describe()})
		limits = append(limits, []string{limit.Name, limit.Describe()})
	}
	return write(out, c.Format, result, func(p *page, _ checked) {
		p.line("%s is valid: %s and a default.", c.File, count(len(compiled.Rules), "rule"))
		if roles := compiled.Roles(); len(roles) > 0 {
			p.line("Roles that it asks for: %s.", strings.Join(roles, ", "))
		}
		p.section("Limits", limits)
	})
}

// readFile reads one byte more than a policy may have, so that the parser says that it is too large.
func readFile(name string) ([]byte, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, failed(err)
		}
		defer func() { _ = file.Close() }()
	}
	source, err := io.ReadAll(io.LimitReader(file, policy.MaxSourceBytes+1))
	if err != nil {
		return nil, failed(err)
	}
	return source, nil
}

// parseFile prints a file's mistakes, if it has any.
func parseFile[Parsed any](out io.Writer, format Format, name string, parse func([]byte) (Parsed, error)) (parsed Parsed, err error) {
	source, err := readFile(name)
	if err != nil {
		return parsed, err
	}
	parsed, err = parse(source)
	if found, ok := errors.AsType[policy.Errors](err); ok {
		mistakes := make([]client.PolicyError, len(found))
		for i, mistake := range found {
			mistakes[i] = client.PolicyError(mistake)
		}
		err = reject(out, format, name, mistakes)
	}
	return parsed, err
}

// reject prints mistakes in the form that editors and CI logs link to their lines.
func reject(out io.Writer, format Format, name string, mistakes []client.PolicyError) error {
	total := count(len(mistakes), "mistake")
	if len(mistakes) == policy.MaxMistakes {
		total += " or more; only the first are listed"
	}
	return cmp.Or(write(out, format, checked{File: name, Errors: mistakes}, func(p *page, _ checked) {
		for _, mistake := range mistakes {
			p.line("%s:%d: %s", name, mistake.Line, mistake.Message)
		}
	}), refused("%s has %s", name, total))
}
