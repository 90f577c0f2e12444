package identity

import (
	"context"
	"slices"
	"time"

	"github.com/lib/pq"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// standing is what a person may do now, and why.
type standing struct {
	Authority approval.Authority `gorm:"serializer:json"`
	// AdminByDirectory rests on a group that the directory pushed. AdminByClaim rests on an address or a group that the
	// provider gave, which can go stale.
	AdminByDirectory, AdminByClaim        bool
	SignedInAt, SuspendedAt, OffboardedAt *time.Time
}

// standings selects the standing of each person.
func (p *People) standings(ctx context.Context) *gorm.DB {
	return p.db.Query(ctx).Table("people p").
		Joins("CROSS JOIN LATERAL (SELECT bool_or(from_directory) AS from_directory FROM groups_of(p) g WHERE g.name = ANY (?)) admin",
			pq.StringArray(p.adminGroups)).
		Select(`authority_of(id, ?) AS authority, signed_in_at, suspended_at, offboarded_at, admin.from_directory IS TRUE AS admin_by_directory,
			(verified_email = ANY (?) OR NOT admin.from_directory) IS TRUE AS admin_by_claim`, p.maxAge, pq.StringArray(p.adminEmails))
}

func (p *People) standingOf(ctx context.Context, personID string) (person standing, err error) {
	err = input.Take(p.standings(ctx), "person", personID, &person)
	return person, err
}

// CallerOf is the person as they stand now. Someone suspended or deactivated is problem.Unauthenticated. The judge never
// checks admin rights or the auditor role, so when they rest on stale groups they are verified here, or withheld.
func (p *People) CallerOf(ctx context.Context, personID string) (Caller, error) {
	now, err := p.standingOf(ctx, personID)
	if err == nil && now.privilegeUnverified() {
		if err = p.Refresh(ctx, personID); err == nil || problem.Is(err, problem.AuthorityUnverified) {
			now, err = p.standingOf(ctx, personID)
		}
	}
	person := now.Authority
	switch {
	case err != nil:
		return Caller{}, err
	case person.Deactivated:
		return Caller{}, errDeactivated
	case now.OffboardedAt != nil:
		return Caller{}, errOffboarded
	case person.Suspended:
		return Caller{}, errSuspended
	}
	person.HeldRoles = slices.DeleteFunc(person.HeldRoles, isUnverifiedAuditor)
	return Caller{Person: &person, Admin: now.AdminByDirectory || now.AdminByClaim && !person.GroupsStale}, nil
}

func (s standing) privilegeUnverified() bool {
	return !s.Authority.Suspended && s.Authority.GroupsStale &&
		(s.AdminByClaim && !s.AdminByDirectory || slices.ContainsFunc(s.Authority.HeldRoles, isUnverifiedAuditor))
}

func isUnverifiedAuditor(held approval.HeldRole) bool {
	return held.Role == AuditorRole && held.Unverified
}
