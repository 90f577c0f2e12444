package admin

import (
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/admin/notifications"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

const afterRetry = "One that fails comes back here. A message to people is dropped if its request no longer calls for it."

func (p *pages) notificationRoutes() {
	p.settingsForAdmins("/notifications", page.Settings{Show: p.showNotifications, Actions: map[string]page.Action{
		notifications.SendTest: {Answer: p.sendTest},
		notifications.Retry: {Done: "The notification is queued again. " + afterRetry, Change: func(v *page.Visit) error {
			return p.Notify.Retry(v.Ctx, v.Caller, v.Field("target"))
		}},
		notifications.RetryAll: {Done: "The notifications that can be sent are queued again. " + afterRetry, Change: func(v *page.Visit) error {
			count, err := p.Notify.RetryAll(v.Ctx, v.Caller)
			if err == nil && count == 0 {
				return problem.New(problem.Conflict, "Nothing was sent: no failed notification can be retried now.")
			}
			return err
		}},
	}})
}

func (p *pages) sendTest(v *page.Visit) (settings.Feedback, error) {
	results, err := p.Notify.SendTest(v.Ctx, v.Caller)
	return settings.Feedback{Tested: results}, err
}

func (p *pages) showNotifications(v *page.Visit, feedback settings.Feedback) (err error) {
	view := notifications.View{
		Layout: v.Layout("Notifications", ui.Admin), Feedback: feedback, Channels: p.Notify.Channels(), Cursor: v.QueryParam("cursor"),
	}
	if view.Failures, view.NextCursor, err = p.Notify.Failures(v.Ctx, v.Caller, view.Cursor); err != nil {
		return err
	}
	if view.Webhooks, err = p.Webhooks.List(v.Ctx, v.Caller); err != nil {
		return err
	}
	return page.Render(v, feedback.Status(), notifications.Page(view))
}
