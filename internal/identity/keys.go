package identity

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// KeyRotated is written for the old key, beside KeyCreated for its successor.
const KeyRotated audit.Type = "client_key_rotated"

// MaxOverlap is how long a rotated key may work beside its successor.
const MaxOverlap = 7 * 24 * time.Hour

const (
	keyWorks   = `key_works(revoked_at, expires_at)`
	keyColumns = `client_keys.*, ` + keyWorks + ` AS active`
	namedKeys  = `SELECT ` + keyColumns + `, (SELECT name FROM clients WHERE id = client_id) AS client FROM client_keys `
)

// NewKey asks for a key to the client of this name, whose case is ignored.
type NewKey struct {
	Client     string
	Admin      bool
	OnBehalfOf string
	Scopes     Scopes
}

// IssuedKey holds the only copy of a key's secret.
type IssuedKey struct {
	ID, ClientID, Client, Secret string
	Scopes                       Scopes
}

// Client is a gateway or an agent.
type Client struct {
	ID        string
	Name      string
	CreatedAt time.Time
	// Keys holds those that work, and those that stopped in the last 30 days, newest first.
	Keys []Key
}

// Key is what can still be shown of a client key.
type Key struct {
	ID         string
	ClientID   string
	Prefix     string
	Admin      bool
	OnBehalfOf string
	Scopes     Scopes `gorm:"serializer:json"`
	Active     bool
	CreatedAt  time.Time
	LastUsedAt *time.Time
	// ExpiresAt is set once the key has been rotated.
	ExpiresAt *time.Time
	RevokedAt *time.Time
}

// TableName tells gorm where keys are kept.
func (Key) TableName() string { return "client_keys" }

// NamedKey is a key with its client's name.
type NamedKey struct {
	Key
	Client string
}

// CreateKey adds a key to a client, which it creates if new. Only an admin may.
func (d *Directory) CreateKey(ctx context.Context, caller Caller, request NewKey) (issued IssuedKey, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return IssuedKey{}, err
	}
	if request.Client, err = requiredText("client's name", request.Client, maxName); err != nil {
		return IssuedKey{}, err
	}
	if request.OnBehalfOf, err = optionalAddress("on_behalf_of", request.OnBehalfOf); err != nil {
		return IssuedKey{}, err
	}
	if err := request.checkScopes(); err != nil {
		return IssuedKey{}, err
	}
	err = d.db.Transact(ctx, func(tx *database.Tx) (err error) {
		issued, err = d.issueKey(tx, caller, request)
		return err
	})
	if err != nil {
		return IssuedKey{}, err
	}
	return issued, nil
}

func (d *Directory) issueKey(tx *database.Tx, caller Caller, request NewKey) (IssuedKey, error) {
	if err := holdCreator(tx, caller); err != nil {
		return IssuedKey{}, err
	}
	plain := keyPrefix + secret.Random()
	scopes, err := json.Marshal(request.Scopes)
	if err != nil {
		return IssuedKey{}, err
	}
	var key NamedKey
	// The update changes nothing; it makes RETURNING answer for a client that already exists.
	err = tx.Query().Raw(`WITH client AS (
			INSERT INTO clients (name) VALUES (?)
			ON CONFLICT (lower(name)) DO UPDATE SET created_at = clients.created_at RETURNING id, name)
		INSERT INTO client_keys (client_id, prefix, secret_hash, admin, on_behalf_of, scopes) SELECT id, ?, ?, ?, ?, ? FROM client
		RETURNING *, (SELECT name FROM client) AS client`,
		request.Client, plain[:shownLength], secret.Hash(plain), request.Admin, request.OnBehalfOf, string(scopes)).Scan(&key).Error
	if err != nil {
		return IssuedKey{}, fmt.Errorf("create a key: %w", err)
	}
	recordKeyPeople(tx, caller, key.ID)
	return IssuedKey{ID: key.ID, ClientID: key.ClientID, Client: key.Client, Secret: plain, Scopes: key.Scopes}, d.audit.Emit(tx, key.event(KeyCreated, caller))
}

