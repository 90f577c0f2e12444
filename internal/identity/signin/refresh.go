package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/platform/secret/rekey"
)

const (
	refreshTokenPurpose secret.Purpose = "refresh token"

	// askTimeout bounds all of one refresh's calls to the provider. It is far longer than any caller waits, because
	// the provider may have replaced the token, and a late answer holds the only good copy.
	askTimeout = time.Minute
	// saveTimeout bounds each write of the lease or the token.
	saveTimeout = 5 * time.Second
	// recordTimeout bounds recording what the provider said, which may have many grants to end.
	recordTimeout = 10 * time.Minute
	// A lease is the right to refresh one person. It lasts longer than any use of the token, because a provider may
	// revoke a token that is presented twice.
	leaseLifetime = askTimeout + 3*saveTimeout
	// A caller waits this long for a refresh, its own or another's, and so does Close.
	waitTimeout  = 6 * time.Second
	waitInterval = 25 * time.Millisecond
)

// GroupsWithheldAdvice explains the provider's refusal to list a person's groups, and how to mend it.
const GroupsWithheldAdvice = "Microsoft Entra lists no groups for anyone who is in more than 200. " +
	"An admin can have it send only the groups assigned to this application, or use app roles instead."

// RefreshTokens is the column of refresh tokens. A leased one must not be encrypted again, because a refresh saves the
// next token only if the stored bytes are unchanged.
var RefreshTokens = rekey.Column{
	Table: "people", Name: "refresh_token", Purpose: refreshTokenPurpose, Idle: "(refresh_lease_until > portal_now()) IS NOT TRUE",
}

var errGroupsWithheld = errors.New("the provider withheld the groups")

const groupsAreStale = "(authority_of(id, ?) ->> 'groups_stale')::boolean"

// refresh is identity.People.Refresh.
func (s *Service) refresh(ctx context.Context, personID string) error {
	id, err := input.ID("person", personID)
	if err != nil {
		return err
	}
	giveUp := time.Now().Add(waitTimeout)
	// The refresh goes on when its caller has left.
	finished := make(chan refreshResult, 1)
	s.refreshing.Go(func() { finished <- s.refreshIfFree(context.WithoutCancel(ctx), id) })
	var result refreshResult
	select {
	case result = <-finished:
	case <-time.After(waitTimeout):
	case <-ctx.Done():
		return ctx.Err()
	}
	if result.ownErr != nil {
		return result.ownErr
	}
	person, err := s.awaitRefresh(ctx, id, giveUp)
	switch {
	case err != nil || !person.Stale:
		return err
	case errors.Is(result.providerErr, errGroupsWithheld):
		return problem.New(problem.AuthorityUnverified, "The groups of %s could not be confirmed. %s Then ask them to sign in again.",
			cmp.Or(person.Email, person.Name), GroupsWithheldAdvice)
	default:
		return problem.New(problem.AuthorityUnverified,
			"The roles of %s could not be confirmed with the sign-in provider. Ask them to sign in to Countersign again, then retry.",
			cmp.Or(person.Email, person.Name))
	}
}

// refreshResult keeps a failure of the provider's apart from a failure of the portal's own.
type refreshResult struct{ providerErr, ownErr error }

// refreshIfFree does the refresh unless none is needed, none is possible, or another is under way.
func (s *Service) refreshIfFree(ctx context.Context, personID string) refreshResult {
	leased, err := s.takeLease(ctx, personID)
	if err != nil {
		return refreshResult{ownErr: fmt.Errorf("lease a refresh: %w", err)}
	}
	if leased.ID == "" {
		return refreshResult{}
	}
	profile, nextToken, providerErr := s.ask(ctx, leased)
	switch {
	case errors.Is(providerErr, provider.ErrRefused):
		err = s.recordRefusal(ctx, leased)
	case nextToken != "":
		// The token is saved before the groups, so that it is not lost if they have to wait for a lock.
		err = s.saveIf(ctx, personID, clause.Eq{Column: "refresh_token", Value: leased.RefreshToken},
			map[string]any{"refresh_token": s.encryptRefreshToken(personID, nextToken)})
	}
	if providerErr == nil && err == nil {
		err = s.recordRefreshed(ctx, leased, profile)
	}
	endLease := map[string]any{"refresh_lease": nil, "refresh_lease_until": nil}
	if err = cmp.Or(err, s.saveIf(ctx, personID, clause.Eq{Column: "refresh_lease", Value: leased.RefreshLease}, endLease)); err != nil {
		err = fmt.Errorf("save a refresh: %w", err)
	}
	if failure := errors.Join(providerErr, err); failure != nil {
		s.log.WarnContext(ctx, "groups could not be refreshed", "person_id", personID, "error", failure)
	}
	return refreshResult{providerErr: providerErr, ownErr: err}
}

