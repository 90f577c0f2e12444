// Package matrix shows what the gate and the refund service each record when something changes between a decision
// and its use. Every row runs on a portal, a database and a refund service of its own.
package matrix

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/demo"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

const (
	rowPatience = 2 * time.Minute
	// observationWindow is how long the refund service is given to finish its work.
	observationWindow = 2 * time.Second
)

// Status is how a row ended. Only Pass is a pass.
type Status string

// Unresolved means that the service still had work in flight when the observation window ended.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	Unresolved Status = "unresolved"
)

// Records is what happened, in words, from three separate sources.
type Records struct {
	// Answers is what the gate told the worker, and Gate what its API shows afterwards.
	Answers, Gate string
	// Service is read from the refund service's own request log and refunds.
	Service string
}

// Row is one change, and what must come of it.
type Row struct {
	Change string
	Want   Records
	play   func(*scene)
}

// Result is a row as it ran.
type Result struct {
	Row
	Got      Records
	InFlight bool
	// Err says why the row could not be played to its end.
	Err error
}

// Status judges the result.
func (r Result) Status() Status {
	switch {
	case r.Err == nil && r.InFlight:
		return Unresolved
	case r.Err == nil && r.Got == r.Want:
		return Pass
	default:
		return Fail
	}
}

func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", strings.ToUpper(string(r.Status())), r.Change)
	if r.Err != nil {
		return text.String() + fmt.Sprintf("      could not be run: %s\n", r.Err)
	}
	for _, line := range []struct{ source, got, want string }{
		{"gate answered", r.Got.Answers, r.Want.Answers}, {"gate's record", r.Got.Gate, r.Want.Gate}, {"refund service", r.Got.Service, r.Want.Service},
	} {
		fmt.Fprintf(&text, "      %-15s %s\n", line.source, line.got)
		if line.got != line.want {
			fmt.Fprintf(&text, "      %-15s %s\n", "  but expected", line.want)
		}
	}
	return text.String()
}

// Play runs the row on an empty database.
func (r Row) Play(ctx context.Context, databaseURL string) Result {
	ctx, cancel := context.WithTimeout(ctx, rowPatience)
	defer cancel()
	result := Result{Row: r}
	result.Err = withScene(ctx, databaseURL, func(s *scene) {
		r.play(s)
		result.Got.Service, result.InFlight = s.serviceRecord()
		result.Got.Answers, result.Got.Gate = strings.Join(s.answers, "; "), s.gateRecord()
	})
	return result
}

const introduction = `A worker proposes a refund of 45.00 GBP on ord_4471 (120.00 captured, nothing refunded) and is paused.
A support lead approves, one thing changes, and the worker is let go. Each row is run now, on a portal,
a database and a refund service of its own.

`

// Run plays the rows on a private PostgreSQL and prints each. It returns an error unless all of them pass.
func Run(ctx context.Context, rows []Row, out io.Writer, log *slog.Logger) error {
	return demo.WithPostgres(ctx, log, func(serverURL string) error {
		server, err := database.Open(ctx, serverURL)
		if err != nil {
			return err
		}
		defer server.Close()
		_, _ = io.WriteString(out, introduction)
		counts := map[Status]int{}
		for i, row := range rows {
			databaseURL, err := createDatabase(ctx, server, serverURL, fmt.Sprint("row_", i))
			if err != nil {
				return err
			}
			result := row.Play(ctx, databaseURL)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			counts[result.Status()]++
			_, _ = fmt.Fprintln(out, result)
		}
		_, err = fmt.Fprintf(out, "%d passed, %d failed, %d unresolved\n", counts[Pass], counts[Fail], counts[Unresolved])
		if counts[Pass] < len(rows) {
			return fmt.Errorf("%d of %d rows did not pass", len(rows)-counts[Pass], len(rows))
		}
		return err
	})
}

func createDatabase(ctx context.Context, server *database.DB, serverURL, name string) (string, error) {
	address, err := url.Parse(serverURL)
	if err != nil {
		return "", database.ErrBadURL
	}
	address.Path = name
	_, err = server.Pool().Exec(ctx, "CREATE DATABASE "+name)
	return address.String(), err
}
