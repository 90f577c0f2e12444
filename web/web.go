// Package web holds what every route shares: headers, the refusal of cross-site writes, errors and health checks.
// Each kind of caller has a package of its own below it.
package web

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/tracing"
	"github.com/countersign-portal/countersign/web/api"
	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/metrics"
	"github.com/countersign-portal/countersign/web/scim"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Config describes a router.
type Config struct {
	// URL is the portal's public address.
	URL     string
	Log     *slog.Logger
	Metrics *metrics.Metrics
	Traces  *tracing.Exporter
	// RateLimit is how many requests a minute an address may make to a route without valid credentials.
	RateLimit      int
	TrustedProxies []*net.IPNet
	// ErrorPage shows a problem to a browser.
	ErrorPage func(echo.Context, *problem.Error) error
}

// New returns a router with no routes yet.
func New(config Config) (*echo.Echo, error) {
	origins := http.NewCrossOriginProtection()
	// Behind a proxy, the Host header may not be the one that the browser used.
	if err := origins.AddTrustedOrigin(config.URL); err != nil {
		return nil, err
	}
	e := echo.New()
	e.HTTPErrorHandler, e.IPExtractor = config.handleError, addressFinder(config.TrustedProxies)
	e.Use(config.observe, setHeaders, middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc:    func(_ echo.Context, err error, stack []byte) error { return fmt.Errorf("panic: %w\n%s", err, stack) },
	}), refuseCrossSiteWrites(origins), limitUnauthenticated(config.RateLimit))
	return e, nil
}

func setHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderCacheControl, "no-store")
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		if !isForMachines(c) || isLinkFromPage(c.Request()) {
			header.Set(echo.HeaderContentSecurityPolicy, contentSecurityPolicy)
			header.Set(echo.HeaderReferrerPolicy, "same-origin")
		}
		return next(c)
	}
}

func refuseCrossSiteWrites(origins *http.CrossOriginProtection) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if origins.Check(c.Request()) != nil {
				return problem.New(problem.Forbidden, "This request came from another site, so it was refused.")
			}
			return next(c)
		}
	}
}

func isForMachines(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, "/api/v1/") || path == readyPath || path == metricsPath
}

func (config Config) handleError(err error, c echo.Context) {
	r := c.Request()
	isSCIM := strings.HasPrefix(r.URL.Path, scim.Prefix)
	switch {
	case errors.Is(err, echo.ErrMethodNotAllowed) && r.Method == http.MethodGet && !isSCIM && !isForMachines(c):
		_ = c.Redirect(http.StatusSeeOther, pageAbove(c))
		return
	case errors.Is(err, echo.ErrNotFound):
		err = problem.New(problem.NotFound, "There is nothing at this address.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		err = problem.New(problem.MethodNotAllowed, "This address does not take that method.")
	}
	shown, known := problem.From(err)
	switch ctx := c.Request().Context(); {
	case !known && ctx.Err() == nil:
		config.Log.ErrorContext(ctx, "request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	case known && c.Path() != "" && shown.Code != problem.RateLimited:
		// The detail is left out, since it may quote an argument.
		config.Log.InfoContext(ctx, "request refused", "method", c.Request().Method, "route", c.Path(), "code", shown.Code)
	}
	if header := c.Response().Header(); shown.Code == problem.RateLimited && header.Get(echo.HeaderRetryAfter) == "" {
		header.Set(echo.HeaderRetryAfter, "1")
	}
	// Errors in writing the reply are ignored: they mean that the caller has gone.
	switch {
	case c.Response().Committed:
	case isSCIM:
		_ = scim.WriteProblem(c, shown)
	case isForMachines(c) && !isLinkFromPage(r):
		_ = api.WriteProblem(c, err)
	case isForMachines(c) && shown.Code == problem.Unauthenticated:
		_ = c.Redirect(http.StatusFound, auth.LoginURL(auth.Destination(r)))
	default:
		_ = config.ErrorPage(c, shown)
	}
}
