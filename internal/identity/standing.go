package identity

import (
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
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
