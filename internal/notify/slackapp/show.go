package slackapp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/slackcard"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// showMessage makes one message show how things stand. It reads the approval only once it holds the lease, and
// every change is followed by such a job, so the last write to Slack is always of the last state.
func (s *App) showMessage(ctx context.Context, job notify.Job[address]) (err error) {
	m, err := s.claim(ctx, job.ApprovalID, job.Args)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(s.release(ctx, m), err) }()
	person, err := s.recipientAt(ctx, m.Address)
	if err != nil {
		return err
	}
	a, err := s.Hub.Approval(ctx, job.ApprovalID)
	if err != nil {
		return err
	}
	words, err := s.render(ctx, a, m.Address.Purpose, person)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(words)
	digest := fmt.Sprintf("%x", sha256.Sum256(encoded))
	if err != nil || digest == m.Shown {
		return err
	}
	// A call that fails may still have landed.
	m.Shown = ""
	if m.posted() {
		err = s.update(ctx, m, words)
	} else {
		err = s.post(ctx, a, m, person, words)
	}
	if err == nil && m.posted() {
		m.Shown = digest
	}
	return err
}

// recipientAt is the person that a direct message is for, with stale groups read again. It is nil for a channel.
func (s *App) recipientAt(ctx context.Context, at address) (*notify.Recipient, error) {
	personID, direct := at.person()
	if !direct {
		return nil, nil
	}
	person, err := s.Hub.Person(ctx, personID)
	return &person, err
}

func (s *App) render(ctx context.Context, a *approval.Approval, as purpose, person *notify.Recipient) (slackcard.Message, error) {
	link := s.Hub.Links.Page(a.ID)
	if person != nil && !person.Confirmed(a) {
		return slackcard.Withheld(a, link), nil
	}
	switch as {
	case asReminder:
		return slackcard.Reminder(a), nil
	case asResult:
		return slackcard.Result(a, link), nil
	case asOverride:
		return slackcard.Override(a, link), nil
	default:
	}
	if a.Status == approval.Pending {
		link = s.Hub.Links.Action(a, approval.Approve)
	}
	if a.Replaces == "" {
		return slackcard.Card(a, nil, link), nil
	}
	earlier, err := s.Hub.Approval(ctx, a.Replaces)
	if problem.Is(err, problem.NotFound) {
		err = nil
	}
	return slackcard.Card(a, earlier, link), err
}

func (s *App) update(ctx context.Context, m *message, words slackcard.Message) error {
	_, _, _, err := s.forJobs.UpdateMessageContext(ctx, m.Channel, m.TS, content(words))
	// Someone deleted it, so there is nothing left to correct.
	if code(err) == "message_not_found" {
		return nil
	}
	return explain("update a message in "+m.Channel, err)
}

// post sends a message unless it is no longer called for.
func (s *App) post(ctx context.Context, a *approval.Approval, m *message, person *notify.Recipient, words slackcard.Message) error {
	to, err := s.destination(ctx, a, m.Address, person)
	if err != nil || to == "" {
		return err
	}
	options := []slack.MsgOption{content(words)}
	if m.Address.Purpose == asReminder {
		card, err := s.cardFor(ctx, a.ID, m.Address.Audience)
		if err != nil || !card.posted() {
			return err
		}
		options = append(options, slack.MsgOptionTS(card.TS), slack.MsgOptionBroadcast())
	}
	channel, ts, err := s.forJobs.PostMessageContext(ctx, to, options...)
	if err == nil {
		m.Channel, m.TS = channel, ts
	}
	return explain("post to "+to, err)
}

// destination is the channel or the user that should get a message now, or "".
func (s *App) destination(ctx context.Context, a *approval.Approval, at address, person *notify.Recipient) (string, error) {
	asksForVote, channel := at.Purpose == asCard || at.Purpose == asReminder, s.channelFor(a)
	direct := person != nil
	switch {
	case asksForVote && a.Status != approval.Pending:
		return "", nil
	case !direct && at.Audience == channel:
		return channel, nil
	case !direct, asksForVote && channel != "", !at.Purpose.concerns(*person, a):
		return "", nil
	}
	return s.userOf(ctx, person.Authority)
}

// concerns reports whether a direct message is still due to this person, whose roles may have changed since it was planned.
func (as purpose) concerns(person notify.Recipient, a *approval.Approval) bool {
	if !person.Wants.DirectMessages {
		return false
	}
	switch as {
	case asResult:
		return a.IsFor(person.Authority)
	case asOverride:
		return person.HoldsRoleIn(a)
	default:
		return person.Awaited(a)
	}
}

func (s *App) cardFor(ctx context.Context, approvalID, audience string) (card message, err error) {
	err = s.Hub.Transact(ctx, func(tx *database.Tx) error {
		known, err := messagesOf(tx, approvalID)
		if i := slices.IndexFunc(known, func(m message) bool { return m.Address == address{asCard, audience} }); i >= 0 {
			card = known[i]
		}
		return err
	})
	return card, err
}

func (s *App) sendTest(ctx context.Context, person notify.Recipient) error {
	userID, err := s.userOf(ctx, person.Authority)
	if err != nil {
		return err
	} else if userID == "" {
		return problem.New(problem.NotFound, "No Slack account is linked to you. Press a button on any card in Slack to link yours.")
	}
	_, _, err = s.forJobs.PostMessageContext(ctx, userID, content(slackcard.Notice("This is your test message from Countersign.", "", "")))
	return explain("post to "+userID, err)
}
