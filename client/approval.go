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
	ApprovalID       string          `json:"approval_id" doc:"The approval's ID."`
	ApprovalURL      string          `json:"approval_url" doc:"The approval's page, where people read and decide it."`
	Kind             Kind            `json:"kind" enum:"call,batch,scope" doc:"Whether it covers one call, a list of calls, or later calls within bounds."`
	Status           Status          `json:"status" enum:"pending,granted,consumed,denied,expired,canceled,stale" doc:"Where it stands. Only pending and granted approvals are open."`
	StaleReason      Code            `json:"stale_reason,omitzero" doc:"Why it went stale, as a refusal's code."`
	Summary          string          `json:"summary" doc:"Where it stands and who put it there, in a sentence."`
	Title            string          `json:"title" doc:"One line that names the request for approvers."`
	Headline         string          `json:"headline" doc:"The title, followed by a short summary of the masked arguments if the title only names the tool."`
	OperationHash    string          `json:"operation_hash" doc:"The hash of what was asked for. Where anything is masked, only the client that asked gets the plain hash, and everyone else a keyed one."`
	Client           string          `json:"client" doc:"The name of the client that asked."`
	ClientProfile    string          `json:"client_profile" doc:"What the client said it was acting as."`
	Tool             string          `json:"tool,omitzero" doc:"The tool's name. Absent on a batch or a scope of several tools."`
	ToolVersion      string          `json:"tool_version,omitzero" doc:"The tool's version, as the client gave it."`
	ArgumentsSummary json.RawMessage `json:"arguments_summary,omitzero" doc:"The arguments, with secrets masked."`
	OnBehalfOf       string          `json:"on_behalf_of,omitzero" doc:"The email address of the person whom the call is for."`
	RunID            string          `json:"run_id,omitzero" doc:"The agent run that the call belongs to."`
	TraceID          string          `json:"trace_id,omitzero" doc:"The W3C trace of the attempt that opened it."`
	OperationKey     string          `json:"operation_key,omitzero" doc:"The step of the run, as the client named it."`
	IdempotencyKey   string          `json:"idempotency_key,omitzero" doc:"The key under which the call is released at most once, if the client gave one."`
	Preconditions    json.RawMessage `json:"preconditions,omitzero" doc:"The target's facts that the request rests on, with secrets masked."`
	ObservedAt       time.Time       `json:"observed_at,omitzero" doc:"When the client read the preconditions."`
	Prompt           string          `json:"prompt,omitzero" doc:"The agent's own words to the approver."`
	ReasonCode       string          `json:"reason_code" doc:"A short code for why approval is needed: the call's, or else the rule's, or else APPROVAL_REQUIRED."`
	Evidence         []Evidence      `json:"evidence,omitzero" doc:"What the agent offered in support of the request."`
	TTLSeconds       int             `json:"ttl_seconds,omitzero" doc:"How long the client asked for the request, and a grant of it, to stand."`
	Metadata         json.RawMessage `json:"metadata,omitzero" doc:"The client's own JSON: unchanged for that client, and with secrets masked for anyone else."`
	Members          []BatchMember   `json:"members,omitzero" doc:"A batch's calls. Left out of lists."`
	MemberCount      int             `json:"member_count,omitzero" doc:"How many calls a batch has."`
	MaxCount         int             `json:"max_count,omitzero" doc:"How many calls a batch or a scope may release."`
	MaxTotal         *Total          `json:"max_total,omitzero" doc:"The cap on the sum of one argument over a batch's or a scope's releases."`
	Scope            *Scope          `json:"scope,omitzero" doc:"The bounds of a scope."`
	Remaining        *Remaining      `json:"remaining,omitzero" doc:"What is left of a batch's or a scope's caps."`
	Replaces         string          `json:"replaces,omitzero" doc:"The earlier approval of the same call."`
	Editable         []string        `json:"editable,omitzero" doc:"The JSON pointers that its rule lets an approver amend."`
	Amends           string          `json:"amends,omitzero" doc:"The request that an approver edited into this one."`
	AmendedTo        string          `json:"amended_to,omitzero" doc:"The request that an approver edited this one into."`
	Remember         *RememberOffer  `json:"remember,omitzero" doc:"The bounds within which the request can be remembered, or within which a remembered scope releases calls."`
	Remembered       string          `json:"remembered,omitzero" doc:"The scope that was granted with this request."`
	RememberedFrom   string          `json:"remembered_from,omitzero" doc:"The request that this scope was granted with."`
	RequestedAt      time.Time       `json:"requested_at" doc:"When it was opened."`
	ExpiresAt        time.Time       `json:"expires_at" doc:"The deadline of the present state, or of the last open one."`
	DecidedAt        time.Time       `json:"decided_at,omitzero" doc:"When it was granted or denied."`
	DeniedUntil      time.Time       `json:"denied_until,omitzero" doc:"When its denial stops refusing the call. Absent once lifted."`
	ErasedAt         time.Time       `json:"erased_at,omitzero" doc:"When retention erased its arguments, preconditions, prompt, evidence and metadata."`
	PolicyVersion    int             `json:"policy_version" doc:"The version of the policy that its seats come from."`
	Rule             string          `json:"rule" doc:"The rule that asked for approval. Several are joined by commas."`
	Risk             string          `json:"risk" enum:"low,medium,high,critical" doc:"The risk that the policy gives it."`
	Require          []Seat          `json:"require" doc:"The seats of all its stages together."`
	Stages           []Stage         `json:"stages,omitzero" doc:"Its path, in order. Absent unless it has several stages or can escalate."`
	StepUp           string          `json:"step_up,omitzero" enum:"passkey" doc:"What approving, amending and overriding take besides a sign-in. They then work only on the request's page."`
	ProposedBy       string          `json:"proposed_by,omitzero" doc:"Set only for an admin's change: the person or the key that proposed it. Its evidence is then the portal's own diff and forecast."`
	Subject          string          `json:"subject,omitzero" doc:"What its rule says that the call is about, masked."`
	OverLimits       []string        `json:"over_limits,omitzero" doc:"The limits whose approvers are asked, because it would have gone over them."`
	HeldBy           []string        `json:"held_by,omitzero" doc:"The denied approvals whose approvers are asked, because they held its subject."`
	Limits           []LimitUse      `json:"limits,omitzero" doc:"Up to 20 totals that it counts toward. A client is not told them."`
	Decisions        []Decision      `json:"decisions" doc:"The votes that have been cast on it."`
	Executions       []Execution     `json:"executions" doc:"Its releases."`
}

