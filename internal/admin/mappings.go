package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
)

// AddMapping returns the mapping with its ID, whether it is new or was already there. One that was there takes the end
// that is typed, or none. Admins only.
func (s *Service) AddMapping(ctx context.Context, caller identity.Caller, typed identity.Mapping) (identity.Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return identity.Mapping{}, err
	}
	wanted, err := typed.Normal()
	if err != nil {
		return identity.Mapping{}, err
	}
	ch := &mappingAddition{mappingEntry: entryOf(wanted)}
	if err := s.makeChange(ctx, caller, addMappingTool, ch); err != nil {
		return identity.Mapping{}, err
	}
	added := []identity.Mapping{ch.added}
	err = s.people.AddHints(ctx, added)
	return added[0], err
}

// ApplyMappings makes the mappings equal a set, as one change. If any part of it widens, all of it waits. Admins only.
func (s *Service) ApplyMappings(ctx context.Context, caller identity.Caller, set identity.MappingSet) (identity.MappingDifference, error) {
	// CI applies the same set on every push, which should not hold up releases.
	difference, err := s.people.CompareMappings(ctx, caller, set)
	if err != nil || len(difference.Added)+len(difference.Removed)+len(difference.Moved) == 0 {
		return difference, err
	}
	ch := &mappingReplacement{AllowEmpty: set.AllowEmpty}
	for _, mapping := range set.Mappings {
		ch.Mappings = append(ch.Mappings, entryOf(mapping))
	}
	if err := s.makeChange(ctx, caller, applyMappingsTool, ch); err != nil {
		return identity.MappingDifference{}, err
	}
	return ch.difference, s.people.AddHints(ctx, ch.difference.Added)
}

// RemoveMapping takes the role away at once, and with it the grants that needed it. It never waits. Admins only.
func (s *Service) RemoveMapping(ctx context.Context, caller identity.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.transact(ctx, takesAway, caller, func(c *changing) error {
		return c.keepingApproversOfChanges(nil, func() error { return c.identity.RemoveMapping(caller, id) })
	})
}

// mappingEntry is a mapping among a change's arguments.
type mappingEntry struct {
	Role      string     `json:"role"`
	Group     string     `json:"group,omitzero"`
	Email     string     `json:"email,omitzero"`
	ExpiresAt *time.Time `json:"expires_at,omitzero"`
}

func entryOf(m identity.Mapping) mappingEntry {
	return mappingEntry{m.Role, m.Group, m.Email, m.ExpiresAt}
}

func (e mappingEntry) mapping() identity.Mapping {
	return identity.Mapping{Role: e.Role, Group: e.Group, Email: e.Email, ExpiresAt: e.ExpiresAt}
}

type mappingAddition struct {
	mappingEntry
	mappingPlanner `json:"-"`

	added identity.Mapping
}

func (m *mappingAddition) plan(c *changing) (_ plan, err error) {
	if m.difference, err = c.identity.CompareMapping(m.mapping()); err != nil {
		return plan{}, err
	}
	return m.planDifference(c, "Give "+describeMapping(m.mapping()))
}

func (m *mappingAddition) apply(c *changing) (string, error) {
	err := c.keepingApproversOfChanges(m.difference.Moved, func() (err error) {
		m.added, err = c.identity.AddMapping(c.caller, m.mapping())
		return err
	})
	return m.added.ID, err
}

type mappingReplacement struct {
	Mappings       []mappingEntry `json:"mappings"`
	AllowEmpty     bool           `json:"allow_empty,omitzero"`
	mappingPlanner `json:"-"`
}

func (m *mappingReplacement) compare(c *changing) (err error) {
	set := identity.MappingSet{AllowEmpty: m.AllowEmpty}
	for _, entry := range m.Mappings {
		set.Mappings = append(set.Mappings, entry.mapping())
	}
	m.difference, err = set.Compare(c.tx)
	return err
}

func (m *mappingReplacement) plan(c *changing) (plan, error) {
	if err := m.compare(c); err != nil {
		return plan{}, err
	}
	d := m.difference
	return m.planDifference(c, fmt.Sprintf("Change role mappings: %d added, %d changed, %d removed", len(d.Added), len(d.Moved), len(d.Removed)))
}

func (m *mappingReplacement) apply(c *changing) (string, error) {
	if err := m.compare(c); err != nil {
		return "", err
	}
	return "", c.keepingApproversOfChanges(m.difference.Moved, func() error { return c.identity.ApplyDifference(c.caller, m.difference) })
}
