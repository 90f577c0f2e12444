package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// OwnsCall reports whether the caller is the client that made a call. A key that is fixed to one person owns only
// the calls made for its address. This is the rule for calls that have no approval, which record no person.
func OwnsCall(caller identity.Caller, clientID, onBehalfOf string) bool {
	key := caller.Key
	return key != nil && len(key.Scopes) == 0 && key.ClientID == clientID && (key.OnBehalfOf == "" || approval.FoldEmail(key.OnBehalfOf) == approval.FoldEmail(onBehalfOf))
}

// OwnsApproval reports whether the caller is the client that asked for an approval. It compares people where both the
// key and the approval have one, because an address can pass to someone else. A change belongs to the very key that proposed it.
func OwnsApproval(caller identity.Caller, a *approval.Approval) bool {
	if a.IsChange() {
		return caller.Key != nil && IsAuthor(caller, a)
	}
	if key := caller.Key; key != nil && key.PersonID != "" && a.PersonID != "" {
		return key.ClientID == a.ClientID && key.PersonID == a.PersonID
	}
	return OwnsCall(caller, a.ClientID, a.OnBehalfOf)
}

// IsAuthor reports whether the caller is the very person or key that proposed a change.
func IsAuthor(caller identity.Caller, a *approval.Approval) bool {
	return a.IsChange() && (caller.Key != nil && caller.Key.ID == a.KeyID || caller.Person != nil && a.IsFor(*caller.Person))
}

// OwnsExecution reports whether the caller is the client that a call was released to. An execution belongs to whoever
// owns its approval, which needs reading only for a key that is fixed to a known person.
func OwnsExecution(tx *database.Tx, caller identity.Caller, e *approval.Execution) (bool, error) {
	if e.ApprovalID == "" || caller.Key == nil || caller.Key.PersonID == "" {
		return OwnsCall(caller, e.ClientID, e.OnBehalfOf), nil
	}
	found, err := store.Read(tx, e.ApprovalID)
	return err == nil && OwnsApproval(caller, found.Approval), err
}

// CanSee reports whether the caller may read an approval. For lists, store.Filter's VisibleTo applies the same rule.
func CanSee(caller identity.Caller, a *approval.Approval) bool {
	if caller.SeesAll() || OwnsApproval(caller, a) {
		return true
	}
	person, named := caller.Person, a.Requirement.Roles()
	return person != nil && (a.IsFor(*person) ||
		slices.ContainsFunc(person.HeldRoles, func(held approval.HeldRole) bool { return slices.Contains(named, held.Role) }))
}

// BindToKey fills in an attempt's client and person from the caller's key, and validates it.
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
	attempt.ClientProfile = cmp.Or(attempt.ClientProfile, key.DefaultProfile)
	return attempt.Prepare()
}

// FreshSince is the age up to which groups count once they have been read again for a request that began at
// started. Without the allowance, a very short maximum age could run out between the refresh and its use.
func (s *Service) FreshSince(started time.Time) time.Duration {
	const allowance = 250 * time.Millisecond
	return max(s.people.MaxAge(), time.Since(started)+allowance)
}
