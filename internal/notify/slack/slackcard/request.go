package slackcard

import (
	"fmt"
	"strings"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/readable"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// The request has a share of the message to itself, so that votes and outcomes can never crowd it out later.
const requestBudget = 6000

const maxRule = 200

// Any other key is quoted, so that it cannot pass for a key and a value.
var simplePath = lazy.Regexp(`^[\pL\pN_./-]+$`)

// sheet lays out all that an approval would cover. It shows a value whole or not at all, since the first part of one misleads.
type sheet struct {
	blocks []slack.Block
	// open is the section being filled.
	open        *slack.TextBlockObject
	spent       int
	leftOut     bool
	outOfBudget bool
}

func describe(a *approval.Approval) *sheet {
	s := &sheet{}
	if a.IsChange() {
		s.change(a)
		return s
	}
	s.facts(a)
	switch a.Kind {
	case approval.Batch:
		s.heading("Calls in this batch")
		s.members(a.Members)
		s.leftOut = s.leftOut || len(a.Members) != a.MemberCount
	case approval.Scoped:
		s.heading("Calls that the agent may choose later")
		s.scope(a.Scope)
	default:
		s.heading("Arguments")
		s.values("", a.OrderedArguments())
		if a.Preconditions != "" {
			s.heading("Only while the target still has")
			s.values("", a.Preconditions.InOrder(""))
		}
	}
	s.caps(a.Caps)
	s.limits(a.Requirement)
	return s
}

// change shows an admin's change by its diff and forecast, which say all that it does.
func (s *sheet) change(a *approval.Approval) {
	s.line("Proposed by " + a.Requirement.Author.Name + ": " + a.Requirement.Title)
	for _, item := range a.Evidence {
		s.heading(item.Label)
		for line := range strings.Lines(item.Text) {
			s.line(strings.TrimSuffix(line, "\n"))
		}
	}
}

func (s *sheet) facts(a *approval.Approval) {
	var fields []*slack.TextBlockObject
	fact := func(label, value string) {
		if value == "" {
			return
		}
		text := label + "\n" + inert(value)
		if size := weigh(text); size > maxField || !s.spend(size) {
			text, s.leftOut = label+"\n(too long to show here)", true
		}
		fields = append(fields, plain(text))
	}
	fact("Tool", a.Tool)
	fact("Tool version", a.ToolVersion)
	fact("Subject", a.Requirement.Subject)
	fact("For", a.OnBehalfOf)
	fact("Client", a.Client)
	if a.ClientProfile != a.Client {
		fact("Profile", a.ClientProfile)
	}
	fact("Run", a.RunID)
	fields = append(fields, plain("Risk\n"+string(a.Requirement.Risk)), plain("Rule\n"+brief(a.Requirement.Rule(), maxRule)))
	s.blocks = append(s.blocks, slack.NewSectionBlock(nil, fields, nil, slack.SectionBlockOptionExpand(true)))
}

func (s *sheet) members(members []approval.Member) {
	for i, member := range members {
		if s.outOfBudget {
			return
		}
		name := fmt.Sprintf("%d. %s: %s", i+1, word(member.ActionID), word(member.Tool))
		if member.ToolVersion != "" {
			name += ", version " + word(member.ToolVersion)
		}
		s.line(name)
		s.values("– ", member.OrderedArguments())
		if member.Preconditions != "" {
			s.values("– only while ", member.Preconditions.InOrder(""))
		}
	}
}

func (s *sheet) scope(scope *approval.Scope) {
	tools := make([]string, len(scope.Tools))
	for i, tool := range scope.Tools {
		tools[i] = word(tool)
	}
	s.line("Any call of " + strings.Join(tools, " or "))
	for _, pointer := range scope.TargetPointers() {
		values := make([]string, len(scope.Targets[pointer]))
		for i, value := range scope.Targets[pointer] {
			values[i] = string(value)
		}
		s.line("where " + path(pointer) + " is " + strings.Join(values, " or "))
	}
	if scope.MaxRisk != "" {
		s.line("up to " + string(scope.MaxRisk) + " risk")
	}
	s.line("Other arguments can be anything.")
}

func (s *sheet) caps(caps approval.Caps) {
	if caps == (approval.Caps{}) {
		return
	}
	s.heading("Limits")
	if caps.MaxCount > 0 {
		s.line("At most " + count(caps.MaxCount, "call"))
	}
	if total := caps.MaxTotal; total != nil {
		s.line(fmt.Sprintf("%s adds up to at most %s", path(total.Pointer), total.Value))
	}
}

// limits comes last, so that it cannot crowd out the call.
func (s *sheet) limits(r approval.Requirement) {
	if reasons := r.WhyAsked(); len(reasons) > 0 {
		s.heading("Why this needs approval")
		for _, reason := range reasons {
			s.line(reason)
		}
	}
	if len(r.Limits) > 0 {
		s.heading("Totals when this was asked")
		for _, use := range r.Limits {
			s.line(use.Label() + ": " + use.Figures())
		}
	}
}

// values gives each leaf as JSON, so that 100 and "100" look different, and a short edit as a diff.
func (s *sheet) values(prefix string, object action.Ordered) {
	if object.JSON() == "{}" {
		s.line(prefix + "(none)")
		return
	}
	for _, field := range readable.Leaves(object) {
		if s.outOfBudget {
			return
		}
		if name := prefix + path(field.Pointer); field.Diff != nil {
			s.diff(name, field)
		} else if !s.line(name + ": " + string(field.Value)) {
			s.line(brief(name+": ", maxHeader) + "(too long to show here)")
		}
	}
}

// diff shows an edit whole or not at all.
func (s *sheet) diff(name string, edit readable.Leaf) {
	lines := []string{inert(name + edit.NameSuffix() + ":")}
	for _, line := range edit.Diff.Lines {
		lines = append(lines, inert(line.Plain()))
	}
	text := strings.Join(append(lines, edit.Diff.Notes...), "\n")
	if size := weigh(text); size > maxSection || !s.spend(size+1) {
		s.leftOut = true
		s.line(brief(name+": ", maxHeader) + "(too long to show here)")
		return
	}
	s.add(text)
}

func path(pointer string) string { return word(strings.TrimPrefix(pointer, "/")) }

func word(text string) string {
	if simplePath().MatchString(text) {
		return text
	}
	return string(action.String(text))
}

func (s *sheet) heading(words string) {
	if !s.outOfBudget {
		s.blocks, s.open = append(s.blocks, note(markup("*"+words+"*"))), nil
	}
}

// line adds untrusted text, and reports whether it fitted.
func (s *sheet) line(text string) bool {
	if len(text) <= 4*maxSection {
		text = inert(text)
	}
	size := weigh(text)
	if size > maxSection || !s.spend(size+1) {
		s.leftOut = true
		return false
	}
	s.add(text)
	return true
}

// add puts inert text in the open section, or in a new one if it does not fit there.
func (s *sheet) add(text string) {
	if s.open != nil && weigh(s.open.Text)+1+weigh(text) <= maxSection {
		s.open.Text += "\n" + text
	} else {
		s.open = plain(text)
		s.blocks = append(s.blocks, section(s.open))
	}
}

func (s *sheet) spend(size int) bool {
	s.spent += size
	s.outOfBudget = s.spent > requestBudget
	return !s.outOfBudget
}
