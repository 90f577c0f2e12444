package gate

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
)

// ownsCall reports whether the caller is the client that made a call. A key that is fixed to one person owns
// only that person's calls.
func ownsCall(caller identity.Caller, clientID, onBehalfOf string) bool {
	key := caller.Key
	return key != nil && key.ClientID == clientID && (key.OnBehalfOf == "" || approval.FoldEmail(key.OnBehalfOf) == approval.FoldEmail(onBehalfOf))
}

// ownsApproval is ownsCall, but goes by the person where both the key and the approval have one, since addresses change hands.
func ownsApproval(caller identity.Caller, a *approval.Approval) bool {
	if key := caller.Key; key != nil && key.PersonID != "" && a.PersonID != "" {
		return key.ClientID == a.ClientID && key.PersonID == a.PersonID
	}
	return ownsCall(caller, a.ClientID, a.OnBehalfOf)
}

// canSee is for one approval what store.Filter's VisibleTo is for a list.
func canSee(caller identity.Caller, a *approval.Approval) bool {
	if caller.SeesAll() || ownsApproval(caller, a) {
		return true
	}
	person, named := caller.Person, a.Terms.Roles()
	return person != nil && (a.IsFor(*person) ||
		slices.ContainsFunc(person.Grants, func(grant approval.Grant) bool { return slices.Contains(named, grant.Role) }))
}

// asReader brings a person's groups up to date before they are shown anything. If the provider cannot be asked,
// a browser session keeps reading, since it ends soon anyway. A token, which could outlive the job, does not.
func (g *Gate) asReader(ctx context.Context, caller identity.Caller) identity.Caller {
	if caller.Person == nil || !caller.Person.GroupsStale || caller.SeesAll() {
		return caller
	}
	if g.directory.Refresh(ctx, caller.Person.PersonID) == nil {
		if fresh, err := g.directory.CallerOf(ctx, caller.Person.PersonID); err == nil {
			caller.Person, caller.Admin = fresh.Person, fresh.Admin
			return caller
		}
	}
	// If the provider refused, the session has ended since this request began.
	if !caller.Session || !g.directory.SessionLasts(ctx, caller) {
		person := *caller.Person
		person.Grants = slices.DeleteFunc(slices.Clone(person.Grants), func(grant approval.Grant) bool { return grant.Unverified })
		// The requests made for them are theirs only on the provider's word too.
		person.Unconfirmed = true
		caller.Person = &person
	}
	return caller
}
