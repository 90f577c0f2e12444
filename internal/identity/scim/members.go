package scim

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/lib/pq"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
)

const (
	membersPerEvent  = 100
	membersPerInsert = 1000
)

// membership says that a user is in a group, or that the directory has taken them out of it. A removal is kept even for
// a user who was never pushed as a member, because the provider may still claim the group for them.
type membership struct {
	GroupID  string `gorm:"primaryKey"`
	UserID   string `gorm:"primaryKey"`
	Departed bool
}

func (membership) TableName() string { return "scim_members" }

func loadMembers(db *gorm.DB, groups []Group) error {
	byID := map[string]*Group{}
	for i, group := range groups {
		groups[i].Members, byID[group.ID] = []Member{}, &groups[i]
	}
	var found []struct{ GroupID, UserID, UserName string }
	err := db.Model(&membership{}).Joins("JOIN scim_users ON id = user_id").Select("group_id, user_id, user_name").Scopes(notDeleted).
		Where("group_id IN ? AND NOT departed", slices.Collect(maps.Keys(byID))).Order("user_id").Scan(&found).Error
	for _, row := range found {
		group := byID[row.GroupID]
		group.Members = append(group.Members, Member{ID: row.UserID, UserName: row.UserName})
	}
	return err
}

// affectsMembers names everyone who is in the group or has been taken out of it.
func (g Group) affectsMembers(c *identity.Change) error {
	return c.Affects("scim_user_id IN (?)", c.Query().Model(&membership{}).Select("user_id").Where("group_id = ?", g.ID))
}

// membersAndClaimants lists the users who are in the group, and those for whom the provider claims it.
func (g Group) membersAndClaimants(c *identity.Change) ([]string, error) {
	var members, claimants []string
	err := cmp.Or(
		c.Query().Model(&membership{}).Where("group_id = ? AND NOT departed", g.ID).Pluck("user_id", &members).Error,
		c.Query().Model(&identity.Account{}).Where("groups && ? AND scim_user_id IS NOT NULL", g.KnownAs).Pluck("scim_user_id", &claimants).Error,
	)
	return append(members, claimants...), err
}

func (g Group) changeMembers(c *identity.Change, steps []MemberStep) error {
	for _, step := range steps {
		listed := map[string]bool{}
		for _, text := range step.UserIDs {
			if id, err := uuid.Parse(text); err == nil {
				listed[id.String()] = true
			}
		}
		if step.Kind == ReplaceMembers {
			current, err := g.membersAndClaimants(c)
			if err != nil {
				return err
			}
			if err := g.move(c, slices.DeleteFunc(current, func(id string) bool { return listed[id] }), true); err != nil {
				return err
			}
		}
		if err := g.move(c, slices.Collect(maps.Keys(listed)), step.Kind == RemoveMembers); err != nil {
			return err
		}
	}
	return nil
}

// move is setDeparted with its audit events.
func (g Group) move(c *identity.Change, userIDs []string, departed bool) error {
	kind := MembersAdded
	if departed {
		kind = MembersRemoved
	}
	names, err := g.setDeparted(c, userIDs, departed)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(names, membersPerEvent) {
		details := g.details()
		details["user_names"] = strings.Join(some, ", ")
		if err := c.Emit(kind, byDirectory, details); err != nil {
			return err
		}
	}
	return nil
}

// setDeparted takes users out of the group or puts them in it, and returns the names of those for whom that is a change.
func (g Group) setDeparted(c *identity.Change, userIDs []string, departed bool) (names []string, err error) {
	ids := pq.StringArray(userIDs)
	unchanged := c.Query().Model(&membership{}).Where("group_id = ? AND user_id = scim_users.id AND departed = ?", g.ID, departed)
	changed := c.Query().Select("id", "user_name").Where("id = ANY (?) AND NOT EXISTS (?)", ids, unchanged).Order("user_name")
	if !departed {
		changed = changed.Scopes(notDeleted)
	} else if err := c.Affects("scim_user_id = ANY (?)", ids); err != nil {
		return nil, err
	}
	var users []User
	if err := changed.Find(&users).Error; err != nil || len(users) == 0 {
		return nil, err
	}
	var rows []membership
	for _, user := range users {
		rows, names = append(rows, membership{GroupID: g.ID, UserID: user.ID, Departed: departed}), append(names, user.UserName)
	}
	return names, c.Query().Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, membersPerInsert).Error
}
