// Package identity knows who is calling and what they may do: people, their roles, clients and credentials.
package identity

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// CallbackPath is where the provider sends the browser back to.
const CallbackPath = "/auth/callback"

const defaultMaxAge = 5 * time.Minute

// The events that this package writes.
const (
	SignedIn         audit.Type = "person_signed_in"
	SignedOut        audit.Type = "person_signed_out"
	PersonChanged    audit.Type = "person_changed"
	PersonSuspended  audit.Type = "person_suspended"
	PersonReinstated audit.Type = "person_reinstated"
	MappingAdded     audit.Type = "role_mapping_added"
	MappingRemoved   audit.Type = "role_mapping_removed"
	KeyCreated       audit.Type = "client_key_created"
	KeyRevoked       audit.Type = "client_key_revoked"
	TokenCreated     audit.Type = "personal_token_created"
	TokenRevoked     audit.Type = "personal_token_revoked"
)

// OIDCConfig is the portal's registration with its sign-in provider.
type OIDCConfig = provider.Config

// Config holds the settings that bear on identity.
type Config struct {
	// URL is the portal's public address.
	URL  string
	OIDC OIDCConfig
	// Admins holds email addresses and entries of the form group:NAME.
	Admins []string
	// AuthorityMaxAge is how long groups are relied on before the provider is asked again. The default is 5 minutes.
	AuthorityMaxAge time.Duration
	Log             *slog.Logger
}

// Directory owns the tables of people, clients and credentials. It caches none of them.
type Directory struct {
	db          *database.DB
	audit       *audit.Log
	keys        *secret.Keyring
	provider    *provider.Client
	issuer      string
	adminEmails []string
	adminGroups []string
	maxAge      time.Duration
	log         *slog.Logger
	guard       ChangeGuard
	// refreshing counts the refreshes under way, which give up once abandoned is done.
	refreshing sync.WaitGroup
	abandoned  context.Context
	abandon    context.CancelFunc
}

// NewDirectory makes no network call, so the gate starts while the provider is down.
func NewDirectory(db *database.DB, log *audit.Log, keys *secret.Keyring, config Config) *Directory {
	d := &Directory{
		db: db, audit: log, keys: keys,
		provider: provider.New(config.OIDC, strings.TrimRight(config.URL, "/")+CallbackPath),
		issuer:   config.OIDC.Issuer,
		maxAge:   cmp.Or(config.AuthorityMaxAge, defaultMaxAge),
		log:      cmp.Or(config.Log, slog.Default()),
	}
	d.abandoned, d.abandon = context.WithCancel(context.Background())
	for _, admin := range config.Admins {
		admin = strings.TrimSpace(admin)
		if kind, group, ok := strings.Cut(admin, ":"); ok && strings.EqualFold(kind, "group") {
			d.adminGroups = append(d.adminGroups, strings.TrimSpace(group))
		} else {
			address, _ := approval.BareAddress(admin)
			d.adminEmails = append(d.adminEmails, approval.FoldEmail(address))
		}
	}
	return d
}

// MaxAge is the second argument of the SQL function authority_of.
func (d *Directory) MaxAge() time.Duration { return d.maxAge }

// DeleteExpired clears away sign-ins, sessions and tokens that already count for nothing.
func (d *Directory) DeleteExpired(ctx context.Context) error {
	for _, table := range []string{"sign_ins", "sessions", "personal_tokens", "logout_tokens"} {
		if _, err := d.db.Pool().Exec(ctx, "DELETE FROM "+table+" WHERE expires_at <= portal_now()"); err != nil {
			return fmt.Errorf("delete expired %s: %w", table, err)
		}
	}
	return nil
}

func (d *Directory) emit(tx *database.Tx, kind audit.Type, actor audit.Actor, details map[string]string) error {
	return d.audit.Emit(tx, audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{Details: details}})
}
