package chain

import (
	"context"
	"io"
	"log/slog"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const (
	followInterval = time.Second
	pageTimeout    = time.Minute
)

// Source reads the page after a place. A *problem.Error means that asking again will not help.
type Source func(ctx context.Context, after Pin) (Page, error)

// From reads straight from a database.
func From(db *database.DB) Source {
	return func(ctx context.Context, after Pin) (Page, error) {
		ctx, cancel := context.WithTimeout(ctx, pageTimeout)
		defer cancel()
		return ReadPage(ctx, db, after)
	}
}

// Copy writes the events after a place until it has caught up. Even with an error, it returns the last that it wrote.
func (read Source) Copy(ctx context.Context, after Pin, to io.Writer) (Pin, error) {
	for {
		page, err := read(ctx, after)
		if err != nil || len(page.Lines) == 0 {
			return after, err
		}
		if _, err := to.Write(page.Lines); err != nil {
			return after, err
		}
		if after = page.Last; !page.More {
			return after, nil
		}
	}
}

// Follow is Copy until ctx ends, which is no error. It waits out a source that fails, unless that has never worked.
func (read Source) Follow(ctx context.Context, after Pin, to io.Writer, log *slog.Logger) (Pin, error) {
	patient := read.patiently(log)
	last, err := patient.Copy(ctx, after, to)
	if err == nil {
		log.Info("following the audit log", "after", last)
	}
	for err == nil && pause(ctx) {
		last, err = patient.Copy(ctx, last, to)
	}
	if ctx.Err() != nil {
		err = nil
	}
	return last, err
}

func (read Source) patiently(log *slog.Logger) Source {
	hasWorked := false
	return func(ctx context.Context, after Pin) (Page, error) {
		for failing := false; ; failing = true {
			page, err := read(ctx, after)
			_, refused := problem.From(err)
			switch {
			case err == nil:
				if hasWorked = true; failing {
					log.Info("reading the audit log again")
				}
				return page, nil
			case refused || !hasWorked || ctx.Err() != nil:
				return page, err
			case !failing:
				log.Warn("could not read the audit log; will keep trying", "error", err)
			}
			if !pause(ctx) {
				return page, err
			}
		}
	}
}

// pause reports whether ctx outlasted the interval.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(followInterval):
		return true
	}
}
