package chain

import (
	"context"
	"fmt"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Trust is what a verifier knows from outside the chain.
type Trust struct {
	// Keys must hold the key of the last checkpoint. An earlier one counts if it is here or its successor vouches for it.
	Keys []Key
	Pins []Pin
	// After is the event before the first of a partial export. No pin may come before it.
	After Pin
	// Check, if set, is given each event in order, and can refuse it. What it learns counts only if the whole chain holds.
	Check func(*Entry) error
}

// Break is the first place at which the chain does not hold.
type Break struct {
	// Seq is the first event that cannot be relied on.
	Seq int64
	Why string
}

func (b *Break) Error() string { return "the audit chain is broken: " + b.Why }

func broken(seq int64, format string, args ...any) error {
	return &Break{Seq: seq, Why: fmt.Sprintf(format, args...)}
}

// verifier takes entries in order, and remembers none.
type verifier struct {
	Trust
	at Pin
	// signed is the seq of the last checkpoint. key made that one, and all from keySince on.
	signed, keySince int64
	key              Key
}

func (v *verifier) add(e *Entry) error {
	due := v.at.Seq + 1
	switch {
	case e.Seq != due:
		return broken(due, "event %d was removed or moved: event %d is in its place", due, e.Seq)
	case !e.Hash.among(e.hashAfter(v.at.Hash)):
		return broken(due, "event %d was changed, or swapped with another: it does not match its hash", due)
	}
	for _, pin := range v.Pins {
		if pin.Seq == due && !pin.Hash.among(e.Hash) {
			return broken(due, "event %d is not the one that was pinned: it, or one before it, was replaced", due)
		}
	}
	if v.Check != nil {
		if err := v.Check(e); err != nil {
			return err
		}
	}
	v.at = Pin{e.Seq, e.Hash}
	if e.Checkpoint == nil {
		return nil
	}
	return v.checkpoint(e)
}

func (v *verifier) checkpoint(e *Entry) error {
	signed, first := e.Checkpoint, v.signed+1
	if !signed.signs(first, e) && !v.signsRunBegunEarlier(e) {
		return broken(first, "events %d to %d do not match their checkpoint: one was rewritten, or a checkpoint was changed or removed", first, e.Seq)
	}
	if !signed.PublicKey.among(v.key) {
		if v.key != nil && !v.key.among(signed.PreviousKey) && !v.key.among(v.Keys...) {
			return v.strangeKey()
		}
		v.key, v.keySince = signed.PublicKey, first
	}
	v.signed = e.Seq
	return nil
}

// signsRunBegunEarlier is for a partial export, which may start inside a run and does not say where that began.
func (v *verifier) signsRunBegunEarlier(e *Entry) bool {
	if v.signed != v.After.Seq {
		return false
	}
	for first := v.After.Seq; first > max(0, e.Seq-maxRun); first-- {
		if e.Checkpoint.signs(first, e) {
			return true
		}
	}
	return false
}

func (v *verifier) strangeKey() error {
	return broken(v.keySince, "events %d to %d are signed with the key %s, which was not given and which no later key vouches for",
		v.keySince, v.signed, v.key)
}

// finish checks that the chain ends where it should, at or past last.
func (v *verifier) finish(last int64) error {
	for _, pin := range v.Pins {
		last = max(last, pin.Seq)
	}
	switch {
	case v.at.Seq < last:
		return broken(v.at.Seq+1, "event %d was removed: the chain ends before it, and should reach %d", v.at.Seq+1, last)
	case v.signed < v.at.Seq:
		return broken(v.signed+1, "events %d to %d have no checkpoint", v.signed+1, v.at.Seq)
	case v.key != nil && !v.key.among(v.Keys...):
		return v.strangeKey()
	default:
		return nil
	}
}

// VerifyDatabase checks every sealed event, and returns the last. Damage is a *Break.
func VerifyDatabase(ctx context.Context, db *database.DB, trust Trust) (Pin, error) {
	v := verifier{Trust: trust}
	last, err := walk(ctx, db, v.add)
	if err == nil {
		err = v.finish(last)
	}
	if err != nil {
		return Pin{}, err
	}
	// The pages read the events themselves, so a row that was slipped in beside the chain would be shown.
	stray, err := firstStray(ctx, db)
	switch {
	case err != nil:
		return Pin{}, fmt.Errorf("look for events outside the chain: %w", err)
	case stray != nil:
		return Pin{}, broken(v.at.Seq+1, "the row of events with id %d is outside the chain: it was slipped in, or its seal was altered", *stray)
	default:
		return v.at, nil
	}
}

// walk visits what was sealed when it began, and returns how far that should go. It reads a page at a time and
// holds no transaction, so a slow reader costs the database nothing.
func walk(ctx context.Context, db *database.DB, visit func(*Entry) error) (last int64, err error) {
	const pageSize = 2000
	end, err := Head(ctx, db)
	if err != nil {
		return 0, err
	}
	for after := int64(0); ; {
		page, err := Select(ctx, db, pageSize, "s.seq > ? AND s.seq <= ?", after, end.Seq)
		if err != nil || len(page) == 0 {
			return end.Seq, err
		}
		for i := range page {
			after = page[i].Seq
			if err := visit(&page[i]); err != nil {
				return 0, err
			}
		}
	}
}
