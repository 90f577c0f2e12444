// Package doctor tries a portal's settings against the systems that they name, and says what to fix.
// It changes nothing, and sends no message.
package doctor

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const checkTimeout = 20 * time.Second

type severity string

const (
	fine    severity = "ok"
	caution severity = "warn"
	broken  severity = "FAIL"
)

type finding struct {
	severity           severity
	subject, seen, fix string
}

// Run prints its findings as it makes them, and returns an error if any must be fixed.
func Run(ctx context.Context, settings app.Settings, out io.Writer) error {
	if err := settings.Check(); err != nil {
		return err
	}
	if settings.URL == "" {
		settings.URL = "http://" + settings.Listen
	}
	failures := 0
	for _, check := range []func(context.Context, app.Settings) []finding{checkDatabase, checkSignIn, checkAdmins, checkSlack, checkEmail} {
		limited, cancel := context.WithTimeout(ctx, checkTimeout)
		findings := check(limited, settings)
		cancel()
		for _, f := range findings {
			if f.severity == broken {
				failures++
			}
			if _, err := io.WriteString(out, f.String()); err != nil {
				return err
			}
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of the checks failed", failures)
	}
	return nil
}

// What was seen may quote another server, so it is made safe for a terminal.
func (f finding) String() string {
	text := fmt.Sprintf("%-4s  %-12s  %s\n", f.severity, f.subject, visible.Line(fmt.Sprintf("%.400s", f.seen)))
	if f.fix != "" {
		text += fmt.Sprintf("%20s%s\n", "", f.fix)
	}
	return text
}
