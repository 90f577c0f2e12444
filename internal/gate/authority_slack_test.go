package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity"
	slackapp "github.com/countersign-portal/countersign/internal/notify/slack"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestARoleByAddressIsConfirmedBeforeAClickInSlackCounts(t *testing.T) {
	const channel, user = "C0APPROVALS", "U0DANA"
	slack := slacktest.Start()
	t.Cleanup(slack.Close)
	slack.PutChannel(slacktest.Channel{ID: channel})
	slack.PutUser(slacktest.User{ID: user, Name: "dana", Email: "dana@example.com"})
	d := desk.Open(t, desk.RefundRule("require: [{role: finance}], decide_within: 1h"), func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: channel, APIURL: slack.APIURL()}
	})
	slack.SetRequestURL("http://" + d.Address + slackapp.InteractionsPath)
	_, err := d.People.AddMapping(t.Context(), identity.CommandLine, identity.Mapping{Role: "finance", Email: "dana@example.com"})
	require.NoError(t, err)
	d.Person("dana")
	d.Agent.Open(desk.RefundOf(1))
	d.Eventually("the card is posted", func() bool { return len(slack.Messages(channel)) == 1 })
	approve := func() {
		click, err := slack.Click(user, slack.Messages(channel)[0], "Approve")
		require.NoError(t, err)
		_, err = slack.Deliver(t.Context(), click)
		require.NoError(t, err)
	}

	d.Provider.RevokeRefreshTokens("dana")
	d.Advance(desk.PastMaxAge)
	approve()
	d.Eventually("the click is refused", func() bool {
		return slices.ContainsFunc(slack.Private(user), func(p slacktest.Private) bool { return strings.Contains(p.Text, "could not be confirmed") })
	})
	require.Zero(t, d.Count("decisions"))

	d.Person("dana")
	approve()
	d.Eventually("the click counts", func() bool { return d.Count("decisions") == 1 })
}
