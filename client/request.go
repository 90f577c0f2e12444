package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	requestTimeout = 20 * time.Second
	maxReplyBytes  = 256 << 20
	firstPause     = 100 * time.Millisecond
	longestPause   = 2 * time.Second
)

// request is one call of a route.
type request struct {
	// path is under /api/v1. Pass what varies in it through url.PathEscape.
	method, path string
	// query's empty values are left out.
	query  map[string]string
	header http.Header
	// body is nil, a verbatim, or a value to send as JSON.
	body any
	// wait is how long the portal was asked to hold the request.
	wait time.Duration
}

// verbatim is a YAML body.
type verbatim []byte

// nothing is the body of a reply that has none.
type nothing struct{}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// send makes a request and decodes its 2xx reply. Any other reply is an error.
func send[Out any](ctx context.Context, c *Client, r request) (out Out, err error) {
	got, err := c.exchange(ctx, r)
	if err = cmp.Or(err, got.failure()); err != nil {
		return out, err
	}
	if _, bodiless := any(out).(nothing); bodiless && got.status == http.StatusNoContent {
		return out, nil
	}
	if json.Unmarshal(got.body, &out) != nil {
		return *new(Out), got.unexpected()
	}
	return out, nil
}

// exchange makes a request and returns the whole reply, whatever its status.
func (c *Client) exchange(ctx context.Context, r request) (reply, error) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout+r.wait)
	defer cancel()
	outgoing, err := c.prepare(limited, r)
	if err != nil {
		return reply{}, err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return reply{}, lost(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return reply{}, lost(ctx, err)
	}
	return reply{status: response.StatusCode, header: response.Header, body: body}, nil
}

func (c *Client) prepare(ctx context.Context, r request) (*http.Request, error) {
	header := http.Header{"User-Agent": {"countersign-go"}}
	maps.Copy(header, r.header)
	if c.token != "" {
		header.Set("Authorization", "Bearer "+c.token)
	}
	var body bytes.Buffer
	switch value := r.body.(type) {
	case nil:
	case verbatim:
		header.Set("Content-Type", "application/yaml")
		body.Write(value)
	default:
		header.Set("Content-Type", "application/json")
		// Raw JSON then loses only its white space: digits, escapes and repeated keys stay as given.
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.url+"/api/v1"+r.path, &body)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	query := url.Values{}
	for name, value := range r.query {
		if value != "" {
			query.Set(name, value)
		}
	}
	outgoing.Header, outgoing.URL.RawQuery = header, query.Encode()
	return outgoing, nil
}

func lost(ctx context.Context, err error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrUnavailable, err))
}

// failure is nil for a 2xx reply, other than one that says that nothing has been done yet.
func (r reply) failure() error {
	if r.status == http.StatusAccepted {
		var pending PendingChange
		if json.Unmarshal(r.body, &pending) != nil || pending.ApprovalID == "" {
			return r.unexpected()
		}
		return &pending
	}
	if r.status/100 == 2 {
		return nil
	}
	var problem Problem
	if json.Unmarshal(r.body, &problem) == nil && problem.Code != "" && problem.Status == r.status {
		seconds, _ := strconv.ParseUint(r.header.Get("Retry-After"), 10, 16)
		problem.RetryAfter = time.Duration(seconds) * time.Second
		return &problem
	}
	return r.unexpected()
}

func (r reply) unexpected() error {
	if r.status >= http.StatusInternalServerError {
		return fmt.Errorf("%w: status %d", ErrUnavailable, r.status)
	}
	return fmt.Errorf("%w (status %d); check the portal's URL", ErrUnexpectedReply, r.status)
}

// temporary reports whether the portal is unavailable, or has asked the caller to slow down.
func temporary(err error) bool {
	return errors.Is(err, ErrUnavailable) || CodeOf(err) == CodeRateLimited
}

// persist repeats try while its error is temporary, and starts no try after giveUp.
func persist(ctx context.Context, giveUp time.Time, try func() error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		jittered := pause/2 + rand.N(pause/2)
		if problem, ok := errors.AsType[*Problem](err); ok {
			jittered += problem.RetryAfter
		}
		if !temporary(err) || time.Until(giveUp) < jittered {
			return err
		}
		if ended := sleep(ctx, jittered); ended != nil {
			return fmt.Errorf("%w: %w", ended, err)
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// unlessZero spells a number for a query or a header, where zero means absent.
func unlessZero[Number int | int64](number Number) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(number)
}
