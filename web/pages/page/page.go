// Package page is what every page's handler needs: who is signed in, their form, and a way to answer.
package page

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/problem"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/auth"
)

const (
	// Room for 1 MiB of text, every byte of it percent-encoded.
	maxFormBytes = 4 << 20
	// stopPolling is the status by which htmx is told to ask no more.
	stopPolling = 286
	viewerKey   = "viewer"
)

// Visit is a request from a person with a browser session. Caller.Person is never nil.
type Visit struct {
	echo.Context
	Ctx    context.Context
	Caller identity.Caller
	// Banners go above the page's content.
	Banners []templ.Component
	notes   notes
}

// SignedIn runs handle for a person with a browser session, and has anyone else sign in and come back.
// A form names the page to come back to in the field "return"; without one, it is the referrer.
func SignedIn(signIn *auth.Handler, handle func(*Visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		r.Body = http.MaxBytesReader(c.Response(), r.Body, maxFormBytes)
		if r.ParseForm() != nil {
			return problem.New(problem.Malformed, "The form or the address is damaged, or larger than %d MiB. Nothing was changed.", maxFormBytes>>20)
		}
		notes := notes{secure: signIn.SecureCookies()}
		caller, err := signIn.Identify(r)
		switch {
		case problem.Is(err, problem.Unauthenticated):
			return askToSignIn(c, notes)
		case err != nil:
			return err
		case !caller.Session:
			// A token that could use the forms would get past a rule that allows only the web channel.
			return problem.New(problem.Forbidden, "Pages need a browser session. Keys and tokens work under /api/v1.")
		}
		c.Set(viewerKey, &ui.Viewer{Name: cmp.Or(caller.Person.Name, caller.Person.Email), SeesAll: caller.SeesAll(), Admin: caller.Admin})
		return handle(&Visit{Context: c, Ctx: r.Context(), Caller: caller, notes: notes})
	}
}

// askToSignIn redirects only a page load: neither a form nor a script may follow a redirect to the provider.
func askToSignIn(c echo.Context, notes notes) error {
	r := c.Request()
	switch {
	case isPartial(c):
		c.Response().Header().Set("HX-Retarget", "#session")
		c.Response().Header().Set("HX-Reswap", "innerHTML")
		return Render(c, stopPolling, ui.UpdatesStopped(auth.LoginURL(referrer(r))))
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return c.Redirect(http.StatusFound, auth.LoginURL(r.URL.RequestURI()))
	default:
		back, reason := cmp.Or(field(c, "return"), referrer(r)), reasonOf(c)
		notes.keepDraft(c, back, reason)
		// A draft of the policy is too long for a cookie, so it is only shown, to be copied.
		return Render(c, http.StatusUnauthorized, ui.SessionEnded(auth.LoginURL(back), cmp.Or(reason, field(c, "source"))))
	}
}

func referrer(r *http.Request) string {
	from, err := url.Parse(r.Referer())
	if err != nil {
		return "/"
	}
	return from.RequestURI()
}

// Layout is the frame of a page for this person.
func (v *Visit) Layout(title string, section ui.Section) ui.Layout {
	frame := layout(v, title, section)
	frame.Banners = v.Banners
	return frame
}

func layout(c echo.Context, title string, section ui.Section) ui.Layout {
	viewer, _ := c.Get(viewerKey).(*ui.Viewer)
	return ui.Layout{Title: title, Section: section, Viewer: viewer}
}

// Partial reports whether htmx is asking for part of a page.
func (v *Visit) Partial() bool { return isPartial(v) }

func isPartial(c echo.Context) bool { return c.Request().Header.Get("HX-Request") == "true" }

// Field is a posted field, trimmed, with the browser's line ends made plain.
func (v *Visit) Field(name string) string { return field(v, name) }

func field(c echo.Context, name string) string {
	return strings.TrimSpace(strings.ReplaceAll(c.Request().PostForm.Get(name), "\r\n", "\n"))
}

// Reason is the form's ticked presets and typed reason, as one text.
func (v *Visit) Reason() string { return reasonOf(v) }

func reasonOf(c echo.Context) string {
	reasons := slices.Clone(c.Request().PostForm["preset"])
	if typed := field(c, "reason"); typed != "" {
		reasons = append(reasons, typed)
	}
	return strings.Join(reasons, ". ")
}

// Show answers 200 with a component.
func (v *Visit) Show(component templ.Component) error { return Render(v, http.StatusOK, component) }

// SeeOther sends the browser on after a form.
func (v *Visit) SeeOther(path string) error { return v.Redirect(http.StatusSeeOther, path) }

// Render sends a component whole or not at all, so that a failure cannot pass for a shorter request.
func Render(c echo.Context, status int, component templ.Component) error {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := component.Render(c.Request().Context(), buffer); err != nil {
		return err
	}
	return c.HTMLBlob(status, buffer.Bytes())
}