// RememberOffer is the bounds within which a request can be remembered, or a remembered scope releases calls.
type RememberOffer struct {
	Bounds     string      `json:"bounds" doc:"The bounds in plain words."`
	ForSeconds int         `json:"for_seconds" doc:"How long later calls are covered, from the grant."`
	Count      int         `json:"count" doc:"How many later calls are covered."`
	Same       []SameValue `json:"same" doc:"What later calls must share with the approved one."`
	Version    string      `json:"version" doc:"Names these bounds, for a vote's remember_version. It changes when the rule does."`
}

// SameValue is an expression of a rule's same, and its value in the approved call, masked and cut to one line.
type SameValue struct {
	Expression string `json:"expression" doc:"An expression of the rule's same."`
	Value      string `json:"value" doc:"Its value in the approved call, masked and cut to one line."`
}

// BatchMember is one call of a batch, and how far it has got.
type BatchMember struct {
	ActionID         string          `json:"action_id" doc:"The client's name for this call within the batch."`
	Status           string          `json:"status" enum:"open,released,stale" doc:"Whether it has yet to be released, has been, or no longer can be."`
	OperationHash    string          `json:"operation_hash" doc:"The hash of this call."`
	Tool             string          `json:"tool" doc:"The tool's name."`
	ToolVersion      string          `json:"tool_version,omitzero" doc:"The tool's version, as the client gave it."`
	ArgumentsSummary json.RawMessage `json:"arguments_summary" doc:"The arguments, with secrets masked."`
	Preconditions    json.RawMessage `json:"preconditions,omitzero" doc:"The target's facts that this call rests on, with secrets masked."`
}

// Remaining is what is left of a batch or a scope, for each cap that it has. Once the approval has ended, it is what
// went unused.
type Remaining struct {
	Count *int        `json:"count,omitzero" doc:"How many more calls it can release."`
	Total json.Number `json:"total,omitzero" doc:"How much of max_total is left."`
}

// Seat asks for Count different people who hold Role.
type Seat struct {
	Role  string `json:"role" doc:"The role that an approver must hold."`
	Count int    `json:"count" doc:"How many different people must approve in that role."`
}

// ApprovalList is one page of approvals.
type ApprovalList struct {
	Items      []Approval `json:"items" doc:"The approvals on this page."`
	NextCursor *string    `json:"next_cursor" doc:"What to send as cursor for the next page. Null on the last page."`
}

// Reason says why a request or a run is canceled, or a denial lifted.
type Reason struct {
	Reason string `json:"reason,omitzero" doc:"Why, in words. It is kept in the audit log."`
}

// CanceledRun lists the approvals that canceling a run closed.
type CanceledRun struct {
	RunID       string   `json:"run_id" doc:"The run that was canceled."`
	ApprovalIDs []string `json:"approval_ids" doc:"The open approvals that canceling it closed."`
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
