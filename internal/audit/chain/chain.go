// Package chain numbers committed events, links them by their hashes and signs checkpoints.
package chain

import (
	"context"
	"crypto/ed25519"
	"log/slog"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const checkpointPurpose secret.Purpose = "audit checkpoint"

// Chain seals and reads the audit log. Any number of them may share a database.
type Chain struct {
	db      *database.DB
	events  *audit.Log
	log     *slog.Logger
	signer  ed25519.PrivateKey
	ownKeys []Key

	// sealing guards the fields below.
	sealing sync.Mutex
	// highest is the furthest that this process has seen the chain reach.
	highest    int64
	tookOverAt time.Time
	loggedAt   time.Time
}

// New returns a chain over a migrated database. Nothing is sealed until Run or Seal is called.
func New(db *database.DB, events *audit.Log, keys *secret.Keyring, log *slog.Logger) *Chain {
	return &Chain{db: db, events: events, log: log, signer: keys.SigningKey(checkpointPurpose), ownKeys: KeysOf(keys)}
}

// KeysOf lists the public key of the current secret key, then that of each old one.
func KeysOf(ring *secret.Keyring) (keys []Key) {
	for _, key := range ring.PublicKeys(checkpointPurpose) {
		keys = append(keys, Key(key))
	}
	return keys
}

// PublicKey is the key that checks what this portal signs.
func (c *Chain) PublicKey() Key { return c.ownKeys[0] }

// Lag is the age of the oldest event that has been committed and not sealed, or zero if there is none.
func (c *Chain) Lag(ctx context.Context) (time.Duration, error) { return Lag(ctx, c.db) }

// AwaitSealer waits for a running portal to seal what has been committed so far, and gives up if none seems to be.
func AwaitSealer(ctx context.Context, db *database.DB) (sealed bool, err error) {
	const patience = 3 * time.Second
	for began := time.Now(); time.Since(began) < patience; time.Sleep(sealInterval / 5) {
		waited := time.Since(began)
		if lag, err := Lag(ctx, db); err != nil || lag <= waited {
			return err == nil, err
		}
	}
	return false, nil
}
