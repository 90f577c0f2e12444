package identity

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// MappingSet is all the mappings that there should be.
type MappingSet struct {
	Mappings []Mapping
	// AllowEmpty lets the set remove every mapping.
	AllowEmpty bool
}

// MappingDifference is how a set differs from the mappings in force.
type MappingDifference struct {
	Added, Removed []Mapping
	Moved          []MovedEnd
	// Expired is the set's entries whose end has passed. They count as left out, so a file stays valid as time goes by.
	Expired   []Mapping
	Unchanged int
}

// MovedEnd is a mapping with its new end, and the end that it had.
type MovedEnd struct {
	Mapping
	Was *time.Time
}

// Extends reports whether the mapping now lasts longer.
func (m MovedEnd) Extends() bool {
	return m.Was != nil && (m.ExpiresAt == nil || m.ExpiresAt.After(*m.Was))
}

// Widens reports whether anyone could hold a role that they would not have held, or hold it for longer.
func (d MappingDifference) Widens() bool {
	return len(d.Added) > 0 || slices.ContainsFunc(d.Moved, MovedEnd.Extends)
}

// CompareMappings says what applying a set would do, and changes nothing. Only an admin may.
func (p *People) CompareMappings(ctx context.Context, caller Caller, set MappingSet) (difference MappingDifference, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return difference, err
	}
	err = p.db.Transact(ctx, func(tx *database.Tx) (err error) {
		difference, err = set.Compare(tx)
		return err
	})
	if err != nil {
		return MappingDifference{}, err
	}
	return difference, addHints(p.db.Query(ctx), difference.Added)
}

// ApplyDifference makes the mappings equal a set, under TakeAway, and fills in the IDs of those that it adds. It is one
// change, so a grant survives if its approvers lose a role through one mapping and gain it through another. A mapping
// that stays keeps its person, even if their address has passed to someone else.
func (c *Change) ApplyDifference(caller Caller, difference MappingDifference) (err error) {
	for i, mapping := range difference.Added {
		if difference.Added[i], err = c.addMapping(caller, mapping); err != nil {
			return err
		}
	}
	for _, moved := range difference.Moved {
		if err := c.moveEnd(caller, moved); err != nil {
			return err
		}
	}
	for _, mapping := range difference.Removed {
		if err := c.deleteMapping(MappingRemoved, caller.Actor(), mapping); err != nil {
			return err
		}
	}
	return nil
}

// mappingKey is equal for two mappings that give the same role to the same group or address.
type mappingKey struct{ role, group, email string }

func (m Mapping) key() mappingKey { return mappingKey{m.Role, m.Group, m.Email} }

func byKey(mappings []Mapping) map[mappingKey]Mapping {
	keyed := make(map[mappingKey]Mapping, len(mappings))
	for _, mapping := range mappings {
		keyed[mapping.key()] = mapping
	}
	return keyed
}

// Compare says how the set differs from the mappings in force.
func (s MappingSet) Compare(tx *database.Tx) (d MappingDifference, err error) {
	now, err := tx.Now()
	if err != nil {
		return d, err
	}
	wanted, expired, err := s.entriesAt(now)
	if err != nil {
		return d, err
	}
	present, err := readMappings(tx.Query())
	if err != nil {
		return d, err
	}
	if len(wanted) == 0 && len(present) > 0 && !s.AllowEmpty {
		return d, problem.New(problem.Invalid, "This would remove every mapping, and nobody would hold a role. If you mean that, pass --allow-empty, or allow_empty in the API.")
	}
	presentByKey, wantedByKey := byKey(present), byKey(wanted)
	for _, mapping := range wanted {
		switch existing, found := presentByKey[mapping.key()]; {
		case !found && strings.ContainsFunc(mapping.Group, isOddSpace):
			// A word processor puts these in, and the mapping would replace the one that works.
			return d, problem.New(problem.Invalid, "The group %+.60q holds a space that is not the ordinary one. Type it again, or add "+
				"the mapping by itself if the provider really spells it so.", mapping.Group)
		case !found:
			d.Added = append(d.Added, mapping)
		case sameEnd(existing.ExpiresAt, mapping.ExpiresAt):
			d.Unchanged++
		default:
			mapping.ID, mapping.PersonID = existing.ID, existing.PersonID
			d.Moved = append(d.Moved, MovedEnd{Mapping: mapping, Was: existing.ExpiresAt})
		}
	}
	d.Expired = expired
	d.Removed = slices.DeleteFunc(present, func(m Mapping) bool { _, stays := wantedByKey[m.key()]; return stays })
	return d, nil
}

// entriesAt checks the entries, drops exact repeats, and sets apart those whose end has passed.
func (s MappingSet) entriesAt(now time.Time) (wanted, expired []Mapping, err error) {
	seen := map[mappingKey]Mapping{}
	for i, typed := range s.Mappings {
		refuse := func(why string) error {
			return problem.New(problem.Invalid, "Mapping %d, of %.60q to %.60q: %s", i+1, typed.Role, cmp.Or(typed.Group, typed.Email), why)
		}
		mapping, err := typed.Normal()
		if err != nil {
			return nil, nil, refuse(err.Error())
		}
		switch earlier, repeated := seen[mapping.key()]; {
		case mapping.ExpiresAt != nil && !mapping.ExpiresAt.After(now):
			expired = append(expired, mapping)
		case !repeated:
			seen[mapping.key()], wanted = mapping, append(wanted, mapping)
		case !sameEnd(earlier.ExpiresAt, mapping.ExpiresAt):
			return nil, nil, refuse("It is listed earlier with another end. Keep one of the two.")
		}
	}
	return wanted, expired, nil
}

func isOddSpace(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) }
