package web

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/web/auth"
)

const (
	healthPath   = "/healthz"
	readyPath    = "/readyz"
	metricsPath  = "/metrics"
	readyTimeout = 3 * time.Second
)

// RegisterHealth adds /healthz, which says that the process runs, and /readyz, which says that ready has no error.
func RegisterHealth(e *echo.Echo, ready func(context.Context) error) {
	methods := []string{http.MethodGet, http.MethodHead}
	e.Match(methods, healthPath, func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	e.Match(methods, readyPath, func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
		defer cancel()
		if err := ready(ctx); err != nil {
			return err
		}
		return c.String(http.StatusOK, "ready\n")
	})
}

// RegisterMetrics adds /metrics, on the internal listener if there is one. Without one, it takes a key.
func RegisterMetrics(e *echo.Echo, signIn *auth.Handler, handler http.Handler) {
	e.GET(metricsPath, func(c echo.Context) error {
		if auth.IsPublic(c.Request().Context()) {
			return echo.ErrNotFound
		}
		if !auth.IsInternal(c.Request().Context()) {
			if err := signIn.RequireScope(c.Request(), identity.MetricsScope); err != nil {
				return err
			}
		}
		return echo.WrapHandler(handler)(c)
	})
}
