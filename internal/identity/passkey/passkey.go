// Package passkey keeps people's passkeys, and checks what those sign.
package passkey

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// The events that this package writes. Each has the owner's ID in the detail "person_id".
const (
	Added   audit.Type = "passkey_added"
	Removed audit.Type = "passkey_removed"
	// WereReset is written for an admin's reset, and for an offboarding.
	WereReset audit.Type = "passkeys_reset"
)

var now = gorm.Expr("portal_now()")

// Passkey is a row of the table passkeys.
type Passkey struct {
	ID, PersonID, Name string
	CredentialID       []byte
	// PublicKey is in COSE form.
	PublicKey             []byte
	SignCount             int64
	CreatedAt             time.Time `gorm:"<-:false"`
	LastUsedAt, RemovedAt *time.Time
}

// Held is a person's passkeys.
type Held struct {
	Passkeys []Passkey
	// NeedsReset says that they have removed their last, so only an admin's reset lets them add another.
	NeedsReset bool
}

// Passkeys owns the tables of passkeys and challenges.
type Passkeys struct {
	db     *database.DB
	people *identity.People
	site   site
}

// New takes the portal's public address, to whose host name browsers bind each passkey.
func New(db *database.DB, events *audit.Log, people *identity.People, publicURL string) *Passkeys {
	p := &Passkeys{db: db, people: people, site: siteAt(publicURL)}
	events.Subscribe(p.resetOffboarded)
	return p
}

// Of lists a person's passkeys, oldest first. Only that person or an admin may ask.
func (p *Passkeys) Of(ctx context.Context, caller identity.Caller, personID string) (Held, error) {
	personID, err := caller.SelfOrAdmin(personID)
	if err == nil {
		_, err = identity.ReadAccount(p.db.Query(ctx), personID)
	}
	if err != nil {
		return Held{}, err
	}
	return heldBy(p.db.Query(ctx), personID)
}

func heldBy(db *gorm.DB, personID string) (held Held, err error) {
	var all []Passkey
	err = db.Where("person_id = ?", personID).Order("created_at, id").Find(&all).Error
	for _, key := range all {
		if key.RemovedAt == nil {
			held.Passkeys = append(held.Passkeys, key)
		}
	}
	held.NeedsReset = len(all) > 0 && len(held.Passkeys) == 0
	return held, err
}

// lockOwner makes changes to one person's passkeys take turns, with each other and with an offboarding.
func lockOwner(tx *database.Tx, personID string) (identity.Account, error) {
	return identity.ReadAccount(tx.Query().Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), personID)
}

// Remove stops a passkey from signing. Decisions already made with it stand. Only its owner or an admin may.
func (p *Passkeys) Remove(ctx context.Context, caller identity.Caller, personID, passkeyID string) error {
	personID, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return err
	}
	return p.db.Transact(ctx, func(tx *database.Tx) error {
		owner, err := lockOwner(tx, personID)
		if err != nil {
			return err
		}
		var key Passkey
		if err := input.Take(tx.Query().Where("person_id = ? AND removed_at IS NULL", owner.ID), "passkey", passkeyID, &key); err != nil {
			return err
		}
		if err := tx.Query().Model(&key).Update("removed_at", now).Error; err != nil {
			return err
		}
		details := owner.Details()
		details["passkey_id"] = key.ID
		return p.people.Emit(tx, Removed, caller.Actor(), details)
	})
}

// Reset removes all of a person's passkeys, and lets them add a first one again. It may be repeated. Only an admin may.
func (p *Passkeys) Reset(tx *database.Tx, caller identity.Caller, personID string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	owner, err := lockOwner(tx, personID)
	if err != nil {
		return err
	}
	return p.reset(tx, caller.Actor(), owner)
}

// LatestAdded is when a person last added a passkey, removed or not. It is nil if they have added none since a reset.
func LatestAdded(tx *database.Tx, personID string) (*time.Time, error) {
	var found struct{ Latest *time.Time }
	err := tx.Query().Model(&Passkey{}).Select("max(created_at) AS latest").Where("person_id = ?", personID).Scan(&found).Error
	return found.Latest, err
}

func (p *Passkeys) resetOffboarded(tx *database.Tx, event audit.Event) error {
	if event.Type != credential.PersonOffboarded {
		return nil
	}
	owner, err := lockOwner(tx, event.Payload.Details["person_id"])
	if err != nil {
		return err
	}
	return p.reset(tx, event.Actor, owner)
}

func (p *Passkeys) reset(tx *database.Tx, actor audit.Actor, owner identity.Account) error {
	deleted := tx.Query().Where("person_id = ?", owner.ID).Delete(&Passkey{})
	if deleted.Error != nil || deleted.RowsAffected == 0 {
		return deleted.Error
	}
	return p.people.Emit(tx, WereReset, actor, owner.Details())
}
