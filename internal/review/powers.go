package review

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Powers is what a caller could do about an approval now. Each of these is checked again when they try it.
type Powers struct {
	approval.VoteOptions
	Cancel, LiftDenial, Settle, Reveal, Comment bool
	// CollectKey says that the caller proposed a change, and has yet to collect the key that it made.
	CollectKey bool
	// Editable is the pointers that the caller could amend. Remember says that they could approve and remember.
	Editable []string
	Remember bool
}

// Seat is one role that an approval asks for.
type Seat struct {
	approval.SeatProgress
	// Holders is some of the people who could still fill it. A client is not told who they are.
	Holders     []store.Holder
	MoreHolders bool
}

func powersOf(caller identity.Caller, a *approval.Approval, channel policy.Channel) Powers {
	powers := Powers{Cancel: mayCancel(caller, a)}
	if caller.Person == nil {
		return powers
	}
	progress := a.Progress()
	if progress.IsEligible(*caller.Person) {
		powers.LiftDenial, powers.Settle = a.DenialStands(a.ReadAt), true
	}
	powers.VoteOptions = progress.OptionsOf(*caller.Person, channel)
	if powers.Deny {
		powers.Editable = a.Editable()
	}
	powers.Remember = powers.Approve && a.Requirement.Remember != nil
	return powers
}

func mayCancel(caller identity.Caller, a *approval.Approval) bool {
	return a.Status.Open() && (caller.Admin || lifecycle.OwnsApproval(caller, a) || isRememberedFor(caller, a) ||
		caller.Person != nil && a.Progress().IsEligible(*caller.Person))
}

// withoutDeciding is what is left to a personal token that may not decide on the approval.
func (p Powers) withoutDeciding(a *approval.Approval, why error) Powers {
	left := Powers{Cancel: p.Cancel, VoteOptions: approval.VoteOptions{WhyNot: p.WhyNot}}
	if a.Status == approval.Pending && left.WhyNot == "" {
		left.WhyNot = why.Error()
	}
	return left
}

func seatsOf(caller identity.Caller, a *approval.Approval, holders []store.Holder) (seats []Seat) {
	progress := a.Progress()
	for _, asked := range progress.Seats() {
		cannotFill := func(h store.Holder) bool {
			if asked.Stage > progress.Stage() {
				return a.DecisionBy(h.PersonID) != nil
			}
			return !awaits(progress, h)
		}
		seat := Seat{SeatProgress: asked}
		if caller.Person != nil && seat.Missing > 0 {
			ofRole := slices.DeleteFunc(slices.Clone(holders), func(h store.Holder) bool { return h.Role != asked.Role })
			seat.MoreHolders = len(ofRole) > store.MaxHolders
			seat.Holders = slices.DeleteFunc(ofRole[:min(len(ofRole), store.MaxHolders)], cannotFill)
		}
		seats = append(seats, seat)
	}
	return seats
}

// escalatedTo leaves out those who are listed under a seat of the present stage.
func escalatedTo(progress approval.Progress, holders []store.Holder, seats []Seat) (people []store.Holder) {
	roles := progress.EscalatedTo()
	for _, holder := range holders {
		same := func(h store.Holder) bool { return h.PersonID == holder.PersonID }
		listed := slices.ContainsFunc(people, same) ||
			slices.ContainsFunc(seats, func(seat Seat) bool { return seat.Stage == progress.Stage() && slices.ContainsFunc(seat.Holders, same) })
		if slices.Contains(roles, holder.Role) && !listed && awaits(progress, holder) {
			people = append(people, holder)
		}
	}
	return people
}

func awaits(progress approval.Progress, h store.Holder) bool {
	return progress.Awaits(approval.Authority{PersonID: h.PersonID, Email: h.Email, HeldRoles: []approval.HeldRole{{Role: h.Role}}})
}
