package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/link"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// RegisterLinks serves signed links. They only show: the page's form posts to the request's own address, so a
// link can give no authority, and a mail scanner that opens one spends nothing.
func (p *Pages) RegisterLinks(e *echo.Echo, site *page.Site, links notify.Links) {
	e.Match([]string{http.MethodGet, http.MethodHead}, notify.LinkPath+"*", func(c echo.Context) error {
		signed, err := links.Verify(c.Param("*"))
		if err != nil {
			return page.Render(c, http.StatusNotFound, link.Damaged())
		}
		now, err := p.reviews.Now(c.Request().Context())
		if err != nil {
			return err
		}
		if !now.Before(signed.ExpiresAt) {
			return page.Render(c, http.StatusGone, link.Expired(signed.ApprovalID))
		}
		return site.SignedIn(func(v *page.Visit) error { return p.follow(v, signed) })(c)
	})
}

func (p *Pages) follow(v *page.Visit, signed notify.Link) error {
	a, err := p.reviews.Get(v.Ctx, v.Caller, signed.ApprovalID)
	switch {
	case problem.Is(err, problem.NotFound):
		return errNoRequest
	case err != nil:
		return err
	case a.Hash != signed.OperationHash:
		return page.Render(v, http.StatusNotFound, link.Damaged())
	}
	return p.ShowRequest(v, a.ID, signed.Choice)
}
