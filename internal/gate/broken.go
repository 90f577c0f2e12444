package gate

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// A change of policy or authority makes the grants that it breaks stale in its own transaction, while releases are
// held. No crash and no second change can come between the two, so undoing a change revives nothing.

var byAuthority = audit.System("authority")

// endGrantsBrokenBy is the directory's identity.ChangeGuard. It compares approvers before and after, so it need not
// know whom a change reaches.
func (g *Gate) endGrantsBrokenBy(tx *database.Tx, change func() error) error {
	before, err := store.GrantorDigests(tx)
	if err != nil {
		return err
	}
	if err := change(); err != nil || len(before) == 0 {
		return err
	}
	if err := tx.Flush(); err != nil {
		return err
	}
	after, err := store.GrantorDigests(tx)
	if err != nil {
		return err
	}
	var changed []string
	for personID, digest := range after {
		if digest != before[personID] {
			changed = append(changed, personID)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	ids, err := store.GrantIDsOf(tx, changed)
	if err != nil {
		return err
	}
	return g.lockInChunks(g.ledger(tx, byAuthority), ids, g.endBrokenNow)
}

// endGrantsBrokenUnder prepares for next to become the policy. Requests that have yet to meet the outgoing policy
// meet it first, so that of two overlapping publications neither is skipped.
func (g *Gate) endGrantsBrokenUnder(tx *database.Tx, next approval.Rulebook) error {
	out := g.ledger(tx, byPolicy)
	unrouted, err := store.UnroutedIDs(tx)
	if err != nil {
		return err
	}
	// Locking a request re-routes it.
	if err := g.lockInChunks(out, unrouted, func(change) error { return nil }); err != nil {
		return err
	}
	ids, err := store.GrantIDs(tx)
	if err != nil {
		return err
	}
	return g.lockInChunks(out, ids, func(c change) error { return c.endBroken(next) })
}

// EndBrokenGrants judges every live grant. It finds those that were broken while no change did that, as in a
// database from an earlier version.
func (g *Gate) EndBrokenGrants(ctx context.Context) error {
	var ids []string
	err := g.unlocked(ctx, func(tx *database.Tx) (err error) {
		ids, err = store.GrantIDs(tx)
		return err
	})
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, sweepChunk) {
		err := g.transact(ctx, func(tx *database.Tx) error { return g.lockInChunks(g.ledger(tx, byPolicy), chunk, g.endBrokenNow) })
		if err != nil {
			return err
		}
	}
	return nil
}

// lockInChunks visits approvals a few at a time, since each may hold a megabyte.
func (g *Gate) lockInChunks(out *ledger, ids []string, visit func(change) error) error {
	for chunk := range slices.Chunk(ids, sweepChunk) {
		c, err := g.lock(out, store.Selection{IDs: chunk, GroupsMaxAge: g.directory.MaxAge()})
		if err != nil {
			return err
		}
		if err := visit(c); err != nil {
			return err
		}
		if err := out.tx.Flush(); err != nil {
			return err
		}
	}
	return out.err
}

// endBrokenNow is endBroken under the policy in force.
func (g *Gate) endBrokenNow(c change) error {
	book, err := g.rulebook(c.tx, c.PolicyVersion)
	if err != nil {
		return err
	}
	return c.endBroken(book)
}

// endBroken makes stale the locked grants that could not be released under book.
func (c change) endBroken(book approval.Rulebook) error {
	for _, a := range c.Approvals {
		if a.Status != approval.Granted {
			continue
		}
		if err := store.LoadMembers(c.tx, a); err != nil {
			return err
		}
		a.EndIfBroken(book, c.People, c.Now)
		c.transition(a, approval.Granted)
	}
	return c.err
}
