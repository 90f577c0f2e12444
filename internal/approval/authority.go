package approval

import (
	"slices"
	"strings"
	"unicode"
)

// Authority is what one person may do at this moment. The SQL function authority_of returns it as JSON.
type Authority struct {
	PersonID      string `json:"person_id"`
	Name          string `json:"name"`
	Email         string `json:"email"`
	EmailVerified bool   `json:"email_verified"`
	// DirectoryEmail is the directory's address for them, which can be newer than their last sign-in.
	DirectoryEmail string `json:"directory_email"`
	// Suspended people have no Grants. An admin suspended them, or they are Deactivated, or both.
	Suspended bool `json:"suspended"`
	// Deactivated says that the directory has deactivated or deleted the person.
	Deactivated bool    `json:"deactivated"`
	Grants      []Grant `json:"grants"`
	// GroupsStale says that the provider must be asked again before the person's groups are relied on.
	GroupsStale bool `json:"groups_stale"`
}

// Grant is one reason why a person holds a role.
type Grant struct {
	Role string `json:"role"`
	// Source is the mapping that confers the role: "group:NAME" or "email:ADDRESS".
	Source string `json:"source"`
	// Unverified marks a grant that rests on a group or an address that the provider must confirm again.
	Unverified bool `json:"unverified"`
}

// Roles lists the roles held, verified or not, sorted.
func (a Authority) Roles() []string {
	roles := make([]string, 0, len(a.Grants))
	for _, grant := range a.Grants {
		roles = append(roles, grant.Role)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// MayBe reports whether email could be this person's. It takes in look-alikes, so it is fit only to refuse by.
func (a Authority) MayBe(email string) bool {
	return looksLike(email, a.Email) || looksLike(email, a.DirectoryEmail)
}

func looksLike(given, known string) bool {
	return known != "" && strings.EqualFold(known, strings.TrimSpace(given))
}

// Is reports whether email is proven to be this person's.
func (a Authority) Is(email string) bool {
	return a.EmailVerified && a.Email != "" && FoldEmail(a.Email) == FoldEmail(strings.TrimSpace(email))
}

// FoldEmail lowers case, but leaves look-alikes such as the Kelvin sign, which would turn into another's address.
func FoldEmail(email string) string {
	return strings.Map(func(char rune) rune {
		if lower := unicode.ToLower(char); unicode.ToUpper(lower) == char {
			return lower
		}
		return char
	}, email)
}
