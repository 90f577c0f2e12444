package notify

import (
	"errors"
	"math/rand/v2"
	"time"
)

const (
	// Short, so that delivery resumes soon after an outage of any length.
	maxBackoff    = 30 * time.Second
	maxRetryAfter = time.Hour
	giveUpAfter   = 72 * time.Hour
)

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error that trying again will not cure. The job stops, and is kept for an admin to retry.
func Permanent(err error) error { return permanentError{err} }

type waitError struct {
	error
	wait time.Duration
}

func (e waitError) Unwrap() error { return e.error }

// RetryAfter marks an error whose source has said how long to wait.
func RetryAfter(wait time.Duration, err error) error { return waitError{err, wait} }

// ErrBusy puts a job back for a moment without counting as a failure, as when another holds what it needs.
var ErrBusy = errors.New("busy")

// setback is a job's run of failures. It is kept in the job's metadata: River's own list of errors would grow
// with every attempt of a long outage.
type setback struct {
	Error    string    `json:"error"`
	Attempts int       `json:"attempts"`
	Since    time.Time `json:"since"`
	At       time.Time `json:"at"`
}

// record adds a failure, and says how long to wait if the job is worth trying again.
func (s *setback) record(err error, now time.Time) (wait time.Duration, again bool) {
	if s.Attempts == 0 {
		s.Since = now
	}
	s.Error, s.At, s.Attempts = ErrorText(err), now, s.Attempts+1
	if _, permanent := errors.AsType[permanentError](err); permanent || now.Sub(s.Since) >= giveUpAfter {
		return 0, false
	}
	if asked, ok := errors.AsType[waitError](err); ok && asked.wait > 0 {
		return min(asked.wait, maxRetryAfter), true
	}
	wait = min(time.Second<<min(s.Attempts-1, 10), maxBackoff)
	return wait - rand.N(wait/5), true
}
