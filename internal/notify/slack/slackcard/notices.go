package slackcard

import (
	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Reminder goes under a card whose deadline is near.
func Reminder(a *approval.Approval) Message {
	return Message{Text: notification("Still waiting", a), Blocks: []slack.Block{section(plain("Still waiting: " + title(a))), state(a)}}
}

// Turn goes under a channel's card when the next stage begins, or a stage escalates.
func Turn(a *approval.Approval, link string) Message {
	lead := "Next stage"
	if len(a.Progress().EscalatedTo()) > 0 {
		lead = "Escalated"
	}
	text := lead + ": " + title(a) + "\n" + turn(a)
	return Message{Text: notification(lead, a), Blocks: []slack.Block{section(plain(text)), linkOnly("Review in the portal", link)}}
}

// Result tells the person that a request was made for how it ended.
func Result(a *approval.Approval, link string, related ...Link) Message {
	return announce(stateWord(a), "A request made on your behalf: ", a, link, related...)
}

// Override announces that a request was granted without the approvals that its rule asks for.
func Override(a *approval.Approval, link string) Message {
	return announce("Override", "Granted by override: ", a, link)
}

func announce(lead, opening string, a *approval.Approval, link string, related ...Link) Message {
	return Message{Text: notification(lead, a), Blocks: []slack.Block{
		section(plain(opening + title(a))), state(a), progress(a), linkOnly("Open in the portal", link, related...),
	}}
}

// Withheld stands in for any message to someone who may not be sent a request's details.
func Withheld(a *approval.Approval, link string) Message {
	return Notice(stateWord(a)+": sign in to see this request. Your role in it could not be confirmed, so the details are left out.",
		"Open in the portal", link)
}

// Notice is a sentence or two. With a link, it has a button that bears the label.
func Notice(text, label, link string) Message {
	text = brief(visible.Joined(text), maxSummary)
	message := Message{Text: markupEscaper.Replace(text), Blocks: []slack.Block{section(plain(text))}}
	if link != "" {
		message.Blocks = append(message.Blocks, linkOnly(label, link))
	}
	return message
}
