package admin

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify"
)

// Checklist is read afresh each time, so a step that has come undone shows again.
type Checklist struct {
	People identity.Census
	Roles  RoleMap
	// Clients counts those with an active key that an agent could be given.
	Clients int
	Tests   []notify.LastTest
}

// Checklist says how far a new install has been set up. Admins only.
func (s *Service) Checklist(ctx context.Context, caller identity.Caller) (list Checklist, err error) {
	if list.People, err = s.directory.Census(ctx, caller); err != nil {
		return list, err
	}
	if list.Roles, err = s.Roles(ctx, caller); err != nil {
		return list, err
	}
	if list.Tests, err = s.config.Notify.LastTests(ctx, caller); err != nil {
		return list, err
	}
	clients, err := s.directory.Clients(ctx, caller)
	for _, client := range clients {
		if slices.ContainsFunc(client.Keys, func(key identity.Key) bool { return key.Active && !key.Admin && len(key.Scopes) == 0 }) {
			list.Clients++
		}
	}
	return list, err
}

// HasSignIn reports whether the provider has signed anyone in.
func (c Checklist) HasSignIn() bool { return c.People.SignedIn > 0 }

// HasRoles reports whether every rule has enough people to approve under it.
func (c Checklist) HasRoles() bool { return len(c.Roles.Understaffed()) == 0 }

// HasPolicy reports whether the initial policy has been replaced.
func (c Checklist) HasPolicy() bool { return c.Roles.PolicyVersion > 1 }

// HasKey reports whether an agent could ask.
func (c Checklist) HasKey() bool { return c.Clients > 0 }

// HasNotified reports whether a test message has got through some channel.
func (c Checklist) HasNotified() bool {
	return slices.ContainsFunc(c.Tests, func(test notify.LastTest) bool { return test.SentAt != nil })
}
