package page

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/pages/submission"
)

const (
	// draftCookie holds the key to a draft, and is sent only to the draft's page.
	draftCookie = "countersign_draft"
	sentFormKey = "form"
)

// noteSentForm lets any page that reports a failure give the form back.
func noteSentForm(c echo.Context) {
	r := c.Request()
	c.Set(sentFormKey, &ui.SentForm{
		Action: r.URL.RequestURI(), Page: auth.LocalPath(cmp.Or(field(c, "return"), r.URL.RequestURI())), Fields: maps.Clone(r.PostForm),
	})
}

// sentForm is nil unless the request is a form from one of the portal's own pages.
func sentForm(c echo.Context) *ui.SentForm {
	form, _ := c.Get(sentFormKey).(*ui.SentForm)
	return form
}

func pathOf(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path
}

// keepDraft carries the sent form across a sign-in, if it has typed text. Only its author gets it back.
func (s *Site) keepDraft(c echo.Context, author string) {
	form, random := sentForm(c), secret.Random()
	if len(ui.TypedIn(form.Fields)) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), recordTimeout)
	defer cancel()
	key, err := submission.NewKey(random, author, pathOf(form.Page))
	if err == nil {
		form.Kept, err = s.Forms.KeepDraft(ctx, key, form.Fields)
	}
	if err != nil {
		// The answer still holds the form.
		s.Log.WarnContext(ctx, "could not keep a draft", "error", err)
	}
	if form.Kept {
		s.notes().set(c, draftCookie, pathOf(form.Page), random, int(submission.DraftLifetime.Seconds()))
	}
}

// dropDraft keeps an earlier draft from coming back after a later form from its page has been answered.
func (s *Site) dropDraft(c echo.Context) {
	if _, err := c.Cookie(draftCookie); err == nil {
		s.notes().set(c, draftCookie, pathOf(sentForm(c).Page), "", -1)
	}
}

// TakeDraft returns, once, the fields of the form that this page sent when a sign-in was needed, or nil.
// The caller puts them back in the form. A Layout made after this has a banner that says so.
func (v *Visit) TakeDraft() (url.Values, error) {
	random := v.site.notes().read(v, draftCookie)
	if random == "" || v.Partial() {
		return nil, nil
	}
	path := v.Request().URL.EscapedPath()
	key, err := submission.NewKey(random, v.Caller.Person.PersonID, path)
	if err != nil {
		return nil, err
	}
	fields, err := v.site.Forms.TakeDraft(v.Ctx, key)
	if err != nil || fields == nil {
		return nil, err
	}
	v.site.notes().set(v, draftCookie, path, "", -1)
	v.Set(sentFormKey, &ui.SentForm{Page: path, Fields: fields})
	v.Banners = append(v.Banners, ui.DraftRestored())
	return fields, nil
}
