package approval

import (
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Admit returns the grants under which a person may give this verdict through this channel, whatever the
// approval's status. The error is NotEligible, or AuthorityUnverified if their groups must be read again first.
func (a *Approval) Admit(person Authority, verdict Verdict, channel policy.Channel) ([]Grant, error) {
	grants := a.grantsFor(person, verdict)
	switch {
	case len(grants) == 0:
		return nil, a.whyNotEligible(person, verdict)
	case verdict != Deny && !a.Terms.Allows(channel):
		return nil, problem.New(problem.NotEligible, "The policy does not allow this request to be approved through %s.", channel)
	case slices.ContainsFunc(grants, func(g Grant) bool { return g.Unverified && !verifiedAs(grants, g.Role) }):
		return nil, problem.New(problem.AuthorityUnverified, "Your roles could not be confirmed with your sign-in provider. Sign in again.")
	}
	return slices.DeleteFunc(grants, func(g Grant) bool { return g.Unverified }), nil
}

// AdmitApprover refuses anyone but an eligible approver: a person who could deny the request. They may also
// cancel it, lift its denial and settle its outcome.
func (a *Approval) AdmitApprover(person Authority) error {
	_, err := a.Admit(person, Deny, "")
	return err
}

// CouldGive reports whether the person holds a role for this verdict, as far as is known without asking the provider.
func (a *Approval) CouldGive(person Authority, verdict Verdict) bool {
	return len(a.grantsFor(person, verdict)) > 0
}

func (a *Approval) grantsFor(person Authority, verdict Verdict) []Grant {
	switch verdict {
	case Override:
		return a.overrideGrants(person)
	case Deny:
		if grants := a.grantsFor(person, Approve); len(grants) > 0 {
			return grants
		}
		return a.overrideGrants(person)
	}
	var grants []Grant
	for _, seat := range a.Terms.Require() {
		grants = append(grants, grantsOf(a.seatGrants(person), seat.Role)...)
	}
	return grants
}

// overrideGrants is empty unless the person can override every rule involved.
func (a *Approval) overrideGrants(person Authority) (grants []Grant) {
	for _, route := range a.Terms.Routes {
		held := grantsOf(person.Grants, route.OverrideRole)
		if len(held) == 0 {
			return nil
		}
		grants = append(grants, held...)
	}
	return grants
}

func (a *Approval) whyNotEligible(person Authority, verdict Verdict) error {
	switch {
	case person.Suspended:
		return problem.New(problem.NotEligible, "Your account is suspended, offboarded or deactivated.")
	case verdict == Override:
		return problem.New(problem.NotEligible, "You do not hold the role that may override this request.")
	case a.mayBeFor(person):
		return problem.New(problem.NotEligible, "This request was made on your behalf, so someone else must decide it.")
	}
	var roles []string
	for _, seat := range a.Terms.Require() {
		roles = append(roles, seat.Role)
	}
	return problem.New(problem.NotEligible, "Deciding this request takes the role %s, which you do not hold.", strings.Join(roles, " or "))
}

func grantsOf(grants []Grant, role string) []Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.Role != role })
}

func verifiedAs(grants []Grant, role string) bool {
	return slices.ContainsFunc(grants, func(g Grant) bool { return g.Role == role && !g.Unverified })
}
