package identity

import (
	"maps"
	"slices"

	"github.com/lib/pq"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
)

// rights is all that a release can rely on about one person.
type rights struct {
	ID        string
	Authority approval.Authority `gorm:"serializer:json"`
	// OwnAddresses are those that a call's on_behalf_of would now be taken to mean this person by.
	OwnAddresses pq.StringArray `gorm:"type:text[]"`
}

// lostSince reports whether a release that was allowed with the earlier rights might be refused with these.
func (r rights) lostSince(earlier rights) bool {
	now, was := r.Authority, earlier.Authority
	lostRole := func(held approval.HeldRole) bool {
		return !slices.ContainsFunc(now.HeldRoles, func(h approval.HeldRole) bool { return h.Role == held.Role && h.Source == held.Source })
	}
	return now.Suspended && !was.Suspended || now.Deactivated && !was.Deactivated || !now.EmailVerified && was.EmailVerified ||
		slices.ContainsFunc(was.HeldRoles, lostRole) || !containsAll(r.OwnAddresses, earlier.OwnAddresses) ||
		// A new address is a loss too: nobody may approve a request that was made for one of their addresses.
		!containsAll(was.Addresses, now.Addresses) || approval.FoldEmail(now.Email) != approval.FoldEmail(was.Email)
}

func containsAll(list, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(item string) bool { return !slices.Contains(list, item) })
}

// Affects names, by a gorm condition on Account, people from whom the change might take something. It includes their
// other accounts. Call it before writing anything that bears on them.
func (c *Change) Affects(condition string, args ...any) error {
	if c.before == nil {
		return nil
	}
	named := func(column string) *gorm.DB {
		return c.Query().Model(&Account{}).Select(column).Where(condition, args...)
	}
	found, err := c.readRights("id = ANY (ARRAY(?)) OR scim_user_id = ANY (ARRAY(?))", named("id"), named("scim_user_id"))
	for _, person := range found {
		if _, known := c.before[person.ID]; !known {
			c.before[person.ID] = person
		}
	}
	return err
}

// AffectsAddress is Affects for everyone who has had, or has claimed, an address.
func (c *Change) AffectsAddress(address string) error {
	if address == "" {
		return nil
	}
	return c.Affects("id IN (SELECT person_id FROM people_at(?))", address)
}

// requireNothingLost returns errTakesAway if one of the affected people has lost something.
func (c *Change) requireNothingLost() error {
	if len(c.before) == 0 {
		return nil
	}
	after, err := c.readRights("id = ANY (?)", pq.StringArray(slices.Collect(maps.Keys(c.before))))
	if slices.ContainsFunc(after, func(now rights) bool { return now.lostSince(c.before[now.ID]) }) {
		return errTakesAway
	}
	return err
}

func (c *Change) readRights(condition string, args ...any) (found []rights, err error) {
	own := c.Query().Table("person_addresses").Select("address").Where("person_id = p.id AND last_holder(address) = p.id")
	err = c.Query().Table("people p").Select("id, authority_of(id, ?) AS authority, ARRAY(?) AS own_addresses", c.people.maxAge, own).
		Where(condition, args...).Scan(&found).Error
	return found, err
}
