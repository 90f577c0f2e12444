package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Amend closes a request, and approves an edited call in its place.
type Amend struct {
	One
	Set    []string `sep:"none" placeholder:"POINTER=JSON" help:"A new value as JSON, such as /amount_minor=4000. Repeat it for more."`
	Text   []string `sep:"none" placeholder:"POINTER=TEXT" help:"A new value that is a string, as it is, such as /branch=main. Repeat it for more."`
	Reason string   `help:"Why. The agent is told."`
	Hash   string   `help:"Amend only if the request has this operation_hash."`
}

// Validate is called once the flags are parsed.
func (c *Amend) Validate() error {
	_, err := c.edits()
	return err
}

func (c *Amend) edits() (map[string]json.RawMessage, error) {
	edits := map[string]json.RawMessage{}
	for i, edit := range slices.Concat(c.Set, c.Text) {
		pointer, value, found := strings.Cut(edit, "=")
		if pointer = strings.TrimSpace(pointer); i >= len(c.Set) {
			value = string(action.String(value))
		}
		switch {
		case !found || !action.ValidPointer(pointer):
			return nil, fmt.Errorf("%q is not a JSON pointer and a value, such as /amount_minor=4000", edit)
		case !utf8.ValidString(edit):
			return nil, fmt.Errorf("the edit of %q is not valid UTF-8", pointer)
		case !json.Valid([]byte(value)):
			return nil, fmt.Errorf("--set: the value for %q is not JSON; for a string, use --text", pointer)
		case edits[pointer] != nil:
			return nil, fmt.Errorf("%q is given twice", pointer)
		}
		edits[pointer] = json.RawMessage(value)
	}
	if len(edits) == 0 {
		return nil, errors.New("give a new value with --set or --text")
	}
	return edits, nil
}

// Run runs the command.
func (c *Amend) Run(ctx context.Context, out io.Writer) error {
	edits, err := c.edits()
	if err != nil {
		return err
	}
	amendment, err := ask(c.Portal, func(portal *client.Client) (client.Approval, error) {
		return portal.Decide(ctx, c.id(), client.Vote{Decision: client.Amend, Edits: edits, Reason: c.Reason, OperationHash: c.Hash})
	})
	if err != nil {
		return err
	}
	return write(out, c.Format, amendment, func(p *page, a client.Approval) {
		p.line("The request is closed, and %s takes its place.", a.ApprovalID)
		p.line("%s: %s", a.Status, a.Title)
		p.line("%s", visible.Joined(a.Summary))
		if a.Status == client.StatusPending {
			p.line("The amended call needs %s in all: %s", needs(a), a.ApprovalURL)
		}
		p.section("Arguments", leaves("", a.ArgumentsSummary))
	})
}

// describeOffers says what else than approve or deny a person could do, or what a remembered approval covers.
func describeOffers(p *page, a client.Approval) {
	pending := a.Status == client.StatusPending
	if pending && len(a.Editable) > 0 {
		p.section(`"approvals amend" can change`, [][]string{a.Editable})
	}
	switch {
	case a.Remember == nil:
	case a.RememberedFrom != "":
		p.section("Remembered for", offerRows(a.Remember))
	case pending:
		p.section(`"approvals approve --remember" also approves`, offerRows(a.Remember))
	}
}

func describeAmendment(p *page, title string, other *client.ReviewAmendment) {
	if other == nil {
		return
	}
	var rows [][]string
	for _, change := range other.Changes {
		rows = append(rows, changeRow(change))
	}
	p.section(title+" "+other.ApprovalID, rows)
}
