package doctor_test

import (
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/app/doctor"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestEveryBadSettingIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	settings, err := app.DefaultSettings()
	require.NoError(t, err)
	settings.SMTP.URL, settings.Slack.Channel, settings.Retention, settings.RateLimit = "mail", "C0123456", "6m", 0
	_, refusedStart := app.Start(t.Context(), settings, slog.New(slog.DiscardHandler))
	for _, err := range []error{refusedStart, doctor.Run(t.Context(), settings, io.Discard)} {
		require.Error(t, err)
		var named []string
		for line := range strings.Lines(err.Error()) {
			variable, _, _ := strings.Cut(line, ":")
			named = append(named, strings.TrimPrefix(variable, "PORTAL_"))
		}
		require.ElementsMatch(t, []string{
			"SECRET_KEY", "OIDC_ISSUER", "OIDC_CLIENT_ID", "SMTP_URL", "SMTP_FROM", "SLACK_BOT_TOKEN", "SLACK_SIGNING_SECRET", "RETENTION", "RATE_LIMIT",
		}, named)
	}
}

func TestAPortalWithNoAdminSaysSoAsItStarts(t *testing.T) {
	t.Parallel()
	const warning = "PORTAL_ADMINS is not set"
	portal := portaltest.Start(t)
	require.NotContains(t, portal.Log.String(), warning)
	require.Contains(t, portal.Replica(func(s *app.Settings) { s.Admins = []string{" "} }).Log.String(), warning)
}

func TestTheDoctorNamesEachFaultAndItsFix(t *testing.T) {
	t.Parallel()
	workspace, underScoped, mail, deadMail := slacktest.Start(), slacktest.Start(), mailpit.Start(t), mailpit.Start(t)
	t.Cleanup(workspace.Close)
	t.Cleanup(underScoped.Close)
	underScoped.SetScopes("chat:write", "users:read")
	deadMail.Down.Store(true)
	sound := portaltest.Start(t).Settings
	sound.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
	sound.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, APIURL: workspace.APIURL()}

	const password = "hunter2hunter2"
	for name, test := range map[string]struct {
		change func(*app.Settings)
		want   string
	}{
		"nothing":      {func(*app.Settings) {}, `(?s)warn +database +commits are not synced.*ok +issuer.*ok +client.*ok +redirect.*ok +Slack +the token.*ok +SMTP +the server`},
		"no database":  {func(s *app.Settings) { s.DatabaseURL = "" }, `warn +database +none is set`},
		"no admins":    {func(s *app.Settings) { s.Admins = nil }, `warn +admins .*\n +Set PORTAL_ADMINS`},
		"database":     {func(s *app.Settings) { s.DatabaseURL = "postgres://portal:" + password + "@" + deadMail.Address }, `FAIL +database .*\n +Check PORTAL_DATABASE_URL`},
		"standby":      {func(s *app.Settings) { s.DatabaseURL += "&default_transaction_read_only=on" }, `FAIL +database +it is read-only`},
		"issuer":       {func(s *app.Settings) { s.OIDC.Issuer += "/" }, `FAIL +issuer .*did not match.*\n +Set PORTAL_OIDC_ISSUER`},
		"secret":       {func(s *app.Settings) { s.OIDC.ClientSecret = password }, `FAIL +client .*invalid_client`},
		"redirect URL": {func(s *app.Settings) { s.URL = "https://other.example" }, `FAIL +redirect URL .*\n +Register https://other.example/auth/callback`},
		"scope":        {func(s *app.Settings) { s.OIDC.Scopes = []string{"roles"} }, `FAIL +redirect URL .*invalid_scope`},
		"Slack token":  {func(s *app.Settings) { s.Slack.BotToken = "xoxb-" + password }, `FAIL +Slack .*invalid_auth`},
		"Slack scopes": {func(s *app.Settings) { s.Slack.APIURL = underScoped.APIURL() }, `FAIL +Slack .*lacks users:read.email`},
		"SMTP":         {func(s *app.Settings) { s.SMTP.URL = "smtp://me:" + password + "@" + deadMail.Address }, `FAIL +SMTP .*\n +Check .*PORTAL_SMTP_URL`},
	} {
		t.Run(name, func(t *testing.T) {
			settings, out := sound, &strings.Builder{}
			test.change(&settings)
			err := doctor.Run(t.Context(), settings, out)
			require.Regexp(t, test.want, out.String())
			require.Equal(t, strings.Count(test.want, "FAIL"), strings.Count(out.String(), "FAIL"), out.String())
			require.Equal(t, strings.Contains(test.want, "FAIL"), err != nil)
			require.NotContains(t, out.String(), password)
		})
	}
	require.Empty(t, mail.Messages())
	require.Zero(t, workspace.Calls("chat.postMessage"))
}
