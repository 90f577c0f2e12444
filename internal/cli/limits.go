package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Limits prints a table of the limits' totals.
type Limits struct {
	Name string `help:"Only this limit."`
	Key  string `placeholder:"TEXT" help:"Only the keys that contain this text."`
	Portal
	Format
}

// Run runs the command.
func (c *Limits) Run(ctx context.Context, out io.Writer) error {
	list, err := ask(c.Portal, func(portal *client.Client) (client.LimitList, error) { return c.collect(ctx, portal) })
	if err != nil {
		return err
	}
	return write(out, c.Format, list, c.describe)
}

func (c *Limits) collect(ctx context.Context, portal *client.Client) (client.LimitList, error) {
	filter := client.LimitFilter{Name: c.Name, Key: c.Key, Limit: largestPage}
	for list := (client.LimitList{Items: []client.LimitTotal{}}); ; {
		more, err := portal.Limits(ctx, filter)
		if list.Items = append(list.Items, more.Items...); err != nil || more.NextCursor == nil {
			return list, err
		}
		filter.Cursor = *more.NextCursor
	}
}

func (c *Limits) describe(p *page, list client.LimitList) {
	switch {
	case len(list.Items) > 0:
		rows := [][]string{{"NAME", "USED", "MAX", "LEFT", "WINDOW", "KEY"}}
		for _, total := range list.Items {
			rows = append(rows, []string{total.Name, string(total.Used), string(total.Max), string(total.Remaining), window(total.PerSeconds), cmp.Or(total.Key, "-")})
		}
		p.table("", rows)
	case c.Key != "":
		p.line("No key that is in use matches.")
	default:
		p.line("The policy has no limits.")
	}
}

func window(seconds int) string { return policy.FormatDuration(time.Duration(seconds) * time.Second) }

// describeEarlierCalls prints what a request owes to the calls before it: its holds, its limits and its subject.
func describeEarlierCalls(p *page, review client.Review) {
	a := review.Approval
	var reasons, totals, calls [][]string
	for _, id := range a.HeldBy {
		reasons = append(reasons, []string{"A call on the same subject had been denied: " + id})
	}
	for _, name := range a.OverLimits {
		reasons = append(reasons, []string{"It would have gone over the limit " + name})
	}
	p.section("Why it needs approval", reasons)
	for _, use := range a.Limits {
		used, adds := string(use.Used), "this adds "+string(use.Amount)
		if use.Masked {
			used, adds = "a masked amount", "this adds to it"
		}
		if use.GoesOver {
			adds += " and goes over"
		}
		totals = append(totals, []string{use.Name, fmt.Sprintf("%s of %s used in %s", used, use.Max, window(use.PerSeconds)), adds, use.Key})
	}
	if len(totals) > 0 {
		p.section("Totals as of "+stamp(a.Limits[0].AsOf), totals)
	}
	for _, call := range review.SubjectCalls {
		calls = append(calls, []string{stamp(call.At), call.State, call.Status, call.Tool, strings.TrimSpace(string(call.ArgumentsSummary) + " " + call.ApprovalID)})
	}
	title := "Other calls on " + a.Subject
	if review.MoreSubjectCalls {
		title += " (only the latest)"
	}
	p.section(title, calls)
	if review.DenialHolds && (review.You.Deny || review.You.LiftDenial) {
		p.line("")
		p.line("While a denial of this request stands, it holds the client's other calls of the tool on the same subject.")
	}
}
