package web

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/lazy"
	"github.com/countersign-portal/countersign/internal/platform/logs"
	"github.com/countersign-portal/countersign/internal/platform/tracing"
)

var plainID = lazy.Regexp(`^[A-Za-z0-9._-]{8,64}$`)

// observe gives each request an ID, and counts, logs and traces it.
func (config Config) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started := time.Now()
		ctx, endSpan := config.tracesOf(c.Path()).Serve(c.Request(), c.Path())
		identify(ctx, c)
		if err := next(c); err != nil {
			c.Error(err)
		}
		endSpan(c.Response().Status)
		config.record(c, time.Since(started))
		return nil
	}
}

// tracesOf is nil for probes, scrapes and static files, whose spans would bury the rest.
func (config Config) tracesOf(route string) *tracing.Exporter {
	if route == healthPath || route == readyPath || route == metricsPath || strings.HasPrefix(route, "/static/") {
		return nil
	}
	return config.Traces
}

func identify(ctx context.Context, c echo.Context) {
	id := c.Request().Header.Get(echo.HeaderXRequestID)
	if !plainID().MatchString(id) {
		id = rand.Text()
	}
	tracing.Describe(ctx, "request_id", id)
	c.SetRequest(c.Request().WithContext(logs.ForRequest(ctx, id)))
	c.Response().Header().Set(echo.HeaderXRequestID, id)
}

// record uses the route's pattern instead of the path, because a path may hold a token.
func (config Config) record(c echo.Context, took time.Duration) {
	status := c.Response().Status
	config.Metrics.Served(c.Path(), status, took)
	config.Log.LogAttrs(c.Request().Context(), slog.LevelDebug, "request", slog.String("method", c.Request().Method),
		slog.String("route", c.Path()), slog.Int("status", status), slog.Duration("took", took))
}
