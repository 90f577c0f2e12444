package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Status is where an approval stands. Only pending and granted ever change.
type Status string

// The statuses of an approval.
const (
	StatusPending  Status = "pending"
	StatusGranted  Status = "granted"
	StatusConsumed Status = "consumed"
	StatusDenied   Status = "denied"
	StatusExpired  Status = "expired"
	StatusCanceled Status = "canceled"
	StatusStale    Status = "stale"
)

// Approval is a request and all that has happened to it. Values that the policy redacts are masked.
type Approval struct {
	ApprovalID       string          `json:"approval_id"`
	ApprovalURL      string          `json:"approval_url"`
	Kind             Kind            `json:"kind" enum:"call,batch,scope"`
	Status           Status          `json:"status" enum:"pending,granted,consumed,denied,expired,canceled,stale"`
	StaleReason      Code            `json:"stale_reason,omitzero"`
	Summary          string          `json:"summary" doc:"Where it stands and who put it there, in a sentence."`
	Title            string          `json:"title"`
	Headline         string          `json:"headline" doc:"The title, followed by a short summary of the masked arguments if the title only names the tool."`
	OperationHash    string          `json:"operation_hash" doc:"Where anything is masked, only the client that asked gets the plain hash. Everyone else gets a keyed one."`
	Client           string          `json:"client"`
	ClientProfile    string          `json:"client_profile"`
	Tool             string          `json:"tool,omitzero" doc:"Absent on a batch or a scope of several tools."`
	ToolVersion      string          `json:"tool_version,omitzero"`
	ArgumentsSummary json.RawMessage `json:"arguments_summary,omitzero" doc:"The arguments, with secrets masked."`
	OnBehalfOf       string          `json:"on_behalf_of,omitzero"`
	RunID            string          `json:"run_id,omitzero"`
	OperationKey     string          `json:"operation_key,omitzero"`
	IdempotencyKey   string          `json:"idempotency_key,omitzero"`
	Preconditions    json.RawMessage `json:"preconditions,omitzero"`
	ObservedAt       time.Time       `json:"observed_at,omitzero"`
	Prompt           string          `json:"prompt,omitzero"`
	ReasonCode       string          `json:"reason_code"`
	Evidence         []Evidence      `json:"evidence,omitzero"`
	TTLSeconds       int             `json:"ttl_seconds,omitzero"`
	Metadata         json.RawMessage `json:"metadata,omitzero"`
	Members          []BatchMember   `json:"members,omitzero" doc:"Left out of lists."`
	MemberCount      int             `json:"member_count,omitzero"`
	MaxCount         int             `json:"max_count,omitzero"`
	MaxTotal         *Total          `json:"max_total,omitzero"`
	Scope            *Scope          `json:"scope,omitzero"`
	Remaining        *Remaining      `json:"remaining,omitzero"`
	Replaces         string          `json:"replaces,omitzero" doc:"The earlier approval of the same call."`
	Editable         []string        `json:"editable,omitzero" doc:"The JSON pointers that its rule lets an approver amend."`
	Amends           string          `json:"amends,omitzero" doc:"The request that an approver edited into this one."`
	AmendedTo        string          `json:"amended_to,omitzero" doc:"The request that an approver edited this one into."`
	Remember         *RememberOffer  `json:"remember,omitzero"`
	Remembered       string          `json:"remembered,omitzero" doc:"The scope that was granted with this request."`
	RememberedFrom   string          `json:"remembered_from,omitzero" doc:"The request that this scope was granted with."`
	RequestedAt      time.Time       `json:"requested_at"`
	ExpiresAt        time.Time       `json:"expires_at" doc:"The deadline of the present state, or of the last open one."`
	DecidedAt        time.Time       `json:"decided_at,omitzero"`
	DeniedUntil      time.Time       `json:"denied_until,omitzero" doc:"When its denial stops refusing the call. Absent once lifted."`
	ErasedAt         time.Time       `json:"erased_at,omitzero" doc:"When retention erased its arguments, preconditions, prompt, evidence and metadata."`
	PolicyVersion    int             `json:"policy_version"`
	Rule             string          `json:"rule"`
	Risk             string          `json:"risk" enum:"low,medium,high,critical"`
	Require          []Seat          `json:"require" doc:"The seats of all its stages together."`
	Stages           []Stage         `json:"stages,omitzero" doc:"Its path, in order. Absent unless it has several stages or can escalate."`
	StepUp           string          `json:"step_up,omitzero" enum:"passkey" doc:"What approving, amending and overriding take besides a sign-in. They then work only on the request's page."`
	ProposedBy       string          `json:"proposed_by,omitzero" doc:"Set only for an admin's change: the person or the key that proposed it. Its evidence is then the portal's own diff and forecast."`
	Subject          string          `json:"subject,omitzero" doc:"What its rule says that the call is about, masked."`
	OverLimits       []string        `json:"over_limits,omitzero" doc:"The limits whose approvers are asked, because it would have gone over them."`
	HeldBy           []string        `json:"held_by,omitzero" doc:"The denied approvals whose approvers are asked, because they held its subject."`
	Limits           []LimitUse      `json:"limits,omitzero" doc:"Up to 20 totals that it counts toward. A client is not told them."`
	Decisions        []Decision      `json:"decisions"`
	Executions       []Execution     `json:"executions"`
}

