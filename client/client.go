// Package client calls a Countersign portal. It needs only the standard library.
//
// [Client.Do] wraps a side effect: it asks, waits for a person, reads the preconditions again, takes the release,
// runs the effect and reports the outcome. Every route of the API also has a method of its own.
package client

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

const (
	defaultRetryFor = 30 * time.Second
	// The portal replays a lost release for a minute. The rest of that is left for the last try to arrive.
	maxRetryFor = 50 * time.Second
)

// Client is safe for concurrent use.
type Client struct {
	url, token string
	http       http.Client
	retryFor   time.Duration
}

// Option changes a new client.
type Option func(*Client)

// WithHTTPClient sends requests through a copy of base, for its transport or its cookies. Redirects are still not
// followed, and its Timeout is not used: it would cut a wait short.
func WithHTTPClient(base *http.Client) Option { return func(c *Client) { c.http = *base } }

// WithRetryFor sets how long an attempt or a report is sent again while the portal is unavailable or answers
// [CodeRateLimited]: 30 s by default, 50 s at most, and 0 for a single try.
func WithRetryFor(d time.Duration) Option {
	return func(c *Client) { c.retryFor = min(d, maxRetryFor) }
}

// New returns a client of the portal at portalURL. The token is a client key or a personal token, or empty where
// the HTTP client holds a browser session.
func New(portalURL, token string, options ...Option) (*Client, error) {
	c := &Client{url: strings.TrimRight(strings.TrimSpace(portalURL), "/"), token: strings.TrimSpace(token), retryFor: defaultRetryFor}
	address, err := url.Parse(c.url)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil || strings.ContainsAny(c.url, "?#") {
		return nil, errors.New("the portal's URL must look like https://approvals.example.com")
	}
	if strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return nil, errors.New("the key or token holds a space, a line break or another character that none has")
	}
	for _, option := range options {
		option(c)
	}
	// Whatever a redirect leads to is not the portal, and must neither see the key nor release a call.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.http.Timeout = 0
	return c, nil
}
