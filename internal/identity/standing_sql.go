package identity

import (
	"context"

	"github.com/lib/pq"

	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Every request of a person makes these reads, so they share round trips with other requests.

const selectStandings = `SELECT authority_of(id, @max_age) AS authority, signed_in_at, suspended_at, offboarded_at,
		admin.from_directory IS TRUE AS admin_by_directory,
		(verified_email = ANY (@admin_emails) OR NOT admin.from_directory) IS TRUE AS admin_by_claim
	FROM people p, LATERAL (SELECT bool_or(from_directory) AS from_directory FROM groups_of(p) g WHERE g.name = ANY (@admin_groups)) admin`

func (p *People) standingArgs() map[string]any {
	return map[string]any{"max_age": p.maxAge, "admin_emails": pq.StringArray(p.adminEmails), "admin_groups": pq.StringArray(p.adminGroups)}
}

func (p *People) standingOf(ctx context.Context, personID string) (s standing, err error) {
	args := database.Args(p.standingArgs())
	if args["id"], err = input.ID("person", personID); err != nil {
		return s, err
	}
	err = p.db.GroupRead(ctx, selectStandings+` WHERE id = @id`, args).
		Scan(&s.Authority, &s.SignedInAt, &s.SuspendedAt, &s.OffboardedAt, &s.AdminByDirectory, &s.AdminByClaim)
	return s, input.IfMissing(err, input.NotFound("person"))
}

func (p *People) personOfSession(ctx context.Context, caller Caller) (personID string, err error) {
	err = p.db.GroupRead(ctx, `SELECT person_id::text FROM sessions WHERE secret_hash = @hash AND expires_at > portal_now()`,
		database.Args{"hash": []byte(caller.sessionHash)}).Scan(&personID)
	return personID, input.IfMissing(err, errNoSession)
}