// RotateKey issues a key with the same rights, and ends the old one after overlap. A key is rotated once, so a
// repeated request cannot prolong it. Only an admin may.
func (d *Directory) RotateKey(ctx context.Context, caller Caller, keyID string, overlap time.Duration) (issued IssuedKey, err error) {
	err = d.administer(ctx, caller, "key", keyID, func(tx *database.Tx, id string) error {
		if overlap < 0 || overlap > MaxOverlap {
			return problem.New(problem.Invalid, "The old key can overlap with the new one for 0 to %.0f seconds.", MaxOverlap.Seconds())
		}
		old, err := lockKey(tx, id)
		if err != nil {
			return err
		}
		if old.RevokedAt != nil || old.ExpiresAt != nil {
			return problem.New(problem.Conflict, "This key has already been rotated or revoked.")
		}
		if issued, err = d.issueKey(tx, caller, NewKey{Client: old.Client, Admin: old.Admin, OnBehalfOf: old.OnBehalfOf, Scopes: old.Scopes}); err != nil {
			return err
		}
		tx.Defer(`UPDATE client_keys SET expires_at = portal_now() + $2::interval, successor_id = $3 WHERE id = $1`, id, overlap, issued.ID)
		inheritKeyPeople(tx, id, issued.ID)
		event := old.event(KeyRotated, caller)
		event.Payload.Details["successor_id"], event.Payload.Details["overlap"] = issued.ID, overlap.String()
		return d.audit.Emit(tx, event)
	})
	if err != nil {
		return IssuedKey{}, err
	}
	return issued, nil
}

// RevokeKey ends a key at once, on every replica. In the same transaction, while no release can be judged,
// endApprovals does the gate's part. A key that a rotation has ended can still be revoked, for the sake of that part.
// Revoking it again changes nothing. Only an admin may.
func (d *Directory) RevokeKey(ctx context.Context, caller Caller, keyID string, endApprovals func(*database.Tx, NamedKey) error) error {
	return d.administer(ctx, caller, "key", keyID, func(tx *database.Tx, id string) error {
		key, err := lockKey(tx, id)
		if err != nil || key.RevokedAt != nil {
			return err
		}
		if err := d.revokeKey(tx, caller, key); err != nil {
			return err
		}
		return endApprovals(tx, key)
	})
}

func (d *Directory) revokeKey(tx *database.Tx, caller Caller, key NamedKey) error {
	tx.Defer(`UPDATE client_keys SET revoked_at = portal_now() WHERE id = $1`, key.ID)
	return d.audit.Emit(tx, key.event(KeyRevoked, caller))
}

func lockKey(tx *database.Tx, id string) (key NamedKey, err error) {
	err = requireRow(tx.Query().Raw(namedKeys+`WHERE id = ? FOR UPDATE`, id).Scan(&key), "key")
	return key, err
}

// Clients lists every client by name. Only an admin may.
func (d *Directory) Clients(ctx context.Context, caller Caller) ([]Client, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	clients := []Client{}
	if err := d.withKeys(ctx).Order("lower(name)").Find(&clients).Error; err != nil {
		return nil, fmt.Errorf("list clients: %w", err)
	}
	return clients, nil
}

// Client returns one client. Only an admin may.
func (d *Directory) Client(ctx context.Context, caller Caller, clientID string) (client Client, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return client, err
	}
	id, err := parseID("client", clientID)
	if err != nil {
		return client, err
	}
	err = requireRow(d.withKeys(ctx).Where("id = ?", id).Find(&client), "client")
	return client, err
}

func (d *Directory) withKeys(ctx context.Context) *gorm.DB {
	return d.db.Query(ctx).Preload("Keys", func(keys *gorm.DB) *gorm.DB {
		return keys.Select(keyColumns).Order("created_at DESC").
			Where("coalesce(revoked_at, expires_at, 'infinity') > portal_now() - interval '30 days'")
	})
}

func (k NamedKey) event(kind audit.Type, caller Caller) audit.Event {
	event := audit.Event{Type: kind, Actor: caller.Actor(), Payload: audit.Payload{
		ClientID: k.ClientID, Client: k.Client, OnBehalfOf: k.OnBehalfOf,
		Details: map[string]string{"key_id": k.ID, "prefix": k.Prefix, "admin": strconv.FormatBool(k.Admin)},
	}}
	if len(k.Scopes) > 0 {
		event.Payload.Details["scopes"] = k.Scopes.String()
	}
	return event
}
