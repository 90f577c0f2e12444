package email

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// TellOfKeyExpiry tells an admin that a key in use is about to stop working.
func (c Channel) TellOfKeyExpiry(ctx context.Context, address string, key notify.ExpiringKey) error {
	title := "A key of " + visible.Line(key.Client) + " expires soon"
	content := letter{
		heading: heading{"Action needed", bad}, Subject: "Action needed: " + title, Title: title,
		Lead: fmt.Sprintf("The key %s… is in use, and stops working on %s. If it is still needed, rotate it and give the new key a later end.",
			key.Prefix, key.ExpiresAt.UTC().Format("2 Jan 2006 at 15:04 UTC")),
		Footer: "You are getting this because you are an admin.", PageURL: c.Links.URL + "/admin/clients/" + key.ClientID,
	}
	return c.send(ctx, address, fmt.Sprintf("key.%s.%x", key.ID, sha256.Sum256([]byte(address))), content)
}
