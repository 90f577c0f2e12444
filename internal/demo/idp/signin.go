package idp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const maxPageBytes = 1 << 20

// PageError says that a sign-in ended on a page other than the expected one.
type PageError struct {
	Path   string // without the query, which may hold a code
	Status int
	Body   string
}

func (e *PageError) Error() string {
	return fmt.Sprintf("sign-in stopped at %s with status %d: %.500s", e.Path, e.Status, e.Body)
}

// SignIn does what a person does: it opens the portal's login URL, picks the subject on the provider's page and
// follows the redirects back, whatever the browser's own redirect policy. The session ends up in the browser's jar.
// A refusal by either side is a *PageError.
func SignIn(ctx context.Context, browser *http.Client, loginURL, subject string) error {
	following := *browser
	following.CheckRedirect = nil

	open, err := http.NewRequestWithContext(ctx, http.MethodGet, loginURL, nil)
	if err != nil {
		return err
	}
	picker, err := visit(&following, open, func(at *url.URL) bool { return at.Path == authorizePath })
	if err != nil {
		return err
	}
	askedAgain := func(at *url.URL) bool { return at.Path == authorizePath && at.RawQuery != picker.RawQuery }
	end, err := pick(ctx, &following, picker, subject, func(at *url.URL) bool { return at.Host != picker.Host || askedAgain(at) })
	if err == nil && askedAgain(end) {
		// The portal got no refresh token, and asks once more, with consent.
		_, err = pick(ctx, &following, end, subject, func(at *url.URL) bool { return at.Host != picker.Host })
	}
	return err
}

func pick(ctx context.Context, browser *http.Client, picker *url.URL, subject string, expected func(*url.URL) bool) (*url.URL, error) {
	form := url.Values{subjectField: {subject}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, picker.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return visit(browser, request, expected)
}

func visit(browser *http.Client, request *http.Request, expected func(*url.URL) bool) (*url.URL, error) {
	request.Header.Set("Accept", "text/html")
	response, err := browser.Do(request)
	if err != nil {
		return nil, fmt.Errorf("sign in: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	if err != nil {
		return nil, fmt.Errorf("sign in: %w", err)
	}
	at := response.Request.URL
	if response.StatusCode >= http.StatusBadRequest || !expected(at) {
		return nil, &PageError{Path: at.Path, Status: response.StatusCode, Body: string(body)}
	}
	return at, nil
}
