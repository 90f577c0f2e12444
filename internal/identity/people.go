// Package identity knows who is calling and what they may do: people, their browser sessions and their roles.
// Its subpackages are how people and clients arrive: signin, credential and scim.
package identity

import (
	"cmp"
	"context"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

const defaultMaxAge = 5 * time.Minute

// The events that this package writes.
const (
	PersonSuspended  audit.Type = "person_suspended"
	PersonReinstated audit.Type = "person_reinstated"
	MappingAdded     audit.Type = "role_mapping_added"
	MappingRemoved   audit.Type = "role_mapping_removed"
	// MappingChanged is written when a mapping's end is set, moved or dropped.
	MappingChanged audit.Type = "role_mapping_changed"
	MappingExpired audit.Type = "role_mapping_expired"
)

// Config holds the settings that decide what people may do.
type Config struct {
	// Admins holds email addresses and entries of the form group:NAME.
	Admins []string
	// AuthorityMaxAge is how long groups are relied on before the provider is asked again. The default is 5 minutes.
	AuthorityMaxAge time.Duration
}

// People reads and changes people and their roles. It caches nothing.
type People struct {
	db                       *database.DB
	events                   *audit.Log
	adminEmails, adminGroups []string
	maxAge                   time.Duration
	guard                    ChangeGuard
	guarded                  bool
	refresh                  func(ctx context.Context, personID string) error
	// Changes run one at a time. They wait here, so that those that wait use up no database connections.
	changing, takingAway *semaphore.Weighted
}

// NewPeople returns the people of a migrated database.
func NewPeople(db *database.DB, events *audit.Log, config Config) *People {
	p := &People{
		db: db, events: events, maxAge: cmp.Or(config.AuthorityMaxAge, defaultMaxAge),
		guard:    func(_ *database.Tx, _ bool, change func() error) error { return change() },
		changing: semaphore.NewWeighted(1), takingAway: semaphore.NewWeighted(1),
	}
	for _, admin := range config.Admins {
		admin = strings.TrimSpace(admin)
		if kind, group, ok := strings.Cut(admin, ":"); ok && strings.EqualFold(kind, "group") {
			p.adminGroups = append(p.adminGroups, strings.TrimSpace(group))
		} else {
			address, _ := approval.BareAddress(admin)
			p.adminEmails = append(p.adminEmails, approval.FoldEmail(address))
		}
	}
	return p
}

// MaxAge is how long a person's groups are relied on. It is the second argument of the SQL function authority_of.
func (p *People) MaxAge() time.Duration { return p.maxAge }

// RefreshWith supplies what Refresh does. Package signin calls it, because only signin talks to the provider.
func (p *People) RefreshWith(refresh func(ctx context.Context, personID string) error) {
	p.refresh = refresh
}

// Refresh reads a person's groups and address from the provider again, if they are stale. It returns nil once they are
// fresh, and problem.AuthorityUnverified if they cannot be read in time. Call it outside any transaction.
func (p *People) Refresh(ctx context.Context, personID string) error { return p.refresh(ctx, personID) }

// Emit records an audit event whose only particulars are its details.
func (p *People) Emit(tx *database.Tx, kind audit.Type, actor audit.Actor, details map[string]string) error {
	return p.events.Emit(tx, audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{Details: details}})
}
