package report

import (
	"bufio"
	"context"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/lazy"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Fact is one particular of an event, under its name in the export.
type Fact struct{ Name, Value string }

// Facts lists the same names for every event, in order. A value may be empty.
func (e Event) Facts() []Fact {
	p := e.Payload
	var version, expiresAt string
	if p.PolicyVersion != 0 {
		version = strconv.Itoa(p.PolicyVersion)
	}
	if !p.ExpiresAt.IsZero() {
		expiresAt = p.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return []Fact{
		{"seq", strconv.FormatInt(e.Seq, 10)}, {"occurred_at", e.OccurredAt.Format(time.RFC3339Nano)}, {"type", string(e.Type)},
		{"actor_kind", string(e.Actor.Kind)}, {"actor", e.Actor.Name}, {"client", p.Client}, {"client_profile", p.ClientProfile},
		{"tool", p.Tool}, {"on_behalf_of", p.OnBehalfOf}, {"run_id", p.RunID},
		{"decision", p.Decision}, {"role", p.Role}, {"role_source", p.RoleSource}, {"channel", p.Channel}, {"reason", p.Reason},
		{"status", p.Status}, {"code", p.Code}, {"changed", strings.Join(p.Changed, ", ")}, {"reason_code", p.ReasonCode},
		{"policy_version", version}, {"rule", p.Rule}, {"expires_at", expiresAt}, {"reference", p.Reference}, {"details", e.details()},
		{"approval_id", p.ApprovalID}, {"action_id", p.ActionID}, {"execution_id", p.ExecutionID},
		{"operation_hash", p.OperationHash}, {"actor_id", e.Actor.ID}, {"hash", e.Hash}, {"trace_id", p.TraceID},
	}
}

func (e Event) details() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(e.Payload.Details)) {
		if value := e.Payload.Details[name]; value != "" {
			pairs = append(pairs, name+": "+value)
		}
	}
	return strings.Join(pairs, ", ")
}

// Export writes every matching event as CSV, newest first, as the log stood when it began. It writes in large
// pieces, so a refusal or an early fault leaves out untouched.
func (r *Reports) Export(ctx context.Context, caller identity.Caller, q Query, out io.Writer) error {
	if err := caller.RequireSeesAll(); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	// Without a byte order mark, Excel does not read UTF-8. The buffer keeps any error for the next write.
	_, _ = buffered.WriteString("\uFEFF")
	rows := csv.NewWriter(buffered)
	rows.UseCRLF = true
	write := func(e Event, cell func(Fact) string) error {
		facts := e.Facts()
		row := make([]string, len(facts))
		for i, fact := range facts {
			row[i] = cell(fact)
		}
		return rows.Write(row)
	}
	if err := write(Event{}, func(f Fact) string { return f.Name }); err != nil {
		return err
	}
	for e, err := range r.matching(ctx, q, 0, blockSize) {
		if err == nil {
			err = write(e, func(f Fact) string { return inert(f.Value) })
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// Where the list separator is a semicolon, a spreadsheet starts a cell after each one, quoted or not.
var formulaStart = lazy.Regexp(`(^|;)(["\pZ]*[=+\-@＝＋－＠])`)

// inert keeps a spreadsheet from reading any part of text as a formula, or as the start of another row.
func inert(text string) string {
	if text = visible.Line(text); text == "" || !strings.Contains(text, ";") && isLetterOrDigit(text[0]) {
		return text
	}
	return formulaStart().ReplaceAllString(text, "$1'$2")
}

func isLetterOrDigit(b byte) bool { return b >= 'a' && b <= 'z' || b >= '0' && b <= '9' }
