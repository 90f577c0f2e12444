package identity

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Change is a transaction that changes people, roles or keys. Only one runs at a time, over all replicas.
type Change struct {
	*database.Tx
	people *People
	// before holds the rights of the affected people as the change found them. It is nil while releases are held.
	before map[string]rights
}

// ChangeGuard makes a change, and in the same transaction brings up to date the approvals that rest on the authority
// that it changed. Releases are held if takesAway is true. Otherwise nobody has lost anything once change returns nil.
type ChangeGuard func(tx *database.Tx, takesAway bool, change func() error) error

// GuardChanges puts every change through guard. Call it before p is used.
func (p *People) GuardChanges(guard ChangeGuard) { p.guard, p.guarded = guard, true }

// retryInterval is the pause before a change that met a locked row is tried again.
const retryInterval = 100 * time.Millisecond

var errTakesAway = errors.New("the change takes authority away")

// Change runs work that seldom takes anything from anybody, such as a sign-in, without holding releases. If the people
// that it names with Affects turn out to have lost something, it is rolled back and run again under TakeAway.
// So work may run more than once, and must keep nothing from an earlier run.
func (p *People) Change(ctx context.Context, work func(*Change) error) error {
	for {
		switch err := p.tryChange(ctx, work); {
		case errors.Is(err, errTakesAway):
			return p.TakeAway(ctx, work)
		case !database.LockTimedOut(err):
			return err
		}
		time.Sleep(retryInterval) // The next try fails at once if ctx has ended.
	}
}

func (p *People) tryChange(ctx context.Context, work func(*Change) error) error {
	if err := p.changing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.changing.Release(1)
	return p.db.Transact(ctx, func(tx *database.Tx) error {
		if err := tx.Query().Exec(lockPeople + "; " + limitLockWaits).Error; err != nil {
			return err
		}
		if expired, err := p.expiredMappings(tx.Query()); err != nil || len(expired) > 0 {
			return cmp.Or(err, errTakesAway)
		}
		c := &Change{Tx: tx, people: p, before: map[string]rights{}}
		return p.guard(tx, false, func() error {
			if err := work(c); err != nil {
				return err
			}
			return c.requireNothingLost()
		})
	})
}

// TakeAway runs work that takes authority away. Releases wait for it, so none is judged on authority that has gone.
func (p *People) TakeAway(ctx context.Context, work func(*Change) error) error {
	if err := p.takingAway.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.takingAway.Release(1)
	return p.db.Transact(ctx, func(tx *database.Tx) error {
		// Releases come first, so that other changes go ahead while this one waits for a stuck release.
		if err := tx.HoldReleases(); err != nil {
			return err
		}
		if err := tx.Query().Exec(lockPeople).Error; err != nil {
			return err
		}
		if err := p.deleteExpiredMappings(tx); err != nil {
			return err
		}
		return p.guard(tx, true, func() error { return work(&Change{Tx: tx, people: p}) })
	})
}

// Emit records an audit event of the change.
func (c *Change) Emit(kind audit.Type, actor audit.Actor, details map[string]string) error {
	return c.people.Emit(c.Tx, kind, actor, details)
}
