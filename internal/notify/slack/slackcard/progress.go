package slackcard

import (
	"fmt"
	"strings"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	maxVotesShown    = 5
	maxOutcomesShown = 3
	maxName          = 80
	maxRemark        = 200
	maxSummary       = 700
)

var states = map[approval.Status]struct{ emoji, word string }{
	approval.Pending:  {":hourglass_flowing_sand:", "Approval needed"},
	approval.Granted:  {":white_check_mark:", "Approved"},
	approval.Consumed: {":white_check_mark:", "Approved and released"},
	approval.Denied:   {":no_entry:", "Denied"},
	approval.Expired:  {":alarm_clock:", "Expired"},
	approval.Canceled: {":heavy_multiplication_x:", "Canceled"},
	approval.Stale:    {":warning:", "No longer valid"},
}

var outcomes = map[approval.Outcome]string{
	approval.Unreported: "no outcome reported yet", approval.InFlight: "in flight", approval.Unknown: "outcome unknown",
	approval.Succeeded: "succeeded", approval.Failed: "failed", approval.NotSubmitted: "not submitted",
}

var verbs = map[approval.Choice]string{approval.Approve: "approved", approval.Deny: "denied", approval.Override: "OVERRODE the rule"}

func stateWord(a *approval.Approval) string {
	switch {
	case a.PartlyReleased():
		return "Partly released"
	case a.Override() != nil && a.Status == approval.Granted:
		return "Overridden"
	case a.Override() != nil && a.Status == approval.Consumed:
		return "Overridden and released"
	case a.AmendedTo != "":
		return "Amended"
	case a.DenialLifted():
		return "Denied, since lifted"
	default:
		return states[a.Status].word
	}
}

func state(a *approval.Approval) slack.Block {
	text := fmt.Sprintf("%s *%s*", states[a.Status].emoji, stateWord(a))
	switch {
	case a.Status == approval.Pending:
		text += " · decide by " + localTime(a.ExpiresAt)
		if escalations := a.Progress().PresentEscalations(); len(escalations) > 0 && !escalations[0].Passed {
			text += " · escalates " + localTime(escalations[0].At)
		}
	case a.Status == approval.Granted:
		text += " · to be used by " + localTime(a.ExpiresAt)
	case a.DeniedUntil != nil:
		// Nothing redraws the card when a denial lapses, so it names the time.
		text += " · the denial lasts until " + localTime(*a.DeniedUntil)
	case a.SettledAt != nil:
		text += " · " + localTime(*a.SettledAt)
	}
	return section(markup(text))
}

// progress lists the votes and outcomes. Its bounds keep it inside one section.
func progress(a *approval.Approval) slack.Block {
	lines := latest(a.Decisions, maxVotesShown, "earlier vote", func(d approval.Decision) string { return describeVote(a, d) })
	if a.Amends != "" {
		lines = append([]string{"An approver amended request " + a.Amends + " into this one."}, lines...)
	}
	switch missing := a.Progress().Missing(); {
	case a.Status == approval.Pending && a.Requirement.HasPath():
		lines = append(lines, turn(a))
	case a.Status == approval.Pending && len(missing) > 0:
		lines = append(lines, "Still needed: "+brief(approval.DescribeSeats(missing), maxRemark))
	case a.Status == approval.Expired, a.Status == approval.Canceled, a.Status == approval.Stale:
		lines = append(lines, remark(a.Summary()))
	case a.AmendedTo != "":
		lines = append(lines, "This call will not run. Request "+a.AmendedTo+" takes its place.")
	case a.Remembered != "" && a.Requirement.Remember != nil:
		lines = append(lines, "Remembered: "+brief(a.Requirement.Remember.Bounds(word(a.Tool)), maxRemark))
	case a.UsageSummary() != "":
		lines = append(lines, a.UsageSummary())
	}
	lines = append(lines, latest(a.Executions, maxOutcomesShown, "earlier release", describeOutcome)...)
	if len(lines) == 0 {
		lines = []string{stateWord(a)}
	}
	return section(plain(strings.Join(lines, "\n")))
}

// turn says whose turn it is, when the request escalates and who is next.
func turn(a *approval.Approval) string {
	return brief(strings.Join(a.Progress().DescribeTurn(), " "), maxSummary)
}

// remark puts what someone wrote on one line, so that it cannot pass for another vote.
func remark(text string) string { return brief(visible.Joined(text), maxRemark) }

func latest[T any](items []T, most int, noun string, describe func(T) string) (lines []string) {
	if hidden := len(items) - most; hidden > 0 {
		lines, items = []string{"(" + count(hidden, noun) + ")"}, items[hidden:]
	}
	for _, item := range items {
		lines = append(lines, describe(item))
	}
	return lines
}

func describeVote(a *approval.Approval, d approval.Decision) string {
	verb := verbs[d.Choice]
	if d.Choice == approval.Deny && a.AmendedTo != "" {
		verb = "amended"
	}
	line := fmt.Sprintf("%s %s as %s", brief(d.Who(), maxName), verb, brief(d.Role, maxName/2))
	if a.Progress().StageCount() > 1 && d.Choice == approval.Approve {
		line += fmt.Sprintf(" in stage %d", d.Stage+1)
	}
	if d.Remember {
		line += ", to be remembered"
	}
	if d.Reason != "" {
		line += ": " + remark(d.Reason)
	}
	return line
}

func describeOutcome(e approval.Execution) string {
	line := "Released"
	if e.ActionID != "" {
		line += " " + brief(e.ActionID, maxName/2)
	}
	line += ": " + outcomes[e.Status]
	if e.Reference != "" {
		line += " (" + brief(e.Reference, maxName) + ")"
	}
	return line
}

// repeat warns that the same call has been asked for, and perhaps run, before.
func repeat(earlier *approval.Approval) slack.Block {
	lines := append([]string{"This call was asked for before. " + remark(earlier.Summary())},
		latest(earlier.Executions, 1, "earlier release", describeOutcome)...)
	return section(plain("⚠ " + strings.Join(lines, "\n")))
}
