package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// IsEligible reports whether a person is an eligible approver, as far as is known without asking the provider: someone
// who could deny the request. They may also cancel it, lift its denial and settle its outcome.
func (p Progress) IsEligible(person Authority) bool { return len(p.heldFor(person, Deny)) > 0 }

// CheckEligible refuses anyone but an eligible approver. The error is NotEligible, or AuthorityUnverified if their
// groups must be read again first.
func (p Progress) CheckEligible(person Authority) error {
	_, err := p.confirmedFor(person, Deny, "")
	return err
}

// checkVote returns the roles in which a person may cast this vote now.
func (p Progress) checkVote(person Authority, choice Choice, channel policy.Channel) ([]HeldRole, error) {
	a := p.approval
	held, err := p.confirmedFor(person, choice, channel)
	switch {
	case err != nil:
		return nil, err
	case a.Status != Pending:
		return nil, problem.New(problem.ApprovalDecided, "%s", a.Summary())
	case choice == Deny && a.DecisionBy(person.PersonID) != nil:
		return nil, problem.New(problem.ApprovalDecided, "You have already approved this request, and a decision cannot be changed. Cancel the request to stop it.")
	case choice == Approve:
		return held, p.checkCountsOnce(person)
	}
	return held, nil
}

// checkCountsOnce refuses an approval that would give one person a second seat. Two accounts that have shared an
// address are very likely one person: the directory's user, say, and a sign-in whose address is not verified.
func (p Progress) checkCountsOnce(person Authority) error {
	a, earlier := p.approval, p.approval.DecisionBy(person.PersonID)
	sameAddress := func(d Decision) bool { return person.sharesAddressWith(p.people[d.PersonID]) }
	switch {
	case earlier == nil && slices.ContainsFunc(a.Decisions, sameAddress):
		return problem.New(problem.NotEligible, "Another account with your email address has already approved this request, and one person counts once.")
	case earlier != nil && earlier.Stage < p.stage && a.withoutApprovalBy(person.PersonID).ProgressAt(p.people, p.now).stage < p.stage:
		return problem.New(problem.NotEligible, "Your approval fills a seat in an earlier stage, and one person counts once.")
	}
	return nil
}

// confirmedFor is heldFor without those that the provider has yet to confirm. It ignores the approval's status.
func (p Progress) confirmedFor(person Authority, choice Choice, channel policy.Channel) ([]HeldRole, error) {
	held := p.heldFor(person, choice)
	switch {
	case len(held) == 0:
		return nil, p.whyNotEligible(person, choice)
	case choice != Deny && !p.approval.Requirement.Allows(channel):
		return nil, problem.New(problem.NotEligible, "The policy does not allow this request to be approved through %s.", channel)
	case slices.ContainsFunc(held, func(h HeldRole) bool { return h.Unverified && !verifiedAs(held, h.Role) }):
		return nil, problem.New(problem.AuthorityUnverified, "Your roles could not be confirmed with your sign-in provider. Sign in again.")
	}
	return slices.DeleteFunc(held, func(h HeldRole) bool { return h.Unverified }), nil
}

// heldFor lists those of a person's roles that allow a choice.
func (p Progress) heldFor(person Authority, choice Choice) (held []HeldRole) {
	if choice != Override {
		for _, role := range p.rolesFor(choice) {
			held = append(held, withRole(p.approval.seatRoles(person), role)...)
		}
	}
	if choice == Approve || len(held) > 0 {
		return held
	}
	return p.approval.overrideRoles(person)
}

// rolesFor lists the roles that may approve or deny: the seats', and then those that a stage has escalated to. No stage
// may do either before its turn, and a stage that has had its turn may still deny.
func (p Progress) rolesFor(choice Choice) (roles []string) {
	onlyPresent := choice == Approve && p.approval.Status == Pending
	for _, s := range p.seatings {
		for _, seat := range s.seats {
			if (s.stage == p.stage || s.stage < p.stage && !onlyPresent) && !slices.Contains(roles, seat.Role) {
				roles = append(roles, seat.Role)
			}
		}
	}
	for _, s := range p.seatings {
		if (p.isEscalated(s) || !onlyPresent && p.hasEscalated(s)) && !slices.Contains(roles, s.escalate.To) {
			roles = append(roles, s.escalate.To)
		}
	}
	return roles
}

// seatRoles is the roles in which a person could fill a seat. The person a call is for can be only its requester.
func (a *Approval) seatRoles(person Authority) []HeldRole {
	switch {
	case person.Suspended, a.Requirement.Author.includes(person):
		return nil
	case a.IsFor(person):
		return []HeldRole{{Role: policy.RequesterRole, Source: "on_behalf_of", Unverified: person.GroupsStale}}
	case person.MayBe(a.OnBehalfOf):
		return nil
	default:
		return person.HeldRoles
	}
}

// overrideRoles is empty unless the person can override every rule involved.
func (a *Approval) overrideRoles(person Authority) (held []HeldRole) {
	for _, quorum := range a.Requirement.Quorums {
		ofRole := withRole(person.HeldRoles, quorum.OverrideRole)
		if len(ofRole) == 0 {
			return nil
		}
		held = append(held, ofRole...)
	}
	return held
}

func (p Progress) whyNotEligible(person Authority, choice Choice) error {
	switch {
	case person.Suspended:
		return problem.New(problem.NotEligible, "Your account is suspended, offboarded or deactivated.")
	case choice == Override:
		return problem.New(problem.NotEligible, "You do not hold the role that may override this request.")
	case p.whyNotNow(person) != "":
		return problem.New(problem.NotEligible, "%s", p.whyNotNow(person))
	case p.approval.Requirement.Author.includes(person):
		return problem.New(problem.NotEligible, "You proposed this change, or are behind the key that did, so someone else must decide it.")
	case p.approval.mayBeFor(person):
		return problem.New(problem.NotEligible, "This request was made on your behalf, so someone else must decide it.")
	}
	return problem.New(problem.NotEligible, "Deciding this request takes the role %s, which you do not hold.", strings.Join(p.rolesFor(choice), " or "))
}

// whyNotNow is empty unless a pending request asks for one of the person's roles at another time.
func (p Progress) whyNotNow(person Authority) string {
	if p.approval.Status != Pending {
		return ""
	}
	holds := func(role string) bool { return len(withRole(p.approval.seatRoles(person), role)) > 0 }
	asked := func(when func(stage int) bool) bool {
		return slices.ContainsFunc(p.Seats(), func(seat SeatProgress) bool { return when(seat.Stage) && holds(seat.Role) })
	}
	escalations := p.PresentEscalations()
	switch at := slices.IndexFunc(escalations, func(e Escalation) bool { return holds(e.To) }); {
	case p.approval.DecisionBy(person.PersonID) == nil && asked(func(stage int) bool { return stage > p.stage }):
		return "It is not your turn yet. This request first needs " + DescribeStages(p.MissingByStage()[:p.stage+1]) + "."
	case at >= 0:
		return "This request has not escalated to " + escalations[at].To + " yet. It does so once it has waited " + describeDuration(escalations[at].After) + "."
	case asked(func(stage int) bool { return stage < p.stage }):
		return "Your stage is complete. This request now needs " + p.DescribeMissing() + "."
	}
	return ""
}

func withRole(held []HeldRole, role string) []HeldRole {
	return slices.DeleteFunc(slices.Clone(held), func(h HeldRole) bool { return h.Role != role })
}

func verifiedAs(held []HeldRole, role string) bool {
	return slices.ContainsFunc(held, func(h HeldRole) bool { return h.Role == role && !h.Unverified })
}
