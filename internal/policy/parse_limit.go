package policy

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// Each limit that matches a call costs it a read and a write.
const maxLimits = 100

// A leading zero is refused, because some readers of YAML take it for octal.
var maximumForm = lazy.Regexp(`^(0|[1-9]\d{0,37})(\.\d{1,18})?$`)

var capitalM = lazy.Regexp(`^\s*\d+\s*M\s*$`)

func (f field) limits() []*Limit {
	if isNull(f.node) {
		return nil
	}
	lines := map[string]int{}
	limits := each(field{f.reader, "a limit", f.node}, func(f field) *Limit {
		limit := f.limit()
		if name := strings.ToLower(limit.Name); name != "" && lines[name] != 0 {
			f.fail(limit.Line, "name: the limit on line %d is also named %q", lines[name], limit.Name)
		} else {
			lines[name] = limit.Line
		}
		return limit
	})
	if len(limits) > maxLimits {
		f.fail(limits[maxLimits].Line, "limits: a policy can have at most %d", maxLimits)
	}
	return limits
}

func (f field) limit() *Limit {
	limit := &Limit{Line: f.node.Line, Over: RequireApproval}
	known := keys{
		"name":    func(f field) { limit.Name = f.name() },
		"sum":     func(f field) { limit.sum = f.expression(numberTypes...) },
		"max":     func(f field) { limit.Max = f.maximum() },
		"per":     func(f field) { limit.Per = f.window() },
		"by":      func(f field) { limit.by = each(f, func(f field) *expression { return f.expression(scalarTypes...) }) },
		"over":    func(f field) { limit.Over = oneOf(f, RequireApproval, Deny) },
		"require": func(f field) { limit.Require = f.seats() },
	}
	limit.addKeys(known)
	given := f.mapping(known)
	for _, key := range []string{"name", "max", "per"} {
		if given != nil && given[key] == 0 {
			f.fail(limit.Line, "this limit needs `%s`", key)
		}
	}
	if limit.Over == Deny && given["require"] != 0 {
		f.fail(given["require"], "require: a limit with `over: deny` asks nobody; remove one of the two")
	}
	if given["sum"] == 0 && !limit.Max.IsInteger() {
		f.fail(given["max"], "max: a limit with no `sum` counts calls, so this must be a whole number; add `sum` to limit an amount")
	}
	limit.compileGlobs(true)
	limit.ID = limit.identity()
	return limit
}

func (f field) maximum() decimal.Decimal {
	text := f.text()
	if maximumForm().MatchString(text) {
		return decimal.RequireFromString(text)
	}
	if text != "" {
		f.reject("%.60q is not a number, zero or more, such as 100000 or 99.50: write digits only, with no separator or unit", text)
	}
	return decimal.Zero
}

// window refuses what would be read as far shorter than its author meant, since such a limit would stop nothing.
func (f field) window() time.Duration {
	window := f.duration()
	switch {
	case window == 0:
	case window < time.Second:
		f.reject("a window must be at least 1s")
	case capitalM().MatchString(f.node.Value):
		f.reject("M could mean minutes or months: write m for minutes, or days such as 30d")
	}
	return window
}

// identity is stored with the totals, so it must never change for the same limit. Reformatting an expression, or its comments, keeps it.
func (l *Limit) identity() string {
	parts := []string{strings.ToLower(l.Name), l.sum.tokens()}
	for _, by := range l.by {
		parts = append(parts, by.tokens())
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:12])
}

var quotedOrSpace = lazy.Regexp(`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\s+|//.*`)

// tokens is the source without the white space and comments outside its quotes.
func (e *expression) tokens() string {
	if e == nil {
		return ""
	}
	return e.compact
}
