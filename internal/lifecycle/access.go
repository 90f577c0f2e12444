package lifecycle

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// OwnsCall reports whether the caller is the client that made a call. A key that is fixed to one person owns
// only that person's calls.
func OwnsCall(caller identity.Caller, clientID, onBehalfOf string) bool {
	key := caller.Key
	return key != nil && key.ClientID == clientID && (key.OnBehalfOf == "" || approval.FoldEmail(key.OnBehalfOf) == approval.FoldEmail(onBehalfOf))
}

// OwnsApproval is OwnsCall, but goes by the person where both the key and the approval have one, since addresses change hands.
func OwnsApproval(caller identity.Caller, a *approval.Approval) bool {
	if key := caller.Key; key != nil && key.PersonID != "" && a.PersonID != "" {
		return key.ClientID == a.ClientID && key.PersonID == a.PersonID
	}
	return OwnsCall(caller, a.ClientID, a.OnBehalfOf)
}

// CanSee is for one approval what store.Filter's VisibleTo is for a list.
func CanSee(caller identity.Caller, a *approval.Approval) bool {
	if caller.SeesAll() || OwnsApproval(caller, a) {
		return true
	}
	person, named := caller.Person, a.Terms.Roles()
	return person != nil && (a.IsFor(*person) ||
		slices.ContainsFunc(person.Grants, func(grant approval.Grant) bool { return slices.Contains(named, grant.Role) }))
}

func BindToKey(attempt *approval.Attempt, caller identity.Caller) error {
	key := caller.Key
	if key == nil {
		return problem.New(problem.Forbidden, "Calls are made with a client key, not as a person.")
	}
	if key.OnBehalfOf != "" {
		if named, _ := approval.BareAddress(attempt.OnBehalfOf); named != "" && !key.ActsFor(named) {
			return problem.New(problem.Forbidden, "This key acts only for %s; leave on_behalf_of out.", key.OnBehalfOf)
		}
		attempt.OnBehalfOf, attempt.KeyPersonID = key.OnBehalfOf, key.PersonID
	}
	attempt.ClientID, attempt.Client, attempt.KeyID = key.ClientID, key.ClientName, key.ID
	return attempt.Prepare()
}

// FreshSince is the age up to which groups count once they have been read again for a request that began at
// started. Without the allowance, a very short maximum age could run out between the refresh and its use.
func (s *Service) FreshSince(started time.Time) time.Duration {
	const allowance = 250 * time.Millisecond
	return max(s.directory.MaxAge(), time.Since(started)+allowance)
}
