package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Show prints all that an approver would be agreeing to. It cuts nothing short.
type Show struct{ One }

// Run runs the command.
func (c *Show) Run(ctx context.Context, out io.Writer) error {
	var comments []client.Comment
	review, err := ask(c.Portal, func(portal *client.Client) (review client.Review, err error) {
		if review, err = portal.Review(ctx, c.id()); err == nil && !c.JSON {
			comments, err = readComments(ctx, portal, c.id())
		}
		return review, err
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, review.Approval, func(p *page, a client.Approval) {
		p.line("%s", a.Title)
		p.line("%s", visible.Joined(a.Summary))
		for _, pause := range review.Pauses {
			p.line("%s are paused, even if approved. %s: %s", pause.Summary, pause.PausedBy, visible.Joined(pause.Reason))
		}
		p.line("")
		p.table("", facts(a))
		describeContent(p, a)
		describeOffers(p, a)
		describeEarlierCalls(p, review)
		describeAmendment(p, "Amended from the request", review.Amends)
		describeAmendment(p, "Amended to the request", review.AmendedTo)
		describeHistory(p, review)
		describeComments(p, comments)
		if review.You.WhyNot != "" {
			p.line("")
			p.line("%s", review.You.WhyNot)
		}
	})
}

// filled leaves out the rows that have only a label.
func filled(rows ...[]string) [][]string {
	return slices.DeleteFunc(rows, func(row []string) bool { return strings.Join(row[1:], "") == "" })
}

func facts(a client.Approval) [][]string {
	deadline := map[client.Status]string{client.StatusPending: "Decide by", client.StatusGranted: "Use by"}[a.Status]
	rows := filled(
		[]string{"ID", a.ApprovalID}, []string{"Status", string(a.Status)}, []string{"Risk", a.Risk},
		[]string{"Proposed by", a.ProposedBy}, []string{"Tool", a.Tool}, []string{"Tool version", a.ToolVersion}, []string{"Client", a.Client}, []string{"Profile", a.ClientProfile},
		[]string{"On behalf of", a.OnBehalfOf}, []string{"Subject", a.Subject}, []string{"Run", a.RunID},
		[]string{"Operation key", a.OperationKey}, []string{"Idempotency key", a.IdempotencyKey},
		[]string{"Rule", fmt.Sprintf("%s, policy version %d", a.Rule, a.PolicyVersion)}, []string{"Needs", needs(a)},
		[]string{"Requested", stamp(a.RequestedAt)}, []string{deadline, stamp(a.ExpiresAt)}, []string{"Denied until", stamp(a.DeniedUntil)},
		[]string{"Amends", a.Amends}, []string{"Amended to", a.AmendedTo},
		[]string{"Remembered as", a.Remembered}, []string{"Remembered from", a.RememberedFrom},
		[]string{"Hash", a.OperationHash}, []string{"Link", a.ApprovalURL},
	)
	return slices.DeleteFunc(rows, func(row []string) bool { return row[0] == "" })
}

// leaves has a row for each value, as JSON so that "1" and 1 differ. A key that could pass for a value is quoted.
func leaves(prefix string, value json.RawMessage) (rows [][]string) {
	for _, field := range action.JSON(value).Fields() {
		pointer := prefix + field.Pointer
		if strings.ContainsAny(pointer, ` "`) {
			pointer = string(action.String(pointer))
		}
		for _, piece := range byLine(field.Value) {
			rows, pointer = append(rows, []string{pointer, piece}), ""
		}
	}
	return rows
}

// byLine cuts a string after each line break, and quotes each piece, so that a file's content can be read exactly.
func byLine(value action.JSON) (pieces []string) {
	text, _ := value.Text()
	if text == "" {
		return []string{string(value)}
	}
	for line := range strings.Lines(text) {
		pieces = append(pieces, string(action.String(line)))
	}
	return pieces
}

func describeContent(p *page, a client.Approval) {
	p.section("Arguments", leaves("", a.ArgumentsSummary))
	p.section("The target, as the agent read it", leaves("", a.Preconditions))
	for i, member := range a.Members {
		p.section(fmt.Sprintf("Call %d of %d: %s", i+1, len(a.Members), member.Tool), slices.Concat(
			filled([]string{"Action", member.ActionID}, []string{"Status", member.Status}, []string{"Tool version", member.ToolVersion}),
			leaves("/arguments", member.ArgumentsSummary), leaves("/preconditions", member.Preconditions)))
	}
	limits := caps(a.MaxCount, a.MaxTotal)
	if scope := a.Scope; scope != nil {
		bounds := filled([]string{"Tools", strings.Join(scope.Tools, ", ")}, []string{"Risk at most", scope.MaxRisk})
		for _, pointer := range slices.Sorted(maps.Keys(scope.Targets)) {
			bounds = append(bounds, []string{pointer, fmt.Sprintf("one of %s", scope.Targets[pointer])})
		}
		p.section("A scope: the agent chooses the calls later, within these bounds", bounds)
		limits = caps(cmp.Or(scope.MaxCount, a.MaxCount), cmp.Or(scope.MaxTotal, a.MaxTotal))
	}
	if left := a.Remaining; left != nil && (a.Status == client.StatusPending || a.Status == client.StatusGranted) {
		if left.Count != nil {
			limits = append(limits, []string{"Calls left", fmt.Sprint(*left.Count)})
		}
		limits = append(limits, filled([]string{"Total left", string(left.Total)})...)
	}
	p.section("Limits", limits)
	if a.ProposedBy != "" {
		// The evidence of an admin's change is the portal's own.
		for _, item := range a.Evidence {
			p.section(item.Label, quoted(item.Text))
		}
		return
	}
	claims := quoted(a.Prompt)
	for _, item := range a.Evidence {
		claims = append(claims, []string{"> " + item.Label + ": " + strings.TrimSpace(item.Text+" "+item.URL)})
	}
	p.section("The agent says (not verified)", claims)
}

func quoted(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		rows = append(rows, []string{"> " + strings.TrimRight(line, "\r\n")})
	}
	return rows
}

