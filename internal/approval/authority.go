package approval

import (
	"slices"
	"strings"
)

// Authority is what one person may do at this moment. The SQL function authority_of returns it as JSON.
type Authority struct {
	PersonID      string `json:"person_id"`
	Name          string `json:"name"`
	Email         string `json:"email"`
	EmailVerified bool   `json:"email_verified"`
	// Addresses is every address that they have had, verified or not, in lower case. Some may be other people's by now.
	Addresses []string `json:"addresses"`
	// Suspended people have no HeldRoles. An admin suspended them, or they are Deactivated, or both.
	Suspended bool `json:"suspended"`
	// Deactivated says that the directory has deactivated or deleted the person.
	Deactivated bool       `json:"deactivated"`
	HeldRoles   []HeldRole `json:"grants"`
	// GroupsStale says that the provider must be asked again before the person's groups are relied on.
	GroupsStale bool `json:"groups_stale"`
	// Unconfirmed marks a reader for whom the provider no longer answers. No request counts as made for them.
	Unconfirmed bool `json:"-"`
}

// RequesterID is the PersonID of the approvals that count as made for this person, or empty if none does.
func (a Authority) RequesterID() string {
	if a.Unconfirmed {
		return ""
	}
	return a.PersonID
}

// Authorities holds the present authority of people, by their ID.
type Authorities map[string]Authority

// asConfirmed takes groups that are due to be read again at their word.
func (a Authority) asConfirmed() Authority {
	a.GroupsStale, a.HeldRoles = false, slices.Clone(a.HeldRoles)
	for i := range a.HeldRoles {
		a.HeldRoles[i].Unverified = false
	}
	return a
}

// HeldRole is a role that a person holds, with one reason why. A role held through two mappings has two.
type HeldRole struct {
	Role string `json:"role"`
	// Source is the mapping that confers the role: "group:NAME" or "email:ADDRESS".
	Source string `json:"source"`
	// Unverified marks a role that rests on a group or an address that the provider must confirm again.
	Unverified bool `json:"unverified"`
}

// Roles lists the roles held, verified or not, sorted.
func (a Authority) Roles() []string {
	roles := make([]string, 0, len(a.HeldRoles))
	for _, held := range a.HeldRoles {
		roles = append(roles, held.Role)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// Aliases is every on_behalf_of that could mean this person: their name, each address that they have had, and the part
// of each before the @. They are in lower case.
func (a Authority) Aliases() []string {
	aliases := []string{strings.ToLower(a.Name)}
	for _, address := range a.EveryAddress() {
		local, _, _ := strings.Cut(address, "@")
		aliases = append(aliases, address, local)
	}
	return slices.DeleteFunc(aliases, func(alias string) bool { return alias == "" })
}

// EveryAddress lists the addresses that the person has or has had, in lower case.
func (a Authority) EveryAddress() (addresses []string) {
	for _, address := range append([]string{a.Email}, a.Addresses...) {
		if address != "" {
			addresses = append(addresses, strings.ToLower(address))
		}
	}
	return addresses
}

// MayBe reports whether an on_behalf_of could mean this person. It also matches look-alikes. Use it only to refuse, never to allow.
func (a Authority) MayBe(onBehalfOf string) bool { return hasLookAlike(a.Aliases(), onBehalfOf) }

// sharesAddressWith reports whether two accounts have ever had the same address.
func (a Authority) sharesAddressWith(other Authority) bool {
	own := a.EveryAddress()
	return slices.ContainsFunc(other.EveryAddress(), func(address string) bool { return hasLookAlike(own, address) })
}

func hasLookAlike(known []string, given string) bool {
	given = strings.ToLower(given)
	return given != "" && slices.ContainsFunc(known, func(text string) bool { return strings.EqualFold(text, given) })
}

// Is reports whether email is proven to be this person's now.
func (a Authority) Is(email string) bool {
	return a.EmailVerified && a.Email != "" && FoldEmail(a.Email) == FoldEmail(strings.TrimSpace(email))
}
