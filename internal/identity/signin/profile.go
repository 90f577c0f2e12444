package signin

import (
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/provider"
)

// forUpdate does not block the inserts that refer to the locked row, such as votes.
var forUpdate = clause.Locking{Strength: "NO KEY UPDATE"}

func accountRow(db *gorm.DB, id string) *gorm.DB {
	return db.Model(&identity.Account{}).Where("id = ?", id)
}

func fromNow(d time.Duration) clause.Expr { return gorm.Expr("portal_now() + ?::interval", d) }

// verifiedEmail is in lower case, and empty unless the provider vouches for the address.
func verifiedEmail(profile provider.Profile) string {
	if !profile.EmailVerified {
		return ""
	}
	return approval.FoldEmail(profile.Email)
}

func addressChanged(account identity.Account, profile provider.Profile) bool {
	var verified string
	if account.VerifiedEmail != nil {
		verified = *account.VerifiedEmail
	}
	return profile.Email != account.Email || verifiedEmail(profile) != verified
}

// changes describes how the provider's answer differs from the account in what mappings match on. It is empty if nothing does.
func changes(account identity.Account, profile provider.Profile) map[string]string {
	details := map[string]string{}
	if addressChanged(account, profile) {
		details["previous_email"], details["verified_email"] = account.Email, verifiedEmail(profile)
	}
	if added := without(profile.Groups, account.Groups); len(added) > 0 {
		details["groups_added"] = strings.Join(added, ", ")
	}
	if removed := without(account.Groups, profile.Groups); len(removed) > 0 {
		details["groups_removed"] = strings.Join(removed, ", ")
	}
	return details
}

func without(groups, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(groups), func(group string) bool {
		_, found := slices.BinarySearch(sorted, group)
		return found
	})
}

// profileColumns is the update that records the provider's answer.
func profileColumns(profile provider.Profile) map[string]any {
	return map[string]any{
		"name": profile.Name, "email": profile.Email, "verified_email": gorm.Expr("nullif(?, '')", verifiedEmail(profile)),
		"groups": pq.StringArray(profile.Groups), "claims": profile.Claims, "groups_read_at": now, "revision": gorm.Expr("revision + 1"),
	}
}

// saveProfile records the provider's answer, with an audit event if it differs from the account.
func saveProfile(c *identity.Change, account identity.Account, profile provider.Profile) error {
	details := changes(account, profile)
	if err := accountRow(c.Query(), account.ID).Updates(profileColumns(profile)).Error; err != nil || len(details) == 0 {
		return err
	}
	details["person_id"], details["email"] = account.ID, profile.Email
	return c.Emit(PersonChanged, byProvider, details)
}
