package slack

import (
	"context"
	"errors"
	"net/url"

	slackapi "github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/notify/slack/slackcard"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func isRefusal(err error) bool {
	_, unlinked := errors.AsType[unlinkedError](err)
	_, known := problem.From(err)
	return unlinked || known
}

// refuse explains why a click did nothing.
func (s *App) refuse(c click, err error) {
	if unlinked, ok := errors.AsType[unlinkedError](err); ok {
		s.tell(c, slackcard.Notice(unlinked.Error(), "Link your account", unlinked.offerURL))
		return
	}
	text := "The portal could not confirm your decision. Press the button again; it will count only once."
	if shown, known := problem.From(err); known {
		text = "Your click changed nothing. " + shown.Detail
	} else {
		s.Log.Error("could not record a Slack click", "approval_id", c.Subject.ApprovalID, "slack_user_id", c.UserID, "error", err)
	}
	s.tell(c, slackcard.Notice(text, "Open in the portal", s.Hub.Links.Page(url.PathEscape(c.Subject.ApprovalID))))
}

// tell shows the person who clicked a message that nobody else sees. It needs no database. A response_url lapses,
// and a deny dialog can stay open for longer, so a direct message stands in.
func (s *App) tell(c click, words slackcard.Message) {
	err := slackapi.PostWebhookCustomHTTPContext(context.Background(), c.ResponseURL, httpClient, &slackapi.WebhookMessage{
		Text: words.Text, Blocks: &slackapi.Blocks{BlockSet: words.Blocks}, ResponseType: slackapi.ResponseTypeEphemeral,
		UnfurlLinks: new(false), UnfurlMedia: new(false),
	})
	if err == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if _, _, err = s.forClicks.PostMessageContext(ctx, c.UserID, content(words)); err != nil {
		s.Log.Warn("could not answer a Slack click", "approval_id", c.Subject.ApprovalID, "error", explain("post to "+c.UserID, err))
	}
}
