package chain

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	exportVersion = 1
	maxLineBytes  = 16 << 20
)

// line is one line of an export. Every line is an event, so a log pipeline needs no special case.
type line struct {
	Version int `json:"version"`
	Entry
	// End marks the newest event at the time of writing, so that a file that was cut short by accident is noticed without a pin.
	End bool `json:"end,omitzero"`
}

// Export writes every sealed event as JSON lines, and returns the last.
func Export(ctx context.Context, db *database.DB, to io.Writer) (Pin, error) {
	return From(db).Copy(ctx, Pin{}, to)
}

func appendLine(lines []byte, e Entry, end bool) ([]byte, error) {
	// A payload that has been tampered with must still come out, as evidence.
	text, err := json.Marshal(&line{Version: exportVersion, Entry: e, End: end}, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return append(append(lines, visible.JSON(text)...), '\n'), err
}

// VerifyExport checks what Export wrote, and returns its last event. Damage is a *Break.
func VerifyExport(ctx context.Context, from io.Reader, trust Trust) (Pin, error) {
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	v, number, ended := verifier{Trust: trust, at: trust.After, signed: trust.After.Seq}, 0, false
	for ctx.Err() == nil && lines.Scan() {
		number++
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		read, err := parseLine(text, v.at.Seq+1)
		if err == nil && v.at.Seq == 0 && read.Seq > 1 {
			err = broken(1, "event 1 was removed or moved: event %d is in its place; if the export is partial, give --after %d:HASH", read.Seq, read.Seq-1)
		}
		if err == nil {
			err = v.add(&read.Entry)
		}
		if err != nil {
			return Pin{}, fmt.Errorf("line %d: %w", number, err)
		}
		ended = read.End
	}
	if err := errors.Join(ctx.Err(), lines.Err()); err != nil {
		return Pin{}, fmt.Errorf("read line %d: %w", number+1, err)
	}
	switch {
	case v.at.Seq == trust.After.Seq:
		return Pin{}, broken(v.at.Seq+1, "the export holds no events")
	case !ended:
		return Pin{}, broken(v.at.Seq+1, "event %d was removed: the export stops before it, with no end mark", v.at.Seq+1)
	}
	if err := v.finish(0); err != nil {
		return Pin{}, err
	}
	return v.at, nil
}

func parseLine(text []byte, due int64) (read line, err error) {
	// A field that no hash covers could say anything.
	err = json.Unmarshal(text, &read, json.RejectUnknownMembers(true))
	switch {
	case read.Version > exportVersion:
		return read, fmt.Errorf("this is version %d of the export format, and this portal reads version %d; use a newer one", read.Version, exportVersion)
	case err != nil:
		return read, broken(due, "event %d cannot be read as one line of JSON from `portal audit export`: %.300s", due, visible.Line(err.Error()))
	case read.Version != exportVersion:
		return read, broken(due, "event %d does not give the version of the export format", due)
	default:
		return read, nil
	}
}
