package chain

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// Link is an event with the hash of the one before it, from which its own can be worked out.
type Link struct {
	Entry
	Previous Hex
}

// Holds reports whether the event matches its hash.
func (l *Link) Holds() bool { return l.Hash.among(l.hashAfter(l.Previous)) }

// Excerpt reads some sealed events in order, and checks each against the checkpoint that signs its run. The other events
// of those runs are about other calls, so they cannot be handed out as proof; Sign is the portal's word that it checked.
// If a run does not hold, the links come with a *Break.
func (c *Chain) Excerpt(ctx context.Context, seqs []int64) (links []Link, damage error) {
	var run []Link
	for _, seq := range slices.Compact(slices.Sorted(slices.Values(seqs))) {
		if len(run) == 0 || seq > run[len(run)-1].Seq {
			var err error
			run, err = c.checkedRun(ctx, seq)
			if _, isBreak := errors.AsType[*Break](err); err != nil && !isBreak {
				return nil, err
			} else if damage == nil {
				damage = err
			}
		}
		if i := slices.IndexFunc(run, func(l Link) bool { return l.Seq == seq }); i >= 0 {
			links = append(links, run[i])
		}
	}
	return links, damage
}

// Run is a group of events that one checkpoint signs, without the events.
type Run struct {
	First      int64
	Last       Pin
	Checkpoint *Checkpoint
}

// Holds reports whether the checkpoint signs the run, whoever's key it names.
func (r Run) Holds() bool {
	return r.Checkpoint != nil && r.Checkpoint.signs(r.First, &Entry{Seq: r.Last.Seq, Hash: r.Last.Hash})
}

// RunOf finds the run that holds a sealed event. Damage is a *Break.
func (c *Chain) RunOf(ctx context.Context, seq int64) (Run, error) {
	links, err := c.readRun(ctx, seq)
	if err != nil {
		return Run{}, err
	}
	last := links[len(links)-1]
	return Run{First: links[0].Seq, Last: Pin{last.Seq, last.Hash}, Checkpoint: last.Checkpoint}, nil
}

// checkedRun reads the run that holds an event. Its signer must be one of the portal's keys, or vouched for by one.
func (c *Chain) checkedRun(ctx context.Context, seq int64) ([]Link, error) {
	run, err := c.readRun(ctx, seq)
	if err != nil {
		return run, err
	}
	for last := run[len(run)-1]; !last.Checkpoint.PublicKey.among(c.ownKeys...); {
		var successor []int64
		err := c.db.Query(ctx).Model(&checkpointSeal{}).Where("previous_key = ? AND seq > ?", []byte(last.Checkpoint.PublicKey), last.Seq).
			Order("seq").Limit(1).Pluck("seq", &successor).Error
		if err != nil {
			return nil, fmt.Errorf("find the key that vouches for another: %w", err)
		}
		if len(successor) == 0 {
			return run, broken(seq, "event %d rests on the key %s, which this portal does not hold and which no later key vouches for", seq, last.Checkpoint.PublicKey)
		}
		vouching, err := c.readRun(ctx, successor[0])
		if err != nil {
			return run, err
		}
		last = vouching[len(vouching)-1]
	}
	return run, nil
}

// readRun reads the run that holds an event, and checks it against its own checkpoint, whoever signed that.
func (c *Chain) readRun(ctx context.Context, seq int64) (run []Link, damage error) {
	var bounds struct{ Before, Last int64 }
	checkpoints := func(order, condition string) *gorm.DB {
		return c.db.Query(ctx).Model(&checkpointSeal{}).Select("seq").Where("signature IS NOT NULL").Where(condition, seq).Order(order).Limit(1)
	}
	err := c.db.Query(ctx).Raw("SELECT coalesce((?), 0) AS before, coalesce((?), ?) AS last", checkpoints("seq DESC", "seq < ?"), checkpoints("seq", "seq >= ?"), seq).
		Scan(&bounds).Error
	if err != nil {
		return nil, fmt.Errorf("find the checkpoints around an event: %w", err)
	}
	entries, err := Select(ctx, c.db, maxRun+1, "s.seq BETWEEN ? AND ?", bounds.Before, bounds.Last)
	if err != nil {
		return nil, err
	}
	v, previous := verifier{signed: bounds.Before}, Hex(nil)
	for i := range entries {
		if e := &entries[i]; e.Seq == bounds.Before {
			v.at = Pin{e.Seq, e.Hash}
		} else if run = append(run, Link{*e, previous}); damage == nil {
			damage = v.add(e)
		}
		previous = entries[i].Hash
	}
	if damage == nil && v.signed < seq {
		damage = broken(seq, "event %d has no checkpoint", seq)
	}
	return run, damage
}

func evidenceMessage(digest Hex) []byte { return netstrings("countersign evidence 1", digest.String()) }

// Sign signs the digest of an evidence file with the key that signs checkpoints.
func (c *Chain) Sign(digest Hex) Hex { return ed25519.Sign(c.signer, evidenceMessage(digest)) }

// SignedBy reports whether one of the keys made this result of Sign.
func SignedBy(keys []Key, digest, signature Hex) bool {
	return slices.ContainsFunc(keys, func(key Key) bool { return ed25519.Verify(ed25519.PublicKey(key), evidenceMessage(digest), signature) })
}
