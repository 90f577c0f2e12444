package credential

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/lib/pq"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// MaxOverlap is how long a rotated key may work beside its successor.
const MaxOverlap = 7 * 24 * time.Hour

// NewKey asks for a key to the client of this name, whose case is ignored.
type NewKey struct {
	Client     string
	Admin      bool
	OnBehalfOf string
	Scopes     identity.Scopes
	End
}

// KeyRotation asks for a key to be replaced. The old one works for Overlap more, but never past its own end.
type KeyRotation struct {
	KeyID   string
	Overlap time.Duration
	// End is the new key's. If it is zero, the new key ends when the old one would have.
	End
}

// IssuedKey holds the only copy of a key's secret.
type IssuedKey struct {
	ID, ClientID, Client, Secret string
	Admin                        bool
	Scopes                       identity.Scopes
	ExpiresAt                    *time.Time
}

// Key is a client key as it is stored.
type Key struct {
	ID         string `gorm:"default:gen_random_uuid()"`
	ClientID   string
	Prefix     string
	SecretHash []byte
	Admin      bool
	OnBehalfOf string
	Scopes     identity.Scopes `gorm:"serializer:json"`
	// PersonID is whose address OnBehalfOf was when the key was made, or who first had it afterwards.
	PersonID *string
	// Creators are the people who may know the secret: those behind the key, the keys that it replaces and the keys that made it.
	Creators pq.StringArray `gorm:"type:uuid[]"`
	// CreatedBy names the person or the key that made this one, or is empty if that is not known.
	CreatedBy string
	// CreatorNames names the Creators. Only lists of clients set it.
	CreatorNames pq.StringArray `gorm:"->;type:text[]"`
	// Active says that the key works now.
	Active     bool      `gorm:"->"`
	CreatedAt  time.Time `gorm:"default:portal_now();autoCreateTime:false"`
	LastUsedAt *time.Time
	// ExpiresAt is the end that the key was made with, or the end of its overlap if that is sooner.
	ExpiresAt *time.Time
	// WarnedAt is when admins were told that it is about to expire.
	WarnedAt *time.Time
	// UncollectedFrom is the change that made the key, until its author has collected it.
	UncollectedFrom *string
	// SuccessorID is set once the key has been rotated.
	SuccessorID *string
	RevokedAt   *time.Time
}

// TableName tells gorm where keys are kept.
func (Key) TableName() string { return "client_keys" }

// NamedKey is a key with its client's name.
type NamedKey struct {
	Key
	Client string
}

const keyColumns = `client_keys.*, ` + keyWorks + ` AS active`

func withClientName(keys *gorm.DB) *gorm.DB {
	return keys.Select(keyColumns, "(SELECT name FROM clients WHERE id = client_id) AS client")
}

// CreateKey adds a key to a client, which it creates if new. Only an admin may. It never waits for approval, so routes
// and pages go through package admin instead.
func (s *Credentials) CreateKey(ctx context.Context, caller identity.Caller, request NewKey) (issued IssuedKey, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return IssuedKey{}, err
	}
	if err := request.Check(); err != nil {
		return IssuedKey{}, err
	}
	// No offboarding can run beside a change, so none misses the new key.
	err = s.people.Change(ctx, func(c *identity.Change) (err error) {
		issued, err = s.AddKey(c, caller, request)
		return err
	})
	if err != nil {
		return IssuedKey{}, err
	}
	return issued, nil
}

// AddKey is CreateKey within a change, for a request that has passed Check.
func (s *Credentials) AddKey(c *identity.Change, caller identity.Caller, request NewKey) (IssuedKey, error) {
	client, err := findOrCreateClient(c.Tx, request.Client)
	if err != nil {
		return IssuedKey{}, err
	}
	like := Key{ClientID: client.ID, Admin: request.Admin, OnBehalfOf: request.OnBehalfOf, Scopes: request.Scopes}
	if like.ExpiresAt, err = request.endOr(c.Tx, nil); err != nil {
		return IssuedKey{}, err
	}
	return s.issueKey(c, caller, NamedKey{Key: like, Client: client.Name})
}

// Check tidies what was typed, and refuses a key that cannot be made.
func (k *NewKey) Check() (err error) {
	if k.Client, err = input.RequiredText("client's name", k.Client, input.MaxName); err != nil {
		return err
	}
	if k.OnBehalfOf, err = input.OptionalAddress("on_behalf_of", k.OnBehalfOf); err != nil {
		return err
	}
	if err := k.Scopes.Check(); err != nil {
		return err
	}
	if len(k.Scopes) > 0 && (k.Admin || k.OnBehalfOf != "") {
		return problem.New(problem.Invalid, "A key with a scope can do nothing else, so it can be neither an admin key nor fixed to a person.")
	}
	return nil
}

