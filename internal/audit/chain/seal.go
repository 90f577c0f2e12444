package chain

import (
	"context"
	"crypto/ed25519"
	"database/sql"
	"fmt"
	"time"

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

func (c *Chain) sealRun(ctx context.Context) (sealed int, err error) {
	ctx, cancel := context.WithTimeout(ctx, sealTimeout)
	defer cancel()
	var (
		at       head
		tookOver bool
	)
	err = c.db.Transact(ctx, func(tx *database.Tx) (err error) {
		if err := tx.Query().Exec(takeSealLock).Error; err != nil {
			return err
		}
		if at, err = readHead(tx.Query()); err != nil {
			return err
		}
		if tookOver, err = c.takeOver(tx, at.PublicKey); err != nil {
			return err
		}
		hadGaps := len(at.Awaited) > 1
		entries, err := at.readUnsealed(tx)
		if err != nil || len(entries) == 0 && !hadGaps {
			return err
		}
		if sealed = len(entries); sealed > 0 {
			if err := c.extend(tx, &at, entries); err != nil {
				return err
			}
		}
		at.Awaited = at.Awaited.without(entries, sealed < maxRun)
		return tx.Query().Select("*").Where("only_row").Updates(&at).Error
	})
	if err != nil {
		return 0, fmt.Errorf("seal events: %w", err)
	}
	if tookOver {
		c.tookOverAt = time.Now()
	}
	c.logProgress(at.pin(), sealed)
	return sealed, nil
}

// takeOver writes an event after a change of key. So even an idle portal signs a checkpoint that vouches for the old
// key while it still holds both.
func (c *Chain) takeOver(tx *database.Tx, last Key) (bool, error) {
	if last.among(c.PublicKey()) || !last.among(c.ownKeys...) || time.Since(c.tookOverAt) < takeoverInterval {
		return false, nil
	}
	details := map[string]string{"public_key": c.PublicKey().String(), "previous_key": last.String()}
	if err := c.events.Emit(tx, audit.Event{Type: KeyChanged, Actor: audit.System("sealer"), Payload: audit.Payload{Details: details}}); err != nil {
		return false, err
	}
	return true, nil
}

// extend numbers, links and signs a run of events, and moves the head to its end.
func (c *Chain) extend(tx *database.Tx, at *head, entries []Entry) error {
	now, err := tx.Now()
	if err != nil {
		return err
	}
	signed, lastKey := Checkpoint{SignedAt: now, PublicKey: c.PublicKey()}, Key(at.PublicKey)
	switch {
	case at.Seq == 0 || lastKey.among(signed.PublicKey):
	case lastKey.among(c.ownKeys...):
		signed.PreviousKey = lastKey
	case min(now.Sub(at.SignedAt), now.Sub(entries[0].OccurredAt)) < handoverPatience:
		return fmt.Errorf("the chain was last signed with the key %s, whose secret is in neither PORTAL_SECRET_KEY nor PORTAL_OLD_SECRET_KEYS", lastKey)
	default:
		c.log.Error("sealing on after a key whose secret is not held; verification will need that public key", "public_key", lastKey)
	}
	first := at.Seq + 1
	for i := range entries {
		e := &entries[i]
		e.Seq = at.Seq + 1
		e.Hash = e.hashAfter(at.Hash)
		at.Seq, at.Hash = e.Seq, e.Hash
	}
	last := &entries[len(entries)-1]
	at.PublicKey, at.SignedAt = signed.PublicKey, signed.SignedAt
	if err := insertSeals(tx, entries[:len(entries)-1]); err != nil {
		return err
	}
	return tx.Query().Create(&checkpointSeal{
		Seq: last.Seq, EventID: last.ID, ClientID: sql.NullString{String: last.ClientID, Valid: last.ClientID != ""}, Hash: last.Hash,
		SignedAt: signed.SignedAt, PublicKey: signed.PublicKey, PreviousKey: signed.PreviousKey,
		Signature: ed25519.Sign(c.signer, signed.message(first, last)),
	}).Error
}

// logProgress writes how far the chain has got to the process's log, which someone who controls the database cannot rewrite.
func (c *Chain) logProgress(reached Pin, sealed int) {
	if from := reached.Seq - int64(sealed); from < c.highest {
		c.log.Error("the audit chain has gone back: it was cut, or the database was restored or failed over", "was", c.highest, "is", from)
	}
	c.highest = reached.Seq
	if sealed > 0 && time.Since(c.loggedAt) >= pinLogInterval {
		c.loggedAt = time.Now()
		c.log.Info("sealed the audit log", "checkpoint", reached, "public_key", c.PublicKey())
	}
}
