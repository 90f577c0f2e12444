package cli

import (
	"context"
	"io"

	"github.com/countersign-portal/countersign/client"
)

// Unknown prints a table of the released calls whose outcome is unknown.
type Unknown struct {
	Mine   bool   `help:"Only what you could settle."`
	Tool   string `help:"Only this tool."`
	Client string `help:"Only this client."`
	RunID  string `name:"run-id" help:"Only this run."`
	Portal
	Format
}

// Run runs the command.
func (c *Unknown) Run(ctx context.Context, out io.Writer) error {
	list, err := ask(c.Portal, func(portal *client.Client) (client.ExecutionList, error) { return c.collect(ctx, portal) })
	if err != nil {
		return err
	}
	return write(out, c.Format, list, describeUnknown)
}

func (c *Unknown) collect(ctx context.Context, portal *client.Client) (client.ExecutionList, error) {
	filter := client.ExecutionFilter{Status: client.Unknown, Tool: c.Tool, Client: c.Client, RunID: c.RunID, WaitingForMe: c.Mine, Limit: largestPage}
	for list := (client.ExecutionList{Items: []client.ReleasedCall{}}); ; {
		more, err := portal.Executions(ctx, filter)
		if list.Items = append(list.Items, more.Items...); err != nil || more.NextCursor == nil {
			return list, err
		}
		filter.Cursor = *more.NextCursor
	}
}

func describeUnknown(p *page, list client.ExecutionList) {
	if len(list.Items) == 0 {
		p.line("No unknown outcome matches.")
		return
	}
	rows := [][]string{{"EXECUTION", "RELEASED", "CLIENT", "TOOL", "ARGUMENTS"}}
	for _, call := range list.Items {
		rows = append(rows, []string{call.ExecutionID, stamp(call.ReleasedAt), call.Client, call.Tool, string(call.ArgumentsSummary)})
	}
	p.table("", rows)
}
