package chain

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// head is the one row of chain_head: how far the chain has been sealed.
type head struct {
	Seq  int64
	Hash []byte
	// PublicKey and SignedAt are those of the last checkpoint.
	PublicKey []byte
	SignedAt  time.Time
	Awaited   awaited `gorm:"serializer:json"`
}

func (head) TableName() string { return "chain_head" }

func (h head) pin() Pin { return Pin{Seq: h.Seq, Hash: h.Hash} }

// checkpointSeal is a row of event_seals that ends a run, and so carries its signature.
type checkpointSeal struct {
	Seq, EventID                      int64
	ClientID                          sql.NullString
	Hash                              []byte
	SignedAt                          time.Time
	PublicKey, PreviousKey, Signature []byte
}

func (checkpointSeal) TableName() string { return "event_seals" }

func readHead(db *gorm.DB) (at head, err error) {
	if err := db.Take(&at).Error; err != nil {
		return head{}, fmt.Errorf("read the head of the audit chain: %w", err)
	}
	return at, nil
}

// Head is the last sealed event. Its Seq is zero while there is none.
func Head(ctx context.Context, db *database.DB) (Pin, error) {
	at, err := readHead(db.Query(ctx).Select("seq", "hash"))
	return at.pin(), err
}

// LastSigner is the key that signed the last checkpoint. It is empty while there is none.
func LastSigner(ctx context.Context, db *database.DB) (Key, error) {
	at, err := readHead(db.Query(ctx).Select("public_key"))
	return at.PublicKey, err
}

// Select reads sealed events in order, up to limit. The condition is a gorm condition on the seal s and the event e.
func Select(ctx context.Context, db *database.DB, limit int, condition string, args ...any) (entries []Entry, err error) {
	// OFFSET 0 makes the plan start from the seals, so that it never scans all the events.
	rows, err := db.Query(ctx).Table("event_seals s").Joins("CROSS JOIN LATERAL (SELECT * FROM events WHERE id = s.event_id OFFSET 0) e").
		Select(eventColumns, "s.seq, s.hash, s.signed_at, s.public_key, s.previous_key, s.signature").
		Where(condition, args...).Order("s.seq").Limit(limit).Rows()
	if err != nil {
		return nil, fmt.Errorf("read sealed events: %w", err)
	}
	defer func() { _ = rows.Close() }() // rows.Err reports a failed read.
	for rows.Next() {
		var (
			e        Entry
			signed   Checkpoint
			signedAt *time.Time
		)
		err := rows.Scan(e.fields(&e.Seq, (*[]byte)(&e.Hash), &signedAt,
			(*[]byte)(&signed.PublicKey), (*[]byte)(&signed.PreviousKey), (*[]byte)(&signed.Signature))...)
		if err != nil {
			return nil, fmt.Errorf("read a sealed event: %w", err)
		}
		if e.OccurredAt = e.OccurredAt.UTC(); signedAt != nil {
			signed.SignedAt, e.Checkpoint = signedAt.UTC(), &signed
		}
		entries = append(entries, e)
	}
	return entries, rows.Err()
}
