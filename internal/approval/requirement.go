package approval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/policy"
)

const defaultReasonCode = "APPROVAL_REQUIRED"

// Requirement is what the policy asks of one request. It is stored with it as JSON.
type Requirement struct {
	PolicyVersion int    `json:"policy_version"`
	Title         string `json:"title"`
	// Quorums has one entry for each rule, limit and hold involved. The same approvers must satisfy them all.
	Quorums      []Quorum      `json:"routes"`
	Risk         policy.Risk   `json:"risk"`
	ReasonCode   string        `json:"reason_code"`
	DecideWithin time.Duration `json:"decide_within_ns"`
	UseWithin    time.Duration `json:"use_within_ns"`
	DenyFor      time.Duration `json:"deny_for_ns"`
	Redact       []string      `json:"redact,omitempty"`
	SlackChannel string        `json:"slack_channel,omitempty"`
	// Subject is masked. Limits is how the request stood against the limits that match it when it was opened.
	Subject       string     `json:"subject,omitempty"`
	SubjectSource string     `json:"subject_source,omitempty"`
	Limits        []LimitUse `json:"limits,omitempty"`
	// TurnSetAt is when a new policy last changed whose turn it is.
	TurnSetAt time.Time `json:"turn_set_at,omitzero"`
	// Author is set for an admin's change.
	Author *Author `json:"author,omitempty"`
	// Editable is the pointers that the rule lets an approver change. Remember is nil unless it offers to remember this call.
	Editable []string `json:"editable,omitempty"`
	Remember *Offer   `json:"remember,omitempty"`
}

// Quorum is what one rule asks: who must approve, through which channels, and until when they must hold their roles.
type Quorum struct {
	Rule string `json:"rule"`
	// Require is the seats of the first stage, and LaterStages those of the stages that follow it.
	Require      []policy.Seat        `json:"require"`
	LaterStages  [][]policy.Seat      `json:"later_stages,omitempty"`
	Escalate     policy.Escalation    `json:"escalate,omitzero"`
	Authority    policy.AuthorityMode `json:"authority"`
	Channels     []policy.Channel     `json:"channels"`
	StepUp       policy.StepUp        `json:"step_up,omitempty"`
	OverrideRole string               `json:"override_role,omitempty"`
	// Fallback marks a call that the policy allows, and that the default's approvers are asked about anyway.
	Fallback bool `json:"fallback,omitempty"`
	// Limit names the limit that asks for these seats, and HeldBy the denied approval. Both are empty where the rule asks.
	Limit  string `json:"limit,omitempty"`
	HeldBy string `json:"held_by,omitempty"`
}

// Stages lists the seats of every stage, in order.
func (q Quorum) Stages() [][]policy.Seat { return append([][]policy.Seat{q.Require}, q.LaterStages...) }

// add tightens the requirement by one more rule.
func (r *Requirement) add(versioned VersionedPolicy, matched *policy.Rule, request *Request) {
	quorum, rule := versioned.quorumFor(matched), versioned.Policy.Asking(matched)
	if !slices.ContainsFunc(r.Quorums, quorum.equal) {
		r.Quorums = append(r.Quorums, quorum)
	}
	if r.Risk == "" || rule.Risk.Exceeds(r.Risk) {
		r.Risk = rule.Risk
	}
	r.ReasonCode = cmp.Or(r.ReasonCode, rule.ReasonCode)
	r.SlackChannel = cmp.Or(r.SlackChannel, rule.SlackChannel)
	r.DecideWithin = shorter(r.DecideWithin, request.deadline(rule.DecideWithin))
	r.UseWithin = shorter(r.UseWithin, request.deadline(rule.UseWithin))
	r.DenyFor = max(r.DenyFor, rule.DenyFor)
	r.Redact = union(r.Redact, rule.Redact)
}

// demand adds the quorums of limits and holds. They stand in for the default's approvers, who would otherwise be asked
// about a call that its rule allows, unless keepFallback is set.
func (r *Requirement) demand(quorums []Quorum, keepFallback bool) {
	if len(quorums) > 0 && !keepFallback {
		r.Quorums = slices.DeleteFunc(r.Quorums, isFallback)
	}
	for _, quorum := range quorums {
		if !slices.ContainsFunc(r.Quorums, quorum.equal) {
			r.Quorums = append(r.Quorums, quorum)
		}
	}
}

func isFallback(q Quorum) bool { return q.Fallback }

