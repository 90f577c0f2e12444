package restore_test

import (
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin/restore"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

// declared is the scene after `portal after-restore`, which has none of the settings for notifications.
func (s scene) declared(configure ...func(*app.Settings)) scene {
	s.t.Helper()
	require.NoError(s.t, s.Stop())
	_, err := s.Settings.AfterRestore(s.t.Context(), slog.New(slog.DiscardHandler))
	require.NoError(s.t, err)
	return s.servedFrom(s.Settings.DatabaseURL, append(configure, func(s *app.Settings) { s.URL = "" })...)
}

func TestAdminsAndApproversAreTold(t *testing.T) {
	t.Parallel()
	mail, workspace := mailpit.Start(t), slacktest.Start()
	t.Cleanup(workspace.Close)
	workspace.PutChannel(slacktest.Channel{ID: "C1"})
	live := approvedOn(t, pgtest.URL(t))
	live.Person("ada", portaltest.AdminGroup)
	s := live.declared(func(s *app.Settings) {
		s.Admins = append(s.Admins, "ops@example.com")
		s.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, APIURL: workspace.APIURL(), Channel: "C1"}
	})
	s.requireVoided(restore.Declared)
	require.Equal(t, 1, s.Count("events WHERE type = 'database_restored'"))
	require.Equal(t, 1, s.Count("events WHERE type = 'approval_stale' AND tool = 'pay' AND payload ->> 'code' = 'database_restored'"))

	dana := s.Approver("dana", "approver")
	again := s.agent.Check(payment).Refused(client.CodePending)
	require.Equal(t, client.CodeDatabaseRestored, again.Previous.Code)
	s.AwaitJobs()
	letters := mail.Messages()
	for _, admin := range []string{"ada@example.com", "ops@example.com"} {
		require.Len(t, letters[admin], 1, admin)
		require.Contains(t, letters[admin][0].Text, "Revoke them again")
	}
	require.Len(t, letters["dana@example.com"], 1)
	require.Contains(t, letters["dana@example.com"][0].Text, "may already have run")
	cards := workspace.Messages("C1")
	require.Len(t, cards, 1)
	require.Contains(t, cards[0].Shown(), "may already have run")

	// The warning outlasts a request that came to nothing, and ends with a release.
	s.agent.Post("/api/v1/approvals/"+again.ApprovalID+"/cancel", "").Want(http.StatusOK)
	again = s.agent.Check(payment).Refused(client.CodePending)
	require.Equal(t, client.CodeDatabaseRestored, again.Previous.Code)
	dana.Approve(again.ApprovalID)
	s.agent.Check(payment).Released()
	require.Equal(t, client.CodeAlreadyConsumed, s.agent.Check(payment).Refused(client.CodePending).Previous.Code)
}

func TestTheBannerStaysUntilAnAdminDismissesIt(t *testing.T) {
	t.Parallel()
	const banner = "The database was restored to an earlier state"
	s := approvedOn(t, pgtest.URL(t), func(s *app.Settings) { s.Admins = append(s.Admins, "dana@example.com") })
	_, err := s.Settings.AfterRestore(t.Context(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	ada := s.Person("ada", portaltest.AdminGroup)
	for _, path := range []string{"/admin/", "/admin/policy", "/admin/audit"} {
		require.Contains(t, ada.Get(path).Want(http.StatusOK).Body, `action="/admin/restores/1/dismiss"`, path)
	}

	again := s.agent.Check(payment).Refused(client.CodePending)
	page := browser.Open(t)
	page.Visit(s.URL + "/")
	page.Follow("button[value=dana]")
	page.Visit(s.URL + "/approvals/" + again.ApprovalID)
	require.Equal(t, "This call may already have run", page.Text("#may-have-run"))
	page.Inspect("may-have-run")
	page.Visit(s.URL + "/admin/")
	require.Contains(t, page.Text(".banner:not([hidden])"), banner)
	page.Inspect("restore-banner")
	page.Follow(".banner:not([hidden]) button")

	require.NotContains(t, ada.Get("/admin/").Want(http.StatusOK).Body, banner)
	s.Admin.Post("/api/v1/restores/1/dismiss", "").Want(http.StatusNoContent)
	require.Equal(t, 1, s.Count("events WHERE type = 'restore_dismissed' AND actor_name = 'dana@example.com'"))
	require.Equal(t, 1, s.Count("events WHERE type = 'restore_dismissed'"))
	require.NotZero(t, s.restores()[0].DismissedAt)
}
