package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Observe is the commands about observations.
type Observe struct {
	Start  StartObserving    `cmd:"" help:"Release a client's calls for a while where the policy would ask a person."`
	List   ListObservations  `cmd:"" help:"List the observations."`
	Report ObservationReport `cmd:"" help:"Count what the policy would have asked about, by rule and tool."`
	Stop   StopObserving     `cmd:"" help:"Enforce the policy on a client again."`
}

// Length is a duration that may be given in days.
type Length time.Duration

// UnmarshalText is called for the flag's value.
func (l *Length) UnmarshalText(text []byte) error {
	parsed, ok := policy.ParseDuration(string(text))
	if !ok {
		return fmt.Errorf("%q is not a length of time, such as 30m, 12h or 7d, of at most 365d", text)
	}
	*l = Length(parsed)
	return nil
}

// StartObserving begins an observation.
type StartObserving struct {
	Client string `arg:"" help:"The client's name."`
	For    Length `required:"" placeholder:"7d" help:"For how long: 14 days at most."`
	Portal
	Format
}

// Run runs the command.
func (c *StartObserving) Run(ctx context.Context, out io.Writer) error {
	started, err := ask(c.Portal, func(portal *client.Client) (client.Observation, error) {
		return portal.StartObserving(ctx, client.NewObservation{Client: c.Client, Seconds: int64(time.Duration(c.For).Seconds())})
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, started, func(p *page, o client.Observation) {
		p.line("Until %s, calls from %s that the policy would ask about run without approval.", stamp(o.EndsAt), o.Client)
		p.line("To read them: portal observe report %s", o.ID)
	})
}

// ListObservations prints a table of observations.
type ListObservations struct {
	Portal
	Format
}

// Run runs the command.
func (c *ListObservations) Run(ctx context.Context, out io.Writer) error {
	found, err := ask(c.Portal, func(portal *client.Client) ([]client.Observation, error) { return portal.Observations(ctx) })
	if err != nil {
		return err
	}
	return write(out, c.Format, client.ObservationList{Items: found}, func(p *page, list client.ObservationList) {
		if len(list.Items) == 0 {
			p.line("No client has been observed.")
			return
		}
		rows := [][]string{{"ID", "STATE", "FROM", "TO", "CLIENT"}}
		for _, o := range list.Items {
			rows = append(rows, []string{o.ID, stateOf(o), stamp(o.StartedAt), stamp(o.EndsAt), o.Client})
		}
		p.table("", rows)
	})
}

func stateOf(o client.Observation) string {
	if o.Active {
		return "active"
	}
	return "ended"
}

// OneObservation is the flags of a command about one observation.
type OneObservation struct {
	Client string `arg:"" help:"The client's name, for its latest observation, or an observation's ID."`
	Portal
	Format
}

// report does something to the observation, if do is not nil, and then prints its report.
func (o OneObservation) report(ctx context.Context, out io.Writer, do func(portal *client.Client, id string) error) error {
	report, err := ask(o.Portal, func(portal *client.Client) (client.ObservationReport, error) {
		id, err := o.id(ctx, portal)
		if err == nil && do != nil {
			err = do(portal, id)
		}
		if err != nil {
			return client.ObservationReport{}, err
		}
		return portal.ObservationReport(ctx, id)
	})
	if err != nil {
		return err
	}
	return write(out, o.Format, report, describeReport)
}

func (o OneObservation) id(ctx context.Context, portal *client.Client) (string, error) {
	typed := strings.TrimSpace(o.Client)
	found, err := portal.Observations(ctx)
	if at := slices.IndexFunc(found, func(one client.Observation) bool { return strings.EqualFold(one.Client, typed) }); at >= 0 {
		return found[at].ID, nil
	}
	return typed, err
}

func describeReport(p *page, report client.ObservationReport) {
	p.line("%s, from %s to %s (%s)", report.Client, stamp(report.StartedAt), stamp(report.EndsAt), stateOf(report.Observation))
	p.line("%s would have needed approval.", count(report.Calls, "call"))
	if report.Calls == 0 {
		return
	}
	rows := [][]string{{"CALLS", "LATEST", "RULE", "TOOL"}}
	for _, row := range report.Rows {
		rows = append(rows, []string{strconv.Itoa(row.Calls), stamp(row.LastAt), row.Rule, row.Tool})
	}
	p.line("")
	p.table("", rows)
}

// ObservationReport prints an observation's report.
type ObservationReport struct{ OneObservation }

// Run runs the command.
func (c *ObservationReport) Run(ctx context.Context, out io.Writer) error {
	return c.report(ctx, out, nil)
}

// StopObserving ends an observation, and prints its report.
type StopObserving struct{ OneObservation }

// Run runs the command.
func (c *StopObserving) Run(ctx context.Context, out io.Writer) error {
	return c.report(ctx, out, func(portal *client.Client, id string) error { return portal.StopObserving(ctx, id) })
}
