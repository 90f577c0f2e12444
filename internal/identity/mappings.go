package identity

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Mapping gives a role to the members of a group, or to whoever has a verified email address.
type Mapping struct {
	ID    string
	Role  string
	Group string `gorm:"column:group_name"`
	Email string
	// PersonID is whose address Email was when the mapping was added, if it was anyone's.
	PersonID *string
	// Hint says why the mapping gives its role to nobody. Only AddMapping and Mappings set it.
	Hint string `gorm:"-"`
}

// Confers reports whether a person's grant comes from this mapping.
func (m Mapping) Confers(grant approval.Grant) bool {
	if m.Group != "" {
		return grant.Role == m.Role && grant.Source == "group:"+m.Group
	}
	return grant.Role == m.Role && grant.Source == "email:"+m.Email
}

// AddMapping returns the mapping with its ID, whether it is new or was already there. Only an admin may.
func (d *Directory) AddMapping(ctx context.Context, caller Caller, typed Mapping) (Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return Mapping{}, err
	}
	mapping, err := typed.normal()
	if err != nil {
		return Mapping{}, err
	}
	newID := uuid.NewString()
	add := func(tx *database.Tx) error {
		err := tx.Query().Raw(`INSERT INTO role_mappings (id, role, group_name, email) VALUES (?, ?, ?, ?)
			ON CONFLICT (role, group_name, email) DO UPDATE SET created_at = role_mappings.created_at RETURNING id`,
			newID, mapping.Role, mapping.Group, mapping.Email).Scan(&mapping.ID).Error
		if err != nil {
			return fmt.Errorf("add a role mapping: %w", err)
		}
		given, err := giveMappingToHolder(tx, mapping.ID)
		if err != nil || mapping.ID != newID && !given {
			return err
		}
		return d.emit(tx, MappingAdded, caller.Actor(), mapping.details())
	}
	// Giving a mapping to an address's new holder takes it from the last one.
	err = d.db.Transact(ctx, func(tx *database.Tx) error { return d.changeAuthority(tx, func() error { return add(tx) }) })
	if err != nil {
		return Mapping{}, err
	}
	// This reads everyone's groups, so it comes after the transaction, which holds up releases.
	added, err := readMappings(d.db.Query(ctx), mapping.ID)
	if len(added) == 0 {
		return mapping, err
	}
	return added[0], err
}

// Mappings lists every mapping, by role. Only an admin may.
func (d *Directory) Mappings(ctx context.Context, caller Caller) ([]Mapping, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	return readMappings(d.db.Query(ctx))
}

// readMappings reads the mappings with these IDs, or with none all of them, and gives each its hint.
func readMappings(db *gorm.DB, ids ...string) ([]Mapping, error) {
	mappings := []Mapping{}
	if err := db.Table("role_mappings").Order("role, email, group_name").Find(&mappings, ids).Error; err != nil {
		return nil, fmt.Errorf("list role mappings: %w", err)
	}
	return mappings, addHints(db, mappings)
}

// Mapping returns one mapping. Only an admin may.
func (d *Directory) Mapping(ctx context.Context, caller Caller, id string) (mapping Mapping, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return mapping, err
	}
	if id, err = parseID("role mapping", id); err != nil {
		return mapping, err
	}
	err = requireRow(d.db.Query(ctx).Raw(`SELECT * FROM role_mappings WHERE id = ?`, id).Scan(&mapping), "role mapping")
	return mapping, err
}

// CommonGroups lists the groups that most people are in, as the provider or the directory spells them. Only an admin may.
func (d *Directory) CommonGroups(ctx context.Context, caller Caller) (groups []string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	const limit = 500
	err = d.db.Query(ctx).Raw(`SELECT name FROM (
			SELECT unnest(groups) AS name FROM people
			UNION ALL
			SELECT display_name FROM scim_groups g LEFT JOIN scim_members m ON m.group_id = g.id AND NOT m.departed WHERE NOT g.deleted
		) held GROUP BY name ORDER BY count(*) DESC, name LIMIT ?`, limit).Scan(&groups).Error
	return groups, err
}

// RemoveMapping takes the role away at once, and with it the grants that needed it. Only an admin may.
func (d *Directory) RemoveMapping(ctx context.Context, caller Caller, id string) error {
	return d.administer(ctx, caller, "role mapping", id, func(tx *database.Tx, id string) error {
		var mapping Mapping
		deleted := tx.Query().Raw(`DELETE FROM role_mappings WHERE id = ? RETURNING *`, id).Scan(&mapping)
		if err := requireRow(deleted, "role mapping"); err != nil {
			return err
		}
		return d.emit(tx, MappingRemoved, caller.Actor(), mapping.details())
	})
}

// Holders lists everyone who holds any of roles, verified or not, by name.
func (d *Directory) Holders(ctx context.Context, roles []string) ([]approval.Authority, error) {
	rows, _ := d.db.Pool().Query(ctx, `SELECT authority_of(id, $2) FROM people WHERE id IN (SELECT holders_of($1)) ORDER BY name, id`,
		roles, d.maxAge)
	holders, err := pgx.CollectRows(rows, pgx.RowTo[approval.Authority])
	if err != nil {
		return nil, fmt.Errorf("list the holders of a role: %w", err)
	}
	return holders, nil
}

func (m Mapping) normal() (Mapping, error) {
	role, err := requiredText("role", m.Role, maxName)
	if err != nil {
		return Mapping{}, err
	}
	group, err := optionalText("group", m.Group, maxGroup)
	if err != nil {
		return Mapping{}, err
	}
	email, err := optionalAddress("email", m.Email)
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
	return Mapping{Role: role, Group: group, Email: approval.FoldEmail(email)}, nil
}

func (m Mapping) details() map[string]string {
	if m.Group != "" {
		return map[string]string{"mapping_id": m.ID, "role": m.Role, "group": m.Group}
	}
	return map[string]string{"mapping_id": m.ID, "role": m.Role, "email": m.Email}
}
