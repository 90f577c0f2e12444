package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Format is the flag that chooses between text for people and JSON for programs.
type Format struct {
	JSON bool `name:"json" help:"Print JSON."`
}

// write prints value as JSON, or as describe puts it.
func write[Value any](out io.Writer, format Format, value Value, describe func(*page, Value)) error {
	var p page
	if !format.JSON {
		describe(&p, value)
	} else if err := p.json(value); err != nil {
		return failed(err)
	}
	return writeText(out, p.text.String())
}

func writeText(out io.Writer, text string) error {
	if _, err := io.WriteString(out, text); err != nil {
		return failed(err)
	}
	return nil
}

// page is text for a terminal. Nothing that goes through its methods can move the cursor, hide, or start a line.
type page struct{ text bytes.Buffer }

func (p *page) line(format string, args ...any) {
	p.text.WriteString(strings.TrimRight(visible.Line(fmt.Sprintf(format, args...)), " ") + "\n")
}

// table aligns its columns. Put the one with long or wide text last.
func (p *page) table(indent string, rows [][]string) {
	// A wide column would push the rest of every row off the screen, so a long cell only shifts its own row.
	const widest = 40
	widths := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			if width := utf8.RuneCountInString(visible.Line(cell)); width <= widest {
				widths[column] = max(widths[column], width)
			}
		}
	}
	for _, row := range rows {
		text := indent
		for column, cell := range row {
			text += fmt.Sprintf("%-*s  ", widths[column], visible.Line(cell))
		}
		p.line("%s", text)
	}
}

func (p *page) section(title string, rows [][]string) {
	if len(rows) > 0 {
		p.line("")
		p.line("%s", title)
		p.table("  ", rows)
	}
}

// json writes hidden characters as JSON's own escapes, which leaves the value the same.
func (p *page) json(value any) error {
	encoder := json.NewEncoder(visible.JSONWriter{To: &p.text})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04 MST")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func seats(require []client.Seat) string {
	parts := make([]string, len(require))
	for i, seat := range require {
		parts[i] = fmt.Sprint(seat.Count, " ", seat.Role)
	}
	return strings.Join(parts, " and ")
}