// takeLease returns the account as it stood when it was leased, or the zero Account if there is no refresh to do.
func (s *Service) takeLease(ctx context.Context, personID string) (identity.Account, error) {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	// Comparing the revision means that, after waiting for the row, we do not repeat a refresh that has just finished.
	staleRevision := accountRow(s.db.Query(ctx), personID).Select("revision").Where(groupsAreStale, s.people.MaxAge())
	var leased identity.Account
	err := s.db.Query(ctx).Model(&leased).Clauses(clause.Returning{}).
		Where("id = ? AND issuer = ? AND refresh_token IS NOT NULL AND revision = (?)", personID, s.issuer, staleRevision).
		Where("refresh_lease IS NULL OR refresh_lease_until <= portal_now()").
		Updates(map[string]any{"refresh_lease": uuid.NewString(), "refresh_lease_until": fromNow(leaseLifetime)}).Error
	return leased, err
}

// saveIf updates an account, unless one of its columns no longer has the value that unchanged gives.
func (s *Service) saveIf(ctx context.Context, personID string, unchanged clause.Eq, columns map[string]any) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return accountRow(s.db.Query(ctx), personID).Where(unchanged).Updates(columns).Error
}

func (s *Service) ask(ctx context.Context, leased identity.Account) (provider.Profile, string, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	token, err := s.keys.Decrypt(refreshTokenPurpose, leased.RefreshToken, leased.ID)
	if err != nil {
		return provider.Profile{}, "", fmt.Errorf("read the refresh token: %w", err)
	}
	profile, nextToken, err := s.provider.Refresh(ctx, leased.Subject, string(token))
	if err == nil && profile.GroupsWithheld {
		err = errGroupsWithheld
	}
	return profile, nextToken, err
}

// recordRefusal drops a refresh token that the provider has refused, and ends the person's browser sessions, since
// the provider may have shut them out. It does nothing if a sign-in has replaced the token meanwhile.
func (s *Service) recordRefusal(ctx context.Context, leased identity.Account) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return s.db.Transact(ctx, func(tx *database.Tx) error {
		dropped := accountRow(tx.Query(), leased.ID).Where("refresh_token = ?", leased.RefreshToken).Update("refresh_token", nil)
		if dropped.Error != nil || dropped.RowsAffected == 0 {
			return dropped.Error
		}
		return s.signOutByProvider(tx, "person_id = ?", leased.ID)
	})
}

// recordRefreshed writes nothing if the account has changed since it was leased, because that change is newer.
func (s *Service) recordRefreshed(ctx context.Context, leased identity.Account, profile provider.Profile) error {
	if profile.Email == "" {
		// A refresh may say less than a sign-in did. An address that it leaves out has not been withdrawn.
		profile.Email, profile.EmailVerified = leased.Email, leased.VerifiedEmail != nil
	}
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	if len(changes(leased, profile)) == 0 {
		// A release may be waiting for this refresh, so it does not wait its turn among changes.
		return accountRow(s.db.Query(ctx), leased.ID).Where("revision = ?", leased.Revision).Updates(profileColumns(profile)).Error
	}
	return s.people.Change(ctx, func(c *identity.Change) error {
		current, err := identity.ReadAccount(c.Query().Clauses(forUpdate), leased.ID)
		if err != nil || current.Revision != leased.Revision {
			return err
		}
		if err := cmp.Or(c.Affects("id = ?", leased.ID), c.AffectsAddress(profile.Email)); err != nil {
			return err
		}
		if err := saveProfile(c, leased, profile); err != nil || !addressChanged(leased, profile) {
			return err
		}
		return scim.Match(c, leased.ID, profile.Email, verifiedEmail(profile))
	})
}

type freshness struct {
	Name, Email   string
	Stale, Leased bool
}

// awaitRefresh returns once the groups are fresh, nobody is refreshing them, or the wait has been too long.
func (s *Service) awaitRefresh(ctx context.Context, personID string, giveUp time.Time) (person freshness, err error) {
	for {
		query := s.db.Query(ctx).Model(&identity.Account{}).
			Select("name, email, "+groupsAreStale+" AS stale, (refresh_lease_until > portal_now()) IS TRUE AS leased", s.people.MaxAge())
		if err := input.Take(query, "person", personID, &person); err != nil || !person.Stale || !person.Leased || time.Now().After(giveUp) {
			return person, err
		}
		select {
		case <-ctx.Done():
			return person, ctx.Err()
		case <-time.After(waitInterval):
		}
	}
}

func (s *Service) encryptRefreshToken(personID, token string) []byte {
	return s.keys.Encrypt(refreshTokenPurpose, []byte(token), personID)
}

// hasRefreshToken reports whether an earlier sign-in left a token that can be read and has not been refused.
func (s *Service) hasRefreshToken(account identity.Account) bool {
	_, err := s.keys.Decrypt(refreshTokenPurpose, account.RefreshToken, account.ID)
	return err == nil
}
