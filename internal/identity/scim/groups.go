package scim

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/lib/pq"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
)

// Group is a group as the directory describes it. A mapping may name its DisplayName or its ExternalID.
type Group struct {
	Pushed
	DisplayName string
	// KnownAs is every display name and external ID that the group has had. The provider may still claim any of them.
	KnownAs pq.StringArray `gorm:"type:text[]"`
	// Members is nil unless it was asked for.
	Members []Member `gorm:"-"`
}

// TableName tells gorm where groups are kept.
func (Group) TableName() string { return "scim_groups" }

// Member is a user in a group.
type Member struct{ ID, UserName string }

// GroupEdit changes a group. A name that is nil stays as it is.
type GroupEdit struct {
	DisplayName, ExternalID *string
	// Steps apply in order.
	Steps []MemberStep
}

// MemberStep changes who is in a group. An ID that is no user's, such as that of a nested group, is passed over,
// so that it cannot hold up a removal sent with it.
type MemberStep struct {
	Kind    StepKind
	UserIDs []string
}

// StepKind is what a step does with its users.
type StepKind int

// The kinds of step.
const (
	AddMembers StepKind = iota
	RemoveMembers
	ReplaceMembers
)

var groupConditions = map[string]string{
	"id": "id = ?::uuid", "externalid": "external_id = ?", "displayname": "lower(display_name) = lower(?)",
	"members": "id IN (SELECT group_id FROM scim_members WHERE user_id = ?::uuid AND NOT departed)",
}

// Groups returns a page of groups, and how many match in all.
func (d *Directory) Groups(ctx context.Context, search Search, withMembers bool) (groups []Group, total int, err error) {
	groups, total, err = find[Group](d.db.Query(ctx), groupConditions, search)
	if err == nil && withMembers {
		err = loadMembers(d.db.Query(ctx), groups)
	}
	return groups, total, err
}

// CreateGroup adds a group, and returns its ID.
func (d *Directory) CreateGroup(ctx context.Context, edit GroupEdit) (id string, err error) {
	named, err := Group{Pushed: Pushed{ID: uuid.NewString()}}.renamed(edit)
	if err != nil {
		return "", err
	}
	// Directories create a group empty and fill it afterwards, so its first list takes nobody out.
	steps := slices.Clone(edit.Steps)
	for i, step := range steps {
		if step.Kind == ReplaceMembers {
			steps[i].Kind = AddMembers
		}
	}
	return named.ID, explainDuplicate(d.people.Change(ctx, func(c *identity.Change) error {
		group := named
		if err := c.Query().Create(&group).Error; err != nil {
			return err
		}
		if err := c.Emit(GroupPushed, byDirectory, group.details()); err != nil {
			return err
		}
		return group.changeMembers(c, steps)
	}))
}

// ChangeGroup takes effect at once on everyone who joins or leaves.
func (d *Directory) ChangeGroup(ctx context.Context, id string, edit GroupEdit) error {
	return d.changeGroup(ctx, id, func(c *identity.Change, before Group) error {
		group, err := before.renamed(edit)
		if err != nil {
			return err
		}
		if group.DisplayName != before.DisplayName || group.ExternalID != before.ExternalID {
			if err := group.affectsMembers(c); err != nil {
				return err
			}
			if err := c.Emit(GroupChanged, byDirectory, group.details()); err != nil {
				return err
			}
		}
		err = c.Query().Model(&before).Updates(map[string]any{
			"display_name": group.DisplayName, "external_id": group.ExternalID, "known_as": group.KnownAs, "modified_at": now,
		}).Error
		if err != nil {
			return err
		}
		return group.changeMembers(c, edit.Steps)
	})
}

// DeleteGroup takes everyone out of a group for good.
func (d *Directory) DeleteGroup(ctx context.Context, id string) error {
	return d.changeGroup(ctx, id, func(c *identity.Change, group Group) error {
		users, err := group.membersAndClaimants(c)
		if err != nil {
			return err
		}
		if _, err := group.setDeparted(c, users, true); err != nil {
			return err
		}
		if err := c.Query().Model(&group).Updates(map[string]any{"deleted": true, "modified_at": now}).Error; err != nil {
			return err
		}
		return c.Emit(GroupDeleted, byDirectory, group.details())
	})
}

func (d *Directory) changeGroup(ctx context.Context, id string, change func(*identity.Change, Group) error) error {
	return explainDuplicate(d.people.Change(ctx, func(c *identity.Change) error {
		var group Group
		if err := input.Take(c.Query().Scopes(notDeleted), "group", id, &group); err != nil {
			return err
		}
		return change(c, group)
	}))
}

// renamed returns the group under the names that edit gives it.
func (g Group) renamed(edit GroupEdit) (Group, error) {
	var badName, badID error
	g.DisplayName, badName = input.RequiredText("displayName", *cmp.Or(edit.DisplayName, &g.DisplayName), input.MaxGroup)
	g.ExternalID, badID = input.OptionalText("externalId", *cmp.Or(edit.ExternalID, &g.ExternalID), input.MaxGroup)
	for _, name := range []string{g.DisplayName, g.ExternalID} {
		if name != "" && !slices.Contains(g.KnownAs, name) {
			g.KnownAs = append(g.KnownAs, name)
		}
	}
	return g, cmp.Or(badName, badID)
}

func (g Group) details() map[string]string {
	return map[string]string{"group_id": g.ID, "group": g.DisplayName, "external_id": g.ExternalID}
}
