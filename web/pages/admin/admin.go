// Package admin serves the pages under /admin/.
package admin

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/web/backend"
	"github.com/countersign-portal/countersign/web/pages/page"
)

type pages struct {
	backend.Services
	echo *echo.Echo
	site *page.Site
}

// Register adds the routes.
func Register(e *echo.Echo, site *page.Site, services backend.Services) {
	p := &pages{Services: services, echo: e, site: site}
	p.setupRoutes()
	p.restoreRoutes()
	p.policyRoutes()
	p.roleRoutes()
	p.peopleRoutes()
	p.clientRoutes()
	p.notificationRoutes()
	p.reportRoutes()
	p.observingRoutes()
}

// forAdmins adds a route under /admin.
func (p *pages) forAdmins(method, path string, handle func(*page.Visit) error) {
	p.echo.Add(method, "/admin"+path, p.site.SignedIn(func(v *page.Visit) error {
		if err := v.Caller.RequireAdmin(); err != nil {
			return err
		}
		return p.withBanners(v, handle)
	}))
}

// forAuditors adds a page under /admin that auditors may read too.
func (p *pages) forAuditors(path string, handle func(*page.Visit) error) {
	p.echo.GET("/admin"+path, p.site.SignedIn(func(v *page.Visit) error {
		if err := v.Caller.RequireSeesAll(); err != nil {
			return err
		}
		return p.withBanners(v, handle)
	}))
}

// withBanners runs handle with the banners that only the admin pages have.
func (p *pages) withBanners(v *page.Visit, handle func(*page.Visit) error) error {
	if err := cmp.Or(p.addRestoreBanners(v), p.addObservingBanner(v), p.addKeyExpiryBanner(v)); err != nil {
		return err
	}
	return handle(v)
}
