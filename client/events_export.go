package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// EventExport is one stretch of the audit log, in the format that portal audit verify checks.
type EventExport struct {
	// Lines is up to 1,000 JSON lines. It is empty if nothing has been sealed since.
	Lines []byte
	// NextAfter is what to pass as after next time.
	NextAfter string
	// More says whether to ask again at once.
	More bool
}

// ExportEvents reads the sealed events after SEQ:HASH, after a SEQ alone, or from the start if after is empty. The error
// has [CodeConflict] if the log no longer holds that event, as after a restore. It needs an admin, an auditor or a key
// with the scope audit.
func (c *Client) ExportEvents(ctx context.Context, after string) (EventExport, error) {
	got, err := c.exchange(ctx, request{method: http.MethodGet, path: "/events/export", query: map[string]string{"after": after}})
	if err = cmp.Or(err, got.failure()); err != nil {
		return EventExport{}, err
	}
	if got.header.Get("Content-Type") != "application/x-ndjson" {
		return EventExport{}, got.unexpected()
	}
	if len(got.body) == 0 {
		return EventExport{NextAfter: after}, nil
	}
	var last struct {
		Seq  int64
		Hash string
		End  bool
	}
	lines, whole := bytes.CutSuffix(got.body, []byte("\n"))
	if !whole || json.Unmarshal(lines[bytes.LastIndexByte(lines, '\n')+1:], &last) != nil {
		return EventExport{}, got.unexpected()
	}
	return EventExport{Lines: got.body, NextAfter: fmt.Sprintf("%d:%s", last.Seq, last.Hash), More: !last.End}, nil
}
