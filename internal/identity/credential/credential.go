// Package credential issues, checks and ends client keys and personal tokens.
package credential

import (
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// The events that this package writes.
const (
	KeyCreated audit.Type = "client_key_created"
	// KeyRotated is written for the old key, beside KeyCreated for its successor.
	KeyRotated audit.Type = "client_key_rotated"
	KeyRevoked audit.Type = "client_key_revoked"
	// KeyExpiring is written once for a key that has been used, when it has ExpiryNotice left.
	KeyExpiring   audit.Type = "client_key_expiring"
	ClientRenamed audit.Type = "client_renamed"
	ClientRetired audit.Type = "client_retired"
	TokenCreated  audit.Type = "personal_token_created"
	TokenRevoked  audit.Type = "personal_token_revoked"
	// PersonOffboarded is written each time a person is offboarded, with the ID in the detail "person_id".
	PersonOffboarded audit.Type = "person_offboarded"
)

const (
	keyPrefix   = "csk_"
	tokenPrefix = "csp_"
	// shownLength is how much of a key or token is kept in the clear, for its owner to recognize it by.
	shownLength = 10
)

var now = gorm.Expr("portal_now()")

// Credentials owns the tables of clients, keys and tokens. It caches none of them.
type Credentials struct {
	db     *database.DB
	events *audit.Log
	people *identity.People
}

// New returns the credentials of a migrated database.
func New(db *database.DB, events *audit.Log, people *identity.People) *Credentials {
	return &Credentials{db: db, events: events, people: people}
}
