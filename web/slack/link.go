package slack

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/notify/slacklink"
	"github.com/countersign-portal/countersign/templates/slackpage"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// RegisterLinking adds the link-your-account page. Only its POST changes anything.
func RegisterLinking(e *echo.Echo, site *page.Site, links *slacklink.Links) {
	const path = slacklink.OfferPath + ":token"
	e.GET(path, site.SignedIn(func(v *page.Visit) error {
		proposal, err := links.Review(v.Ctx, v.Caller, v.Param("token"))
		if err != nil {
			return err
		}
		return v.Show(slackpage.Confirm(v.Layout("Link this Slack account to you?", ""), proposal, cmp.Or(v.Caller.Person.Email, v.Caller.Person.Name)))
	}))
	e.POST(path, site.SignedIn(func(v *page.Visit) error {
		proposal, err := links.Confirm(v.Ctx, v.Caller, v.Param("token"), v.Field("mine") == "yes")
		if err != nil {
			return err
		}
		return v.Show(slackpage.Linked(v.Layout("Your Slack account is linked", ""), proposal.Account))
	}))
}