func isOfRule(q Quorum) bool { return q.Limit == "" && q.HeldBy == "" }

func (r Requirement) holds() []Quorum {
	return slices.DeleteFunc(slices.Clone(r.Quorums), func(q Quorum) bool { return q.HeldBy == "" })
}

// HeldBy lists the denied approvals whose approvers are asked because of a hold.
func (r Requirement) HeldBy() (approvalIDs []string) {
	for _, quorum := range r.holds() {
		approvalIDs = append(approvalIDs, quorum.HeldBy)
	}
	return union(approvalIDs, nil)
}

// LimitsOver names the limits whose approvers are asked.
func (r Requirement) LimitsOver() (names []string) {
	for _, quorum := range r.Quorums {
		if quorum.Limit != "" {
			names = append(names, quorum.Limit)
		}
	}
	return union(names, nil)
}

// Erased returns a copy without what it repeats of the call, other than its title.
func (r Requirement) Erased() Requirement {
	r.Subject, r.Limits, r.Remember = "", nil, r.Remember.withoutValues()
	return r
}

// Rule names the rules involved.
func (r Requirement) Rule() string { return strings.Join(r.Rules(), ", ") }

// Rules lists the name of each rule involved once, in order.
func (r Requirement) Rules() []string {
	names := make([]string, len(r.Quorums))
	for i, quorum := range r.Quorums {
		names[i] = quorum.Rule
	}
	return union(names, nil)
}

// Seats is the most that any quorum asks of each role, in all of its stages together.
func (r Requirement) Seats() (seats []policy.Seat) {
	for _, quorum := range r.Quorums {
		seats = mostOf(seats, policy.SumSeats(quorum.Stages()...))
	}
	return seats
}

// Roles lists every role that can act on the request at some time, override roles included.
func (r Requirement) Roles() (roles []string) {
	for _, quorum := range r.Quorums {
		for _, seat := range slices.Concat(quorum.Stages()...) {
			roles = append(roles, seat.Role)
		}
		roles = append(roles, quorum.OverrideRole, quorum.Escalate.To)
	}
	return slices.DeleteFunc(union(roles, nil), func(role string) bool { return role == "" })
}

// Allows reports whether the request may be approved through this channel.
func (r Requirement) Allows(channel policy.Channel) bool {
	return !slices.ContainsFunc(r.Quorums, func(q Quorum) bool { return !slices.Contains(q.Channels, channel) })
}

// SameRouting reports whether both requirements ask the same people in the same places.
func (r Requirement) SameRouting(other Requirement) bool {
	return slices.EqualFunc(r.Quorums, other.Quorums, Quorum.equal) && r.SlackChannel == other.SlackChannel
}

// SameChoices reports whether both requirements show an approver the same risk, editable values and offer to remember.
func (r Requirement) SameChoices(other Requirement) bool {
	return r.Risk == other.Risk && slices.Equal(r.Editable, other.Editable) && r.Remember.version() == other.Remember.version()
}

// equal does not tell one denial from another, so that many denials by the same approvers make one hold.
func (q Quorum) equal(other Quorum) bool {
	return q.Rule == other.Rule && q.Limit == other.Limit && (q.HeldBy == "") == (other.HeldBy == "") &&
		q.Authority == other.Authority && q.StepUp == other.StepUp && q.OverrideRole == other.OverrideRole && q.Escalate == other.Escalate &&
		q.Fallback == other.Fallback && slices.EqualFunc(q.Stages(), other.Stages(), slices.Equal) && slices.Equal(q.Channels, other.Channels)
}

// DescribeSeats words seats as "2 finance and 1 support_lead".
func DescribeSeats(seats []policy.Seat) string {
	parts := make([]string, len(seats))
	for i, seat := range seats {
		parts[i] = fmt.Sprintf("%d %s", seat.Count, seat.Role)
	}
	return strings.Join(parts, " and ")
}

func mostOf(seats, more []policy.Seat) []policy.Seat {
	for _, seat := range more {
		if i := slices.IndexFunc(seats, func(s policy.Seat) bool { return s.Role == seat.Role }); i >= 0 {
			seats[i].Count = max(seats[i].Count, seat.Count)
		} else {
			seats = append(seats, seat)
		}
	}
	return seats
}

func shorter(current, next time.Duration) time.Duration {
	if current == 0 {
		return next
	}
	return min(current, next)
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
