package gate

import (
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// change is a transaction that holds approvals locked, with their deadlines and the current policy applied.
type change struct {
	*ledger
	store.Locked
}

// lock locks approvals and brings them up to date, so that nothing depends on the sweeper having come first.
func (g *Gate) lock(out *ledger, selection store.Selection) (change, error) {
	locked, err := store.Lock(out.tx, selection)
	if err != nil {
		return change{}, err
	}
	c := change{ledger: out, Locked: locked}
	for _, a := range locked.Approvals {
		if was := a.Status; a.Lapse(locked.Now) {
			out.transition(a, was)
		}
		if a.NeedsRouting(locked.PolicyVersion) {
			if err := g.reroute(c, a); err != nil {
				return change{}, err
			}
		}
	}
	return c, out.err
}

func (g *Gate) reroute(c change, a *approval.Approval) error {
	book, err := g.rulebook(c.tx, c.PolicyVersion)
	if err != nil {
		return err
	}
	if err := store.LoadMembers(c.tx, a); err != nil {
		return err
	}
	before := a.Terms
	a.Reroute(book, c.People, c.Now)
	moved := !before.SameRouting(a.Terms) || before.Title != a.Terms.Title || !slices.Equal(before.Redact, a.Terms.Redact)
	if err := store.UpdateTerms(c.tx, a, moved); err != nil {
		return err
	}
	store.SaveDecisions(c.tx, a)
	if moved {
		c.emitBy(byPolicy, audit.Rerouted, payloadOf(a))
	}
	c.transitionBy(byPolicy, a, approval.Pending)
	return nil
}

// catchUp records the deadlines that approvals have passed and puts pending ones under the current policy.
func (g *Gate) catchUp(ctx context.Context, ids ...string) error {
	return g.transact(ctx, func(tx *database.Tx) error {
		_, err := g.lock(g.ledger(tx, byPolicy), store.Selection{IDs: ids, GroupsMaxAge: g.directory.MaxAge()})
		return err
	})
}

// modify applies a caller's change to one approval. If apply refuses, it must not have written anything;
// what locking brought up to date is committed all the same.
func (g *Gate) modify(ctx context.Context, caller identity.Caller, id string, holdClient bool, apply func(change, *approval.Approval) error) (*approval.Approval, error) {
	var result *approval.Approval
	err := g.withFreshGroups(ctx, caller, func(groupsMaxAge time.Duration) error {
		var refusal error
		selection := store.Selection{IDs: []string{id}, HoldClient: holdClient, PersonID: personID(caller), GroupsMaxAge: groupsMaxAge}
		err := g.transact(ctx, func(tx *database.Tx) error {
			c, err := g.lock(g.ledger(tx, caller.Actor()), selection)
			if err != nil {
				return err
			}
			if len(c.Approvals) == 0 {
				return store.ErrNoApproval
			}
			result = c.Approvals[0]
			if refusal = apply(c, result); refusal == nil && c.err == nil {
				return store.LoadMembers(tx, result)
			}
			return c.err
		})
		if err != nil {
			return err
		}
		return refusal
	})
	if err != nil {
		return nil, err
	}
	return shownTo(caller, result), nil
}

func personID(caller identity.Caller) string {
	if caller.Person == nil {
		return ""
	}
	return caller.Person.PersonID
}
