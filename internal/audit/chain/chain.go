// Package chain numbers committed events, links them by their hashes and signs checkpoints.
package chain

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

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

// Lag is Chain.Lag for a reader that has no secret key.
func Lag(ctx context.Context, db *database.DB) (lag time.Duration, err error) {
	err = db.Pool().QueryRow(ctx, `SELECT greatest(portal_now() - min(e.occurred_at), '0')
		FROM chain_head, jsonb_to_recordset(awaited) AS r (first bigint, last bigint),
			LATERAL (SELECT occurred_at FROM events WHERE id BETWEEN r.first AND r.last ORDER BY id LIMIT 1) e`).Scan(&lag)
	if err != nil {
		return 0, fmt.Errorf("find the oldest unsealed event: %w", err)
	}
	return lag, nil
}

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

// Head is the last sealed event. Its Seq is zero while there is none.
func Head(ctx context.Context, db *database.DB) (head Pin, err error) {
	if err = db.Pool().QueryRow(ctx, `SELECT seq, hash FROM chain_head`).Scan(&head.Seq, (*[]byte)(&head.Hash)); err != nil {
		return head, fmt.Errorf("read the head of the audit chain: %w", err)
	}
	return head, nil
}

// Select reads sealed events in order, up to limit. The condition is SQL over the seal s and the event e.
func Select(ctx context.Context, db *database.DB, limit int, condition string, args ...any) ([]Entry, error) {
	// OFFSET 0 makes the seals lead, so no plan can start from the whole of the events.
	rows, err := db.Pool().Query(ctx, fmt.Sprintf(`SELECT %s, s.seq, s.hash, s.signed_at, s.public_key, s.previous_key, s.signature
		FROM event_seals s, LATERAL (SELECT * FROM events WHERE id = s.event_id OFFSET 0) e
		WHERE %s ORDER BY s.seq LIMIT %d`, eventColumns, condition, limit), args...)
	if err != nil {
		return nil, fmt.Errorf("read sealed events: %w", err)
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Entry, err error) {
		var (
			signed   Checkpoint
			signedAt *time.Time
		)
		err = row.Scan(e.fields(&e.Seq, (*[]byte)(&e.Hash), &signedAt,
			(*[]byte)(&signed.PublicKey), (*[]byte)(&signed.PreviousKey), (*[]byte)(&signed.Signature))...)
		if e.OccurredAt = e.OccurredAt.UTC(); signedAt != nil {
			signed.SignedAt, e.Checkpoint = signedAt.UTC(), &signed
		}
		return e, err
	})
}

// LastSigner is the key that signed the last checkpoint. It is empty while there is none.
func LastSigner(ctx context.Context, db *database.DB) (key Key, err error) {
	if err = db.Pool().QueryRow(ctx, `SELECT public_key FROM chain_head`).Scan((*[]byte)(&key)); err != nil {
		return nil, fmt.Errorf("read the key of the audit chain: %w", err)
	}
	return key, nil
}
