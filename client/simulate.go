package client

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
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
	ShiftAdjusted      Shift = "adjusted"
	ShiftLosesVote     Shift = "loses_vote"

	// Deprecated: no forecast has this shift, because a grant that a policy breaks goes stale for good.
	ShiftRestored Shift = "restored"
)

// Simulation is what publishing a draft would change.
type Simulation struct {
	AgainstVersion int            `json:"against_version" doc:"The version in force, which the draft was compared with."`
	ChangesNothing bool           `json:"changes_nothing" doc:"The draft treats every possible call as the policy in force does."`
	Rules          []RuleChange   `json:"rules" doc:"The rules that the draft adds, removes, moves or edits."`
	Limits         []LimitChange  `json:"limits" doc:"The limits that the draft adds, removes or edits."`
	Calls          ShiftTally     `json:"calls" doc:"Recent requests, and recent calls that the policy allowed or refused."`
	Open           ShiftTally     `json:"open" doc:"Pending and granted approvals."`
	CallShifts     []CallShift    `json:"call_shifts" doc:"The recent calls that would fare differently, in up to 200 groups. The tally counts them all."`
	OpenShifts     []OpenShift    `json:"open_shifts" doc:"Up to 200 open approvals that would fare differently. The tally counts them all."`
	Understaffed   []RuleStaffing `json:"understaffed" doc:"The draft's rules and limits that too few people could approve."`
	Partial        bool           `json:"partial" doc:"A limit was reached before everything had been looked at."`
	LeftOut        LeftOut        `json:"left_out" doc:"The calls that the forecast did not judge, by cause."`
	Caveats        []string       `json:"caveats" doc:"partial, left_out and the tallies' masked counts, in sentences."`
}

// RuleChange is one rule that differs between the policy in force and a draft.
type RuleChange struct {
	Rule    string          `json:"rule" doc:"The rule's name."`
	Edit    string          `json:"edit" enum:"added,removed,moved,edited" doc:"What the draft does to it."`
	Changes []SettingChange `json:"changes" doc:"Its settings that differ."`
}

// LimitChange is one limit that differs between the policy in force and a draft.
type LimitChange struct {
	Limit       string          `json:"limit" doc:"The limit's name."`
	Edit        string          `json:"edit" enum:"added,removed,edited" doc:"What the draft does to it."`
	Changes     []SettingChange `json:"changes" doc:"Its settings that differ."`
	StartsEmpty bool            `json:"starts_empty" doc:"Nothing that was released before the draft is published would count toward it."`
	CallsOver   int             `json:"calls_over" doc:"The recent calls that would have gone over it."`
	Notes       []string        `json:"notes" doc:"What becomes of its totals, and calls_over, in sentences."`
}

// SettingChange is one key of a rule or a limit with two different values.
type SettingChange struct {
	Key    string `json:"key" doc:"The setting's key in the policy."`
	Before string `json:"before" doc:"Its value in the policy in force. Empty if it is not set."`
	After  string `json:"after" doc:"Its value in the draft. Empty if it is not set."`
}

// LeftOut counts the calls that a forecast did not judge.
type LeftOut struct {
	Older             bool `json:"older" doc:"There are requests or releases from before those that were taken."`
	Erased            int  `json:"erased" doc:"Calls that retention has erased."`
	UnderScope        int  `json:"under_scope" doc:"Calls that were released under a scope."`
	RefusedForHistory int  `json:"refused_for_history" doc:"Calls refused over an earlier approval, denial or release, by a pause, or for an inactive person."`
}

// ShiftTally counts what was looked at, and what of it would change.
type ShiftTally struct {
	Total  int           `json:"total" doc:"How many were judged."`
	Masked int           `json:"masked" doc:"Those that were judged with masks in place of some values, and so could fare differently."`
	Shifts map[Shift]int `json:"shifts" doc:"How many would fare differently, by kind of shift."`
}

// CallShift is recent calls of one tool that would all change in the same way.
type CallShift struct {
	Shift       Shift           `json:"shift" enum:"allowed,refused,denied,needs_approval,rerouted,adjusted" doc:"How these calls would fare differently."`
	Client      string          `json:"client" doc:"The client's name."`
	Tool        string          `json:"tool" doc:"The tool's name."`
	Count       int             `json:"count" doc:"How many such calls there were."`
	Masked      int             `json:"masked" doc:"Those of them that held masked values."`
	Before      Treatment       `json:"before" doc:"What the policy in force does with them."`
	After       Treatment       `json:"after" doc:"What the draft would do with them."`
	Changes     []SettingChange `json:"changes" doc:"The settings that would differ for these calls."`
	ApprovalIDs []string        `json:"approval_ids" doc:"Up to three of their approvals, as examples."`
}

