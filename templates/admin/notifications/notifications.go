// Package notifications is the admin's page of channels and of what they failed to send.
package notifications

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/webhook"
	"github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
)

// What the forms ask for.
const (
	SendTest = "send-test"
	Retry    = "retry"
	RetryAll = "retry-all"
)

const address = string(admin.Notifications)

// View is the page.
type View struct {
	Layout             ui.Layout
	Feedback           settings.Feedback
	Channels           []notify.ChannelState
	Webhooks           []webhook.Webhook
	Failures           []notify.Failure
	Cursor, NextCursor string
}

func (v View) hasChannel() bool {
	return slices.ContainsFunc(v.Channels, func(c notify.ChannelState) bool { return c.On })
}

// troubled lists the webhooks whose calls are not getting through.
func (v View) troubled() []webhook.Webhook {
	return slices.DeleteFunc(slices.Clone(v.Webhooks), func(hook webhook.Webhook) bool { return hook.DisabledAt == nil && hook.FailingSince == nil })
}

// canRetry is false only when this page is the whole list, and all of it is blocked.
func (v View) canRetry() bool {
	return v.Cursor+v.NextCursor != "" || slices.ContainsFunc(v.Failures, func(f notify.Failure) bool { return f.Blocked == "" })
}

func (v View) pages() (first, next string) {
	if v.Cursor != "" {
		first = address
	}
	if v.NextCursor != "" {
		next = address + "?cursor=" + v.NextCursor
	}
	return first, next
}
