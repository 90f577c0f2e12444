package identity

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/google/uuid"
	"github.com/lib/pq"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Mapping gives a role to the members of a group, or to whoever has a verified email address.
type Mapping struct {
	ID    string
	Role  string
	Group string `gorm:"column:group_name"`
	Email string
	// ExpiresAt is when the mapping ends by itself. It is nil if it does not.
	ExpiresAt *time.Time
	// PersonID is whose address Email was when the mapping was added, if it was anyone's.
	PersonID *string
	// Hint says why the mapping gives its role to nobody. Only AddMapping and Mappings set it.
	Hint string `gorm:"-"`
}

// TableName tells gorm where mappings are kept.
func (Mapping) TableName() string { return "role_mappings" }

// Confers reports whether a person's grant comes from this mapping.
func (m Mapping) Confers(held approval.HeldRole) bool {
	if m.Group != "" {
		return held.Role == m.Role && held.Source == "group:"+m.Group
	}
	return held.Role == m.Role && held.Source == "email:"+m.Email
}

// AddMapping returns the mapping with its ID, whether it is new or was already there. One that was there takes the end
// that is typed, or none. Only an admin may. It never waits for approval, so routes and pages go through package admin instead.
func (p *People) AddMapping(ctx context.Context, caller Caller, typed Mapping) (Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return Mapping{}, err
	}
	wanted, err := typed.Normal()
	if err != nil {
		return Mapping{}, err
	}
	var mapping Mapping
	err = p.Change(ctx, func(c *Change) (err error) {
		mapping, err = c.AddMapping(caller, wanted)
		return err
	})
	if err != nil {
		return Mapping{}, fmt.Errorf("add a role mapping: %w", err)
	}
	added := []Mapping{mapping}
	err = p.AddHints(ctx, added)
	return added[0], err
}

// AddHints sets the mappings' hints. That reads everyone's groups, which is too slow to do while other changes wait.
func (p *People) AddHints(ctx context.Context, mappings []Mapping) error {
	return addHints(p.db.Query(ctx), mappings)
}

// AddMapping is People.AddMapping within a change, for a mapping that is Normal.
func (c *Change) AddMapping(caller Caller, mapping Mapping) (Mapping, error) {
	if err := input.RequireFuture(c.Tx, mapping.ExpiresAt); err != nil {
		return Mapping{}, err
	}
	return c.addMapping(caller, mapping)
}

// CompareMapping says what AddMapping would do. A mapping that would pass to another person counts as added.
func (c *Change) CompareMapping(mapping Mapping) (difference MappingDifference, err error) {
	existing, err := c.findMapping(&mapping)
	switch {
	case !mapping.continues(existing):
		difference.Added = []Mapping{mapping}
	case !sameEnd(mapping.ExpiresAt, existing.ExpiresAt):
		difference.Moved = []MovedEnd{{Mapping: mapping, Was: existing.ExpiresAt}}
	}
	return difference, err
}

// findMapping sets a mapping's person, and returns the stored one for the same role and the same group or address, if any.
func (c *Change) findMapping(mapping *Mapping) (existing Mapping, err error) {
	if mapping.PersonID, err = ActiveHolder(c.Tx, mapping.Email); err != nil {
		return existing, err
	}
	err = c.Query().Where(mapping, "Role", "Group", "Email").Find(&existing).Error
	return existing, err
}

func (m Mapping) continues(existing Mapping) bool {
	return existing.ID != "" && reflect.DeepEqual(m.PersonID, existing.PersonID)
}

// addMapping ties a mapping by address to whoever has that address now, which can take it from an earlier holder.
func (c *Change) addMapping(caller Caller, mapping Mapping) (_ Mapping, err error) {
	if err := c.AffectsAddress(mapping.Email); err != nil {
		return Mapping{}, err
	}
	existing, err := c.findMapping(&mapping)
	if err != nil {
		return Mapping{}, err
	}
	if mapping.ID = cmp.Or(existing.ID, uuid.NewString()); mapping.continues(existing) {
		return mapping, c.moveEnd(caller, MovedEnd{Mapping: mapping, Was: existing.ExpiresAt})
	}
	if err := c.Query().Save(&mapping).Error; err != nil {
		return Mapping{}, err
	}
	return mapping, c.Emit(MappingAdded, caller.Actor(), mapping.details())
}

func (c *Change) moveEnd(caller Caller, moved MovedEnd) error {
	if sameEnd(moved.ExpiresAt, moved.Was) {
		return nil
	}
	if err := c.Query().Model(&Mapping{ID: moved.ID}).Update("expires_at", moved.ExpiresAt).Error; err != nil {
		return err
	}
	details := moved.details()
	if moved.Was != nil {
		details["previous_expires_at"] = moved.Was.UTC().Format(time.RFC3339)
	}
	return c.Emit(MappingChanged, caller.Actor(), details)
}

func sameEnd(a, b *time.Time) bool { return a == b || a != nil && b != nil && a.Equal(*b) }

