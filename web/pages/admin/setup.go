package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/templates/admin"
	"github.com/countersign-portal/countersign/templates/admin/checklist"
	"github.com/countersign-portal/countersign/templates/admin/notifications"
	"github.com/countersign-portal/countersign/templates/settings"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

func (p *pages) setupRoutes() {
	p.echo.GET("/admin", func(c echo.Context) error { return c.Redirect(http.StatusFound, string(admin.Setup)) })
	p.settingsForAdmins("/", page.Settings{Show: p.showChecklist, Actions: map[string]page.Action{notifications.SendTest: {Answer: p.sendTest}}})
}

func (p *pages) showChecklist(v *page.Visit, feedback settings.Feedback) error {
	list, err := p.Administration.Checklist(v.Ctx, v.Caller)
	if err != nil {
		return err
	}
	tests, err := p.Notify.LastTests(v.Ctx, v.Caller)
	if err != nil {
		return err
	}
	view := checklist.View{Layout: v.Layout("Set-up", ui.Admin), Feedback: feedback, Checklist: list, Tests: tests, URL: p.URL}
	return page.Render(v, feedback.Status(), checklist.Page(view))
}
