package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/web/auth"
)

const readTimeout = 30 * time.Second

// Listeners says where else the portal listens, and how it treats callers that it does not know.
type Listeners struct {
	InternalListen string   `env:"PORTAL_INTERNAL_LISTEN" help:"A second address. If it is set, client keys and /metrics work only there, and /metrics needs no key."`
	TrustedProxies []string `env:"PORTAL_TRUSTED_PROXIES" help:"Addresses or CIDR ranges of proxies whose X-Forwarded-For is believed, separated by commas."`
	RateLimit      int      `env:"PORTAL_RATE_LIMIT" default:"300" help:"Requests a minute that one address may make to a route without valid credentials."`
}

func (l *Listeners) check() error {
	l.InternalListen = strings.TrimSpace(l.InternalListen)
	_, _, badListen := net.SplitHostPort(l.InternalListen)
	_, badProxies := l.proxies()
	return errors.Join(
		need(l.InternalListen == "" || badListen == nil, "PORTAL_INTERNAL_LISTEN", "give a host and a port, such as 10.0.0.5:8081"),
		need(l.RateLimit > 0, "PORTAL_RATE_LIMIT", "give a number above zero"),
		badProxies,
	)
}

func (l *Listeners) proxies() (networks []*net.IPNet, err error) {
	for _, entry := range entries(l.TrustedProxies, " ") {
		_, network, err := net.ParseCIDR(entry)
		if single := net.ParseIP(entry); single != nil {
			network = &net.IPNet{IP: single, Mask: net.CIDRMask(128, 128)}
		} else if err != nil {
			return nil, badSetting("PORTAL_TRUSTED_PROXIES", "%q is neither an address nor a range such as 10.0.0.0/8", entry)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// listen returns the main listener, and then the internal one if there is one.
func (s *Settings) listen() (listeners, error) {
	main, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return nil, badSetting("PORTAL_LISTEN", "%s", err)
	}
	if s.InternalListen == "" {
		return listeners{main}, nil
	}
	internal, err := net.Listen("tcp", s.InternalListen)
	if err != nil {
		_ = main.Close()
		return nil, badSetting("PORTAL_INTERNAL_LISTEN", "%s", err)
	}
	return listeners{main, internal}, nil
}

type listeners []net.Listener

func (l listeners) close() {
	for _, listener := range l {
		_ = listener.Close() // Nothing was accepted on it.
	}
}

func (l listeners) server(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: readTimeout, WriteTimeout: readTimeout + 2*lifecycle.MaxWait,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(listener net.Listener) context.Context {
			switch {
			case len(l) == 1:
				return context.Background()
			case listener == l[0]:
				return auth.Public(context.Background())
			default:
				return auth.Internal(context.Background())
			}
		},
	}
}

func reachable(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return net.JoinHostPort(host, port)
}
