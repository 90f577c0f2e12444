package chain

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// KeyChanged is written by a sealer that finds the chain last signed with another key.
const KeyChanged audit.Type = "audit_key_changed"

const (
	sealInterval = 250 * time.Millisecond
	sealTimeout  = 10 * time.Second
	maxRun       = 2000
	// A chain that an unknown key signed is left this long to a replica that holds both keys.
	handoverPatience = 30 * time.Second
	// Replicas that disagree on the current key must not take the chain from each other without pause.
	takeoverInterval = time.Minute
	pinLogInterval   = time.Hour

	// A replica that freezes while sealing loses its turn soon. Any scan but that of the index, in order, would read
	// and sort the whole of a backlog for each run.
	takeSealLock = `SELECT pg_advisory_xact_lock(1129534286, 7), set_config('idle_in_transaction_session_timeout', '5s', true),
		set_config('enable_bitmapscan', 'off', true), set_config('enable_seqscan', 'off', true)`
)

// Run seals until ctx ends, and once more then, so that a portal that has stopped leaves nothing unsigned.
func (c *Chain) Run(ctx context.Context) {
	for failing := false; ctx.Err() == nil; {
		err := c.Seal(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			c.log.Warn("could not seal the audit log; will keep trying", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-time.After(sealInterval):
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := c.Seal(last); err != nil {
		c.log.Warn("could not seal the last audit events; the next sealer will", "error", err)
	}
}

// Seal seals every event that was committed before the call. Replicas take turns.
func (c *Chain) Seal(ctx context.Context) error {
	c.sealing.Lock()
	defer c.sealing.Unlock()
	for {
		if sealed, err := c.sealRun(ctx); err != nil || sealed < maxRun {
			return err
		}
	}
}

// head is the sealer's stored state.
type head struct {
	Pin
	key           Key
	signedAt, now time.Time
	awaited       awaited
}

func (c *Chain) sealRun(ctx context.Context) (sealed int, err error) {
	ctx, cancel := context.WithTimeout(ctx, sealTimeout)
	defer cancel()
	var (
		at       head
		tookOver bool
	)
	err = c.db.Transact(ctx, func(tx *database.Tx) (err error) {
		if at, err = lockHead(tx); err != nil {
			return err
		}
		if tookOver, err = c.takeOver(tx, at.key); err != nil {
			return err
		}
		hadGaps := len(at.awaited) > 1
		entries, err := at.readUnsealed(tx)
		if err != nil || len(entries) == 0 && !hadGaps {
			return err
		}
		if sealed = len(entries); sealed > 0 {
			if err := c.extend(tx, &at, entries); err != nil {
				return err
			}
		}
		tx.Defer(`UPDATE chain_head SET seq = $1, hash = $2, public_key = $3, signed_at = $4, awaited = $5`,
			at.Seq, []byte(at.Hash), []byte(at.key), at.signedAt, at.awaited.without(entries, sealed < maxRun))
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("seal events: %w", err)
	}
	if tookOver {
		c.tookOverAt = time.Now()
	}
	c.witness(at.Pin, sealed)
	return sealed, nil
}

func lockHead(tx *database.Tx) (at head, err error) {
	var batch pgx.Batch
	batch.Queue(takeSealLock)
	batch.Queue(`SELECT seq, hash, public_key, signed_at, awaited, portal_now() FROM chain_head`).QueryRow(func(row pgx.Row) error {
		return row.Scan(&at.Seq, (*[]byte)(&at.Hash), (*[]byte)(&at.key), &at.signedAt, &at.awaited, &at.now)
	})
	err = tx.Send(&batch)
	return at, err
}

// takeOver gives a new key something to sign, so that even an idle portal vouches for the old key while it can.
func (c *Chain) takeOver(tx *database.Tx, last Key) (bool, error) {
	if last.among(c.PublicKey()) || !last.among(c.ownKeys...) || time.Since(c.tookOverAt) < takeoverInterval {
		return false, nil
	}
	details := map[string]string{"public_key": c.PublicKey().String(), "previous_key": last.String()}
	if err := c.events.Emit(tx, audit.Event{Type: KeyChanged, Actor: audit.System("sealer"), Payload: audit.Payload{Details: details}}); err != nil {
		return false, err
	}
	return true, tx.Flush()
}

// readUnsealed looks up the writers first: whatever one that has ended by then committed, the second statement sees.
func (at *head) readUnsealed(tx *database.Tx) (entries []Entry, err error) {
	var batch pgx.Batch
	if len(at.awaited) > 1 {
		batch.Queue(readWriters).QueryRow(func(row pgx.Row) error {
			var writing []string
			err := row.Scan(&writing)
			at.awaited.narrow(writing)
			return err
		})
	}
	firsts, lasts := at.awaited.bounds()
	batch.Queue(`SELECT `+eventColumns+` FROM unnest($1::bigint[], $2::bigint[]) r (first, last),
		LATERAL (SELECT * FROM events WHERE id BETWEEN r.first AND r.last ORDER BY id LIMIT $3) e ORDER BY e.id LIMIT $3`,
		firsts, lasts, maxRun).Query(func(rows pgx.Rows) (err error) {
		entries, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Entry, err error) {
			err = row.Scan(e.fields()...)
			return e, err
		})
		return err
	})
	err = tx.Send(&batch)
	return entries, err
}

// extend numbers, links and signs a run of events, and moves the head to its end.
func (c *Chain) extend(tx *database.Tx, at *head, entries []Entry) error {
	signed := Checkpoint{SignedAt: at.now, PublicKey: c.PublicKey()}
	switch {
	case at.Seq == 0 || at.key.among(signed.PublicKey):
	case at.key.among(c.ownKeys...):
		signed.PreviousKey = at.key
	case min(at.now.Sub(at.signedAt), at.now.Sub(entries[0].OccurredAt)) < handoverPatience:
		return fmt.Errorf("the chain was last signed with the key %s, whose secret is in neither PORTAL_SECRET_KEY nor PORTAL_OLD_SECRET_KEYS", at.key)
	default:
		c.log.Error("sealing on after a key whose secret is not held; verification will need that public key", "public_key", at.key)
	}
	first := at.Seq + 1
	ids, clients, hashes := make([]int64, len(entries)), make([]string, len(entries)), make([][]byte, len(entries))
	for i := range entries {
		e := &entries[i]
		e.Seq = at.Seq + 1
		e.Hash = e.hashAfter(at.Hash)
		at.Pin, ids[i], clients[i], hashes[i] = Pin{e.Seq, e.Hash}, e.ID, e.ClientID, e.Hash
	}
	n := len(entries) - 1
	signed.Signature = ed25519.Sign(c.signer, signed.message(first, &entries[n]))
	at.key, at.signedAt = signed.PublicKey, signed.SignedAt
	tx.Defer(`INSERT INTO event_seals (seq, event_id, client_id, hash)
		SELECT $1::bigint + place - 1, id, nullif(client, '')::uuid, hash
		FROM unnest($2::bigint[], $3::text[], $4::bytea[]) WITH ORDINALITY run (id, client, hash, place)`,
		first, ids[:n], clients[:n], hashes[:n])
	tx.Defer(`INSERT INTO event_seals (seq, event_id, client_id, hash, signed_at, public_key, previous_key, signature)
		VALUES ($1, $2, nullif($3, '')::uuid, $4, $5, $6, $7, $8)`,
		at.Seq, ids[n], clients[n], hashes[n], signed.SignedAt, []byte(signed.PublicKey), []byte(signed.PreviousKey), []byte(signed.Signature))
	return nil
}

// witness puts in the log, which whoever holds the database cannot rewrite, how far the chain had got.
func (c *Chain) witness(reached Pin, sealed int) {
	if from := reached.Seq - int64(sealed); from < c.highest {
		c.log.Error("the audit chain has gone back: it was cut, or the database was restored or failed over", "was", c.highest, "is", from)
	}
	c.highest = reached.Seq
	if sealed > 0 && time.Since(c.loggedAt) >= pinLogInterval {
		c.loggedAt = time.Now()
		c.log.Info("sealed the audit log", "checkpoint", reached, "public_key", c.PublicKey())
	}
}
