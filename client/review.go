package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// Review is an approval with the context that its page shows. It holds only what the caller may see, masked.
type Review struct {
	Approval         Approval         `json:"approval" doc:"The approval itself."`
	You              Powers           `json:"you" doc:"What the caller could do about it now, through the channel that they are using."`
	Seats            []ReviewSeat     `json:"seats" doc:"Each role that it asks for, and how far that is filled."`
	Replaced         *Replaced        `json:"replaced,omitzero" doc:"The earlier approval of the same call, and what has changed since."`
	Amends           *ReviewAmendment `json:"amends,omitzero" doc:"How an approver edited another request into this one."`
	AmendedTo        *ReviewAmendment `json:"amended_to,omitzero" doc:"How an approver edited this request into another."`
	EarlierReleases  []Execution      `json:"earlier_releases" doc:"The latest five releases of the same call, or of a batch's members."`
	MoreReleases     bool             `json:"more_releases" doc:"There are more earlier releases than are listed."`
	RecentDenials    []Approval       `json:"recent_denials" doc:"The latest five denied requests for the same tool in the same run."`
	SubjectCalls     []SubjectCall    `json:"subject_calls" doc:"The client's latest ten other calls on the same subject, newest first."`
	MoreSubjectCalls bool             `json:"more_subject_calls" doc:"There are more calls on the subject than are listed."`
	DenialHolds      bool             `json:"denial_holds" doc:"Whether a denial of it, while it stands, holds other calls on the same subject."`
	Timeline         []TimelineEntry  `json:"timeline" doc:"Its audit events, oldest first. A long timeline keeps 50 from each end."`
	Masks            []string         `json:"masks,omitzero" doc:"The kind of each secret that is masked in the call although the policy does not list it."`
	ImitatesMask     bool             `json:"imitates_mask,omitzero" doc:"The call itself holds text that looks like a mask."`
	Pauses           []Pause          `json:"pauses,omitzero" doc:"The pauses that stop a call of this approval, while it is open."`
}

// Powers is what the caller could do about an approval now, through the channel that they are using.
type Powers struct {
	Approve     bool   `json:"approve" doc:"Whether they may approve it."`
	Deny        bool   `json:"deny" doc:"Whether they may deny it."`
	Amend       bool   `json:"amend" doc:"Whether they may amend its arguments."`
	Remember    bool   `json:"remember" doc:"Whether they may approve it and cover later calls too."`
	Override    bool   `json:"override" doc:"Whether they may grant it without the approvers that it asks for."`
	Cancel      bool   `json:"cancel" doc:"Whether they may cancel it."`
	LiftDenial  bool   `json:"lift_denial" doc:"Whether they may lift its denial."`
	Settle      bool   `json:"settle" doc:"Whether they may settle its executions' outcomes, as an approver."`
	Reveal      bool   `json:"reveal" doc:"Whether the call has unlisted masks that they may reveal."`
	CollectKey  bool   `json:"collect_key,omitzero" doc:"The caller proposed this change, and has yet to collect the key that it made."`
	Role        string `json:"role,omitzero" doc:"The role that their approval would be recorded in."`
	RoleSource  string `json:"role_source,omitzero" doc:"What confers that role."`
	StillNeeded []Seat `json:"still_needed,omitzero" doc:"The seats that their approval would leave empty."`
	WhyNot      string `json:"why_not,omitzero" doc:"Why they cannot approve a pending request."`
}

// ReviewSeat is a role that an approval asks for, and how far it is filled.
type ReviewSeat struct {
	Seat
	Stage       int          `json:"stage" doc:"The stage that asks for it, from 1."`
	Missing     int          `json:"missing" doc:"How many of these seats are still empty."`
	Holders     []SeatHolder `json:"holders" doc:"Some of the people who could still fill it. A client key is told none."`
	MoreHolders bool         `json:"more_holders" doc:"There are more such people than are listed."`
}

// SeatHolder is a person who holds a seat's role.
type SeatHolder struct {
	Name  string `json:"name" doc:"The person's name."`
	Email string `json:"email" doc:"Their email address."`
}

// Replaced is the earlier approval of the same call.
type Replaced struct {
	ApprovalID  string         `json:"approval_id,omitzero" doc:"The earlier approval. Absent if the caller may not see it."`
	Status      Status         `json:"status" doc:"The earlier approval's status."`
	Summary     string         `json:"summary,omitzero" doc:"Where it stands and who put it there, in a sentence."`
	Changes     []ReviewChange `json:"changes" doc:"What differs between it and this request."`
	MoreChanges bool           `json:"more_changes,omitzero" doc:"More preconditions changed than are listed. The list holds 100 at most."`
	Erased      bool           `json:"erased,omitzero" doc:"Retention has left nothing to compare, so no changes are listed."`
}

// ReviewChange is one difference from the earlier approval. Equal sides mean that a masked value changed.
type ReviewChange struct {
	Pointer string          `json:"pointer" doc:"A JSON pointer to the value that differs."`
	Before  json.RawMessage `json:"before,omitzero" doc:"The earlier value, masked. Absent if there was none."`
	After   json.RawMessage `json:"after,omitzero" doc:"The new value, masked. Absent if there is none. If it equals before, a masked value changed."`
}

// SubjectCall is another call that a request's client made on its subject.
type SubjectCall struct {
	State            string          `json:"state" enum:"requested,released,refused" doc:"Whether the call was asked about, released or refused."`
	Status           string          `json:"status" doc:"A request's status or amended, a release's outcome or a refusal's code."`
	At               time.Time       `json:"at" doc:"When that happened."`
	Tool             string          `json:"tool" doc:"The tool's name."`
	ArgumentsSummary json.RawMessage `json:"arguments_summary,omitzero" doc:"Its arguments, masked. Absent if the caller may not see them."`
	ApprovalID       string          `json:"approval_id,omitzero" doc:"Its approval. Absent if it has none, or the caller may not see it."`
}

// TimelineEntry is one of an approval's audit events, in brief.
type TimelineEntry struct {
	Type       string    `json:"type" doc:"The event's type, such as approval_granted."`
	OccurredAt time.Time `json:"occurred_at" doc:"When it happened."`
	Actor      string    `json:"actor" doc:"The name of whoever or whatever acted."`
	Decision   string    `json:"decision,omitzero" doc:"On a vote, what the voter chose."`
	Role       string    `json:"role,omitzero" doc:"On a vote, the role that it was cast in. On an escalation, the role that was added."`
	Channel    string    `json:"channel,omitzero" doc:"On a vote, where it was cast."`
	Status     string    `json:"status,omitzero" doc:"The status of the approval or, on a reported outcome, of the execution."`
	Code       Code      `json:"code,omitzero" doc:"Why a call was refused, or the approval went stale."`
	Reason     string    `json:"reason,omitzero" doc:"Why it happened, in a person's words or the portal's."`
	AfterGap   bool      `json:"after_gap,omitzero" doc:"Events before this one are left out."`
}

// Review reads an approval with its context.
func (c *Client) Review(ctx context.Context, id string) (Review, error) {
	return send[Review](ctx, c, request{method: http.MethodGet, path: approvalPath(id) + "/review"})
}

// Reveal reads an approval without the masks that the policy does not list, as an eligible approver. It is audited.
func (c *Client) Reveal(ctx context.Context, id string) (Approval, error) {
	return send[Approval](ctx, c, request{method: http.MethodPost, path: approvalPath(id) + "/reveal"})
}
