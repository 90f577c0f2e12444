package portaltest

import (
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/countersign-portal/countersign/internal/app"
)

// StartAtLocalhost is Start for tests of passkeys, which need a host name. The portal's URL must be known before it has a
// port, so it is that of a proxy.
func StartAtLocalhost(t testing.TB, configure ...func(*app.Settings)) *Portal {
	t.Helper()
	proxy := httptest.NewUnstartedServer(nil)
	_, port, _ := net.SplitHostPort(proxy.Listener.Addr().String()) // A listener's address always has one.
	public := "http://localhost:" + port
	p := Start(t, append(configure, func(s *app.Settings) { s.URL = public })...)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.Address})
	forward.Transport, proxy.Config.Handler = transport, forward
	proxy.Start()
	t.Cleanup(proxy.Close)
	p.Address = strings.TrimPrefix(public, "http://")
	return p
}
