package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const maxProbeRedirects = 10

// Scopes reads the provider's description of itself, and returns the scopes that a sign-in would ask for.
func (c *Client) Scopes(ctx context.Context) ([]string, error) {
	at, err := c.discover(ctx)
	if err != nil {
		return nil, err
	}
	return at.oauth.Scopes, nil
}

// ProbeCredentials offers a code that was never issued. A provider that objects only to the code knows the client.
func (c *Client) ProbeCredentials(ctx context.Context) error {
	at, err := c.discover(ctx)
	if err != nil {
		return err
	}
	// Left to find the style itself, oauth2 would report only the last that it tried.
	for _, style := range []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams} {
		config := *at.oauth
		config.Endpoint.AuthStyle = style
		_, err = config.Exchange(oidc.ClientContext(ctx, c.http), rand.Text(), oauth2.VerifierOption(oauth2.GenerateVerifier()))
		if err = tokenError(err); errors.Is(err, ErrRefused) {
			return nil
		}
	}
	return err
}

// ProbeSignIn begins a sign-in as a browser would, and fails unless the provider gets as far as showing a page.
func (c *Client) ProbeSignIn(ctx context.Context) error {
	at, err := c.discover(ctx)
	if err != nil {
		return err
	}
	// Of two trips, the second is the one that names every scope.
	start, err := c.AuthorizationURL(ctx, Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Again: at.offlineLater})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, start, nil)
	if err != nil {
		return err
	}
	browser := *c.http
	browser.Jar, _ = cookiejar.New(nil) // It cannot fail without options.
	browser.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if strings.HasPrefix(next.URL.String(), c.redirectURL) || len(via) == maxProbeRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := browser.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if back, err := response.Location(); err == nil && back.Query().Has("error") {
		return fmt.Errorf("the provider answered %s: %s", back.Query().Get("error"), back.Query().Get("error_description"))
	}
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("the provider answered %d", response.StatusCode)
	}
	return nil
}