// RememberOffer is the bounds within which a request can be remembered, or a remembered scope releases calls.
type RememberOffer struct {
	Bounds     string      `json:"bounds" doc:"The bounds in plain words."`
	ForSeconds int         `json:"for_seconds"`
	Count      int         `json:"count"`
	Same       []SameValue `json:"same" doc:"What later calls must share with the approved one."`
	Version    string      `json:"version" doc:"Changes when the rule does."`
}

// SameValue is an expression of a rule's same, and its value in the approved call, masked and cut to one line.
type SameValue struct {
	Expression string `json:"expression"`
	Value      string `json:"value"`
}

// BatchMember is one call of a batch, and how far it has got.
type BatchMember struct {
	ActionID         string          `json:"action_id"`
	Status           string          `json:"status" enum:"open,released,stale"`
	OperationHash    string          `json:"operation_hash"`
	Tool             string          `json:"tool"`
	ToolVersion      string          `json:"tool_version,omitzero"`
	ArgumentsSummary json.RawMessage `json:"arguments_summary"`
	Preconditions    json.RawMessage `json:"preconditions,omitzero"`
}

// Remaining is what is left of a batch or a scope, for each cap that it has. Once the approval has ended, it is what
// went unused.
type Remaining struct {
	Count *int        `json:"count,omitzero"`
	Total json.Number `json:"total,omitzero"`
}

// Seat asks for Count different people who hold Role.
type Seat struct {
	Role  string `json:"role"`
	Count int    `json:"count"`
}

// ApprovalList is one page of approvals.
type ApprovalList struct {
	Items      []Approval `json:"items"`
	NextCursor *string    `json:"next_cursor" doc:"Null on the last page."`
}

// Reason says why a request or a run is canceled, or a denial lifted.
type Reason struct {
	Reason string `json:"reason,omitzero"`
}

// CanceledRun lists the approvals that canceling a run closed.
type CanceledRun struct {
	RunID       string   `json:"run_id"`
	ApprovalIDs []string `json:"approval_ids"`
}

// Filter narrows a list of approvals. The zero value is the first page of all that the caller may see.
type Filter struct {
	Status                          Status
	Tool, RunID, Client, OnBehalfOf string
	// Search is whole words that must all occur, or an approval's ID.
	Search string
	// WaitingForMe keeps only the requests that await the caller's vote, soonest deadline first.
	WaitingForMe bool
	// Remembered keeps live remembered approvals: for most people, those that they gave or that are for them.
	Remembered bool
	// Cursor is the NextCursor of the page before.
	Cursor string
	Limit  int
}

const longestWait = time.Minute

func approvalPath(id string) string { return "/approvals/" + url.PathEscape(id) }

// Ask opens a request for a call, a batch or a scope, or returns the approval that already stands for it, which
// may be a denial. It releases nothing.
func (c *Client) Ask(ctx context.Context, ask Request) (Approval, error) {
	if err := ask.checkNames(); err != nil {
		return Approval{}, err
	}
	return send[Approval](ctx, c, request{method: http.MethodPost, path: "/approvals", body: ask})
}

// Approvals lists one page of approvals, newest first.
func (c *Client) Approvals(ctx context.Context, filter Filter) (ApprovalList, error) {
	return send[ApprovalList](ctx, c, request{method: http.MethodGet, path: "/approvals", query: map[string]string{
		"status": string(filter.Status), "tool": filter.Tool, "run_id": filter.RunID, "client": filter.Client, "on_behalf_of": filter.OnBehalfOf,
		"q": filter.Search, "waiting_for_me": strconv.FormatBool(filter.WaitingForMe), "cursor": filter.Cursor, "limit": unlessZero(filter.Limit),
		"remembered": strconv.FormatBool(filter.Remembered),
	}})
}

// Approval reads an approval.
func (c *Client) Approval(ctx context.Context, id string) (Approval, error) {
	return c.Await(ctx, id, 0)
}

// Await reads an approval as soon as it is no longer pending, or when wait is over. The wait is rounded up to whole
// seconds, 60 at most.
func (c *Client) Await(ctx context.Context, id string, wait time.Duration) (Approval, error) {
	wait = min(max(wait, 0), longestWait)
	query := map[string]string{"wait": unlessZero(int((wait + time.Second - 1) / time.Second))}
	return send[Approval](ctx, c, request{method: http.MethodGet, path: approvalPath(id), query: query, wait: wait})
}

// Cancel withdraws a request or a grant, as its client, an eligible approver or an admin.
func (c *Client) Cancel(ctx context.Context, id, reason string) (Approval, error) {
	return send[Approval](ctx, c, request{method: http.MethodPost, path: approvalPath(id) + "/cancel", body: Reason{reason}})
}

// LiftDenial lets a denied call be asked for again, as an eligible approver. The approval stays denied.
func (c *Client) LiftDenial(ctx context.Context, id, reason string) (Approval, error) {
	return send[Approval](ctx, c, request{method: http.MethodPost, path: approvalPath(id) + "/lift-denial", body: Reason{reason}})
}

// Run names an agent's run. Client is needed only where a person could mean the runs of several.
type Run struct{ ID, Client string }

// CancelRun cancels a run's open approvals and refuses its later calls.
func (c *Client) CancelRun(ctx context.Context, run Run, reason string) (CanceledRun, error) {
	return send[CanceledRun](ctx, c, request{
		method: http.MethodPost, path: "/runs/" + url.PathEscape(run.ID) + "/cancel", query: map[string]string{"client": run.Client}, body: Reason{reason},
	})
}
