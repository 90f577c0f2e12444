package notify

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	// MaxRetryAfter is the longest wait that a service can ask for.
	MaxRetryAfter = time.Hour
	quickBackoff  = 30 * time.Second
	giveUpAfter   = 72 * time.Hour
	maxErrorRunes = 500
)

// Backoff is a queue's retry policy. The wait starts at a second and doubles to 30 seconds, so that delivery resumes
// soon after a short outage. After QuickAttempts failures it goes on doubling, to Longest.
type Backoff struct {
	QuickAttempts int
	Longest       time.Duration
}

// People wait for a channel's messages, so those are tried every 30 seconds for about an hour.
var channelBackoff = Backoff{QuickAttempts: 140, Longest: 5 * time.Minute}

// Wait is how long to wait after a job's nth failure in a row. It is shortened at random by up to a fifth, so that
// jobs that failed together do not return together.
func (b Backoff) Wait(n int) time.Duration {
	const maxDoublings = 20
	wait := min(time.Second<<min(max(n-1, 0), maxDoublings), quickBackoff)
	if n > b.QuickAttempts {
		wait = min(quickBackoff<<min(n-b.QuickAttempts, maxDoublings), b.Longest)
	}
	return wait - rand.N(wait/5)
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error that trying again will not cure. The job stops, and is kept for an admin to retry.
func Permanent(err error) error { return permanentError{err} }

type retryAfterError struct {
	error
	wait time.Duration
}

func (e retryAfterError) Unwrap() error { return e.error }

// RetryAfter marks an error whose source has said how long to wait. The job waits at least that long.
func RetryAfter(wait time.Duration, err error) error {
	return retryAfterError{err, min(wait, MaxRetryAfter)}
}

type postponedError struct {
	error
	wait time.Duration
}

func (e postponedError) Unwrap() error { return e.error }

// Postpone marks an error that says why nothing was tried. The job waits, and that does not count as a failure.
func Postpone(wait time.Duration, err error) error { return postponedError{err, wait} }

// ErrBusy postpones a job for a moment, because another job holds what it needs.
var ErrBusy = Postpone(time.Second, errors.New("busy"))

// RetryAfterHeader reads a response's Retry-After, in seconds or as a date. It is not above zero if there is none.
func RetryAfterHeader(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseUint(value, 10, 31) // Anything else counts as none.
	return time.Duration(seconds) * time.Second
}

// NewHTTPClient returns a client that follows no redirect, since one would carry a secret to wherever it pointed.
func NewHTTPClient(timeout time.Duration) *http.Client {
	return &http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// WithoutURL removes the URL, which may hold a secret, from an error of net/http or net/url.
func WithoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// ErrorText makes what another server said safe to store and show.
func ErrorText(err error) string {
	return visible.Line(fmt.Sprintf("%.*s", maxErrorRunes, err.Error()))
}
