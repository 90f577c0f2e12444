package admin

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

// Checklist is the steps of setting up, other than sending a test message. It is not stored, so a step that is undone
// later shows as not done.
type Checklist struct {
	People identity.Census
	Roles  RoleMap
	// Clients counts those with an active key that an agent could be given.
	Clients int
	// Admins counts those who have signed in. Changes is nil unless the policy has changes.
	Admins  int64
	Changes *Coverage
}

// Checklist says how far a new install has been set up. Admins only.
func (s *Service) Checklist(ctx context.Context, caller identity.Caller) (list Checklist, err error) {
	if list.People, err = s.people.Census(ctx, caller); err != nil {
		return list, err
	}
	if list.Roles, err = s.Roles(ctx, caller); err != nil {
		return list, err
	}
	if list.Admins, err = s.people.CountAdmins(s.db.Query(ctx)); err != nil {
		return list, err
	}
	if at := slices.IndexFunc(list.Roles.Rules, func(rule Coverage) bool { return rule.OfChanges }); at >= 0 {
		list.Changes = &list.Roles.Rules[at]
	}
	clients, err := s.credentials.Clients(ctx, caller)
	for _, client := range clients {
		if slices.ContainsFunc(client.Keys, func(key credential.Key) bool { return key.Active && !key.Admin && len(key.Scopes) == 0 }) {
			list.Clients++
		}
	}
	return list, err
}

// HasSignIn reports whether the provider has signed anyone in.
func (c Checklist) HasSignIn() bool { return c.People.SignedIn > 0 }

// HasRoles reports whether every rule and limit has enough people to approve under it.
func (c Checklist) HasRoles() bool { return len(c.Roles.Understaffed()) == 0 }

// HasPolicy reports whether the initial policy has been replaced.
func (c Checklist) HasPolicy() bool { return c.Roles.PolicyVersion > 1 }

// HasKey reports whether an agent could ask.
func (c Checklist) HasKey() bool { return c.Clients > 0 }

// RecommendsChanges reports whether there are enough admins to check one another, and the policy does not have them do so.
func (c Checklist) RecommendsChanges() bool { return c.Admins >= 2 && c.Changes == nil }
