package upgrade_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestFailuresAndSlackLinksAreKept(t *testing.T) {
	t.Parallel()
	url := releasedDatabase(t)
	require.NoError(t, pgtest.Connect(t, url).Query(t.Context()).Exec(`INSERT INTO slack_links
		SELECT id, 'confirmed', 'U0ANN', 'Ann', email FROM people WHERE email = 'ann@example.com'`).Error)
	u := upgradeOn(t, url)
	link := portaltest.Decode[client.SlackLink](u.lead.Get("/api/v1/people/me/slack-link").Want(http.StatusOK))
	require.Equal(t, []string{"U0ANN", "confirmed"}, []string{link.UserID, link.Method})

	causes := map[string]string{}
	for _, failure := range portaltest.Decode[client.FailedNotificationList](u.get("admin key", "/notifications/failures")).Items {
		causes[failure.Channel] = failure.Error
		require.NotZero(t, failure.FailedAt)
	}
	require.Contains(t, causes["slack"], "503 Service Unavailable")
	require.Contains(t, causes["email"], "connection refused")
}

func TestWhatWasSentIsUpdatedAndNotSentAgain(t *testing.T) {
	t.Parallel()
	slack, mail := slacktest.Start(), mailpit.Start(t)
	t.Cleanup(slack.Close)
	slack.PutChannel(slacktest.Channel{ID: "C0APPROVALS"})
	url := releasedDatabase(t)
	// Planning again for every pending request would repeat any message that the upgrade had forgotten.
	require.NoError(t, pgtest.Connect(t, url).Query(t.Context()).Exec(`DELETE FROM river_job WHERE queue = 'webhook';
		UPDATE river_job SET args = args || '{"args":"asked"}' WHERE args ->> 'args' = 'reminded';
		UPDATE river_job SET args = args || '{"args":"changed"}' WHERE args ->> 'args' = 'deadline near';
		UPDATE river_job SET scheduled_at = now();
		CREATE TABLE earlier_emails AS TABLE emails`).Error)
	u := upgradeOn(t, url, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: "C0APPROVALS", APIURL: slack.APIURL()}
		s.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
	})
	u.AwaitJobs()
	require.Positive(t, slack.Calls("chat.update"))
	const sentNow = `notification_messages m JOIN earlier_emails e ON e.approval_id = m.approval_id AND m.audience = 'person:' || e.person_id
		WHERE m.channel = 'email' AND m.purpose = 'ask' AND m.ref = m.id::text`
	require.Equal(t, 2, u.Count(sentNow), "only the two that had failed")
}
