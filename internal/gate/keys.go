package gate

import (
	"context"
	"maps"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// RevokeKey ends a key and voids the open approvals that it, or a key that it replaced, asked for: all or nothing.
// Admins only.
func (g *Gate) RevokeKey(ctx context.Context, caller identity.Caller, keyID string) error {
	return g.directory.RevokeKey(ctx, caller, keyID, func(tx *database.Tx, key identity.NamedKey) error {
		_, err := g.voidOpenOfKeys(g.ledger(tx, caller.Actor()), []identity.NamedKey{key})
		return err
	})
}

// PreviewRevocations lists, by key, the approvals that revoking each of a client's keys would void now. Admins only.
func (g *Gate) PreviewRevocations(ctx context.Context, caller identity.Caller, client identity.Client) (open map[string][]string, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	var keyIDs []string
	for _, key := range client.Keys {
		keyIDs = append(keyIDs, key.ID)
	}
	err = g.unlocked(ctx, func(tx *database.Tx) (err error) {
		open, err = store.OpenOfKeys(tx, keyIDs)
		return err
	})
	return open, err
}

// voidOpenOfKeys makes stale what revoked keys asked for, and returns the IDs.
func (g *Gate) voidOpenOfKeys(out *ledger, keys []identity.NamedKey) (voided []string, err error) {
	// What this transaction has already ended must be found ended.
	if err := out.tx.Flush(); err != nil {
		return nil, err
	}
	open, err := openOfKeys(out.tx, keys)
	if err != nil {
		return nil, err
	}
	return g.endEach(out, open, func(c change, a *approval.Approval) {
		was := a.Status
		a.VoidForKey(c.Now)
		c.transition(a, was)
	})
}

// openOfKeys lists each open approval of these keys once.
func openOfKeys(tx *database.Tx, keys []identity.NamedKey) ([]string, error) {
	var keyIDs []string
	for _, key := range keys {
		keyIDs = append(keyIDs, key.ID)
	}
	open, err := store.OpenOfKeys(tx, keyIDs)
	ids := slices.Concat(slices.Collect(maps.Values(open))...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}
