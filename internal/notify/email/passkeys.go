package email

import (
	"context"

	"github.com/countersign-portal/countersign/internal/notify"
)

// TellOfPasskeys tells a person that their passkeys have changed.
func (c Channel) TellOfPasskeys(ctx context.Context, owner notify.Recipient, news notify.PasskeyNews) error {
	if owner.Email == "" {
		return nil
	}
	return c.send(ctx, owner.Email, "passkeys."+news.ID, letter{
		heading: heading{"Your passkeys", warn}, Subject: "Countersign: " + news.Title, Title: news.Title, Lead: news.Text,
		Footer: "You are getting this because a passkey can approve in your name.", PageURL: c.Links.Passkeys(),
	})
}
