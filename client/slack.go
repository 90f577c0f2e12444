package client

import (
	"context"
	"net/http"
	"time"
)

// SlackLink is the Slack account that acts for a person.
type SlackLink struct {
	UserID   string    `json:"user_id" doc:"Slack's ID for the account."`
	Name     string    `json:"name" doc:"The account's name in Slack."`
	Email    string    `json:"email" doc:"The account's email address in Slack."`
	Method   string    `json:"method" doc:"How it was linked: email if the addresses matched, or confirmed if the person linked it themselves."`
	LinkedAt time.Time `json:"linked_at" doc:"When it was linked."`
}

// SlackLink returns a person's link. personID is "me" for the caller; anyone else's takes an admin.
func (c *Client) SlackLink(ctx context.Context, personID string) (SlackLink, error) {
	return send[SlackLink](ctx, c, request{method: http.MethodGet, path: slackLinkPath(personID)})
}

// RemoveSlackLink stops any Slack account from acting for a person until they link one again.
func (c *Client) RemoveSlackLink(ctx context.Context, personID string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodDelete, path: slackLinkPath(personID)})
	return err
}

// MatchSlackByEmail lets a person whose link was removed be found in Slack by their address again.
func (c *Client) MatchSlackByEmail(ctx context.Context, personID string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: slackLinkPath(personID) + "/match-by-email"})
	return err
}

func slackLinkPath(personID string) string { return personPath(personID) + "/slack-link" }