// OpenShift is one open approval that would fare differently.
type OpenShift struct {
	Shift      Shift           `json:"shift" enum:"granted,restored,stale,refused,rerouted,adjusted,loses_vote" doc:"How it would fare differently."`
	ApprovalID string          `json:"approval_id" doc:"The approval's ID."`
	Title      string          `json:"title" doc:"Its title."`
	Client     string          `json:"client" doc:"The client's name."`
	Status     Status          `json:"status" doc:"Its present status."`
	Code       Code            `json:"code,omitzero" doc:"The code that it would go stale or be refused with."`
	Detail     string          `json:"detail" doc:"What would happen to it, in words."`
	Changes    []SettingChange `json:"changes" doc:"The settings that would differ for it."`
	Masked     bool            `json:"masked" doc:"It was judged with masks in place of some values."`
}

// Treatment is what a policy does with a call that has no approval yet.
type Treatment struct {
	Outcome     Outcome      `json:"outcome" doc:"Whether the call is allowed, needs approval or is refused."`
	Rule        string       `json:"rule,omitzero" doc:"The rule that decides. Absent where the policy failed on the call."`
	Code        Code         `json:"code,omitzero" doc:"Why the call is refused."`
	Detail      string       `json:"detail,omitzero" doc:"Why the call is refused, in words."`
	Require     []Seat       `json:"require,omitzero" doc:"The seats that its request would ask for."`
	Stages      [][]Seat     `json:"stages,omitzero" doc:"The seats of each stage, if there are several."`
	Escalations []Escalation `json:"escalations,omitzero" doc:"Who may fill the seats of a stage that has waited."`
	Title       string       `json:"title,omitzero" doc:"The title that its request would have."`
	Risk        string       `json:"risk,omitzero" doc:"The risk that the policy gives it."`
	OnBehalfOf  string       `json:"on_behalf_of,omitzero" doc:"Whom the call would be for, which the client's key may fix."`
	OverLimits  []string     `json:"over_limits,omitzero" doc:"The limits that refuse the call, or add their approvers."`
	Held        bool         `json:"held,omitzero" doc:"A denial on the same subject adds its approvers."`
	// The rest is given only for a trial.
	Subject string       `json:"subject,omitzero" doc:"What the call is about, masked."`
	Limits  []TrialLimit `json:"limits,omitzero" doc:"The limits that match the call, with their present totals. Up to 20."`
	HeldBy  []string     `json:"held_by,omitzero" doc:"The denied approvals that hold the call."`
	Masked  bool         `json:"masked,omitzero" doc:"A total or a denial rests on masked values, which a trial does not read, so the call could fare differently."`
}

// TrialLimit is how a sample call stands against one total of a limit.
type TrialLimit struct {
	Name       string      `json:"name" doc:"The limit's name."`
	Key        string      `json:"key" doc:"The values of the limit's by, masked."`
	Used       json.Number `json:"used" doc:"The total so far, without this call."`
	Amount     json.Number `json:"amount" doc:"What the call would add."`
	Max        json.Number `json:"max" doc:"The most that the limit lets through in its window without going over."`
	PerSeconds int         `json:"per_seconds" doc:"The length of the limit's rolling window."`
	Over       bool        `json:"over" doc:"used and amount together are more than max."`
	Masked     bool        `json:"masked,omitzero" doc:"The amount is made from a masked value, so used and amount are given as 0."`
}

// Trial is a sample call, and the policy to try it under.
type Trial struct {
	Policy          string    `json:"policy,omitzero" doc:"A draft's YAML. The default is the current policy."`
	Client          string    `json:"client,omitzero" doc:"The client that would make the call."`
	Call            Call      `json:"call" doc:"The sample call, as it would be sent to /check."`
	RequireApproval bool      `json:"require_approval,omitzero" doc:"Ask a person even if the policy allows the call, as on /check."`
	Now             time.Time `json:"now,omitzero" doc:"What expressions read as now. Totals and holds are the present ones whatever it is."`
}

// SimulatePolicy judges open approvals and recent calls under a draft, and changes nothing. calls is how many of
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
