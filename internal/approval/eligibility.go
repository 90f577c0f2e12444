package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// IsEligible reports whether a person is an eligible approver, as far as is known without asking the provider: someone
// who could deny the request. They may also cancel it, lift its denial and settle its outcome.
func (p Progress) IsEligible(person Authority) bool { return len(p.grantsFor(person, Deny)) > 0 }

// CheckEligible refuses anyone but an eligible approver. The error is NotEligible, or AuthorityUnverified if their
// groups must be read again first.
func (p Progress) CheckEligible(person Authority) error {
	_, err := p.confirmedGrants(person, Deny, "")
	return err
}

// checkVote returns the grants under which a person may cast this vote now.
func (p Progress) checkVote(person Authority, choice Choice, channel policy.Channel) ([]Grant, error) {
	a := p.approval
	grants, err := p.confirmedGrants(person, choice, channel)
	switch {
	case err != nil:
		return nil, err
	case a.Status != Pending:
		return nil, problem.New(problem.ApprovalDecided, "%s", a.Summary())
	case choice == Deny && a.DecisionBy(person.PersonID) != nil:
		return nil, problem.New(problem.ApprovalDecided, "You have already approved this request, and a decision cannot be changed. Cancel the request to stop it.")
	case choice == Approve:
		return grants, p.checkCountsOnce(person)
	}
	return grants, nil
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

// confirmedGrants is grantsFor without those that the provider has yet to confirm. It ignores the approval's status.
func (p Progress) confirmedGrants(person Authority, choice Choice, channel policy.Channel) ([]Grant, error) {
	grants := p.grantsFor(person, choice)
	switch {
	case len(grants) == 0:
		return nil, p.whyNotEligible(person, choice)
	case choice != Deny && !p.approval.Requirement.Allows(channel):
		return nil, problem.New(problem.NotEligible, "The policy does not allow this request to be approved through %s.", channel)
	case slices.ContainsFunc(grants, func(g Grant) bool { return g.Unverified && !verifiedAs(grants, g.Role) }):
		return nil, problem.New(problem.AuthorityUnverified, "Your roles could not be confirmed with your sign-in provider. Sign in again.")
	}
	return slices.DeleteFunc(grants, func(g Grant) bool { return g.Unverified }), nil
}

// grantsFor lists the grants of a person that allow a choice.
func (p Progress) grantsFor(person Authority, choice Choice) (grants []Grant) {
	if choice != Override {
		for _, role := range p.rolesFor(choice) {
			grants = append(grants, grantsOf(p.approval.seatGrants(person), role)...)
		}
	}
	if choice == Approve || len(grants) > 0 {
		return grants
	}
	return p.approval.overrideGrants(person)
}

// rolesFor lists the seats' roles that may approve or deny. No stage may do either before its turn, and a stage that
// has had its turn may still deny.
func (p Progress) rolesFor(choice Choice) (roles []string) {
	onlyPresent := choice == Approve && p.approval.Status == Pending
	for _, s := range p.seatings {
		for _, seat := range s.seats {
			if (s.stage == p.stage || s.stage < p.stage && !onlyPresent) && !slices.Contains(roles, seat.Role) {
				roles = append(roles, seat.Role)
			}
		}
	}
	return roles
}

// seatGrants is the roles in which a person could fill a seat. The person a call is for can be only its requester.
func (a *Approval) seatGrants(person Authority) []Grant {
	switch {
	case person.Suspended:
		return nil
	case a.IsFor(person):
		return []Grant{{Role: policy.RequesterRole, Source: "on_behalf_of", Unverified: person.GroupsStale}}
	case person.MayBe(a.OnBehalfOf):
		return nil
	default:
		return person.Grants
	}
}

// overrideGrants is empty unless the person can override every rule involved.
func (a *Approval) overrideGrants(person Authority) (grants []Grant) {
	for _, quorum := range a.Requirement.Quorums {
		held := grantsOf(person.Grants, quorum.OverrideRole)
		if len(held) == 0 {
			return nil
		}
		grants = append(grants, held...)
	}
	return grants
}

func (p Progress) whyNotEligible(person Authority, choice Choice) error {
	switch {
	case person.Suspended:
		return problem.New(problem.NotEligible, "Your account is suspended, offboarded or deactivated.")
	case choice == Override:
		return problem.New(problem.NotEligible, "You do not hold the role that may override this request.")
	case p.approval.mayBeFor(person):
		return problem.New(problem.NotEligible, "This request was made on your behalf, so someone else must decide it.")
	}
	return problem.New(problem.NotEligible, "Deciding this request takes the role %s, which you do not hold.", strings.Join(p.rolesFor(choice), " or "))
}

func grantsOf(grants []Grant, role string) []Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.Role != role })
}

func verifiedAs(grants []Grant, role string) bool {
	return slices.ContainsFunc(grants, func(g Grant) bool { return g.Role == role && !g.Unverified })
}
