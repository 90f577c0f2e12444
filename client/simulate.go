package client

import (
	"context"
	"net/http"
)

// Shift is how a draft policy would change what happens to a call or an open approval.
type Shift string

// The shifts.
const (
	ShiftAllowed       Shift = "allowed"
	ShiftGranted       Shift = "granted"
	ShiftStale         Shift = "stale"
	ShiftRefused       Shift = "refused"
	ShiftDenied        Shift = "denied"
	ShiftNeedsApproval Shift = "needs_approval"
	ShiftRerouted      Shift = "rerouted"

	// Deprecated: no forecast has this shift, because a grant that a policy breaks goes stale for good.
	ShiftRestored Shift = "restored"
)

// Simulation is what publishing a draft would change.
type Simulation struct {
	AgainstVersion int            `json:"against_version" doc:"The version in force, which the draft was compared with."`
	Calls          ShiftTally     `json:"calls" doc:"Recent requests, and recent calls that a rule allowed."`
	Open           ShiftTally     `json:"open" doc:"Pending and granted approvals."`
	CallShifts     []CallShift    `json:"call_shifts" doc:"Up to 200. The tally counts them all."`
	OpenShifts     []OpenShift    `json:"open_shifts" doc:"Up to 200. The tally counts them all."`
	Understaffed   []RuleStaffing `json:"understaffed" doc:"The draft's rules that too few people could approve."`
	Partial        bool           `json:"partial" doc:"A limit was reached before everything had been looked at."`
}

// ShiftTally counts what was looked at, and what of it would change.
type ShiftTally struct {
	Total  int           `json:"total"`
	Shifts map[Shift]int `json:"shifts"`
}

// CallShift is recent calls of one tool that would all change in the same way.
type CallShift struct {
	Shift       Shift     `json:"shift" enum:"allowed,refused,denied,needs_approval,rerouted"`
	Client      string    `json:"client"`
	Tool        string    `json:"tool"`
	Count       int       `json:"count"`
	Before      Treatment `json:"before"`
	After       Treatment `json:"after"`
	ApprovalIDs []string  `json:"approval_ids" doc:"Up to three examples."`
}

// OpenShift is one open approval that would fare differently.
type OpenShift struct {
	Shift      Shift  `json:"shift" enum:"granted,restored,stale,refused,rerouted"`
	ApprovalID string `json:"approval_id"`
	Title      string `json:"title"`
	Client     string `json:"client"`
	Status     Status `json:"status"`
	Code       Code   `json:"code,omitzero"`
	Detail     string `json:"detail"`
}

// Treatment is what a policy does with a call that has no history.
type Treatment struct {
	Outcome Outcome `json:"outcome"`
	Rule    string  `json:"rule,omitzero" doc:"Absent where the policy failed on the call."`
	Code    Code    `json:"code,omitzero" doc:"Why the call is refused."`
	Detail  string  `json:"detail,omitzero"`
	Require []Seat  `json:"require,omitzero"`
	Title   string  `json:"title,omitzero"`
	Risk    string  `json:"risk,omitzero"`
}

// Trial is a sample call, and the policy to try it under.
type Trial struct {
	Policy          string `json:"policy,omitzero" doc:"A draft's YAML. The default is the current policy."`
	Client          string `json:"client,omitzero" doc:"The client that would make the call."`
	Call            Call   `json:"call"`
	RequireApproval bool   `json:"require_approval,omitzero" doc:"As on /check."`
}

// SimulatePolicy replays open approvals and recent calls under a draft, and changes nothing. calls is how many of
// the latest requests and of the latest releases to take; 0 means 500. Admins only.
func (c *Client) SimulatePolicy(ctx context.Context, draft []byte, calls int) (Simulation, error) {
	return send[Simulation](ctx, c, request{
		method: http.MethodPost, path: "/policy/simulate", body: verbatim(draft), query: map[string]string{"calls": unlessZero(calls)},
	})
}

// TryPolicy says what a policy would do with a new call, and changes nothing. Admins only.
func (c *Client) TryPolicy(ctx context.Context, trial Trial) (Treatment, error) {
	return send[Treatment](ctx, c, request{method: http.MethodPost, path: "/policy/try", body: trial})
}
