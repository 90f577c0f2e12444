package doctor

import (
	"context"
	"strings"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/notify/email"
	"github.com/countersign-portal/countersign/internal/notify/slack"
)

func checkSlack(ctx context.Context, settings app.Settings) []finding {
	const subject = "Slack"
	if settings.Slack.BotToken == "" {
		return []finding{{fine, subject, "not set up", ""}}
	}
	workspace, err := slack.Check(ctx, settings.Slack.Config())
	if err != nil {
		return []finding{{broken, subject, err.Error(), "Check PORTAL_SLACK_BOT_TOKEN, and that the app matches `portal slack manifest`."}}
	}
	return []finding{{fine, subject, "the token works in " + workspace + ", with every scope that is needed", ""}}
}

func checkEmail(ctx context.Context, settings app.Settings) []finding {
	const subject = "SMTP"
	if strings.TrimSpace(settings.SMTP.URL) == "" {
		return []finding{{fine, subject, "not set up", ""}}
	}
	server, err := email.ParseServer(settings.SMTP.URL)
	if err == nil {
		err = server.Probe(ctx)
	}
	if err != nil {
		return []finding{{broken, subject, err.Error(), "Check the host, port, user and password in PORTAL_SMTP_URL."}}
	}
	return []finding{{fine, subject, "the server accepted the connection", ""}}
}
