package email

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

// A message is a summary: its links lead to the page, which shows everything before anyone decides.
const (
	maxRows         = 20
	maxValueRunes   = 300
	maxSubjectRunes = 100
	deadlineFormat  = "Mon 2 Jan 2006, 15:04 MST"
)

// tone is the colours of a letter's label.
type tone struct{ Ink, Tint string }

var (
	info = tone{"#2f4fd0", "#edf1fe"}
	good = tone{"#15693a", "#e6f5eb"}
	warn = tone{"#805200", "#fdf4dc"}
	bad  = tone{"#b02222", "#fdeeed"}
)

type heading struct {
	Label string
	Tone  tone
}

var (
	overridden      = heading{"Overridden", warn}
	purposeHeadings = map[notify.Purpose]heading{
		notify.Ask: {"Approval needed", info}, notify.Reminder: {"Still waiting", warn}, notify.Override: overridden,
	}
	resultHeadings = map[approval.Status]heading{
		approval.Granted:  {"Approved", good},
		approval.Consumed: {"Approved", good},
		approval.Denied:   {"Denied", bad},
		approval.Expired:  {"Expired", warn},
		approval.Canceled: {"Canceled", warn},
		approval.Stale:    {"No longer valid", warn},
	}
)

func headingOf(m notify.Message) heading {
	switch a := m.Approval; {
	case m.Purpose != notify.Result:
		return purposeHeadings[m.Purpose]
	case a.AmendedTo != "":
		return heading{"Amended", warn}
	case a.Override() != nil && (a.Status == approval.Granted || a.Status == approval.Consumed):
		return overridden
	default:
		return resultHeadings[a.Status]
	}
}

// letter is a message's content, for both templates. Every text from outside has been through line, so none can
// start a line of its own in a header or in the plain text.
type letter struct {
	heading
	Subject, Title, Lead, Footer string
	Sections                     []section
	// Shortened says that the page has more than the sections do.
	Shortened                    bool
	ApproveURL, DenyURL, PageURL string
}

type section struct {
	Heading string
	// Code says that the rows are the agent's data.
	Code bool
	Rows []row
	// Diffs follow the rows.
	Diffs []diff
}

type row struct{ Name, Value string }

func compose(links notify.Links, m notify.Message) letter {
	a := m.Approval
	l := letter{heading: headingOf(m), PageURL: links.Page(a.ID)}
	l.Title = l.line(a.Requirement.Title)
	l.Subject = l.Label + ": " + visible.Line(cut(a.Headline(), maxSubjectRunes))
	switch m.Purpose {
	case notify.Ask, notify.Reminder:
		l.Lead = fmt.Sprintf("%s is waiting for a decision until %s.", l.line(a.Client), a.ExpiresAt.UTC().Format(deadlineFormat))
		l.Footer = "You are getting this because you may decide this request."
		l.DenyURL = links.Action(a, approval.Deny)
		if a.Requirement.Allows(policy.Web) {
			l.ApproveURL = links.Action(a, approval.Approve)
		} else {
			l.Lead += " The policy does not allow it to be approved in a browser."
		}
		if a.Requirement.StepUp() {
			l.Lead += " Approving it takes your passkey."
		}
		for _, reason := range append(a.Requirement.WhyAsked(), a.Progress().DescribeTurn()...) {
			l.Lead += " " + l.line(reason)
		}
		if offer := a.Requirement.Remember; offer != nil {
			l.Lead += " You can also approve and remember it, which covers " + l.line(offer.Bounds(a.Tool)) + "."
		}
		if m.Earlier != nil && m.Earlier.MayHaveRun() {
			l.Tone, l.Lead = warn, m.Earlier.Summary()+" Check at the target before you approve. "+l.Lead
		}
	case notify.Override:
		l.Lead, l.Footer = l.override(a), "You are getting this because the rule names one of your roles."
	default:
		l.Lead, l.Footer = l.result(a), "You are getting this because the request was made on your behalf."
	}
	l.related(links, a)
	l.describe(a)
	return l
}

func withheldLetter(links notify.Links, m notify.Message) letter {
	return letter{
		heading: headingOf(m), Subject: headingOf(m).Label + ": sign in to see the request", Title: "Sign in to see this request",
		Lead:   "Your groups could not be confirmed with your sign-in provider, so the details are left out of this email.",
		Footer: "You are getting this because the rule names a role that you held when you last signed in.", PageURL: links.Page(m.Approval.ID),
	}
}

func testLetter(links notify.Links) letter {
	return letter{
		heading: heading{"Test", info}, Subject: "Test from Countersign", Title: "Email is working",
		Lead: "Requests that wait for your decision will arrive at this address.", Footer: "You asked for this test.", PageURL: links.URL,
	}
}

func (l *letter) result(a *approval.Approval) string {
	if a.Status == approval.Granted && a.Override() != nil {
		return l.override(a)
	}
	return strings.TrimSpace(l.line(visible.Joined(a.Summary())) + " " + l.override(a))
}

