package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// Review is an approval with the context that its page shows. It holds only what the caller may see, masked.
type Review struct {
	Approval         Approval         `json:"approval"`
	You              Powers           `json:"you"`
	Seats            []ReviewSeat     `json:"seats"`
	Replaced         *Replaced        `json:"replaced,omitzero"`
	Amends           *ReviewAmendment `json:"amends,omitzero"`
	AmendedTo        *ReviewAmendment `json:"amended_to,omitzero"`
	EarlierReleases  []Execution      `json:"earlier_releases" doc:"The latest five releases of the same call, or of a batch's members."`
	MoreReleases     bool             `json:"more_releases"`
	RecentDenials    []Approval       `json:"recent_denials" doc:"The latest five denied requests for the same tool in the same run."`
	SubjectCalls     []SubjectCall    `json:"subject_calls" doc:"The client's latest ten other calls on the same subject, newest first."`
	MoreSubjectCalls bool             `json:"more_subject_calls"`
	DenialHolds      bool             `json:"denial_holds" doc:"Whether a denial of it, while it stands, holds other calls on the same subject."`
	Timeline         []TimelineEntry  `json:"timeline" doc:"Oldest first. A long one keeps 50 events from each end."`
	Masks            []string         `json:"masks,omitzero" doc:"The kind of each secret that is masked in the call although the policy does not list it."`
	ImitatesMask     bool             `json:"imitates_mask,omitzero" doc:"The call itself holds text that looks like a mask."`
	Pauses           []Pause          `json:"pauses,omitzero" doc:"The pauses that stop a call of this approval, while it is open."`
}

// Powers is what the caller could do about an approval now, through the channel that they are using.
type Powers struct {
	Approve     bool   `json:"approve"`
	Deny        bool   `json:"deny"`
	Amend       bool   `json:"amend"`
	Remember    bool   `json:"remember"`
	Override    bool   `json:"override"`
	Cancel      bool   `json:"cancel"`
	LiftDenial  bool   `json:"lift_denial"`
	Settle      bool   `json:"settle" doc:"Whether they may settle its executions' outcomes, as an approver."`
	Reveal      bool   `json:"reveal" doc:"Whether the call has unlisted masks that they may reveal."`
	CollectKey  bool   `json:"collect_key,omitzero" doc:"The caller proposed this change, and has yet to collect the key that it made."`
	Role        string `json:"role,omitzero" doc:"The role that their approval would be recorded in."`
	RoleSource  string `json:"role_source,omitzero"`
	StillNeeded []Seat `json:"still_needed,omitzero" doc:"The seats that their approval would leave empty."`
	WhyNot      string `json:"why_not,omitzero" doc:"Why they cannot approve a pending request."`
}

// ReviewSeat is a role that an approval asks for, and how far it is filled.
type ReviewSeat struct {
	Seat
	Stage       int          `json:"stage" doc:"The stage that asks for it, from 1."`
	Missing     int          `json:"missing"`
	Holders     []SeatHolder `json:"holders" doc:"Some of the people who could still fill it. A client key is told none."`
	MoreHolders bool         `json:"more_holders"`
}

// SeatHolder is a person who holds a seat's role.
type SeatHolder struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// Replaced is the earlier approval of the same call.
type Replaced struct {
	ApprovalID  string         `json:"approval_id,omitzero" doc:"Absent if the caller may not see it."`
	Status      Status         `json:"status"`
	Summary     string         `json:"summary,omitzero"`
	Changes     []ReviewChange `json:"changes"`
	MoreChanges bool           `json:"more_changes,omitzero" doc:"More preconditions changed than are listed. The list holds 100 at most."`
	Erased      bool           `json:"erased,omitzero" doc:"Retention has left nothing to compare, so no changes are listed."`
}

// ReviewChange is one difference from the earlier approval. Equal sides mean that a masked value changed.
type ReviewChange struct {
	Pointer string          `json:"pointer"`
	Before  json.RawMessage `json:"before,omitzero"`
	After   json.RawMessage `json:"after,omitzero"`
}

// SubjectCall is another call that a request's client made on its subject.
type SubjectCall struct {
	State            string          `json:"state" enum:"requested,released,refused"`
	Status           string          `json:"status" doc:"A request's status or amended, a release's outcome or a refusal's code."`
	At               time.Time       `json:"at"`
	Tool             string          `json:"tool"`
	ArgumentsSummary json.RawMessage `json:"arguments_summary,omitzero" doc:"Absent if the caller may not see them."`
	ApprovalID       string          `json:"approval_id,omitzero" doc:"Absent if it has none, or the caller may not see it."`
}

// TimelineEntry is one of an approval's audit events, in brief.
type TimelineEntry struct {
	Type       string    `json:"type"`
	OccurredAt time.Time `json:"occurred_at"`
	Actor      string    `json:"actor"`
	Decision   string    `json:"decision,omitzero"`
	Role       string    `json:"role,omitzero"`
	Channel    string    `json:"channel,omitzero"`
	Status     string    `json:"status,omitzero"`
	Code       Code      `json:"code,omitzero"`
	Reason     string    `json:"reason,omitzero"`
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