func (c *Change) deleteMapping(kind audit.Type, actor audit.Actor, mapping Mapping) error {
	if err := c.Query().Delete(&mapping).Error; err != nil {
		return err
	}
	return c.Emit(kind, actor, mapping.details())
}

// Mappings lists the mappings in force, by role. Only an admin may.
func (p *People) Mappings(ctx context.Context, caller Caller) ([]Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	mappings, err := readMappings(p.db.Query(ctx))
	if err != nil {
		return nil, err
	}
	return mappings, addHints(p.db.Query(ctx), mappings)
}

func readMappings(db *gorm.DB) ([]Mapping, error) {
	mappings := []Mapping{}
	if err := db.Scopes(mappingsInForce).Order("role, email, group_name").Find(&mappings).Error; err != nil {
		return nil, fmt.Errorf("list role mappings: %w", err)
	}
	return mappings, nil
}

// Mapping returns one mapping. Only an admin may.
func (p *People) Mapping(ctx context.Context, caller Caller, id string) (Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return Mapping{}, err
	}
	return readMapping(p.db.Query(ctx), id)
}

func readMapping(db *gorm.DB, id string) (mapping Mapping, err error) {
	err = input.Take(db.Scopes(mappingsInForce), "role mapping", id, &mapping)
	return mapping, err
}

// CommonGroups lists the groups that most people are in, as the provider or the directory spells them. Only an admin may.
func (p *People) CommonGroups(ctx context.Context, caller Caller) (groups []string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	const limit = 500
	db := p.db.Query(ctx)
	claimed := db.Model(&Account{}).Select("unnest(groups) AS name")
	pushed := db.Table("scim_groups g").Select("display_name").Where("NOT g.deleted").
		Joins("LEFT JOIN scim_members m ON m.group_id = g.id AND NOT m.departed")
	err = db.Table("(? UNION ALL ?) AS held", claimed, pushed).Group("name").Order("count(*) DESC, name").Limit(limit).Pluck("name", &groups).Error
	return groups, err
}

// RemoveMapping takes the role away at once, and with it the grants that needed it. Only an admin may.
func (p *People) RemoveMapping(ctx context.Context, caller Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return p.TakeAway(ctx, func(c *Change) error { return c.RemoveMapping(caller, id) })
}

// RemoveMapping is People.RemoveMapping under TakeAway.
func (c *Change) RemoveMapping(caller Caller, id string) error {
	mapping, err := readMapping(c.Query(), id)
	if err != nil {
		return err
	}
	return c.deleteMapping(MappingRemoved, caller.Actor(), mapping)
}

// Holders lists everyone who holds any of roles, verified or not, by name.
func (p *People) Holders(ctx context.Context, roles []string) ([]approval.Authority, error) {
	return p.HoldersIn(p.db.Query(ctx), roles)
}

// HoldersIn is Holders for a transaction's query.
func (p *People) HoldersIn(db *gorm.DB, roles []string) ([]approval.Authority, error) {
	var found []standing
	err := db.Table("people").Select("authority_of(id, ?) AS authority", p.maxAge).
		Where("id IN (SELECT holders_of(?))", pq.StringArray(roles)).Order("name, id").Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("list the holders of a role: %w", err)
	}
	holders := make([]approval.Authority, len(found))
	for i, holder := range found {
		holders[i] = holder.Authority
	}
	return holders, nil
}

// Normal is the mapping as it would be stored. It refuses one that cannot be.
func (m Mapping) Normal() (Mapping, error) {
	role, err := input.RequiredText("role", m.Role, input.MaxName)
	if err != nil {
		return Mapping{}, err
	}
	group, err := input.OptionalText("group", m.Group, input.MaxGroup)
	if err != nil {
		return Mapping{}, err
	}
	email, err := input.OptionalAddress("email", m.Email)
	if err != nil {
		return Mapping{}, err
	}
	role = policy.NormalRole(role)
	switch {
	case role == policy.RequesterRole:
		return Mapping{}, problem.New(problem.Invalid,
			"The role %q cannot be mapped: it belongs to the person on whose behalf a call is made.", role)
	case (group == "") == (email == ""):
		return Mapping{}, problem.New(problem.Invalid, "Give either a group or an email, and not both.")
	}
	normal := Mapping{Role: role, Group: group, Email: approval.FoldEmail(email)}
	if m.ExpiresAt != nil {
		// The database keeps no more than this, and the same end must compare equal when it is given again.
		normal.ExpiresAt = new(m.ExpiresAt.UTC().Truncate(time.Microsecond))
	}
	return normal, nil
}

func (m Mapping) details() map[string]string {
	details := map[string]string{"mapping_id": m.ID, "role": m.Role}
	if m.Group != "" {
		details["group"] = m.Group
	} else {
		details["email"] = m.Email
	}
	if m.ExpiresAt != nil {
		details["expires_at"] = m.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return details
}
