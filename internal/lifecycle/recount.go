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
// held. So undoing the change later, even after a crash, cannot make such a grant usable again.

var byAuthority = audit.System("authority")

// recountAfter is the identity.ChangeGuard. It recounts the votes of everyone whose authority differs after
// the change, so it need not know whom a change reaches.
func (s *Service) recountAfter(tx *database.Tx, takesAway bool, change func() error) error {
	before, err := store.VoterDigests(tx)
	if err != nil {
		return err
	}
	if err := change(); err != nil || len(before) == 0 {
		return err
	}
	after, err := store.VoterDigests(tx)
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
	voted := store.VotedIDs
	if !takesAway {
		// No grant can have broken, and a stuck release may have one locked.
		voted = store.PendingVotedIDs
	}
	ids, err := voted(tx, changed...)
	if err != nil {
		return err
	}
	return s.recount(s.Writer(tx, byAuthority), ids)
}

// EndGrantsBrokenUnder makes stale the grants that next would not release. It first re-routes any request that is not
// yet under the outgoing policy, so that two publications in quick succession both take effect.
func (s *Service) EndGrantsBrokenUnder(tx *database.Tx, next approval.VersionedPolicy) error {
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

// recountAll recounts every open approval that has a vote. It runs at each start, because a database from an earlier
// version can hold grants that were broken and never made stale, and requests that were met and never granted.
func (s *Service) recountAll(ctx context.Context) error {
	var ids []string
	err := s.Transact(ctx, func(tx *database.Tx) (err error) {
		ids, err = store.VotedIDs(tx)
		return err
	})
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, chunkSize) {
		err := s.Transact(ctx, func(tx *database.Tx) error { return s.recount(s.Writer(tx, byPolicy), chunk) })
		if err != nil {
			return err
		}
	}
	return nil
}

// recount holds votes against the present policy and roles. A request is granted if they have come to be enough, and a
// grant goes stale if they no longer are.
func (s *Service) recount(out *Writer, ids []string) error {
	_, err := s.EachOpen(out, ids, func(c Locked, a *approval.Approval) error {
		if a.Status == approval.Pending {
			a.GrantIfMet(c.People, c.Now)
			store.SaveDecisions(c.Tx, a)
			c.SaveProgress(a)
			return nil
		}
		versioned, err := s.Policy(c.Tx, c.PolicyVersion)
		if err != nil {
			return err
		}
		return c.endIfBrokenUnder(versioned, a)
	})
	return err
}

func (c Locked) endIfBrokenUnder(versioned approval.VersionedPolicy, a *approval.Approval) error {
	if a.Status != approval.Granted {
		return nil
	}
	if err := store.LoadMembers(c.Tx, a); err != nil {
		return err
	}
	a.EndIfBroken(versioned, c.People, c.Now)
	c.Transition(a, approval.Granted)
	return nil
}
