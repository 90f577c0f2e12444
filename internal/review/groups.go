package review

import (
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// withFreshGroups runs act. If it failed because the caller's groups were old, it reads them and runs act again.
// The provider is asked only when the answer depends on it, and never inside a transaction.
func (s *Service) withFreshGroups(ctx context.Context, caller identity.Caller, act func(groupsMaxAge time.Duration) error) error {
	started := time.Now()
	err := act(s.people.MaxAge())
	unverified := problem.Is(err, problem.AuthorityUnverified)
	mayHaveGainedRole := caller.Person != nil && caller.Person.GroupsStale && problem.Is(err, problem.NotEligible)
	if !unverified && !mayHaveGainedRole {
		return err
	}
	switch failure := s.people.Refresh(ctx, personID(caller)); {
	case failure == nil:
		return act(s.lifecycle.FreshSince(started))
	case unverified:
		return failure
	default:
		return err
	}
}

// asReader brings a person's groups up to date before they are shown anything. If the provider cannot be asked,
// a browser session keeps reading, since it ends soon anyway. A token, which can outlast its owner's employment, does not.
func (s *Service) asReader(ctx context.Context, caller identity.Caller) identity.Caller {
	if caller.Person == nil || !caller.Person.GroupsStale || caller.SeesAll() {
		return caller
	}
	if s.people.Refresh(ctx, caller.Person.PersonID) == nil {
		if fresh, err := s.people.CallerOf(ctx, caller.Person.PersonID); err == nil {
			caller.Person, caller.Admin = fresh.Person, fresh.Admin
			return caller
		}
	}
	// If the provider refused, the session has ended since this request began.
	if !caller.Session || !s.people.SessionLasts(ctx, caller) {
		person := *caller.Person
		person.HeldRoles = slices.DeleteFunc(slices.Clone(person.HeldRoles), func(held approval.HeldRole) bool { return held.Unverified })
		// Reading the requests made for them also needs the provider's confirmation.
		person.Unconfirmed = true
		caller.Person = &person
	}
	return caller
}

func personID(caller identity.Caller) string {
	if caller.Person == nil {
		return ""
	}
	return caller.Person.PersonID
}