// issueKey makes a key with the client, rights, end, person and creators of like. So a rotated key stays with its person,
// even if its address has passed to someone else.
func (s *Credentials) issueKey(c *identity.Change, caller identity.Caller, like NamedKey) (IssuedKey, error) {
	createdBy, creators, err := MadeBy(c.Tx, caller)
	if err != nil {
		return IssuedKey{}, err
	}
	creators = append(creators, like.Creators...)
	slices.Sort(creators)
	holder, err := identity.ActiveHolder(c.Tx, like.OnBehalfOf)
	if err != nil {
		return IssuedKey{}, err
	}
	plain := keyPrefix + secret.Random()
	key := NamedKey{Client: like.Client, Key: Key{
		ClientID: like.ClientID, Prefix: plain[:shownLength], SecretHash: secret.Hash(plain), Admin: like.Admin, OnBehalfOf: like.OnBehalfOf,
		PersonID: cmp.Or(like.PersonID, holder), ExpiresAt: like.ExpiresAt, CreatedBy: createdBy,
		// A nil slice would be stored as NULL.
		Scopes: append(identity.Scopes{}, like.Scopes...), Creators: append(pq.StringArray{}, slices.Compact(creators)...),
	}}
	if err := c.Query().Create(&key.Key).Error; err != nil {
		return IssuedKey{}, fmt.Errorf("create a key: %w", err)
	}
	return key.issued(plain), s.events.Emit(c.Tx, key.event(KeyCreated, caller.Actor()))
}

func (k NamedKey) issued(plain string) IssuedKey {
	return IssuedKey{ID: k.ID, ClientID: k.ClientID, Client: k.Client, Secret: plain, Admin: k.Admin, Scopes: k.Scopes, ExpiresAt: k.ExpiresAt}
}

// Rotate issues a key with the same rights, and ends the old one after the overlap. A key is rotated once, so a
// repeated request cannot prolong it. Call it under TakeAway.
func (s *Credentials) Rotate(c *identity.Change, caller identity.Caller, rotation KeyRotation) (IssuedKey, error) {
	if rotation.Overlap < 0 || rotation.Overlap > MaxOverlap {
		return IssuedKey{}, problem.New(problem.Invalid, "The old key can overlap with the new one for 0 to %.0f seconds.", MaxOverlap.Seconds())
	}
	old, err := ReadKey(c.Tx, rotation.KeyID)
	switch {
	case err != nil:
		return IssuedKey{}, err
	case old.RevokedAt != nil || old.SuccessorID != nil:
		return IssuedKey{}, problem.New(problem.Conflict, "This key has already been rotated or revoked.")
	case !old.Active:
		return IssuedKey{}, problem.New(problem.Conflict, "This key has expired. Create a new one instead.")
	}
	like := old
	if like.ExpiresAt, err = rotation.endOr(c.Tx, old.ExpiresAt); err != nil {
		return IssuedKey{}, err
	}
	issued, err := s.issueKey(c, caller, like)
	if err != nil {
		return IssuedKey{}, err
	}
	overlapEnds := gorm.Expr("least(expires_at, portal_now() + ?::interval)", rotation.Overlap)
	if err := c.Query().Model(&Key{ID: old.ID}).Updates(map[string]any{"expires_at": overlapEnds, "successor_id": issued.ID}).Error; err != nil {
		return IssuedKey{}, err
	}
	event := old.event(KeyRotated, caller.Actor())
	event.Payload.Details["successor_id"], event.Payload.Details["overlap"] = issued.ID, rotation.Overlap.String()
	return issued, s.events.Emit(c.Tx, event)
}

// RevokeKey ends a key at once, on every replica. In the same transaction, while releases are held, endApprovals ends
// what the key asked for. That is why a key that has expired or been rotated can still be revoked. Revoking it again
// changes nothing. Only an admin may.
func (s *Credentials) RevokeKey(ctx context.Context, caller identity.Caller, keyID string, endApprovals func(*database.Tx, NamedKey) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.people.TakeAway(ctx, func(c *identity.Change) error {
		key, err := ReadKey(c.Tx, keyID)
		if err != nil || key.RevokedAt != nil {
			return err
		}
		if err := s.revokeKey(c, caller, key); err != nil {
			return err
		}
		return endApprovals(c.Tx, key)
	})
}

// ReadKey returns problem.NotFound for an ID that is unknown or malformed.
func ReadKey(tx *database.Tx, keyID string) (key NamedKey, err error) {
	err = input.Take(tx.Query().Scopes(withClientName), "key", keyID, &key)
	return key, err
}

// ChosenEnd is the end that a key was given, or nil. A rotation overwrites that with the end of the overlap, so a
// rotated key has its successor's.
func ChosenEnd(tx *database.Tx, keyID string) (*time.Time, error) {
	key, err := ReadKey(tx, keyID)
	if err == nil && key.SuccessorID != nil {
		return ChosenEnd(tx, *key.SuccessorID)
	}
	return key.ExpiresAt, err
}

func (s *Credentials) revokeKey(c *identity.Change, caller identity.Caller, key NamedKey) error {
	if err := c.Query().Model(&key.Key).Update("revoked_at", now).Error; err != nil {
		return err
	}
	return s.events.Emit(c.Tx, key.event(KeyRevoked, caller.Actor()))
}

func (k NamedKey) event(kind audit.Type, actor audit.Actor) audit.Event {
	event := audit.Event{Type: kind, Actor: actor, Payload: audit.Payload{
		ClientID: k.ClientID, Client: k.Client, OnBehalfOf: k.OnBehalfOf,
		Details: map[string]string{"key_id": k.ID, "prefix": k.Prefix, "admin": strconv.FormatBool(k.Admin)},
	}}
	if len(k.Scopes) > 0 {
		event.Payload.Details["scopes"] = k.Scopes.String()
	}
	if k.ExpiresAt != nil {
		event.Payload.Details["expires_at"] = k.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return event
}
