package identity

import (
	"cmp"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// AuditorRole lets a person see every request and the audit log, and decide nothing.
const AuditorRole = "auditor"

// Caller is whoever a request comes from. Exactly one of Key and Person is set, except for CommandLine.
type Caller struct {
	Key    *ClientKey
	Person *approval.Authority
	Admin  bool
	// Session says that the person came with a browser session rather than a personal token.
	Session bool
	// Token is set if the person came with a personal token.
	Token *PersonalToken
	// sessionHash identifies the browser session, so that it can be checked again later.
	sessionHash string
}

// PersonalToken is a token that has been presented.
type PersonalToken struct {
	ID     string
	Decide bool
}

// ClientKey is a key that has been presented, and the client that it belongs to.
type ClientKey struct {
	ID         string
	ClientID   string
	ClientName string
	// DefaultProfile is the client_profile of a call that gives none.
	DefaultProfile string
	// OnBehalfOf, when set, is the only on_behalf_of that this key's calls may carry.
	OnBehalfOf string
	// PersonID is whose address OnBehalfOf was when the key was made, and PersonEmail their verified address now. Either may be empty.
	PersonID, PersonEmail string
	Scopes                Scopes
}

// ActsFor reports whether an address is the one that the key is fixed to, or the one that its person has now.
func (k *ClientKey) ActsFor(address string) bool {
	return slices.Contains([]string{approval.FoldEmail(k.OnBehalfOf), k.PersonEmail}, approval.FoldEmail(address))
}

// CommandLine is an operator with direct access to the database.
var CommandLine = Caller{Admin: true}

// IsCommandLine reports whether the caller came with the database's URL, and so could change anything anyway.
func (c Caller) IsCommandLine() bool { return c.Admin && c.Key == nil && c.Person == nil }

// Actor is how the audit log names the caller.
func (c Caller) Actor() audit.Actor {
	switch {
	case c.Person != nil:
		return audit.Actor{Kind: audit.ByPerson, ID: c.Person.PersonID, Name: cmp.Or(c.Person.Email, c.Person.Name)}
	case c.Key != nil:
		return audit.Actor{Kind: audit.ByClient, ID: c.Key.ClientID, Name: c.Key.ClientName}
	default:
		return audit.System("command line")
	}
}

// SeesAll reports whether the caller may read every request and event.
func (c Caller) SeesAll() bool {
	return c.Admin || c.HasScope(AuditScope) || c.Person != nil && slices.Contains(c.Person.Roles(), AuditorRole)
}

// RequireSeesAll refuses anyone but an admin or an auditor.
func (c Caller) RequireSeesAll() error {
	if !c.SeesAll() {
		return problem.New(problem.Forbidden, "Only an admin or an auditor may see this.")
	}
	return nil
}

// RequireAdmin refuses anyone but an admin.
func (c Caller) RequireAdmin() error {
	if !c.Admin {
		return problem.New(problem.Forbidden, "Only an admin may do this.")
	}
	return nil
}

// Me stands for the caller wherever a person's ID is taken.
const Me = "me"

// SelfOrAdmin resolves a person's ID, and refuses anyone but that person or an admin.
func (c Caller) SelfOrAdmin(personID string) (string, error) {
	if c.Person != nil && (personID == Me || personID == c.Person.PersonID) {
		return c.Person.PersonID, nil
	}
	if err := c.RequireAdmin(); err != nil {
		return "", err
	}
	return input.ID("person", personID)
}
