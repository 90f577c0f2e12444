package upgrade_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestCredentialsAndThePolicyKeepTheirPowers(t *testing.T) {
	t.Parallel()
	u := upgrade(t)
	for _, key := range []string{"admin key", "key made by an admin"} {
		require.Contains(t, u.get(key, "/policy").Body, "name: released")
	}
	for _, ended := range []string{"revoked key", "offboarded token"} {
		u.holder(ended).Get("/api/v1/approvals").Want(http.StatusUnauthorized)
	}
	own := u.holder("fixed key").Check(`{"tool":"refund"}`).Refused(client.CodePending).ApprovalID
	u.lead.Decide(own, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	// The directory pushed this person into the group of leads before they ever signed in.
	u.Person("pat").Approve(own)
	require.Contains(t, u.holder("SCIM token").Get("/scim/v2/Users").Want(http.StatusOK).Body, "pat@example.com")
}

func TestQueuedNotificationsAreDelivered(t *testing.T) {
	t.Parallel()
	slack, mail, calls := slacktest.Start(), mailpit.Start(t), make(chan string, 100)
	t.Cleanup(slack.Close)
	slack.PutChannel(slacktest.Channel{ID: "C0APPROVALS"})
	u := upgrade(t, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: "C0APPROVALS", APIURL: slack.APIURL()}
		s.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
	})
	verifier, err := standardwebhooks.NewWebhook(u.Secrets["webhook secret"])
	require.NoError(t, err)
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, verifier.Verify(body, r.Header))
		calls <- string(body)
	}))
	t.Cleanup(target.Close)
	require.NoError(t, u.SQL.Query(t.Context()).Exec("UPDATE webhooks SET url = ?", target.URL).Error)
	u.HurryJobs()

	require.Len(t, calls, 1)
	require.Contains(t, <-calls, `"metadata":{"wake":"me"}`)
	var cards, subjects string
	for _, message := range slack.Messages("C0APPROVALS") {
		cards += message.Shown()
	}
	for _, message := range mail.Messages()["ann@example.com"] {
		subjects += message.Subject
	}
	require.Contains(t, cards, "Refund unannounced")
	require.Contains(t, subjects, "Refund unannounced")
}

func TestTheAuditChainGoesOn(t *testing.T) {
	t.Parallel()
	u := upgrade(t)
	u.again("granted").Released()
	require.NoError(t, u.Stop())
	audit := func(input string, args ...string) string {
		cmd := portaltest.Command(t, portaltest.Environment(u.Settings), append([]string{"audit"}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		result := portaltest.Run(t, cmd)
		require.Zero(t, result.Code, result.Stderr)
		return result.Stdout
	}
	old, err := os.ReadFile(release + "audit.jsonl")
	require.NoError(t, err)
	require.Contains(t, string(old), "delete_\u009b\u202eall")
	_, checkpoint, _ := strings.Cut(strings.TrimSpace(audit(string(old), "verify", "-")), "--checkpoint ")

	export := audit("", "export")
	require.False(t, strings.ContainsAny(export, "\u009b\u202e"), "hidden characters are printed raw")
	require.Contains(t, export, `delete_\u009b\u202eall`)
	require.Greater(t, strings.Count(export, "\n"), strings.Count(string(old), "\n"))
	require.Equal(t, audit("", "verify"), audit(export, "verify", "-", "--checkpoint", checkpoint))
}
