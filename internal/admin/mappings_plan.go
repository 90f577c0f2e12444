package admin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
)

// maxNamed is how many of the people whom a mapping reaches a forecast names.
const maxNamed = 10

// mappingPlanner plans and forecasts either kind of change to mappings, from the difference that it makes.
type mappingPlanner struct{ difference identity.MappingDifference }

func describeMapping(m identity.Mapping) string {
	text := fmt.Sprintf("the role %s to %s", m.Role, m.Email)
	if m.Group != "" {
		text = fmt.Sprintf("the role %s to the group %s", m.Role, m.Group)
	}
	if m.ExpiresAt != nil {
		text += " until " + approval.Stamp(*m.ExpiresAt)
	}
	return text
}

// planDifference bases the change on its diff, and on whose the added addresses are. So it is applied only if it would still
// do just what its approvers saw, whatever has happened to other mappings.
func (m *mappingPlanner) planDifference(c *changing, title string) (plan, error) {
	var removed, added, holders []string
	for _, mapping := range m.difference.Removed {
		removed = append(removed, "-"+describeMapping(mapping))
	}
	for _, moved := range m.difference.Moved {
		before := moved.Mapping
		before.ExpiresAt = moved.Was
		removed, added = append(removed, "-"+describeMapping(before)), append(added, "+"+describeMapping(moved.Mapping))
	}
	for _, mapping := range m.difference.Added {
		holder, err := identity.ActiveHolder(c.tx, mapping.Email)
		if err != nil {
			return plan{}, err
		}
		added, holders = append(added, "+"+describeMapping(mapping)), append(holders, string(textValue(holder)))
	}
	heading := fmt.Sprintf("@@ -1,%d +1,%d @@", len(removed), len(added))
	diff := sentences(slices.Concat([]string{"--- role mappings", "+++ proposed", heading}, removed, added)) + "\n"
	digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, diff, holders)))
	return plan{narrows: !m.difference.Widens(), title: title, diff: diff, basis: map[string]action.JSON{"difference": action.String(digest)}}, nil
}

// forecast says who would hold each role that is given or extended, and what it lets them do.
func (m *mappingPlanner) forecast(ctx context.Context, s *Service) (forecast []string, err error) {
	given := slices.Clone(m.difference.Added)
	for _, moved := range keep(m.difference.Moved, identity.MovedEnd.Extends) {
		given = append(given, moved.Mapping)
	}
	reached, err := s.people.Reach(ctx, given)
	if err != nil {
		return nil, err
	}
	roles, err := s.Roles(ctx, identity.CommandLine)
	if err != nil {
		return nil, err
	}
	for i, mapping := range given {
		forecast = append(forecast, describeReach(mapping, reached[i])+" "+describePowers(mapping.Role, roles))
	}
	return forecast, nil
}

func describeReach(mapping identity.Mapping, people []string) string {
	switch whom := cmp.Or(mapping.Group, mapping.Email); {
	case len(people) == 0:
		return fmt.Sprintf("Nobody known to the portal matches %s yet. Whoever does would hold the role %s.", whom, mapping.Role)
	case len(people) > maxNamed:
		return fmt.Sprintf("%s and %d others would hold the role %s.", strings.Join(people[:maxNamed], ", "), len(people)-maxNamed, mapping.Role)
	default:
		return fmt.Sprintf("%s would hold the role %s.", strings.Join(people, ", "), mapping.Role)
	}
}

func describePowers(name string, roles RoleMap) string {
	var powers []string
	if at := slices.IndexFunc(roles.Roles, func(role Role) bool { return role.Name == name }); at >= 0 {
		if asking := slices.Concat(roles.Roles[at].Rules, roles.Roles[at].Limits); len(asking) > 0 {
			powers = append(powers, "It decides under: "+strings.Join(asking, ", ")+".")
		}
	}
	if name == identity.AuditorRole {
		powers = append(powers, "It sees every request and the audit log.")
	}
	return cmp.Or(strings.Join(powers, " "), "The policy in force does not ask for it.")
}
