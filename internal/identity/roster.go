package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// PeoplePageSize is how many people a page of the list holds.
const PeoplePageSize = 50

// Person is someone who has signed in, or whom the directory has pushed.
type Person struct {
	approval.Authority
	// Admin says that PORTAL_ADMINS names their address or one of their groups, and that they are not suspended.
	Admin      bool
	SignedInAt *time.Time
	// SuspendedAt is set by an admin. Authority.Suspended is also true for someone whom the directory has deactivated.
	SuspendedAt *time.Time
	// OffboardedAt is set, beside SuspendedAt, from an offboarding until the person is reinstated.
	OffboardedAt *time.Time
}

// Label is the best name that is known for the person.
func (p Person) Label() string { return cmp.Or(p.Name, p.Email, "Unnamed person") }

// Profile is a person, and what the provider and the directory last said about them.
type Profile struct {
	Person
	Issuer, Subject string
	// Groups are those that count: the provider's claim, amended by the directory.
	Groups       []string
	GroupsReadAt time.Time
	// Refreshable says that the groups can be read again without the person signing in.
	Refreshable bool
	// InDirectory says that the directory reports changes to this person over SCIM.
	InDirectory bool
	Claims      json.RawMessage
}

// PeopleFilter narrows the list of people.
type PeopleFilter struct {
	// Search is part of a name or an address, whose case is ignored.
	Search string
	// Suspended leaves only those whom an admin or the directory has barred.
	Suspended bool
	// Cursor is that of the page before, or empty.
	Cursor string
}

// byName is the expression of the index people_by_name.
const byName = `lower(coalesce(nullif(name, ''), email)), id`

func (s standing) person() Person {
	return Person{
		Authority: s.Authority, Admin: (s.AdminByDirectory || s.AdminByClaim) && !s.Authority.Suspended,
		SignedInAt: s.SignedInAt, SuspendedAt: s.SuspendedAt, OffboardedAt: s.OffboardedAt,
	}
}

// List returns a page of people by name, with the cursor of the next page if there is one. Only an admin may.
func (p *People) List(ctx context.Context, caller Caller, filter PeopleFilter) (people []Person, next string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, "", err
	}
	page, err := filter.page(p.db.Query(ctx))
	if err != nil {
		return nil, "", err
	}
	// The page is chosen first, so that roles are worked out for it alone.
	var found []standing
	args := p.standingArgs()
	args["page"] = page
	if err := p.db.Query(ctx).Raw(selectStandings+" WHERE id IN (@page) ORDER BY "+byName, args).Scan(&found).Error; err != nil {
		return nil, "", fmt.Errorf("list people: %w", err)
	}
	for _, one := range found {
		people = append(people, one.person())
	}
	if len(people) > PeoplePageSize {
		return people[:PeoplePageSize], people[PeoplePageSize-1].PersonID, nil
	}
	return people, "", nil
}

// page selects the IDs of one page of people, and one more if there is a next page.
func (f PeopleFilter) page(db *gorm.DB) (*gorm.DB, error) {
	search, _ := approval.BareAddress(f.Search)
	search, err := input.OptionalText("search", search, input.MaxEmail)
	if err != nil {
		return nil, err
	}
	// This leaves out a stand-in that a signed-in account has replaced.
	page := db.Model(&Account{}).Select("id").Where("issuer <> '' OR scim_user_id IS NOT NULL").Order(byName).Limit(PeoplePageSize + 1)
	if search != "" {
		page = page.Where("strpos(lower(name), lower(?)) > 0 OR strpos(lower(email), lower(?)) > 0 OR id IN (SELECT person_id FROM people_at(?))",
			search, search, search)
	}
	if f.Suspended {
		page = page.Where("NOT (" + isActive + ")")
	}
	if f.Cursor != "" {
		after, err := uuid.Parse(f.Cursor)
		if err != nil {
			return nil, problem.New(problem.Invalid, "The cursor is not one that this list gave.")
		}
		page = page.Where("("+byName+") > (?)", db.Model(&Account{}).Select(byName).Where("id = ?", after))
	}
	return page, nil
}

// Profile returns a person's, to that person or an admin. The caller's own groups are first read again if they are
// stale; where that fails, the roles that rest on them are marked as unverified.
func (p *People) Profile(ctx context.Context, caller Caller, personID string) (Profile, error) {
	id, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return Profile{}, err
	}
	if self := caller.Person; self != nil && self.PersonID == id && self.GroupsStale {
		if err := p.Refresh(ctx, id); err != nil && !problem.Is(err, problem.AuthorityUnverified) {
			return Profile{}, err
		}
	}
	now, err := p.standingOf(ctx, id)
	if err != nil {
		return Profile{}, err
	}
	account, err := ReadAccount(p.db.Query(ctx), id)
	if err != nil {
		return Profile{}, err
	}
	profile := Profile{
		Person: now.person(), Issuer: account.Issuer, Subject: account.Subject, Groups: []string{}, GroupsReadAt: account.GroupsReadAt,
		Refreshable: account.RefreshToken != nil, InDirectory: account.UserID != nil, Claims: account.Claims,
	}
	err = p.db.Query(ctx).Table("people p, groups_of(p) g").Where("p.id = ?", id).Order("g.name").Pluck("g.name", &profile.Groups).Error
	return profile, err
}

// AdminAddresses lists where to write to the admins, including those named by address who have yet to sign in.
func (p *People) AdminAddresses(ctx context.Context) ([]string, error) {
	addresses := slices.Clone(p.adminEmails)
	for filter := (PeopleFilter{}); ; {
		people, next, err := p.List(ctx, CommandLine, filter)
		if err != nil {
			return nil, err
		}
		for _, person := range people {
			address := approval.FoldEmail(person.Email)
			if person.Suspended {
				addresses = slices.DeleteFunc(addresses, func(listed string) bool { return listed == address })
			} else if person.Admin && address != "" && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
		if filter.Cursor = next; next == "" {
			return addresses, nil
		}
	}
}

// Census counts the people who have signed in.
type Census struct {
	SignedIn int
	// SessionBound people have neither a refresh token nor a directory to report a change in their groups.
	SessionBound int
}

// Census leaves out whoever is suspended or deactivated. Only an admin may.
func (p *People) Census(ctx context.Context, caller Caller) (census Census, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return census, err
	}
	err = p.db.Query(ctx).Model(&Account{}).Where("signed_in_at IS NOT NULL").Where(isActive).
		Select("count(*) AS signed_in", "count(*) FILTER (WHERE groups_stand_until IS NOT NULL AND scim_user_id IS NULL) AS session_bound").
		Scan(&census).Error
	return census, err
}