func caps(maxCount int, maxTotal *client.Total) (rows [][]string) {
	if maxCount > 0 {
		rows = append(rows, []string{"Calls at most", fmt.Sprint(maxCount)})
	}
	if maxTotal != nil {
		rows = append(rows, []string{"Total at most", fmt.Sprintf("%s, summed over %s", maxTotal.Value, maxTotal.Pointer)})
	}
	return rows
}

func describeHistory(p *page, review client.Review) {
	if replaced := review.Replaced; replaced != nil {
		rows := [][]string{{cmp.Or(visible.Joined(replaced.Summary), "It is "+string(replaced.Status)+".")}}
		for _, change := range replaced.Changes {
			rows = append(rows, changeRow(change))
		}
		p.section("Replaces an earlier request "+replaced.ApprovalID, rows)
	}
	p.section("Warning: the same call was released before", releases(review.EarlierReleases))
	var denials, decisions [][]string
	for _, denied := range review.RecentDenials {
		denials = append(denials, []string{denied.ApprovalID, denied.Title + ": " + visible.Joined(denied.Summary)})
	}
	p.section("Warning: denied earlier in this run", denials)
	for _, d := range review.Approval.Decisions {
		choice := string(d.Decision)
		if d.Remember {
			choice += " and remember"
		}
		means := "by " + d.Channel
		if d.Assertion != nil {
			means += ", with a passkey"
		}
		decisions = append(decisions, []string{stamp(d.DecidedAt), choice, d.Email, "as " + d.Role, means, visible.Joined(d.Reason)})
	}
	p.section("Stages", stageRows(review.Approval))
	p.section("Decisions", decisions)
	p.section("Releases", releases(review.Approval.Executions))
}

func changeRow(change client.ReviewChange) []string {
	return []string{fmt.Sprintf("%s: %s, now %s", change.Pointer, cmp.Or(string(change.Before), "absent"), cmp.Or(string(change.After), "absent"))}
}

func releases(executions []client.Execution) (rows [][]string) {
	for _, e := range executions {
		rows = append(rows, []string{stamp(e.ReleasedAt), e.ExecutionID, string(e.Status), visible.Joined(strings.TrimSpace(e.Reference + " " + e.Detail))})
	}
	return rows
}
