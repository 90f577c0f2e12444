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

// Terms are what the policy asks of one request. They are stored with it as JSON.
type Terms struct {
	PolicyVersion int    `json:"policy_version"`
	Title         string `json:"title"`
	// Routes has one entry for each rule involved. The same approvers must satisfy them all.
	Routes       []Route       `json:"routes"`
	Risk         policy.Risk   `json:"risk"`
	ReasonCode   string        `json:"reason_code"`
	DecideWithin time.Duration `json:"decide_within_ns"`
	UseWithin    time.Duration `json:"use_within_ns"`
	DenyFor      time.Duration `json:"deny_for_ns"`
	Redact       []string      `json:"redact,omitempty"`
	SlackChannel string        `json:"slack_channel,omitempty"`
}

// Route is one rule's say on who may approve, where, and for how long their authority must hold.
type Route struct {
	Rule string `json:"rule"`
	// Require is the seats of the first stage, and LaterStages those of the stages that follow it.
	Require      []policy.Seat        `json:"require"`
	LaterStages  [][]policy.Seat      `json:"later_stages,omitempty"`
	Authority    policy.AuthorityMode `json:"authority"`
	Channels     []policy.Channel     `json:"channels"`
	OverrideRole string               `json:"override_role,omitempty"`
	// Fallback marks a call that the policy allows, and that the default's approvers are asked about anyway.
	Fallback bool `json:"fallback,omitempty"`
}

// Stages lists the seats of every stage, in order.
func (r Route) Stages() [][]policy.Seat { return append([][]policy.Seat{r.Require}, r.LaterStages...) }

// add tightens the terms by one more rule.
func (t *Terms) add(book Rulebook, matched *policy.Rule, request *Request) {
	route, rule := book.routeFor(matched), book.Policy.Asking(matched)
	if !slices.ContainsFunc(t.Routes, route.equal) {
		t.Routes = append(t.Routes, route)
	}
	if t.Risk == "" || rule.Risk.Exceeds(t.Risk) {
		t.Risk = rule.Risk
	}
	t.ReasonCode = cmp.Or(t.ReasonCode, rule.ReasonCode)
	t.SlackChannel = cmp.Or(t.SlackChannel, rule.SlackChannel)
	t.DecideWithin = shorter(t.DecideWithin, request.deadline(rule.DecideWithin))
	t.UseWithin = shorter(t.UseWithin, request.deadline(rule.UseWithin))
	t.DenyFor = max(t.DenyFor, rule.DenyFor)
	t.Redact = union(t.Redact, rule.Redact)
}

// Rule names the rules involved.
func (t Terms) Rule() string {
	names := make([]string, len(t.Routes))
	for i, route := range t.Routes {
		names[i] = route.Rule
	}
	return strings.Join(union(names, nil), ", ")
}

// Require is the most that any route asks of each role.
func (t Terms) Require() (seats []policy.Seat) {
	for _, route := range t.Routes {
		seats = mostOf(seats, slices.Concat(route.Stages()...))
	}
	return seats
}

// Roles lists every role that can act on the request, override roles included.
func (t Terms) Roles() (roles []string) {
	for _, route := range t.Routes {
		for _, seat := range slices.Concat(route.Stages()...) {
			roles = append(roles, seat.Role)
		}
		if route.OverrideRole != "" {
			roles = append(roles, route.OverrideRole)
		}
	}
	return union(roles, nil)
}

// Allows reports whether the request may be approved through this channel.
func (t Terms) Allows(channel policy.Channel) bool {
	return !slices.ContainsFunc(t.Routes, func(r Route) bool { return !slices.Contains(r.Channels, channel) })
}

// SameRouting reports whether both terms ask the same people in the same places.
func (t Terms) SameRouting(other Terms) bool {
	return slices.EqualFunc(t.Routes, other.Routes, Route.equal) && t.SlackChannel == other.SlackChannel
}

func (r Route) equal(other Route) bool {
	return r.Rule == other.Rule && r.Authority == other.Authority && r.OverrideRole == other.OverrideRole &&
		r.Fallback == other.Fallback && slices.EqualFunc(r.Stages(), other.Stages(), slices.Equal) && slices.Equal(r.Channels, other.Channels)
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
