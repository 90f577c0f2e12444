package credential

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// ErrBadBearer refuses a client key or a personal token that does not work.
var ErrBadBearer = problem.New(problem.Unauthenticated, "This client key or personal token is unknown, revoked or expired.")

// IsClientKey tells a client key from a personal token by its prefix.
func IsClientKey(bearer string) bool { return strings.HasPrefix(bearer, keyPrefix) }

// AuthenticateBearer identifies the holder of a client key or a personal token.
func (s *Credentials) AuthenticateBearer(ctx context.Context, bearer string) (identity.Caller, error) {
	switch {
	case IsClientKey(bearer):
		return s.authenticateKey(ctx, bearer)
	case strings.HasPrefix(bearer, tokenPrefix):
		return s.authenticateToken(ctx, clause.Eq{Column: "secret_hash", Value: secret.Hash(bearer)})
	default:
		return identity.Caller{}, ErrBadBearer
	}
}

// Reauthenticate returns the caller as they stand now, after a wait. It refuses a key, token or session that has ended.
func (s *Credentials) Reauthenticate(ctx context.Context, caller identity.Caller) (identity.Caller, error) {
	switch {
	case caller.Key != nil:
		if err := s.requireKeyWorks(ctx, caller.Key.ID); err != nil {
			return identity.Caller{}, err
		}
		return caller, nil
	case caller.Token != nil:
		return s.authenticateToken(ctx, clause.Eq{Column: "id", Value: caller.Token.ID})
	default:
		return s.people.ReauthenticateSession(ctx, caller)
	}
}

func (s *Credentials) authenticateToken(ctx context.Context, which clause.Eq) (identity.Caller, error) {
	var token struct {
		ID, PersonID  string
		Decide, IsDue bool
	}
	err := s.db.Query(ctx).Model(&Token{}).Select("id, person_id, decide, " + useIsDue + " AS is_due").Where(which).Scopes(unexpired).Take(&token).Error
	if err == nil && token.IsDue {
		err = recordUse[Token](s.db.Query(ctx), token.ID)
	}
	if err != nil {
		return identity.Caller{}, input.IfMissing(err, ErrBadBearer)
	}
	caller, err := s.people.CallerOf(ctx, token.PersonID)
	if err != nil {
		return identity.Caller{}, err
	}
	caller.Token = &identity.PersonalToken{ID: token.ID, Decide: token.Decide}
	return caller, nil
}

// useIsDue says that last_used_at should be written, which it is at most once a minute.
const useIsDue = `(last_used_at IS NULL OR last_used_at <= portal_now() - interval '1 minute')`

// recordUse skips a locked row, so that concurrent requests never queue behind the one that writes.
func recordUse[Model Key | Token](db *gorm.DB, id string) error {
	due := db.Model(new(Model)).Select("id").Where("id = ?", id).Where(useIsDue).
		Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked})
	return db.Model(new(Model)).Where("id = (?)", due).Update("last_used_at", now).Error
}
