package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/notify"
)

func (s *server) notificationRoutes() {
	const tag = "Notifications"
	route(s, operation{
		id: "listNotificationChannels", method: http.MethodGet, path: "/notifications/channels", tag: tag, summary: "List the channels that are set up",
		description: "Any caller may ask.",
	}, func(*request, nothing) (client.NotificationChannelList, error) {
		return client.NotificationChannelList{Items: s.Notify.QueueNames()}, nil
	})
	route(s, operation{
		id: "getNotificationChoices", method: http.MethodGet, path: "/notifications/choices", tag: tag, summary: "Read the caller's own choices",
		description: "For people only. It says whether they are told by email and by direct message.",
	}, func(r *request, _ nothing) (client.NotificationChoices, error) {
		chosen, err := s.Notify.Choices(r.ctx, r.caller)
		return client.NotificationChoices(chosen), err
	})
	routeWithBody(s, operation{
		id: "chooseNotifications", method: http.MethodPatch, path: "/notifications/choices", tag: tag,
		description: "For people only. It applies to messages that are already queued too.",
		summary:     "Turn the caller's own email or direct messages on or off",
	}, func(r *request, _ nothing, in client.NotificationChange) (client.NotificationChoices, error) {
		chosen, err := s.Notify.Choose(r.ctx, r.caller, in.Email, in.DirectMessages)
		return client.NotificationChoices(chosen), err
	})
	route(s, operation{
		id: "sendTestNotification", method: http.MethodPost, path: "/notifications/test", tag: tag,
		description: "For people only, whatever they have turned off. A channel that reaches only rooms is tried only for an admin.",
		summary:     "Send the caller a test message through each channel",
	}, func(r *request, _ nothing) (client.TestNotificationList, error) {
		results, err := s.Notify.SendTest(r.ctx, r.caller)
		return client.TestNotificationList{Items: convertAll(results, showTestResult)}, err
	})
	route(s, operation{
		id: "listFailedNotifications", method: http.MethodGet, path: "/notifications/failures", tag: tag,
		summary: "List notifications that have not got through", description: adminsOnly,
	}, func(r *request, p paged) (client.FailedNotificationList, error) {
		page, next, err := s.Notify.Failures(r.ctx, r.caller, p.Cursor)
		return client.FailedNotificationList{Items: convertAll(page, showFailure), NextCursor: nextCursor(next)}, err
	})
	route(s, operation{
		id: "retryNotification", method: http.MethodPost, path: "/notifications/failures/{id}/retry", tag: tag, status: http.StatusNoContent,
		summary: "Send a failed notification again", description: adminsOnly + " One that is blocked gets 409, with the reason.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Notify.Retry(r.ctx, r.caller, p.ID)
	})
	route(s, operation{
		id: "retryNotifications", method: http.MethodPost, path: "/notifications/failures/retry", tag: tag,
		summary: "Send every failed notification again", description: adminsOnly + " Those that are blocked stay listed, and are not counted.",
	}, func(r *request, _ nothing) (client.RetriedNotifications, error) {
		count, err := s.Notify.RetryAll(r.ctx, r.caller)
		return client.RetriedNotifications{Count: count}, err
	})
}

func showTestResult(result notify.TestResult) client.TestNotification {
	return client.TestNotification{Channel: result.Channel, Sent: result.Sent, Detail: result.Detail}
}

func showFailure(f notify.Failure) client.FailedNotification {
	return client.FailedNotification{
		ID: f.ID, Channel: f.Channel, Task: f.Task, ApprovalID: f.ApprovalID, Error: f.Error, Attempts: f.Attempts,
		Client: f.Client, Event: string(f.Event), Blocked: f.Blocked,
		QueuedAt: f.QueuedAt.UTC(), FailedAt: f.FailedAt.UTC(), NextAttemptAt: utc(f.NextAttemptAt),
	}
}
