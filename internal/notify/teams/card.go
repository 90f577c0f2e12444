package teams

import (
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	maxTitleRunes  = 100
	deadlineFormat = "Mon 2 Jan 2006, 15:04 MST"
)

type heading struct{ text, color string }

var (
	purposeHeadings = map[notify.Purpose]heading{
		notify.Ask: {"Approval needed", "Accent"}, notify.Reminder: {"Still waiting", "Warning"}, notify.Override: {"Overridden", "Warning"},
	}
	resultHeadings = map[approval.Status]heading{
		approval.Granted: {"Approved", "Good"}, approval.Consumed: {"Approved", "Good"}, approval.Denied: {"Denied", "Attention"},
		approval.Expired: {"Expired", "Warning"}, approval.Canceled: {"Canceled", "Warning"}, approval.Stale: {"No longer valid", "Warning"},
	}
)

// cardFor words a message. What matters most comes first, since a card that is full takes no more.
func cardFor(m notify.Message, page string) *card {
	a, top := m.Approval, purposeHeadings[m.Purpose]
	if a.AmendedTo != "" {
		top = heading{"Amended", "Warning"}
	} else if m.Purpose == notify.Result {
		top = resultHeadings[a.Status]
	}
	c := newCard("Open in Countersign", page)
	c.title(top, a.Headline())
	switch override := a.Override(); {
	case a.Status == approval.Pending:
		if m.Earlier != nil && m.Earlier.MayHaveRun() {
			c.sentence(m.Earlier.Summary() + " Check at the target before you approve.")
		}
		for _, reason := range a.Requirement.WhyAsked() {
			c.sentence(reason)
		}
		if turn := a.Progress().DescribeTurn(); len(turn) > 0 {
			c.sentence(strings.Join(turn, " "))
		}
		c.field("Approved by", a.DescribeApprovals())
		c.field("Still needs", a.Progress().DescribeMissing())
		c.field("Decide by", a.ExpiresAt.UTC().Format(deadlineFormat))
		if offer := a.Requirement.Remember; offer != nil {
			c.field("Can be remembered", offer.Bounds(a.Tool))
		}
	case m.Purpose == notify.Override:
		c.sentence(override.Who() + " granted it by override, as " + override.Role + ", without the usual approvals.")
		c.field("Their reason", visible.Joined(override.Reason))
	default:
		c.sentence(a.Summary())
	}
	c.field("Amended to request", a.AmendedTo)
	c.field("Amends request", a.Amends)
	if offer := a.Requirement.Remember; offer != nil && a.Remembered != "" {
		c.field("Remembered", offer.Bounds(a.Tool))
	}
	c.field("Risk", string(a.Requirement.Risk))
	c.field("Client", a.Client)
	c.field("Tool", strings.Join(a.Tools(), ", "))
	c.field("Subject", a.Requirement.Subject)
	c.field("For", a.OnBehalfOf)
	c.field("Proposed by", a.ProposedBy())
	c.field("Rule", a.Requirement.Rule())
	if m.Purpose == notify.Ask {
		c.call(a)
		c.limits(a.Requirement.Limits)
	}
	return c
}

// summaryCard gives no count, since it cannot be edited and the flood may go on.
func summaryCard(client, inbox string) *card {
	c := newCard("Open the inbox", inbox)
	c.title(heading{"Many requests", "Warning"}, "More from "+client)
	c.sentence(client + " " + notify.FloodCause + ", so the rest are only in the inbox. A critical request still gets its own card.")
	return c
}

func testCard(portalURL string) *card {
	c := newCard("Open Countersign", portalURL)
	c.title(heading{"Test", "Accent"}, "Teams is working")
	c.sentence("Requests that wait for a decision will be posted here.")
	return c
}

// call shows what would run. The bounds of a batch or a scope, and preconditions, are left to the page.
func (c *card) call(a *approval.Approval) {
	switch {
	case a.IsChange():
		c.sentence(strings.Join(a.ChangeForecast(), " "))
	case a.Kind == approval.Batch:
		c.section("Calls in this batch")
		for i := 0; i < len(a.Members) && !c.full(); i++ {
			c.value(a.Members[i].ActionID, a.Members[i].Tool+" "+string(a.Members[i].Arguments))
		}
	case a.Kind == approval.Scoped:
		c.sentence("This covers calls that the agent has not chosen yet.")
	default:
		c.arguments(a.OrderedArguments())
	}
	c.shortened = c.shortened || a.Kind != approval.Single || a.Preconditions != ""
	if strings.TrimSpace(a.Prompt) != "" {
		c.section("In the agent’s words, unchecked")
		c.sentence(a.Prompt)
	}
}

func (c *card) arguments(arguments action.Ordered) {
	if arguments.JSON() == "{}" {
		return
	}
	c.section("Arguments")
	for _, field := range arguments.Fields() {
		if c.full() {
			return
		}
		c.value(strings.TrimPrefix(field.Pointer, "/"), string(field.Value))
	}
}

func (c *card) limits(uses []approval.LimitUse) {
	if len(uses) > 0 {
		c.section("Totals when this was asked")
	}
	for _, use := range uses {
		c.sentence(use.Label() + ": " + use.Figures())
	}
}

func (c *card) title(top heading, title string) {
	c.add("", run{Text: top.text, Weight: "Bolder", Color: top.color})
	if title != "" {
		c.add("Small", run{Text: c.cut(title, maxTitleRunes), Weight: "Bolder", Size: "Medium"})
	}
}

func (c *card) sentence(text string) {
	c.add("", run{Text: c.cut(visible.Joined(text), maxValueRunes)})
}

func (c *card) section(name string) { c.add("Medium", run{Text: name, Weight: "Bolder"}) }

func (c *card) field(label, value string) {
	if value != "" {
		c.add("Small", run{Text: label + ": ", Weight: "Bolder"}, run{Text: c.cut(value, maxValueRunes)})
	}
}

// value is all in a code font, so that an argument cannot pass for one of the portal's own fields.
func (c *card) value(name, value string) {
	c.add("Small", run{Text: c.cut(name, maxLabelRunes) + ": " + c.cut(value, maxValueRunes), FontType: "Monospace"})
}
