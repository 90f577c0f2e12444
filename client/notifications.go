package client

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// NotificationChannelList names the channels that are set up.
type NotificationChannelList struct {
	Items []string `json:"items" doc:"The channels' names, such as email, slack and webhook."`
}

// NotificationChoices is how a person wants to be told about requests.
type NotificationChoices struct {
	Email          bool `json:"email" doc:"Whether the person is told by email."`
	DirectMessages bool `json:"direct_messages" doc:"Whether the person is told by direct message."`
}

// NotificationChange changes some choices. One that is left out stays as it is.
type NotificationChange struct {
	Email          *bool `json:"email,omitzero" doc:"Turns email on or off. If it is left out, the choice stays."`
	DirectMessages *bool `json:"direct_messages,omitzero" doc:"Turns direct messages on or off. If it is left out, the choice stays."`
}

// TestNotification is what became of one channel's test message.
type TestNotification struct {
	Channel string `json:"channel" doc:"The channel that was tried."`
	Sent    bool   `json:"sent" doc:"Whether the channel accepted the message."`
	Detail  string `json:"detail,omitzero" doc:"Why it was not sent."`
}

// TestNotificationList has an entry for each configured channel that reaches people.
type TestNotificationList struct {
	Items []TestNotification `json:"items" doc:"A result for each channel that was tried."`
}

// FailedNotification is a message or a webhook that has not got through.
type FailedNotification struct {
	ID            string    `json:"id" doc:"The failure's ID, by which it is retried."`
	Channel       string    `json:"channel" doc:"The channel that it was for."`
	Task          string    `json:"task" doc:"The name of the channel's job that failed."`
	ApprovalID    string    `json:"approval_id,omitzero" doc:"The approval that it was about."`
	Client        string    `json:"client,omitzero" doc:"The client that made the request."`
	Event         string    `json:"event,omitzero" doc:"The type of event that a webhook was to report."`
	Blocked       string    `json:"blocked,omitzero" doc:"Why a retry would send nothing now, such as a channel that is off."`
	Error         string    `json:"error" doc:"Why the latest attempt failed."`
	Attempts      int       `json:"attempts" doc:"How many times it has been tried."`
	QueuedAt      time.Time `json:"queued_at" doc:"When it was first queued."`
	FailedAt      time.Time `json:"failed_at" doc:"When the latest attempt failed."`
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero" doc:"When it is tried again. Absent once the portal has given up."`
}

// FailedNotificationList is one page of failures, newest first.
type FailedNotificationList struct {
	Items      []FailedNotification `json:"items" doc:"The failures on this page, newest first."`
	NextCursor *string              `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// RetriedNotifications counts the failures that were queued again.
type RetriedNotifications struct {
	Count int `json:"count" doc:"How many failures were queued again."`
}

// NotificationChannels names the channels that are set up.
func (c *Client) NotificationChannels(ctx context.Context) ([]string, error) {
	list, err := send[NotificationChannelList](ctx, c, request{method: http.MethodGet, path: "/notifications/channels"})
	return list.Items, err
}

// NotificationChoices reads the calling person's choices.
func (c *Client) NotificationChoices(ctx context.Context) (NotificationChoices, error) {
	return send[NotificationChoices](ctx, c, request{method: http.MethodGet, path: "/notifications/choices"})
}

// ChooseNotifications changes the calling person's choices.
func (c *Client) ChooseNotifications(ctx context.Context, change NotificationChange) (NotificationChoices, error) {
	return send[NotificationChoices](ctx, c, request{method: http.MethodPatch, path: "/notifications/choices", body: change})
}

// SendTestNotification sends the calling person a message through each channel.
func (c *Client) SendTestNotification(ctx context.Context) ([]TestNotification, error) {
	list, err := send[TestNotificationList](ctx, c, request{method: http.MethodPost, path: "/notifications/test", wait: longestWait})
	return list.Items, err
}

// FailedNotifications lists one page of failures. cursor is empty, or the NextCursor of the page before. Admins only.
func (c *Client) FailedNotifications(ctx context.Context, cursor string) (FailedNotificationList, error) {
	return send[FailedNotificationList](ctx, c, request{method: http.MethodGet, path: "/notifications/failures", query: map[string]string{"cursor": cursor}})
}

// RetryNotification sends a failed notification again now. One that is Blocked is refused as a conflict. Admins only.
func (c *Client) RetryNotification(ctx context.Context, id string) error {
	_, err := send[nothing](ctx, c, request{method: http.MethodPost, path: "/notifications/failures/" + url.PathEscape(id) + "/retry"})
	return err
}

// RetryNotifications sends every failed notification that is not Blocked again now, and counts them. Admins only.
func (c *Client) RetryNotifications(ctx context.Context) (int, error) {
	retried, err := send[RetriedNotifications](ctx, c, request{method: http.MethodPost, path: "/notifications/failures/retry"})
	return retried.Count, err
}
