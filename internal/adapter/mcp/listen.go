package mcp

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/loopback"
)

func (p *proxy) serveHTTP(ctx context.Context) error {
	token := strings.TrimSpace(p.ListenToken)
	host, _, err := net.SplitHostPort(p.Listen)
	if err != nil {
		return errors.New("PORTAL_MCP_LISTEN: must look like 127.0.0.1:8931")
	}
	if token == "" && !loopback.Is(host) {
		return errors.New("PORTAL_MCP_LISTEN_TOKEN: required when PORTAL_MCP_LISTEN is not a loopback address, since any caller could use the server")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", p.Listen)
	if err != nil {
		return fmt.Errorf("PORTAL_MCP_LISTEN: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	endpoint := newEndpoint(ctx, p)
	routes := http.NewServeMux()
	routes.HandleFunc("POST /mcp", endpoint.post)
	routes.HandleFunc("GET /mcp", endpoint.get)
	routes.HandleFunc("DELETE /mcp", endpoint.delete)
	server := &http.Server{Handler: http.NewCrossOriginProtection().Handler(admitting(token, routes)), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	p.log.Info("serving MCP", "url", "http://"+listener.Addr().String()+"/mcp")
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	stop()
	// The sessions' last answers go out while they close. A client that does not read them is cut off.
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*grace)
	defer cancel()
	_ = server.Shutdown(draining)
	_ = server.Close()
	endpoint.awaitSessions()
	return err
}

// admitting asks for the token. Without one it asks for a loopback name, which a web page whose own name has been
// pointed at this machine cannot give.
func admitting(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case token == "" && !loopback.Is((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "Use a loopback address, or start the proxy with --listen-token.", http.StatusForbidden)
		case token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Send the proxy's token as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
