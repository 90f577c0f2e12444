package slack

import (
	"context"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/slack/slackcard"
)

// TellOfPasskeys tells a person that their passkeys have changed, if they have a linked account.
func (s *App) TellOfPasskeys(ctx context.Context, owner notify.Recipient, news notify.PasskeyNews) error {
	userID, err := s.userOf(ctx, owner.Authority)
	if err != nil || userID == "" {
		return err
	}
	_, _, err = s.forJobs.PostMessageContext(ctx, userID, content(slackcard.Notice(news.Text, "See your passkeys", s.Hub.Links.Passkeys())))
	return explain("post to "+userID, err)
}
