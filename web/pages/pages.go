// Package pages serves the approver's pages: the lists of requests, each request with its forms, and the activity.
package pages

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/static"
	"github.com/countersign-portal/countersign/templates/outcome"
	"github.com/countersign-portal/countersign/templates/remembered"
	"github.com/countersign-portal/countersign/templates/request"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// Pages holds the handlers.
type Pages struct{ reviews *review.Service }

// Register adds the routes, and those of the static files.
func Register(e *echo.Echo, site *page.Site, reviews *review.Service) *Pages {
	p := &Pages{reviews: reviews}
	get := func(path string, handle func(*page.Visit) error) { e.GET(path, site.SignedIn(handle)) }
	post := func(path string, handle func(*page.Visit) error) { e.POST(path, site.SignedIn(handle)) }

	static.Register(e)
	e.GET(auth.SignedOutPath, func(c echo.Context) error { return page.Render(c, http.StatusOK, ui.SignedOut()) })
	get(string(ui.Inbox), p.inbox)
	get(string(ui.History), p.history)
	get(string(ui.ForMe), p.forMe)
	get(request.SeveralPath, p.several)
	post(request.SeveralPath, p.decideSeveral)
	get(outcome.Path, p.outcomes)
	post(outcome.Path, p.settleListed)
	get(remembered.Path, p.remembered)
	post(remembered.Path, p.endRemembered)
	get(string(ui.Activity), p.activity)
	get(string(ui.Activity)+"/:id", p.call)
	post(string(ui.Activity)+"/:id", p.settleCall)
	get(ui.RunsPath+"*", p.run)
	get("/approvals/:id", p.request)
	get("/approvals/:id/next", p.neighbour(1))
	get("/approvals/:id/previous", p.neighbour(-1))
	post("/approvals/:id/decisions", p.decide)
	get("/approvals/:id/amend", p.amendForm)
	post("/approvals/:id/amend", p.amend)
	post("/approvals/:id/comments", p.comment)
	post("/approvals/:id/cancel", p.cancel)
	post("/approvals/:id/lift-denial", p.liftDenial)
	post("/approvals/:id/reveal", p.reveal)
	post("/approvals/:id/outcome", p.settle)
	return p
}

// versionOf digests all that can change in approvals, so that a poll that finds nothing new is answered with nothing.
func versionOf(approvals ...*approval.Approval) string {
	var state []byte
	for _, a := range approvals {
		state = fmt.Appendln(state, a.ID, a.Status, a.Requirement.PolicyVersion, a.Used.Count, a.Used.OpenMembers, a.DenialLifted(), a.DenialLapsed)
		if a.Requirement.HasPath() {
			progress := a.Progress()
			state = fmt.Appendln(state, progress.Stage(), progress.EscalatedTo())
		}
		for _, use := range a.Requirement.Limits {
			state = fmt.Appendln(state, use.Used, use.Max)
		}
		for _, decision := range a.Decisions {
			state = fmt.Appendln(state, decision.DecidedAt.UnixMicro())
		}
		for _, execution := range a.Executions {
			state = fmt.Appendln(state, execution.Status, execution.Reference, execution.Detail)
		}
	}
	return digest(state)
}

func digest(state []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(state)) }

func unchanged(v *page.Visit, version string) bool {
	return v.Partial() && v.QueryParam("seen") == version
}
