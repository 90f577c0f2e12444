package gate

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// withFreshGroups runs act, and once more if it failed on groups that have since been read again. The provider
// is asked only when the answer depends on it, and never inside a transaction.
func (g *Gate) withFreshGroups(ctx context.Context, caller identity.Caller, act func(groupsMaxAge time.Duration) error) error {
	started := time.Now()
	err := act(g.directory.MaxAge())
	unverified := problem.Is(err, problem.AuthorityUnverified)
	mayHaveGainedRole := caller.Person != nil && caller.Person.GroupsStale && problem.Is(err, problem.NotEligible)
	if !unverified && !mayHaveGainedRole {
		return err
	}
	switch failure := g.directory.Refresh(ctx, personID(caller)); {
	case failure == nil:
		return act(g.freshSince(started))
	case unverified:
		return failure
	default:
		return err
	}
}

// refresh reads people's groups again, and returns the error to give if that turns out not to have been enough.
// One failure is not the end: the other approvers may make the quorum.
func (g *Gate) refresh(ctx context.Context, personIDs []string) error {
	var group errgroup.Group
	for _, id := range personIDs {
		group.Go(func() error { return g.directory.Refresh(ctx, id) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return problem.New(problem.AuthorityUnverified, "An approver's roles could not be confirmed. Nothing was spent; try again.")
}

// freshSince is the age up to which groups count once they have been read again for a request that began at
// started. Without the allowance, a very short maximum age could run out between the refresh and its use.
func (g *Gate) freshSince(started time.Time) time.Duration {
	const allowance = 250 * time.Millisecond
	return max(g.directory.MaxAge(), time.Since(started)+allowance)
}
