package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestTheReferenceShowsEveryRouteAndNeedsNothingFromOutside(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	html := portal.Nobody().Get("/api/docs").Want(http.StatusOK).Body
	for path, methods := range portaltest.Decode[servedSpec](portal.Nobody().Get("/api/openapi.json")).Paths {
		for method := range methods {
			require.Contains(t, html, strings.ToUpper(method)+"</span> <code>"+path+"</code>")
		}
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(html, -1) {
		if anchor, within := strings.CutPrefix(link[1], "#"); within {
			require.True(t, strings.Contains(html, ` id="`+anchor+`"`), "nothing is at #%s", anchor)
		} else {
			require.Regexp(t, `^/($|\w)`, link[1])
		}
	}

	// The browser fails the test on anything that the content security policy blocks.
	page := browser.Open(t).Visit(portal.URL + "/api/docs")
	require.Regexp(t, `(?s)outcome\s+string\s+Whether the call is released.* One of: allow, require_approval, deny\..*changed\s+list of string`, page.Text("#object-Verdict"))
	page.Viewport(375, 860)
	require.True(t, page.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool())
	// The cards come from two templates, and axe takes most of a minute over all of them.
	page.MustEval(`() => document.querySelectorAll("section:not(#route-check, #route-cancel, #route-listApprovals, #object-Attempt)").forEach((card) => card.remove())`)
	for width, theme := range map[int]func(){1440: page.Light, 375: page.Dark} {
		theme()
		page.Viewport(width, 860)
		require.Empty(t, page.Axe(), width)
	}
}
