package cli

import (
	"context"
	"io"
	"path"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Approvals is the commands about requests.
type Approvals struct {
	List       List       `cmd:"" help:"List the requests that you may see."`
	Show       Show       `cmd:"" help:"Show all of one request."`
	Approve    Approve    `cmd:"" help:"Approve a request."`
	Amend      Amend      `cmd:"" help:"Approve a request with some of its arguments changed."`
	Deny       Deny       `cmd:"" help:"Deny a request."`
	Cancel     Cancel     `cmd:"" help:"Withdraw a request, or a grant that has not been used."`
	Comment    Comment    `cmd:"" help:"Add a comment to a request. The agent never sees it."`
	Evidence   Evidence   `cmd:"" help:"Print the signed evidence file of a request, for an auditor."`
	Remembered Remembered `cmd:"" help:"List your live remembered approvals."`
	Forget     Forget     `cmd:"" help:"End a remembered approval."`
	Unknown    Unknown    `cmd:"" help:"List the released calls whose outcome is unknown."`
	Settle     Settle     `cmd:"" help:"Record what became of a released call whose outcome is unknown."`
}

// One is the flags of a command about one approval.
type One struct {
	ID string `arg:"" help:"The approval's ID, or its link."`
	Portal
	Format
}

func (o One) id() string { return path.Base(strings.TrimSpace(o.ID)) }

// change makes a request that answers with the approval, and says where that now stands.
func (o One) change(out io.Writer, request func(*client.Client) (client.Approval, error)) error {
	approval, err := ask(o.Portal, request)
	if err != nil {
		return err
	}
	return write(out, o.Format, approval, func(p *page, a client.Approval) {
		p.line("%s: %s", a.Status, a.Title)
		p.line("%s", visible.Joined(a.Summary))
		if a.Status == client.StatusPending {
			p.line("Your vote is recorded. The request needs %s in all.", needs(a))
			p.section("Stages", stageRows(a))
		}
		describeRemembering(p, a)
	})
}

// Approve votes for a request.
type Approve struct {
	One
	Reason   string `help:"Why, for the record."`
	Hash     string `help:"Approve only if the request has this operation_hash."`
	Override bool   `help:"Grant at once, in the rule's override role. Needs --reason." xor:"how"`
	Remember bool   `help:"Also approve later calls of the run, within the bounds that \"approvals show\" gives." xor:"how"`
}

// Run runs the command.
func (c *Approve) Run(ctx context.Context, out io.Writer) error {
	vote := client.Vote{Decision: client.Approve, Reason: c.Reason, OperationHash: c.Hash, Remember: c.Remember}
	if c.Override {
		vote.Decision = client.Override
	}
	return c.change(out, func(portal *client.Client) (client.Approval, error) { return portal.Decide(ctx, c.id(), vote) })
}

// Deny refuses a request.
type Deny struct {
	One
	Reason string `help:"Why. The agent is told."`
}

// Run runs the command.
func (c *Deny) Run(ctx context.Context, out io.Writer) error {
	return c.change(out, func(portal *client.Client) (client.Approval, error) {
		return portal.Decide(ctx, c.id(), client.Vote{Decision: client.Deny, Reason: c.Reason})
	})
}

// Cancel withdraws a request or a grant.
type Cancel struct {
	One
	Reason string `help:"Why. The agent is told."`
}

// Run runs the command.
func (c *Cancel) Run(ctx context.Context, out io.Writer) error {
	return c.change(out, func(portal *client.Client) (client.Approval, error) { return portal.Cancel(ctx, c.id(), c.Reason) })
}

// Settle gives an execution its final outcome.
type Settle struct {
	ExecutionID string                 `arg:"" help:"The release, as the refusal or \"approvals unknown\" names it."`
	Outcome     client.ExecutionStatus `arg:"" enum:"succeeded,failed,not_submitted" help:"One of ${enum}."`
	Reference   string                 `help:"The target's own name for what was done."`
	Detail      string                 `help:"How you found out."`
	Portal
	Format
}

// Run runs the command.
func (c *Settle) Run(ctx context.Context, out io.Writer) error {
	execution, err := ask(c.Portal, func(portal *client.Client) (client.Execution, error) {
		return portal.ReportOutcome(ctx, strings.TrimSpace(c.ExecutionID), client.Report{Status: c.Outcome, Reference: c.Reference, Detail: c.Detail})
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, execution, func(p *page, e client.Execution) { p.line("Recorded %s as %s.", e.ExecutionID, e.Status) })
}
