package lifecycle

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
func (s *Service) endGrantsBrokenBy(tx *database.Tx, change func() error) error {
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
	return s.endIfBroken(s.Writer(tx, byAuthority), ids)
}

// EndGrantsBrokenUnder prepares for next to become the policy. Requests that have yet to meet the outgoing policy
// meet it first, so that of two overlapping publications neither is skipped.
func (s *Service) EndGrantsBrokenUnder(tx *database.Tx, next approval.Rulebook) error {
	out := s.Writer(tx, byPolicy)
	unrouted, err := store.UnroutedIDs(tx)
	if err != nil {
		return err
	}
	// Locking a request re-routes it.
	if _, err := s.EachOpen(out, unrouted, func(Locked, *approval.Approval) error { return nil }); err != nil {
		return err
	}
	ids, err := store.GrantIDs(tx)
	if err != nil {
		return err
	}
	_, err = s.EachOpen(out, ids, func(c Locked, a *approval.Approval) error { return c.endIfBrokenUnder(next, a) })
	return err
}

// endBrokenGrants judges every live grant. It finds those that were broken while no change did that, as in a
// database from an earlier version.
func (s *Service) endBrokenGrants(ctx context.Context) error {
	var ids []string
	err := s.Unlocked(ctx, func(tx *database.Tx) (err error) {
		ids, err = store.GrantIDs(tx)
		return err
	})
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, chunkSize) {
		err := s.Transact(ctx, func(tx *database.Tx) error { return s.endIfBroken(s.Writer(tx, byPolicy), chunk) })
		if err != nil {
			return err
		}
	}
	return nil
}

// endIfBroken makes stale those of the grants that could not be released under the policy in force.
func (s *Service) endIfBroken(out *Writer, ids []string) error {
	_, err := s.EachOpen(out, ids, func(c Locked, a *approval.Approval) error {
		book, err := s.Policy(c.Tx, c.PolicyVersion)
		if err != nil {
			return err
		}
		return c.endIfBrokenUnder(book, a)
	})
	return err
}

func (c Locked) endIfBrokenUnder(book approval.Rulebook, a *approval.Approval) error {
	if a.Status != approval.Granted {
		return nil
	}
	if err := store.LoadMembers(c.Tx, a); err != nil {
		return err
	}
	a.EndIfBroken(book, c.People, c.Now)
	c.Transition(a, approval.Granted)
	return nil
}
