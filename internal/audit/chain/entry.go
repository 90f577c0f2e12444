package chain

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/internal/audit"
)

// Entry is a sealed event. Its JSON, its hash and its checkpoint's message are a stored format: see docs/audit.md.
type Entry struct {
	Seq        int64          `json:"seq"`
	ID         int64          `json:"id"`
	OccurredAt time.Time      `json:"occurred_at"`
	Type       string         `json:"type"`
	Actor      audit.Actor    `json:"actor"`
	ClientID   string         `json:"client_id,omitempty"`
	ApprovalID string         `json:"approval_id,omitempty"`
	Tool       string         `json:"tool,omitempty"`
	Payload    jsontext.Value `json:"payload"`
	Hash       Hex            `json:"hash"`
	Checkpoint *Checkpoint    `json:"checkpoint,omitzero"`
}

const eventColumns = `e.id, e.occurred_at, e.type, e.actor_kind, coalesce(e.actor_id::text, ''), e.actor_name,
	coalesce(e.client_id::text, ''), coalesce(e.approval_id::text, ''), e.tool, e.payload::text`

func (e *Entry) fields(extra ...any) []any {
	return append([]any{
		&e.ID, &e.OccurredAt, &e.Type, (*string)(&e.Actor.Kind), &e.Actor.ID, &e.Actor.Name,
		&e.ClientID, &e.ApprovalID, &e.Tool, (*[]byte)(&e.Payload),
	}, extra...)
}

// hashAfter links the entry to the one before it.
func (e *Entry) hashAfter(previous Hex) Hex {
	// In canonical form, an export survives a tool that respaces or re-escapes it.
	payload := e.Payload.Clone()
	_ = payload.Canonicalize() // What has no canonical form is left, and hashed, as it is.
	sum := sha256.Sum256(netstrings("countersign event 1", previous.String(), decimal(e.Seq), decimal(e.ID), stamp(e.OccurredAt),
		e.Type, string(e.Actor.Kind), e.Actor.ID, e.Actor.Name, e.ClientID, e.ApprovalID, e.Tool, string(payload)))
	return sum[:]
}

// Checkpoint signs the run of events that ends with the one that carries it.
type Checkpoint struct {
	SignedAt  time.Time `json:"signed_at"`
	PublicKey Key       `json:"public_key"`
	// PreviousKey vouches for the key of the checkpoint before. It is set where that key is another, whose
	// secret the signer also held, and it is what keeps old checkpoints checkable once that secret is gone.
	PreviousKey Key `json:"previous_key,omitempty"`
	Signature   Hex `json:"signature"`
}

// message names the run's first event too. Otherwise someone could rewrite the past, drop its checkpoints, and
// wait for the next honest one to cover it all.
func (c *Checkpoint) message(first int64, last *Entry) []byte {
	return netstrings("countersign checkpoint 1", decimal(first), decimal(last.Seq), last.Hash.String(), stamp(c.SignedAt), c.PreviousKey.String())
}

func (c *Checkpoint) signs(first int64, last *Entry) bool {
	return len(c.PublicKey) == ed25519.PublicKeySize && ed25519.Verify(ed25519.PublicKey(c.PublicKey), c.message(first, last), c.Signature)
}

func netstrings(parts ...string) []byte {
	joined := make([]byte, 0, 1024)
	for _, part := range parts {
		joined = append(strconv.AppendInt(joined, int64(len(part)), 10), ':')
		joined = append(append(joined, part...), ',')
	}
	return joined
}

func decimal(number int64) string { return strconv.FormatInt(number, 10) }

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// Hex is bytes that are written in hexadecimal.
type Hex []byte

// Key is an Ed25519 public key.
type Key = Hex

func (h Hex) String() string { return hex.EncodeToString(h) }

// MarshalText writes lower case.
func (h Hex) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// UnmarshalText reads either case.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func (h Hex) among(others ...Hex) bool {
	return slices.ContainsFunc(others, func(other Hex) bool { return bytes.Equal(h, other) })
}

// ParseKey reads a public key as String writes it.
func ParseKey(text string) (Key, error) {
	key, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(key) != ed25519.PublicKeySize {
		return nil, errors.New("a public key is 64 hexadecimal digits, as `portal audit key` prints it")
	}
	return key, nil
}

// Pin is a place in the chain. Kept outside the database, it proves that nothing up to it was cut off or replaced.
type Pin struct {
	Seq  int64
	Hash Hex
}

func (p Pin) String() string {
	if len(p.Hash) == 0 {
		return decimal(p.Seq)
	}
	return fmt.Sprintf("%d:%s", p.Seq, p.Hash)
}

// ParsePin reads a pin as String writes it.
func ParsePin(text string) (pin Pin, err error) {
	seq, hash, _ := strings.Cut(strings.TrimSpace(text), ":")
	if pin.Seq, err = strconv.ParseInt(seq, 10, 64); err == nil {
		pin.Hash, err = hex.DecodeString(hash)
	}
	if err != nil || pin.Seq < 1 || len(pin.Hash) != sha256.Size {
		return Pin{}, errors.New("a checkpoint is SEQ:HASH, as `portal audit verify` prints it")
	}
	return pin, nil
}
