package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// ExecutionStatus is what became of a released call.
type ExecutionStatus string

// The last three are final, and none re-arms the approval.
const (
	Unreported   ExecutionStatus = "unreported"
	InFlight     ExecutionStatus = "in_flight"
	Unknown      ExecutionStatus = "unknown"
	Succeeded    ExecutionStatus = "succeeded"
	Failed       ExecutionStatus = "failed"
	NotSubmitted ExecutionStatus = "not_submitted"
)

// Report is an outcome as it is submitted.
type Report struct {
	Status    ExecutionStatus `json:"status" enum:"succeeded,failed,not_submitted,in_flight,unknown" doc:"What became of the call."`
	Reference string          `json:"reference,omitzero" doc:"The target's own name for what was done."`
	Detail    string          `json:"detail,omitzero" doc:"More about the outcome, in words."`
}

// Execution is one release of a call.
type Execution struct {
	ExecutionID string          `json:"execution_id" doc:"The release's ID, by which its outcome is reported."`
	ApprovalID  string          `json:"approval_id,omitzero" doc:"The approval that released the call, if one did."`
	ActionID    string          `json:"action_id,omitzero" doc:"The batch member that was released."`
	Status      ExecutionStatus `json:"status" enum:"unreported,in_flight,unknown,succeeded,failed,not_submitted" doc:"What became of the call, as last reported."`
	Reference   string          `json:"reference,omitzero" doc:"The target's own name for what was done, as reported."`
	Detail      string          `json:"detail,omitzero" doc:"More about the outcome, as reported."`
	ReleasedAt  time.Time       `json:"released_at" doc:"When the call was released."`
	ReportBy    time.Time       `json:"report_by,omitzero" doc:"When it becomes unknown if nothing is reported."`
	ReportedAt  time.Time       `json:"reported_at,omitzero" doc:"When its outcome was last reported."`
	ReportedBy  string          `json:"reported_by,omitzero" doc:"Who last reported its outcome."`
}

// ReportOutcome says what became of a release, or settles an unknown outcome. It is sent again while the portal is
// unavailable.
func (c *Client) ReportOutcome(ctx context.Context, executionID string, report Report) (execution Execution, err error) {
	r := request{method: http.MethodPost, path: "/executions/" + url.PathEscape(executionID) + "/outcome", body: report}
	err = persist(ctx, time.Now().Add(c.retryFor), func() (err error) {
		execution, err = send[Execution](ctx, c, r)
		return err
	})
	return execution, err
}

// Basis is why a call was released.
type Basis string

// The bases.
const (
	BasisAllowed  Basis = "allowed"
	BasisApproved Basis = "approved"
	BasisObserved Basis = "observed"
)

// ReleasedCall is an execution with the call that it released.
type ReleasedCall struct {
	Execution
	Client           string          `json:"client" doc:"The client's name."`
	Tool             string          `json:"tool" doc:"The tool's name."`
	ArgumentsSummary json.RawMessage `json:"arguments_summary,omitzero" doc:"The arguments, masked. Absent once retention has erased them."`
	Rule             string          `json:"rule,omitzero" doc:"The rule that allowed the call, or that asked for its approval."`
	OnBehalfOf       string          `json:"on_behalf_of,omitzero" doc:"The email address of the person whom the call is for."`
	RunID            string          `json:"run_id,omitzero" doc:"The agent run that the call belongs to."`
	TraceID          string          `json:"trace_id,omitzero" doc:"The W3C trace of the attempt that released it."`
	Subject          string          `json:"subject,omitzero" doc:"What the call is about, masked, if its rule names a subject."`
	Basis            Basis           `json:"basis" enum:"allowed,approved,observed" doc:"A rule allowed it, people approved it, or its client was being observed."`
}

// ExecutionList is one page of released calls, newest first.
type ExecutionList struct {
	Items      []ReleasedCall `json:"items" doc:"The released calls on this page, newest first."`
	NextCursor *string        `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// ExecutionFilter narrows a list of released calls. Empty fields narrow nothing.
type ExecutionFilter struct {
	Status              ExecutionStatus
	Tool, Client, RunID string
	// Subject is a subject as it is shown, with its masks.
	Subject string
	// Search is whole words that must all occur, or an execution's ID.
	Search string
	// WaitingForMe keeps the unknown outcomes that the calling person could settle.
	WaitingForMe bool
	// Cursor is the NextCursor of the page before.
	Cursor string
	Limit  int
}

// Executions lists one page of the released calls that the caller may see.
func (c *Client) Executions(ctx context.Context, filter ExecutionFilter) (ExecutionList, error) {
	return send[ExecutionList](ctx, c, request{method: http.MethodGet, path: "/executions", query: map[string]string{
		"status": string(filter.Status), "tool": filter.Tool, "client": filter.Client, "run_id": filter.RunID,
		"subject": filter.Subject, "q": filter.Search,
		"waiting_for_me": strconv.FormatBool(filter.WaitingForMe), "cursor": filter.Cursor, "limit": unlessZero(filter.Limit),
	}})
}

// Execution reads one released call.
func (c *Client) Execution(ctx context.Context, executionID string) (ReleasedCall, error) {
	return send[ReleasedCall](ctx, c, request{method: http.MethodGet, path: "/executions/" + url.PathEscape(executionID)})
}
