package identity

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
)

// knownGroup is a group as the provider or the directory spells it.
type knownGroup struct {
	Name string
	// Active says that someone in it could hold a role.
	Active bool
}

// knownAddress is an account's address.
type knownAddress struct {
	PersonID, Address string
	Verified, Active  bool
}

// addHints sets the Hint of each mapping that gives its role to nobody.
func addHints(db *gorm.DB, mappings []Mapping) error {
	names := []string{}
	for _, m := range mappings {
		names = append(names, strings.ToLower(m.Group+m.Email))
	}
	var (
		groups    []knownGroup
		addresses []knownAddress
	)
	err := db.Table("people p, groups_of(p) g").Select("g.name, bool_or("+isActive+") AS active").
		Where("lower(g.name) IN ?", names).Group("g.name").Order("g.name").Scan(&groups).Error
	if err == nil {
		err = db.Model(&Account{}).Where("lower(coalesce(verified_email, email)) IN ?", names).
			Select("id AS person_id, coalesce(verified_email, email) AS address, verified_email IS NOT NULL AS verified, " + isActive + " AS active").
			Scan(&addresses).Error
	}
	if err != nil {
		return fmt.Errorf("find whom the mappings match: %w", err)
	}
	for i, m := range mappings {
		if m.Group != "" {
			mappings[i].Hint = groupHint(m.Group, groups)
		} else {
			mappings[i].Hint = m.addressHint(addresses)
		}
	}
	return nil
}

func groupHint(group string, known []knownGroup) string {
	exact := slices.IndexFunc(known, func(g knownGroup) bool { return g.Name == group })
	similar := slices.IndexFunc(known, func(g knownGroup) bool { return g.Name != group && strings.EqualFold(g.Name, group) })
	_, isAddress := approval.BareAddress(group)
	switch {
	case exact >= 0 && known[exact].Active:
		return ""
	case similar >= 0:
		return fmt.Sprintf("Nobody is in a group named %q. Letter case matters, and your provider spells it %q.", group, known[similar].Name)
	case exact >= 0:
		return fmt.Sprintf("Everyone in the group %q is suspended or deactivated.", group)
	case isAddress:
		// It is not refused, because some providers name their groups by address.
		return fmt.Sprintf("Nobody is in a group named %q. If that is a person's address, give it as the email, not as the group.", group)
	default:
		return fmt.Sprintf("Nobody who has signed in, or whom the directory has sent, is in a group named %q.", group)
	}
}

func (m Mapping) addressHint(known []knownAddress) string {
	hint := fmt.Sprintf("Nobody has signed in with the address %s, and the directory has not sent it.", m.Email)
	for _, account := range known {
		switch {
		case approval.FoldEmail(account.Address) != m.Email:
		case !account.Verified:
			hint = fmt.Sprintf("Your provider has not verified the address %s.", m.Email)
		case m.PersonID != nil && *m.PersonID != account.PersonID:
			hint = fmt.Sprintf("The address %s has passed to someone else. Add the mapping again to give them the role.", m.Email)
		case !account.Active:
			hint = fmt.Sprintf("The person with the address %s is suspended or deactivated.", m.Email)
		default:
			return ""
		}
	}
	return hint
}
