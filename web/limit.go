package web

import (
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// The routes that do work for someone who has shown no credentials, by prefix.
var openRoutes = []string{"/auth/", notify.LinkPath, "/api/openapi.json", "/api/docs"}

// limitUnauthenticated gives each address an allowance for each open route, and one for wrong credentials. Elsewhere,
// good credentials are never counted, so nobody who shares an address with a gateway can shut it out.
func limitUnauthenticated(perMinute int) echo.MiddlewareFunc {
	allowances := middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{
		Rate: rate.Limit(float64(perMinute) / 60), Burst: perMinute, ExpiresIn: time.Minute,
	})
	spend := func(c echo.Context, on string) error {
		if allowed, _ := allowances.Allow(networkOf(c.RealIP()) + on); allowed {
			return nil
		}
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(60/float64(perMinute)))))
		return problem.New(problem.RateLimited, "Too many requests without valid credentials have come from this address. Try again in a minute.")
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if slices.ContainsFunc(openRoutes, func(prefix string) bool { return strings.HasPrefix(c.Path(), prefix) }) {
				if err := spend(c, c.Path()); err != nil {
					return err
				}
			}
			err := next(c)
			if problem.Is(err, problem.Unauthenticated) {
				if limited := spend(c, " credentials"); limited != nil {
					return limited
				}
			}
			return err
		}
	}
}

// networkOf treats a /64 as one address, since an IPv6 host can use all of it.
func networkOf(address string) string {
	parsed, err := netip.ParseAddr(address)
	if err != nil || parsed.Unmap().Is4() {
		return address
	}
	return netip.PrefixFrom(parsed, 64).Masked().String()
}

// addressFinder uses only the entries of X-Forwarded-For that trusted proxies added.
func addressFinder(proxies []*net.IPNet) echo.IPExtractor {
	trusted := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, network := range proxies {
		trusted = append(trusted, echo.TrustIPRange(network))
	}
	return echo.ExtractIPFromXFFHeader(trusted...)
}
