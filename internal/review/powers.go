package review

import (
	"maps"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Powers is what a caller could do about an approval now. It is a forecast: each use case judges afresh.
type Powers struct {
	Approve, Deny, Override, Cancel, LiftDenial, Settle, Reveal bool
	// Role is the one that their approval would be recorded in, and RoleSource what confers it.
	Role, RoleSource string
	// StillNeeded is the seats that would be left empty after their approval.
	StillNeeded []policy.Seat
	// WhyNot says why they cannot approve a pending request.
	WhyNot string
}

// Seat is one role that an approval asks for.
type Seat struct {
	policy.Seat
	Missing int
	// Holders is some of the people who could still fill it. A client is not told who they are.
	Holders     []store.Holder
	MoreHolders bool
}

func powersOf(caller identity.Caller, a *approval.Approval, deciders approval.Authorities, channel policy.Channel, now time.Time) Powers {
	powers := Powers{Cancel: a.Status.Open() && (caller.Admin || lifecycle.OwnsApproval(caller, a))}
	if caller.Person == nil {
		return powers
	}
	person := asVerified(*caller.Person)
	if a.AdmitApprover(person) == nil {
		powers.Cancel, powers.LiftDenial, powers.Settle = a.Status.Open(), a.DenialStands(now), true
	}
	if a.Status != approval.Pending {
		return powers
	}
	people := approval.Authorities{}
	maps.Copy(people, deciders)
	people[person.PersonID] = person
	// Voting on a copy keeps the forecast to the very rules that will judge the vote.
	try := func(verdict approval.Verdict) (after approval.Approval, counts bool, err error) {
		after = *a
		after.Decisions = slices.Clone(a.Decisions)
		decision, err := after.Decide(approval.Vote{Verdict: verdict, Channel: channel}, person.PersonID, people, now)
		return after, decision != nil || after.Status != approval.Pending, err
	}
	_, powers.Deny, _ = try(approval.Deny)
	_, powers.Override, _ = try(approval.Override)
	switch after, counts, err := try(approval.Approve); {
	case err != nil:
		powers.WhyNot = err.Error()
	case !counts:
		powers.WhyNot = "You have approved this request. It still needs " + approval.DescribeSeats(a.MissingNow(people)) + "."
	default:
		mine := after.DecisionBy(person.PersonID)
		powers.Approve, powers.Role, powers.RoleSource, powers.StillNeeded = true, mine.Role, mine.RoleSource, after.MissingNow(people)
	}
	return powers
}

// asVerified takes stale groups at their word. That is enough for a forecast, since acting reads them again.
func asVerified(person approval.Authority) approval.Authority {
	person.GroupsStale, person.Grants = false, slices.Clone(person.Grants)
	for i := range person.Grants {
		person.Grants[i].Unverified = false
	}
	return person
}

// withoutDeciding is what is left to a personal token that may not decide on the approval.
func (p Powers) withoutDeciding(a *approval.Approval, why error) Powers {
	left := Powers{Cancel: p.Cancel, WhyNot: p.WhyNot}
	if a.Status == approval.Pending && left.WhyNot == "" {
		left.WhyNot = why.Error()
	}
	return left
}

func seatsOf(caller identity.Caller, a *approval.Approval, around store.Surroundings) (seats []Seat) {
	missing := a.Missing()
	if a.Status == approval.Pending {
		missing = a.MissingNow(around.Deciders)
	}
	for _, asked := range a.Terms.Require() {
		seat := Seat{Seat: asked}
		if i := slices.IndexFunc(missing, func(s policy.Seat) bool { return s.Role == asked.Role }); i >= 0 {
			seat.Missing = missing[i].Count
		}
		if caller.Person != nil && seat.Missing > 0 {
			holders := slices.DeleteFunc(slices.Clone(around.Holders), func(h store.Holder) bool { return h.Role != asked.Role })
			seat.MoreHolders = len(holders) > store.MaxHolders
			seat.Holders = slices.DeleteFunc(holders[:min(len(holders), store.MaxHolders)], func(h store.Holder) bool {
				vote := a.DecisionBy(h.PersonID)
				return vote != nil && slices.ContainsFunc(vote.Grants, func(g approval.Grant) bool { return g.Role == h.Role })
			})
		}
		seats = append(seats, seat)
	}
	return seats
}
