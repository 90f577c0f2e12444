package web

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/web/auth"
)

// pageAbove is the nearest page above an address that only takes a form. A refused form leaves such an address in the browser.
func pageAbove(c echo.Context) string {
	address := c.Request().URL
	above := path.Dir(address.EscapedPath())
	for len(above) > 1 && !isPage(c.Echo(), above) {
		above = path.Dir(above)
	}
	if address.RawQuery != "" {
		above += "?" + address.RawQuery
	}
	return auth.LocalPath(above)
}

func isPage(e *echo.Echo, address string) bool {
	match := e.NewContext(nil, nil)
	e.Router().Find(http.MethodGet, address, match)
	return slices.ContainsFunc(e.Routes(), func(route *echo.Route) bool { return route.Method == http.MethodGet && route.Path == match.Path() })
}

// isLinkFromPage reports whether a person followed a link, such as a download's, which may lead into the API.
func isLinkFromPage(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Referer() != "" && r.Header.Get(echo.HeaderAuthorization) == "" &&
		strings.Contains(r.Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}
