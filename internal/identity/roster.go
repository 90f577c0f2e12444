package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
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
	// SuspendedAt is set by an admin. Authority.Suspended also counts the directory's word.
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

const (
	personColumns = standingColumns + `, p.signed_in_at, p.suspended_at`
	// The expression of the index people_by_name.
	personOrder = `lower(coalesce(nullif(name, ''), email)), id`
)

func scanPerson(row pgx.Row, more ...any) (Person, error) {
	var (
		person            Person
		outright, byClaim bool
	)
	err := row.Scan(append([]any{&person.Authority, &outright, &byClaim, &person.OffboardedAt, &person.SignedInAt, &person.SuspendedAt}, more...)...)
	person.Admin = (outright || byClaim) && !person.Suspended
	return person, err
}

// People lists a page of people by name, with the cursor of the next page if there is one. Only an admin may.
func (d *Directory) People(ctx context.Context, caller Caller, filter PeopleFilter) (people []Person, next string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, "", err
	}
	search, _ := approval.BareAddress(filter.Search)
	search, err = optionalText("search", search, maxEmail)
	if err != nil {
		return nil, "", err
	}
	var after *uuid.UUID
	if filter.Cursor != "" {
		parsed, err := uuid.Parse(filter.Cursor)
		if err != nil {
			return nil, "", problem.New(problem.Invalid, "The cursor is not one that this list gave.")
		}
		after = &parsed
	}
	// The page is chosen first, so that roles are worked out for it alone.
	rows, _ := d.db.Pool().Query(ctx, `SELECT `+personColumns+` FROM `+standingTables+` WHERE p.id IN (
			SELECT id FROM people
			WHERE ($1::uuid IS NULL OR (`+personOrder+`) > (SELECT `+personOrder+` FROM people WHERE id = $1))
				AND (strpos(lower(name), lower($5)) > 0 OR strpos(lower(email), lower($5)) > 0
					OR id IN (SELECT person_id FROM people_at($5)))
				AND (issuer <> '' OR scim_user_id IS NOT NULL) AND (NOT $6 OR suspended_at IS NOT NULL OR deactivated_at IS NOT NULL)
			ORDER BY `+personOrder+` LIMIT $7)
		ORDER BY `+personOrder, after, d.maxAge, d.adminEmails, d.adminGroups, search, filter.Suspended, PeoplePageSize+1)
	people, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (Person, error) { return scanPerson(row) })
	if err != nil {
		return nil, "", fmt.Errorf("list people: %w", err)
	}
	if len(people) > PeoplePageSize {
		return people[:PeoplePageSize], people[PeoplePageSize-1].PersonID, nil
	}
	return people, "", nil
}

// Profile returns a person's, to that person or an admin. The caller's own groups are first read again if they are
// stale; where that fails, the roles that rest on them are marked as unverified.
func (d *Directory) Profile(ctx context.Context, caller Caller, personID string) (p Profile, err error) {
	id, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return Profile{}, err
	}
	if self := caller.Person; self != nil && self.PersonID == id && self.GroupsStale {
		if err := d.Refresh(ctx, id); err != nil && !problem.Is(err, problem.AuthorityUnverified) {
			return Profile{}, err
		}
	}
	row := d.db.Pool().QueryRow(ctx, `SELECT `+personColumns+`, issuer, subject, ARRAY(SELECT g.name FROM groups_of(p) g ORDER BY 1),
			groups_read_at, refresh_token IS NOT NULL, scim_user_id IS NOT NULL, claims
		FROM `+standingTables+` WHERE id = $1`, id, d.maxAge, d.adminEmails, d.adminGroups)
	person, err := scanPerson(row, &p.Issuer, &p.Subject, &p.Groups, &p.GroupsReadAt, &p.Refreshable, &p.InDirectory, &p.Claims)
	if err != nil {
		return Profile{}, missingAs(notFound("person"), err)
	}
	p.Person = person
	return p, nil
}
