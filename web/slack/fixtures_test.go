package slack_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	slackapp "github.com/countersign-portal/countersign/internal/notify/slack"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

const (
	channel  = "C0APPROVALS"
	refund   = `{"tool":"issue_refund","arguments":{"amount":4500},"ttl_seconds":3600}`
	twoVotes = "name: test\ndefault:\n  require: [{role: approver, count: 2}]\n"
	patience = 2 * time.Minute
)

// world is a portal with a Slack workspace, and a gateway that asks it.
type world struct {
	*portaltest.Portal
	slack   *slacktest.Server
	gateway portaltest.Caller
	t       *testing.T
}

func overSocket(s *app.Settings) { s.Slack.SigningSecret, s.Slack.AppToken = "", slacktest.AppToken }

func byDirectMessage(s *app.Settings) { s.Slack.Channel = "" }

func start(t *testing.T, configure ...func(*app.Settings)) *world {
	t.Helper()
	return startWith(t, portaltest.Start, configure...)
}

func startWith(t *testing.T, startPortal func(testing.TB, ...func(*app.Settings)) *portaltest.Portal, configure ...func(*app.Settings)) *world {
	t.Helper()
	t.Parallel()
	w := &world{slack: slacktest.Start(), t: t}
	t.Cleanup(func() {
		w.slack.Close()
		require.Empty(t, w.slack.Violations())
	})
	w.slack.PutChannel(slacktest.Channel{ID: channel})
	w.Portal = startPortal(t, append([]func(*app.Settings){func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: channel, APIURL: w.slack.APIURL()}
	}}, configure...)...)
	w.gateway = w.Client("gateway")
	if w.Settings.Slack.AppToken == "" {
		w.slack.SetRequestURL(interactionsAt(w.Address))
	} else {
		w.awaitSocket()
	}
	return w
}

func overBothTransports(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	t.Run("HTTP", func(t *testing.T) { test(t, start(t)) })
	t.Run("Socket Mode", func(t *testing.T) { test(t, start(t, overSocket)) })
}

func interactionsAt(address string) string { return "http://" + address + slackapp.InteractionsPath }

func userID(name string) string { return "U0" + strings.ToUpper(name) }

// member is a person with these roles, whose Slack account has their address in other letter case.
func (w *world) member(name string, roles ...string) portaltest.Caller {
	w.slack.PutUser(slacktest.User{ID: userID(name), Name: name, Email: name + "@Example.com"})
	return w.Approver(name, roles...)
}

func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	require.NoErrorf(w.t, w.slack.Await(ctx, done), "waiting for %s among %+v", what, w.slack.Messages(""))
}

func (w *world) awaitSocket() { w.await("a socket", func() bool { return w.slack.Sockets() == 1 }) }

// message waits for one in a channel, or to a user, that shows this text.
func (w *world) message(where, showing string) (found slacktest.Message) {
	w.t.Helper()
	w.await(showing, func() bool {
		messages := w.slack.Messages(where)
		i := slices.IndexFunc(messages, func(m slacktest.Message) bool { return strings.Contains(m.Shown(), showing) })
		if i >= 0 {
			found = messages[i]
		}
		return i >= 0
	})
	return found
}

// told waits for a private message with this text.
func (w *world) told(name, text string) (found slacktest.Private) {
	w.t.Helper()
	w.await(text, func() bool {
		return slices.ContainsFunc(w.slack.Private(userID(name)), func(p slacktest.Private) bool {
			found = p
			return strings.Contains(p.Text, text)
		})
	})
	return found
}

// ask opens a request and waits for its card, which must be the channel's only live one.
func (w *world) ask(body string) (string, slacktest.Message) {
	w.t.Helper()
	return w.gateway.Open(body), w.message(channel, "Approval needed")
}

func (w *world) click(name string, card slacktest.Message, label string) slacktest.Interaction {
	w.t.Helper()
	click, err := w.slack.Click(userID(name), card, label)
	require.NoError(w.t, err)
	return click
}

func (w *world) deliver(interaction slacktest.Interaction) {
	w.t.Helper()
	_, err := w.slack.Deliver(w.t.Context(), interaction)
	require.NoError(w.t, err)
}

func (w *world) press(name string, card slacktest.Message, label string) {
	w.t.Helper()
	w.deliver(w.click(name, card, label))
}

// denial presses Deny and fills in the dialog, leaving it to be delivered.
func (w *world) denial(name string, card slacktest.Message, answers map[string]string) slacktest.Interaction {
	w.t.Helper()
	w.press(name, card, "Deny")
	w.await("the dialog", func() bool { return len(w.slack.Dialogs(userID(name))) == 1 })
	submission, err := w.slack.Submit(w.slack.Dialogs(userID(name))[0], answers)
	require.NoError(w.t, err)
	return submission
}

func (w *world) exec(statement string) {
	w.t.Helper()
	_, err := w.SQL.Pool().Exec(w.t.Context(), statement)
	require.NoError(w.t, err)
}

func (w *world) awaitJobs(condition string, want int) {
	w.t.Helper()
	require.Eventually(w.t, func() bool { return w.Count("river_job WHERE queue = 'slack' AND "+condition) == want }, patience, 20*time.Millisecond)
}

// drain waits until only reminders are left to do.
func (w *world) drain() {
	w.awaitJobs(`finalized_at IS NULL AND args ->> 'args' <> 'deadline near'`, 0)
}

// errorsTold leaves out what a slow machine adds.
func (w *world) errorsTold(name string) []slacktest.Private {
	return slices.DeleteFunc(w.slack.Private(userID(name)), func(p slacktest.Private) bool { return strings.HasPrefix(p.Text, "Your decision is") })
}
