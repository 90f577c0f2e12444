package admin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// unmetChanges says which seats of a policy's changes nobody could fill, if the mappings whose ends are brought forward were gone.
func (c *changing) unmetChanges(p *policy.Policy, moved ...identity.MovedEnd) (Coverage, error) {
	if p.Changes == nil {
		return Coverage{}, nil
	}
	authors, err := c.authorsOfEveryChange()
	if err != nil {
		return Coverage{}, err
	}
	holders, err := c.people.HoldersIn(c.tx.Query(), p.Roles())
	holders = slices.DeleteFunc(holders, func(person approval.Authority) bool { return slices.Contains(authors, person.PersonID) })
	for i := range holders {
		for _, end := range moved {
			if !end.Extends() {
				holders[i] = withoutMapping(holders[i], end.Mapping)
			}
		}
	}
	return approvers{holders: holders, channelsOff: c.config.ChannelsOff}.ofChanges(p.Changes), err
}

// authorsOfEveryChange lists the people behind the caller if there is no other admin, and so nobody else to propose a change.
func (c *changing) authorsOfEveryChange() (personIDs []string, err error) {
	if admins, err := c.people.CountAdmins(c.tx.Query()); err != nil || admins > 1 {
		return nil, err
	}
	return credential.PeopleBehind(c.tx, c.caller)
}

// ofChanges leaves out the keys of agents, which have no part in a change.
func (s approvers) ofChanges(changes *policy.Rule) (coverage Coverage) {
	s.keys, coverage = nil, Coverage{Rule: changes, OfChanges: true}
	coverage.Unfilled, coverage.Cause = s.unfilled(changes)
	return coverage
}

// requireApproversOfChanges refuses a draft under which no change could be approved, not even one that undoes it.
func (c *changing) requireApproversOfChanges(draft *policy.Policy) error {
	unmet, err := c.unmetChanges(draft)
	if err != nil || unmet.EmptySeats() == 0 {
		return err
	}
	mistake := fmt.Sprintf("changes: nobody could approve a change, since it is short of %s. %s", approval.DescribeSeats(unmet.Unfilled),
		cmp.Or(unmet.Cause, "First map the role to people who have signed in. The author of a change cannot approve it."))
	return draftError{problem.New(problem.InvalidPolicy, "%s", mistake), policy.Errors{{Line: draft.Changes.Line, Message: mistake}}}
}

// keepingApproversOfChanges runs work on mappings, and refuses it if the policy's changes is then further from being met.
// Among the ends that work moves, one that is brought forward counts as a removal.
func (c *changing) keepingApproversOfChanges(moved []identity.MovedEnd, work func() error) error {
	versioned, err := c.lifecycle.Policy(c.tx, c.policyVersion)
	if err != nil {
		return err
	}
	before, err := c.unmetChanges(versioned.Policy)
	if err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	after, err := c.unmetChanges(versioned.Policy, moved...)
	if err == nil && after.EmptySeats() > before.EmptySeats() {
		return problem.New(problem.Conflict, "Nothing was changed: the policy's changes would be short of %s, so nobody could approve a change. "+
			"Give the role to someone else first. To stop a person at once, suspend them.", approval.DescribeSeats(after.Unfilled))
	}
	return err
}
