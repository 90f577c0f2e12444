// Package signin signs people in and out through an OpenID Connect provider, and keeps their groups fresh.
package signin

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// CallbackPath is where the provider sends the browser back to.
const CallbackPath = "/auth/callback"

// The events that this package writes.
const (
	SignedIn      audit.Type = "person_signed_in"
	SignedOut     audit.Type = "person_signed_out"
	PersonChanged audit.Type = "person_changed"
)

var (
	byProvider = audit.System("sign-in provider")
	now        = gorm.Expr("portal_now()")
)

// Config holds the settings of sign-in.
type Config struct {
	// URL is the portal's public address.
	URL  string
	OIDC provider.Config
	Log  *slog.Logger
}

// Service is the portal's side of sign-in. Any number of them may share a database.
type Service struct {
	db       *database.DB
	people   *identity.People
	keys     *secret.Keyring
	provider *provider.Client
	issuer   string
	log      *slog.Logger
	// refreshing counts the refreshes under way, which give up once closed is done.
	refreshing sync.WaitGroup
	closed     context.Context
	close      context.CancelFunc
}

// New also makes people.Refresh work. It makes no network call, so the portal starts while the provider is down.
func New(db *database.DB, people *identity.People, keys *secret.Keyring, config Config) *Service {
	s := &Service{
		db: db, people: people, keys: keys, issuer: config.OIDC.Issuer, log: cmp.Or(config.Log, slog.Default()),
		provider: provider.New(config.OIDC, strings.TrimRight(config.URL, "/")+CallbackPath),
	}
	s.closed, s.close = context.WithCancel(context.Background())
	people.RefreshWith(s.refresh)
	return s
}

// Close gives the refreshes that are under way a little time to finish. Call it once no more can start.
func (s *Service) Close() {
	defer time.AfterFunc(waitTimeout, s.close).Stop()
	s.refreshing.Wait()
}

// DeleteExpired deletes the unfinished sign-ins, sessions and used logout tokens that have expired.
func (s *Service) DeleteExpired(ctx context.Context) error {
	expired := func() *gorm.DB { return s.db.Query(ctx).Where("expires_at <= portal_now()") }
	return cmp.Or(expired().Delete(&pending{}).Error, expired().Delete(&identity.Session{}).Error, expired().Delete(&logoutToken{}).Error)
}

// EndRestoredSessions signs everyone out of a database that has been restored, and counts the sessions. Groups that
// were relied on for the length of a session go stale too. The caller holds releases.
func EndRestoredSessions(tx *database.Tx) (int64, error) {
	ended, err := identity.EndSessions(tx, "true")
	return int64(len(ended)), cmp.Or(err,
		tx.Query().Where("true").Delete(&pending{}).Error,
		tx.Query().Model(&identity.Account{}).Where("groups_stand_until > portal_now()").Update("groups_stand_until", now).Error)
}
