package gate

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
	// Rules is those that ask for approval, in the policy's order.
	Rules []Staffing
	// Roles is those that the policy names or a mapping gives, by name.
	Roles []Role
}

// Staffing is a rule, and the seats of it that everyone together could not fill.
type Staffing struct {
	Rule     *policy.Rule
	Unfilled []policy.Seat
}

// Role is one role, what asks for it and who holds it.
type Role struct {
	Name string
	// Rules names those that ask for it, or let it override.
	Rules    []string
	Mappings []identity.Mapping
	People   []approval.Authority
}

// Removal is what removing a mapping would do.
type Removal struct {
	Mapping identity.Mapping
	// Losing is the people who hold the role through nothing else.
	Losing []approval.Authority
	// Understaffed is the rules that would have more empty seats than now.
	Understaffed []Staffing
	// Voided is the grants that would go stale.
	Voided []OpenShift
	// Partial says that a limit was reached before every grant had been looked at.
	Partial bool
}

// Roles returns the map of rules, roles, mappings and people. Admins only.
func (g *Gate) Roles(ctx context.Context, caller identity.Caller) (RoleMap, error) {
	book, err := g.currentRulebook(ctx, caller)
	if err != nil {
		return RoleMap{}, err
	}
	mappings, err := g.directory.Mappings(ctx, caller)
	if err != nil {
		return RoleMap{}, err
	}
	names := slices.DeleteFunc(book.Policy.Roles(), func(role string) bool { return role == policy.RequesterRole })
	for _, mapping := range mappings {
		names = append(names, mapping.Role)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	holders, err := g.directory.Holders(ctx, names)
	if err != nil {
		return RoleMap{}, err
	}
	roles := RoleMap{PolicyVersion: book.Version, Rules: staffingOf(book.Policy, holders)}
	for _, name := range names {
		role := Role{Name: name, Mappings: keep(mappings, func(m identity.Mapping) bool { return m.Role == name })}
		role.People = keep(holders, func(person approval.Authority) bool { return holdsRole(person, name) })
		for _, rule := range book.Policy.AllRules() {
			asks := slices.ContainsFunc(rule.Require, func(seat policy.Seat) bool { return seat.Role == name })
			if rule.Effect == policy.RequireApproval && (asks || rule.OverrideRole == name) {
				role.Rules = append(role.Rules, rule.Name)
			}
		}
		roles.Roles = append(roles.Roles, role)
	}
	return roles, nil
}

// Understaffed lists the rules that too few people could approve.
func (m RoleMap) Understaffed() []Staffing { return understaffed(m.Rules) }

// Reach counts the people to whom a mapping gives this role.
func (r Role) Reach(mapping identity.Mapping) int {
	return len(keep(r.People, func(person approval.Authority) bool { return slices.ContainsFunc(person.Grants, mapping.Confers) }))
}

// ForecastRemoval says what removing a mapping would do, and changes nothing. Admins only.
func (g *Gate) ForecastRemoval(ctx context.Context, caller identity.Caller, mappingID string) (Removal, error) {
	mapping, err := g.directory.Mapping(ctx, caller, mappingID)
	if err != nil {
		return Removal{}, err
	}
	book, err := g.currentRulebook(ctx, caller)
	if err != nil {
		return Removal{}, err
	}
	holders, err := g.directory.Holders(ctx, append(book.Policy.Roles(), mapping.Role))
	if err != nil {
		return Removal{}, err
	}
	removal, remaining := Removal{Mapping: mapping}, make([]approval.Authority, len(holders))
	for i, person := range holders {
		if remaining[i] = withoutMapping(person, mapping); holdsRole(person, mapping.Role) && !holdsRole(remaining[i], mapping.Role) {
			removal.Losing = append(removal.Losing, person)
		}
	}
	now := staffingOf(book.Policy, holders)
	for i, then := range staffingOf(book.Policy, remaining) {
		if then.Short() > now[i].Short() {
			removal.Understaffed = append(removal.Understaffed, then)
		}
	}
	seen, stopAt := 0, time.Now().Add(forecastBudget)
	scan := store.Scan{DB: g.db, Limit: maxForecast, GroupsMaxAge: g.directory.MaxAge()}
	err = scan.GrantedAs(ctx, mapping.Role, func(a store.Judgeable) bool {
		deciders := approval.Authorities{}
		for id, person := range a.Deciders {
			deciders[id] = withoutMapping(person, mapping)
		}
		if obstacle := a.Obstacle(book, deciders, a.Now); obstacle != nil {
			removal.Voided = append(removal.Voided, obstructed(obstacle).of(a.Approval))
		}
		seen++
		removal.Partial = seen == maxForecast || time.Now().After(stopAt)
		return !removal.Partial
	})
	return removal, err
}

// Short counts the people that the rule lacks.
func (s Staffing) Short() (people int) {
	for _, seat := range s.Unfilled {
		people += seat.Count
	}
	return people
}

func staffingOf(p *policy.Policy, holders []approval.Authority) (rules []Staffing) {
	// Many rules ask for the same seats.
	unfilled := map[string][]policy.Seat{}
	for _, rule := range p.AllRules() {
		if rule.Effect != policy.RequireApproval {
			continue
		}
		seats := approval.DescribeSeats(rule.Require)
		if _, known := unfilled[seats]; !known {
			unfilled[seats] = approval.Unfilled(rule.Require, holders)
		}
		rules = append(rules, Staffing{Rule: rule, Unfilled: unfilled[seats]})
	}
	return rules
}

func understaffed(rules []Staffing) []Staffing {
	return keep(rules, func(s Staffing) bool { return s.Short() > 0 })
}

func holdsRole(person approval.Authority, role string) bool {
	return slices.ContainsFunc(person.Grants, func(grant approval.Grant) bool { return grant.Role == role })
}

func withoutMapping(person approval.Authority, mapping identity.Mapping) approval.Authority {
	person.Grants = slices.DeleteFunc(slices.Clone(person.Grants), mapping.Confers)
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
