package identity

import (
	"cmp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// facts are the parts of a person that mappings match on.
type facts struct {
	email string
	// verifiedEmail is folded, and empty unless the provider vouches for the address.
	verifiedEmail string
	groups        []string
}

const factColumns = `email, coalesce(verified_email, ''), groups`

func factsOf(profile provider.Profile) facts {
	told := facts{email: profile.Email, groups: profile.Groups}
	if profile.EmailVerified {
		told.verifiedEmail = approval.FoldEmail(profile.Email)
	}
	return told
}

// changesFrom is empty if nothing differs.
func (f facts) changesFrom(before facts) map[string]string {
	changes := map[string]string{}
	if f.email != before.email || f.verifiedEmail != before.verifiedEmail {
		changes["previous_email"], changes["verified_email"] = before.email, f.verifiedEmail
	}
	if added := without(f.groups, before.groups); len(added) > 0 {
		changes["groups_added"] = strings.Join(added, ", ")
	}
	if removed := without(before.groups, f.groups); len(removed) > 0 {
		changes["groups_removed"] = strings.Join(removed, ", ")
	}
	return changes
}

func without(groups, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(groups), func(group string) bool {
		_, found := slices.BinarySearch(sorted, group)
		return found
	})
}

// saveProfile records what the provider has just said. If that differs from before, the caller holds releases.
func (d *Directory) saveProfile(tx *database.Tx, personID string, before facts, profile provider.Profile) error {
	told := factsOf(profile)
	tx.Defer(`UPDATE people SET name = $2, email = $3, verified_email = nullif($4, ''), groups = $5, claims = $6,
		groups_read_at = portal_now(), revision = revision + 1 WHERE id = $1`,
		personID, profile.Name, told.email, told.verifiedEmail, told.groups, profile.Claims)
	changes := told.changesFrom(before)
	if len(changes) == 0 {
		return nil
	}
	changes["person_id"], changes["email"] = personID, told.email
	return d.emit(tx, PersonChanged, audit.System("sign-in provider"), changes)
}

func personActor(id, email, name string) audit.Actor {
	return audit.Actor{Kind: audit.ByPerson, ID: id, Name: cmp.Or(email, name)}
}

// giveMappingToHolder ties a mapping by address to whoever has that address now, and reports whether that changed it.
func giveMappingToHolder(tx *database.Tx, mappingID string) (bool, error) {
	changed := tx.Query().Table("role_mappings").Where("id = ? AND person_id IS DISTINCT FROM active_holder(email)", mappingID).
		Update("person_id", gorm.Expr("active_holder(email)"))
	return changed.RowsAffected > 0, changed.Error
}
