package slack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/slack/slackcard"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// A message's ref is its channel's ID and its timestamp, which Slack needs to update it.
func refOf(channel, ts string) string { return channel + " " + ts }

func splitRef(ref string) (channel, ts string) {
	channel, ts, _ = strings.Cut(ref, " ")
	return channel, ts
}

// Room is the rule's channel, else the default one. Without either, people get direct messages.
func (s *App) Room(a *approval.Approval) string {
	return cmp.Or(a.Requirement.SlackChannel, s.config.Channel)
}

// Accepts leaves out direct messages to people who have turned them off.
func (s *App) Accepts(m notify.Message) bool { return m.Person == nil || m.Person.Wants.DirectMessages }

// Deliver posts a message. A reminder, a turn or a comment goes in its card's thread, and is left out if there is no card.
func (s *App) Deliver(ctx context.Context, m notify.Message) (receipt notify.Receipt, err error) {
	to := m.Room
	if m.Person != nil {
		if to, err = s.userOf(ctx, m.Person.Authority); err != nil || to == "" {
			return receipt, err
		}
	}
	words := s.render(m)
	options := []slackapi.MsgOption{content(words)}
	if m.Purpose == notify.Reminder || m.Purpose == notify.Turn || m.Purpose == notify.Comment {
		if m.AskRef == "" {
			return receipt, nil
		}
		_, ts := splitRef(m.AskRef)
		options = append(options, slackapi.MsgOptionTS(ts))
	}
	if m.Purpose == notify.Reminder || m.Purpose == notify.Turn {
		options = append(options, slackapi.MsgOptionBroadcast())
	}
	channel, ts, err := s.forJobs.PostMessageContext(ctx, to, options...)
	return notify.Receipt{Ref: refOf(channel, ts), Shown: digest(words)}, explain("post to "+to, err)
}

// Update makes a message show how the request stands, unless it does already.
func (s *App) Update(ctx context.Context, m notify.Message, sent notify.Receipt) (notify.Receipt, error) {
	words := s.render(m)
	receipt := notify.Receipt{Ref: sent.Ref, Shown: digest(words)}
	if receipt == sent {
		return sent, nil
	}
	channel, ts := splitRef(sent.Ref)
	_, _, _, err := s.forJobs.UpdateMessageContext(ctx, channel, ts, content(words))
	if code(err) == "message_not_found" {
		// Someone deleted it. There is nothing left to correct, but requests that wait have no message except their summary.
		if m.Flood[approval.Pending] > 0 {
			return s.Deliver(ctx, m)
		}
		return receipt, nil
	}
	return receipt, explain("update a message in "+channel, err)
}

// Test sends a direct message.
func (s *App) Test(ctx context.Context, person notify.Recipient) error {
	userID, err := s.userOf(ctx, person.Authority)
	if err != nil {
		return err
	} else if userID == "" {
		return problem.New(problem.NotFound, "No Slack account is linked to you. Press a button on any card in Slack to link yours.")
	}
	_, _, err = s.forJobs.PostMessageContext(ctx, userID, content(slackcard.Notice("This is your test message from Countersign.", "", "")))
	return explain("post to "+userID, err)
}

func (s *App) render(m notify.Message) slackcard.Message {
	a, page := m.Approval, s.Hub.Links.Page(m.Approval.ID)
	switch {
	case m.Purpose == notify.Summary && m.Withheld():
		return slackcard.Notice("Many requests have arrived. Your role in them could not be confirmed, so sign in to see them.",
			"Open the inbox", s.Hub.Links.InboxFor(m))
	case m.Purpose == notify.Summary:
		return slackcard.Summary(a.Client, m.Flood, s.Hub.Links.InboxFor(m))
	case m.Withheld():
		return slackcard.Withheld(a, page)
	case m.Purpose == notify.Comment:
		return slackcard.Comment(*m.Comment)
	case m.Purpose == notify.Reminder:
		return slackcard.Reminder(a)
	case m.Purpose == notify.Turn:
		return slackcard.Turn(a, page)
	case m.Purpose == notify.Result:
		return slackcard.Result(a, page, s.relatedLinks(a)...)
	case m.Purpose == notify.Override:
		return slackcard.Override(a, page)
	case a.Status == approval.Pending:
		return slackcard.Card(a, m.Earlier, s.Hub.Links.Action(a, approval.Approve), s.relatedLinks(a)...)
	default:
		return slackcard.Card(a, m.Earlier, page, s.relatedLinks(a)...)
	}
}

// relatedLinks leads to the pages other than the request's own.
func (s *App) relatedLinks(a *approval.Approval) (links []slackcard.Link) {
	if a.Status == approval.Pending && a.ShowsEditableValue() {
		links = append(links, slackcard.Link{Label: "Amend in the portal", URL: s.Hub.Links.Amend(a.ID)})
	}
	if a.AmendedTo != "" {
		links = append(links, slackcard.Link{Label: "Open the amendment", URL: s.Hub.Links.Page(a.AmendedTo)})
	}
	if a.Remembered != "" {
		links = append(links, slackcard.Link{Label: "Open what is remembered", URL: s.Hub.Links.Page(a.Remembered)})
	}
	return links
}

func digest(words slackcard.Message) string {
	encoded, _ := json.Marshal(words) // Blocks always encode.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
