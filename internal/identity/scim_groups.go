package identity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

const membersPerEvent = 100

// Group is a group as the directory describes it. A mapping may name its DisplayName or its ExternalID.
type Group struct {
	Pushed
	DisplayName string
	// Members is nil unless it was asked for.
	Members []Member
}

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

const (
	liveGroup = `SELECT id::text, external_id, created_at, modified_at, display_name, NULL::json FROM scim_groups WHERE id = $1 AND NOT deleted`
	// Each of these returns the names of the users whom it changed.
	addMembers = `WITH changed AS (
		INSERT INTO scim_members AS m SELECT $1, id, false FROM scim_users WHERE id = ANY ($2) AND NOT deleted
		ON CONFLICT (group_id, user_id) DO UPDATE SET departed = false WHERE m.departed RETURNING user_id)` + changedNames
	// A removal is kept even for someone who was never pushed as a member: their sign-in may claim the group.
	removeMembers = `WITH changed AS (
		INSERT INTO scim_members AS m SELECT $1, id, true FROM scim_users WHERE id = ANY ($2)
		ON CONFLICT (group_id, user_id) DO UPDATE SET departed = true WHERE NOT m.departed RETURNING user_id)` + changedNames
	removeOthers = `WITH changed AS (
		INSERT INTO scim_members AS m SELECT $1::uuid, user_id, true FROM (
			SELECT user_id FROM scim_members WHERE group_id = $1 AND NOT departed UNION ` + claimants + ` EXCEPT SELECT unnest($2::uuid[])) left_out
		ON CONFLICT (group_id, user_id) DO UPDATE SET departed = true WHERE NOT m.departed RETURNING user_id)` + changedNames
	// claimants is the users whose sign-in claims the group, whether or not they were ever pushed as members.
	claimants    = `SELECT p.scim_user_id FROM scim_groups g JOIN people p ON p.groups && g.known_as WHERE g.id = $1 AND p.scim_user_id IS NOT NULL`
	changedNames = ` SELECT user_name FROM changed JOIN scim_users ON id = user_id ORDER BY 1`
)

var groupConditions = map[string]string{
	"id": "id = %s::uuid", "externalid": "external_id = %s", "displayname": "lower(display_name) = lower(%s)",
	"members": "EXISTS (SELECT FROM scim_members WHERE group_id = found.id AND user_id = %s::uuid AND NOT departed)",
}

func scanGroup(row pgx.CollectableRow) (g Group, err error) {
	err = row.Scan(&g.ID, &g.ExternalID, &g.CreatedAt, &g.ModifiedAt, &g.DisplayName, &g.Members)
	return g, err
}

// Groups returns a page of groups, and how many match in all.
func (d *Directory) Groups(ctx context.Context, search Search, withMembers bool) (groups []Group, total int, err error) {
	members := "NULL::json"
	if withMembers {
		members = `(SELECT coalesce(json_agg(json_build_object('ID', u.id, 'UserName', u.user_name) ORDER BY u.id), '[]')
			FROM scim_members m JOIN scim_users u ON u.id = m.user_id WHERE m.group_id = found.id AND NOT m.departed AND NOT u.deleted)`
	}
	err = d.db.Unlocked(ctx, func(tx *database.Tx) error {
		groups, total, err = find(tx, "scim_groups", "id::text, external_id, created_at, modified_at, display_name, "+members, groupConditions, search, scanGroup)
		return err
	})
	return groups, total, err
}

// CreateGroup adds a group, and returns its ID.
func (d *Directory) CreateGroup(ctx context.Context, edit GroupEdit) (id string, err error) {
	id = uuid.NewString()
	// Directories create a group empty and fill it afterwards, so its first list takes nobody out.
	edit.Steps = slices.Clone(edit.Steps)
	for i, step := range edit.Steps {
		if step.Kind == ReplaceMembers {
			edit.Steps[i].Kind = AddMembers
		}
	}
	return id, d.push(ctx, func(tx *database.Tx) error {
		tx.Defer(`INSERT INTO scim_groups (id, display_name, external_id, known_as) VALUES ($1, '', '', '{}')`, id)
		return d.editGroup(tx, Group{Pushed: Pushed{ID: id}}, edit, GroupPushed)
	})
}

// ChangeGroup takes effect at once on everyone who joins or leaves.
func (d *Directory) ChangeGroup(ctx context.Context, id string, edit GroupEdit) error {
	return d.push(ctx, func(tx *database.Tx) error {
		group, err := only(tx, scanGroup, "group", liveGroup, id)
		if err != nil {
			return err
		}
		return d.editGroup(tx, group, edit, GroupChanged)
	})
}

// DeleteGroup takes everyone out of a group for good.
func (d *Directory) DeleteGroup(ctx context.Context, id string) error {
	return d.push(ctx, func(tx *database.Tx) error {
		group, err := only(tx, scanGroup, "group", liveGroup, id)
		if err != nil {
			return err
		}
		tx.Defer(`UPDATE scim_groups SET deleted = true, modified_at = portal_now() WHERE id = $1`, group.ID)
		tx.Defer(`INSERT INTO scim_members SELECT DISTINCT $1::uuid, scim_user_id, true FROM (`+claimants+`) claimed ON CONFLICT DO NOTHING`, group.ID)
		return d.emit(tx, GroupDeleted, byDirectory, group.details())
	})
}

func (g Group) details() map[string]string {
	return map[string]string{"group_id": g.ID, "group": g.DisplayName, "external_id": g.ExternalID}
}

func (d *Directory) editGroup(tx *database.Tx, before Group, edit GroupEdit, named audit.Type) error {
	var badName, badID error
	group := before
	group.DisplayName, badName = requiredText("displayName", *cmp.Or(edit.DisplayName, &before.DisplayName), maxGroup)
	group.ExternalID, badID = optionalText("externalId", *cmp.Or(edit.ExternalID, &before.ExternalID), maxGroup)
	if err := cmp.Or(badName, badID); err != nil {
		return err
	}
	tx.Defer(`UPDATE scim_groups SET display_name = $2, external_id = $3, modified_at = portal_now(),
		known_as = ARRAY(SELECT DISTINCT unnest(known_as || ARRAY[$2, $3]::text[])) WHERE id = $1`, group.ID, group.DisplayName, group.ExternalID)
	if group.DisplayName != before.DisplayName || group.ExternalID != before.ExternalID {
		if err := d.emit(tx, named, byDirectory, group.details()); err != nil {
			return err
		}
	}
	for _, step := range edit.Steps {
		if err := d.takeStep(tx, group, step); err != nil {
			return err
		}
	}
	return nil
}

func (d *Directory) takeStep(tx *database.Tx, group Group, step MemberStep) error {
	ids := []uuid.UUID{}
	for _, text := range step.UserIDs {
		if id, err := uuid.Parse(text); err == nil {
			ids = append(ids, id)
		}
	}
	change := func(statement string, kind audit.Type) error {
		names, err := collect(tx, pgx.RowTo[string], statement, group.ID, ids)
		for some := range slices.Chunk(names, membersPerEvent) {
			details := group.details()
			details["user_names"] = strings.Join(some, ", ")
			err = cmp.Or(err, d.emit(tx, kind, byDirectory, details))
		}
		return err
	}
	switch step.Kind {
	case RemoveMembers:
		return change(removeMembers, MembersRemoved)
	case ReplaceMembers:
		if err := change(removeOthers, MembersRemoved); err != nil {
			return err
		}
	default:
	}
	return change(addMembers, MembersAdded)
}
