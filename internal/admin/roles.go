package admin

import (
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// RoleMap joins the policy's rules to the people who can approve under them.
type RoleMap struct {
	PolicyVersion int
	// Rules is the rules and then the limits that ask for approval, in the policy's order.
	Rules []Coverage
	// Roles is those that the policy names or a mapping gives, by name.
	Roles []Role
}

// Role is one role, what asks for it and who holds it.
type Role struct {
	Name string
	// Rules names those that ask for it, escalate to it or let it override.
	Rules []string
	// Limits names those that ask for it.
	Limits   []string
	Mappings []identity.Mapping
	People   []approval.Authority
}

// Removal is what removing a mapping would do.
type Removal struct {
	Mapping identity.Mapping
	// Losing is the people who hold the role through nothing else.
	Losing []approval.Authority
	// Understaffed is the rules and limits that would have more empty seats than now.
	Understaffed []Coverage
	// Voided is the grants that would go stale.
	Voided []ApprovalImpact
	// LosingVotes is the pending requests on which a vote would stop counting.
	LosingVotes []ApprovalImpact
	// Partial says that a limit was reached before every open approval had been looked at.
	Partial bool
}

// Roles returns the map of rules, roles, mappings and people. Admins only.
func (s *Service) Roles(ctx context.Context, caller identity.Caller) (RoleMap, error) {
	versioned, err := s.currentPolicy(ctx, caller)
	if err != nil {
		return RoleMap{}, err
	}
	mappings, err := s.people.Mappings(ctx, caller)
	if err != nil {
		return RoleMap{}, err
	}
	names := slices.DeleteFunc(versioned.Policy.Roles(), func(role string) bool { return role == policy.RequesterRole })
	for _, mapping := range mappings {
		names = append(names, mapping.Role)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	approvers, err := s.readApprovers(ctx, names)
	if err != nil {
		return RoleMap{}, err
	}
	roles := RoleMap{PolicyVersion: versioned.Version, Rules: approvers.coverage(versioned.Policy)}
	for _, name := range names {
		role := Role{Name: name, Mappings: keep(mappings, func(m identity.Mapping) bool { return m.Role == name })}
		role.People = keep(approvers.holders, func(person approval.Authority) bool { return holdsRole(person, name) })
		for _, asking := range roles.Rules {
			switch rule := asking.Rule; {
			case !slices.Contains(rule.Roles(), name):
			case asking.OfLimit:
				role.Limits = append(role.Limits, rule.Name)
			default:
				role.Rules = append(role.Rules, rule.Name)
			}
		}
		roles.Roles = append(roles.Roles, role)
	}
	return roles, nil
}

// Understaffed lists the rules and limits that too few people could approve.
func (m RoleMap) Understaffed() []Coverage { return understaffed(m.Rules) }

// Reach counts the people to whom a mapping gives this role.
func (r Role) Reach(mapping identity.Mapping) int {
	return len(keep(r.People, func(person approval.Authority) bool { return slices.ContainsFunc(person.HeldRoles, mapping.Confers) }))
}

// ForecastRemoval says what removing a mapping would do, and changes nothing. Admins only.
func (s *Service) ForecastRemoval(ctx context.Context, caller identity.Caller, mappingID string) (Removal, error) {
	mapping, err := s.people.Mapping(ctx, caller, mappingID)
	if err != nil {
		return Removal{}, err
	}
	versioned, err := s.currentPolicy(ctx, caller)
	if err != nil {
		return Removal{}, err
	}
	before, err := s.readApprovers(ctx, append(versioned.Policy.Roles(), mapping.Role))
	if err != nil {
		return Removal{}, err
	}
	removal, after := Removal{Mapping: mapping}, before
	after.holders = make([]approval.Authority, len(before.holders))
	for i, person := range before.holders {
		if after.holders[i] = withoutMapping(person, mapping); holdsRole(person, mapping.Role) && !holdsRole(after.holders[i], mapping.Role) {
			removal.Losing = append(removal.Losing, person)
		}
	}
	now := before.coverage(versioned.Policy)
	for i, then := range after.coverage(versioned.Policy) {
		if then.EmptySeats() > now[i].EmptySeats() || now[i].OnlyEscalation && !then.OnlyEscalation {
			removal.Understaffed = append(removal.Understaffed, then)
		}
	}
	scan, stopAt := store.Scan{DB: s.db, Limit: maxForecast, GroupsMaxAge: s.people.MaxAge()}, time.Now().Add(forecastBudget)
	for _, status := range []approval.Status{approval.Granted, approval.Pending} {
		seen := 0
		err := scan.VotedAs(ctx, status, mapping.Role, func(a *approval.Approval) bool {
			removal.judge(a, versioned)
			seen++
			atLimit := seen == maxForecast || time.Now().After(stopAt)
			removal.Partial = removal.Partial || atLimit
			return !atLimit
		})
		if err != nil {
			return Removal{}, err
		}
	}
	return removal, nil
}

// judge lists an open approval if the removal would harm it.
func (r *Removal) judge(a *approval.Approval, versioned approval.VersionedPolicy) {
	deciders := approval.Authorities{}
	for id, person := range a.Deciders {
		deciders[id] = withoutMapping(person, r.Mapping)
	}
	if a.Status == approval.Granted {
		if obstacle := a.Obstacle(versioned, deciders, a.ReadAt); obstacle != nil {
			r.Voided = append(r.Voided, staleBecause(obstacle).of(a))
		}
	} else if missing := a.ProgressAt(deciders, a.ReadAt).Missing(); countSeats(missing) > countSeats(a.ProgressAt(a.Deciders, a.ReadAt).Missing()) {
		lost := ApprovalImpact{Impact: LosesVote, Detail: "It would then wait for " + approval.DescribeSeats(missing) + "."}
		r.LosingVotes = append(r.LosingVotes, lost.of(a))
	}
}

func holdsRole(person approval.Authority, role string) bool {
	return slices.ContainsFunc(person.HeldRoles, func(held approval.HeldRole) bool { return held.Role == role })
}

func withoutMapping(person approval.Authority, mapping identity.Mapping) approval.Authority {
	person.HeldRoles = slices.DeleteFunc(slices.Clone(person.HeldRoles), mapping.Confers)
	return person
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, one := range all {
		if wanted(one) {
			kept = append(kept, one)
		}
	}
	return kept
}
