package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Apply publishes a policy.
type Apply struct {
	File     string `arg:"" help:"The policy, or - for standard input."`
	DryRun   bool   `help:"Publish nothing, and show what would change for open approvals and recent calls."`
	Replaces uint32 `placeholder:"VERSION" help:"Publish only if this version is still the one in force."`
	Portal
	Format
}

type applied struct {
	Version int  `json:"version"`
	Changed bool `json:"changed"`
}

// Run runs the command. The portal judges the file, since it may be of another release than this program.
func (c *Apply) Run(ctx context.Context, out io.Writer) error {
	source, err := readFile(c.File)
	if err != nil {
		return err
	}
	portal, err := c.connect()
	if err != nil {
		return err
	}
	if c.DryRun {
		simulation, err := portal.SimulatePolicy(ctx, source, 0)
		if err != nil {
			return c.explain(out, err)
		}
		return write(out, c.Format, simulation, describeSimulation)
	}
	result, err := c.publish(ctx, portal, source)
	if err != nil {
		return c.explain(out, err)
	}
	return c.report(out, result)
}

// RunWith is Run with another way of publishing than through a portal.
func (c *Apply) RunWith(out io.Writer, publish func(source []byte) (version int, changed bool, err error)) error {
	if c.DryRun {
		return refused("--dry-run asks a portal, so it does not go with --direct")
	}
	var result applied
	_, err := parseFile(out, c.Format, c.File, func(source []byte) (_ struct{}, err error) {
		result.Version, result.Changed, err = publish(source)
		return struct{}{}, err
	})
	if err != nil {
		return err
	}
	return c.report(out, result)
}

func (c *Apply) report(out io.Writer, result applied) error {
	return write(out, c.Format, result, func(p *page, result applied) {
		if result.Changed {
			p.line("Published version %d.", result.Version)
		} else {
			p.line("Version %d is the same as %s, so nothing was published.", result.Version, c.File)
		}
	})
}

// publish leaves an unchanged policy alone, so that CI can apply it on every push.
func (c *Apply) publish(ctx context.Context, portal *client.Client, source []byte) (applied, error) {
	current, err := portal.Policy(ctx, 0)
	if err != nil || bytes.Equal(current.Source, source) {
		return applied{Version: current.Version}, err
	}
	published, err := portal.PublishPolicy(ctx, source, int(c.Replaces))
	return applied{Version: published.Version, Changed: true}, err
}

func (c *Apply) explain(out io.Writer, err error) error {
	if problem, ok := errors.AsType[*client.Problem](err); ok && len(problem.Errors) > 0 {
		return reject(out, c.Format, c.File, problem.Errors)
	}
	return failed(err)
}

func describeSimulation(p *page, s client.Simulation) {
	changed := func(tally client.ShiftTally) (n int) {
		for _, shifted := range tally.Shifts {
			n += shifted
		}
		return n
	}
	if s.ChangesNothing {
		p.line("Nothing was published. Nothing would change: the rules and limits are the same as in version %d.", s.AgainstVersion)
	} else {
		edited := count(len(s.Rules), "rule")
		if len(s.Limits) > 0 {
			edited += ", " + count(len(s.Limits), "limit")
		}
		p.line("Nothing was published. Against version %d, this would change %s, %d of %s and %d of %s.", s.AgainstVersion, edited,
			changed(s.Calls), count(s.Calls.Total, "recent call"), changed(s.Open), count(s.Open.Total, "open approval"))
		for _, caveat := range s.Caveats {
			p.line("%s", caveat)
		}
	}
	var rules, limits, calls, open, understaffed [][]string
	for _, rule := range s.Rules {
		rules = append(rules, []string{rule.Rule, withChanges(rule.Edit, rule.Changes, false)})
	}
	for _, limit := range s.Limits {
		limits = append(limits, []string{limit.Limit, withChanges(limit.Edit, limit.Changes, false) + ". " + strings.Join(limit.Notes, " ")})
	}
	for _, shift := range s.CallShifts {
		outcome := treatment(shift.After)
		if before := treatment(shift.Before); before != outcome {
			outcome = before + " -> " + outcome
		}
		calls = append(calls, []string{count(shift.Count, "call"), shift.Client, shift.Tool, withChanges(outcome, shift.Changes, shift.Masked > 0)})
	}
	for _, shift := range s.OpenShifts {
		open = append(open, []string{shift.ApprovalID, string(shift.Shift), withChanges(shift.Title+": "+shift.Detail, shift.Changes, shift.Masked)})
	}
	for _, rule := range s.Understaffed {
		if rule.Limit {
			rule.Rule += " (limit)"
		}
		understaffed = append(understaffed, []string{rule.Rule, strings.TrimSpace("short of " + seats(rule.Unfilled) + ". " + rule.Cause)})
	}
	p.section("Rules", rules)
	p.section("Limits", limits)
	p.section("Recent calls", calls)
	p.section("Open approvals", open)
	p.section("Warning: too few people could approve these rules", understaffed)
}

func withChanges(text string, changes []client.SettingChange, masked bool) string {
	for _, change := range changes {
		text += fmt.Sprintf(" [%s]", policy.Change(change))
	}
	if masked {
		text += " (judged with masks)"
	}
	return text
}

func treatment(t client.Treatment) string {
	text := strings.TrimSpace(cmp.Or(string(t.Code), string(t.Outcome)) + " " + seatsInOrder(t.Stages, t.Require))
	if t.Rule != "" {
		text += " (" + t.Rule + ")"
	}
	if len(t.OverLimits) > 0 {
		text += ", over " + strings.Join(t.OverLimits, " and ")
	}
	if t.Held {
		text += ", held by a denial"
	}
	return text
}
