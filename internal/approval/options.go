package approval

import (
	"maps"
	"slices"

	"github.com/countersign-portal/countersign/internal/policy"
)

// VoteOptions is how one person could vote on a request now.
type VoteOptions struct {
	Approve, Deny, Override bool
	// Role is the one that their approval would be recorded in, and RoleSource what confers it.
	Role, RoleSource string
	// StillNeeded is the seats that would be left empty after their approval.
	StillNeeded []policy.Seat
	// WhyNot says why they cannot approve a pending request.
	WhyNot string
}

// OptionsOf says how a person could vote through a channel. Groups that are due to be read again are taken at their
// word, since voting reads them again.
func (p Progress) OptionsOf(person Authority, channel policy.Channel) (options VoteOptions) {
	if p.approval.Status != Pending {
		return options
	}
	person = person.asConfirmed()
	people := Authorities{}
	maps.Copy(people, p.people)
	people[person.PersonID] = person
	may := func(choice Choice) bool {
		_, err := p.checkVote(person, choice, channel)
		return err == nil && p.approval.Requirement.CheckStepUp(TrialVote(choice, channel)) == nil
	}
	options.Deny, options.Override = may(Deny), may(Override)

	after := *p.approval
	after.Decisions = slices.Clone(after.Decisions)
	switch decision, err := after.Decide(TrialVote(Approve, channel), person.PersonID, people, p.now); {
	case err != nil:
		options.WhyNot = err.Error()
	case after.Status != Pending:
		own := after.DecisionBy(person.PersonID)
		options.Approve, options.Role, options.RoleSource = true, own.Role, own.RoleSource
	case decision == nil:
		options.WhyNot = "You have approved this request. It still needs " + p.DescribeMissing() + "."
	default:
		options.Approve, options.Role, options.RoleSource = true, decision.Role, decision.RoleSource
		options.StillNeeded = after.ProgressAt(people, p.now).Missing()
	}
	return options
}
