package page

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/auth"
)

var titles = map[int]string{
	http.StatusUnauthorized:       "Sign in to go on",
	http.StatusForbidden:          "That is not allowed",
	http.StatusNotFound:           "Not found",
	http.StatusServiceUnavailable: "The portal is having trouble",
}

var errSessionEnded = problem.New(problem.Unauthenticated, "Nothing was changed. Sign in, then send the form again.")

// Problem shows a failure as a page of its own, with the form that met it.
func Problem(c echo.Context, shown *problem.Error) error {
	status := shown.Code.Status()
	title := cmp.Or(titles[status], "That did not work")
	failure, destination := ui.Failure{Detail: shown.Detail, Form: sentForm(c)}, auth.Destination(c.Request())
	if shown.Code == problem.Unavailable {
		// The problem's own words are for an agent.
		failure.Detail = "This could not be completed. Try again shortly, and check whether a change that you were making was recorded."
		failure.Reference = c.Response().Header().Get(echo.HeaderXRequestID)
	}
	if form := failure.Form; form != nil {
		destination = form.Page
		mayPassLater := status == http.StatusUnauthorized || status == http.StatusServiceUnavailable || errors.Is(shown, errEffectUnknown)
		failure.SendAgain = mayPassLater && form.Action != "" && !form.Kept
		if status == http.StatusUnauthorized {
			title = "Your session has ended"
		}
	}
	if status == http.StatusUnauthorized || shown.Code == problem.AuthorityUnverified || strings.HasPrefix(c.Path(), "/auth/") {
		failure.SignInURL = auth.LoginURL(destination)
	}
	return Render(c, status, ui.Problem(layout(c, title, ""), failure))
}
