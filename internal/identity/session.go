package identity

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// SessionLifetime is how long a browser session lasts, used or not.
const SessionLifetime = 12 * time.Hour

var errNoSession = problem.New(problem.Unauthenticated, "Your session has ended. Sign in again.")

// Session is a signed-in browser.
type Session struct {
	SecretHash []byte
	PersonID   string
	// ProviderSession is the provider's name for its own session, if it gave one.
	ProviderSession string
	// AuthenticatedAt is when the provider last checked who the person is, if it said.
	AuthenticatedAt *time.Time
	ExpiresAt       time.Time
}

// OpenSession returns the value of the new session's cookie. The caller has called HoldPerson.
func OpenSession(tx *database.Tx, personID, providerSession string, authenticatedAt *time.Time) (cookie string, err error) {
	now, err := tx.Now()
	if err != nil {
		return "", err
	}
	cookie = secret.Random()
	session := Session{SecretHash: secret.Hash(cookie), PersonID: personID, ProviderSession: providerSession, ExpiresAt: now.Add(SessionLifetime)}
	// A provider whose clock is ahead must not make a sign-in stay fresh for longer.
	if session.AuthenticatedAt = authenticatedAt; authenticatedAt != nil && authenticatedAt.After(now) {
		session.AuthenticatedAt = &now
	}
	return cookie, tx.Query().Create(&session).Error
}

// AuthenticatedWithin reports whether the caller has a session for which the provider checked who they are that recently.
func AuthenticatedWithin(db *gorm.DB, caller Caller, age time.Duration) (bool, error) {
	var count int64
	err := db.Model(&Session{}).Where("secret_hash = ? AND authenticated_at > portal_now() - make_interval(secs => ?)", []byte(caller.sessionHash), age.Seconds()).
		Count(&count).Error
	return count > 0, err
}

// EndSessions deletes the sessions that meet a gorm condition, and returns them.
func EndSessions(tx *database.Tx, condition string, args ...any) (ended []Session, err error) {
	err = tx.Query().Clauses(clause.Returning{}).Where(condition, args...).Delete(&ended).Error
	return ended, err
}

// AuthenticateSession identifies the holder of a session cookie.
func (p *People) AuthenticateSession(ctx context.Context, cookie string) (Caller, error) {
	return p.ReauthenticateSession(ctx, Caller{sessionHash: string(secret.Hash(cookie))})
}

// ReauthenticateSession returns a caller who came with a session as they stand now. It refuses a session that has ended.
func (p *People) ReauthenticateSession(ctx context.Context, earlier Caller) (Caller, error) {
	personID, err := p.personOfSession(ctx, earlier)
	if err != nil {
		return Caller{}, err
	}
	caller, err := p.CallerOf(ctx, personID)
	if err != nil {
		return Caller{}, err
	}
	caller.Session, caller.sessionHash = true, earlier.sessionHash
	return caller, nil
}

// SessionLasts reports whether the session that a caller came with is known to be still open.
func (p *People) SessionLasts(ctx context.Context, caller Caller) bool {
	_, err := p.personOfSession(ctx, caller)
	return err == nil
}