func (l *letter) override(a *approval.Approval) string {
	d := a.Override()
	if d == nil {
		return ""
	}
	return fmt.Sprintf("%s granted it by override, as %s, without the usual approvals. Their reason: %s", l.line(d.Who()), l.line(d.Role), l.line(visible.Joined(d.Reason)))
}

// related names the approvals that this one led to or came from.
func (l *letter) related(links notify.Links, a *approval.Approval) {
	var rows []row
	for _, other := range []row{{"Amended to", a.AmendedTo}, {"Amends", a.Amends}, {"Remembered as", a.Remembered}} {
		if other.Value != "" {
			rows = append(rows, row{other.Name, links.Page(other.Value)})
		}
	}
	l.add("Related approvals", false, rows)
}

func (l *letter) describe(a *approval.Approval) {
	var approved, needs string
	if a.Status == approval.Pending {
		approved, needs = a.DescribeApprovals(), a.Progress().DescribeMissing()
	}
	l.add("Request", false, []row{
		{"Tool", strings.Join(a.Tools(), ", ")}, {"Subject", a.Requirement.Subject}, {"Client", a.Client}, {"For", a.OnBehalfOf},
		{"Proposed by", a.ProposedBy()},
		{"Risk", string(a.Requirement.Risk)}, {"Rule", a.Requirement.Rule()}, {"Approved by", approved}, {"Still needs", needs},
	})
	switch {
	case a.IsChange():
		var forecast []row
		for i, sentence := range a.ChangeForecast() {
			forecast = append(forecast, row{strconv.Itoa(i + 1), sentence})
		}
		l.add(approval.ForecastLabel, false, forecast)
		// A diff is left to the page.
		l.Shortened = l.Shortened || len(a.Evidence) > 1
	case a.Kind == approval.Batch:
		var members []row
		for _, member := range a.Members {
			members = append(members, row{member.ActionID, member.Tool + " " + member.OrderedArguments().String()})
			l.Shortened = l.Shortened || len(fieldRows(member.Preconditions)) > 0
		}
		l.add(fmt.Sprintf("Calls in this batch: %d", len(members)), true, members)
		l.add("Limits", false, limitRows(a))
	case a.Kind == approval.Scoped:
		l.add("Calls that the agent has not chosen yet, within these limits", false, limitRows(a))
	default:
		l.addArguments(a.Call)
		l.add("Preconditions", true, fieldRows(a.Preconditions))
	}
	if a.Status == approval.Pending {
		l.add("Totals when this was asked", false, totalRows(a.Requirement.Limits))
	}
	l.add("In the agent’s words, unchecked", false, []row{{"Prompt", a.Prompt}})
}

func limitRows(a *approval.Approval) (rows []row) {
	if scope := a.Scope; scope != nil {
		for _, pointer := range scope.TargetPointers() {
			var values []string
			for _, value := range scope.Targets[pointer] {
				values = append(values, string(value))
			}
			rows = append(rows, row{pointer, strings.Join(values, " or ")})
		}
		rows = append(rows, row{"Highest risk", string(scope.MaxRisk)})
	}
	if a.Caps.MaxCount > 0 {
		rows = append(rows, row{"Calls", fmt.Sprintf("at most %d", a.Caps.MaxCount)})
	}
	if total := a.Caps.MaxTotal; total != nil {
		rows = append(rows, row{"Total of " + total.Pointer, "at most " + total.Value.String()})
	}
	return rows
}

func totalRows(uses []approval.LimitUse) (rows []row) {
	for _, use := range uses {
		rows = append(rows, row{use.Label(), use.Figures()})
	}
	return rows
}

func fieldRows(object action.JSON) (rows []row) {
	for _, field := range object.Fields() {
		if field.Pointer != "" {
			rows = append(rows, row{strings.TrimPrefix(field.Pointer, "/"), string(field.Value)})
		}
	}
	return rows
}

func (l *letter) add(heading string, code bool, rows []row) {
	if rows = l.fit(rows); len(rows) > 0 {
		l.Sections = append(l.Sections, section{Heading: heading, Code: code, Rows: rows})
	}
}

// fit drops empty rows, and shortens and escapes the rest.
func (l *letter) fit(rows []row) []row {
	rows = slices.DeleteFunc(rows, func(r row) bool { return r.Value == "" })
	if len(rows) > maxRows {
		rows, l.Shortened = rows[:maxRows], true
	}
	for i, r := range rows {
		rows[i] = row{l.line(r.Name), l.line(r.Value)}
	}
	return rows
}

func (l *letter) line(text string) string {
	short := cut(text, maxValueRunes)
	l.Shortened = l.Shortened || short != text
	return visible.Line(short)
}

func cut(text string, runes int) string {
	if short := fmt.Sprintf("%.*s", runes, text); short != text {
		return short + "…"
	}
	return text
}
