package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Locked is a transaction that holds approvals locked, with their deadlines and the current policy applied.
type Locked struct {
	*Writer
	store.Locked
}

// Lock locks approvals and brings them up to date, so that no result depends on whether the sweep has run.
func (s *Service) Lock(out *Writer, selection store.Selection) (Locked, error) {
	locked, err := store.Lock(out.Tx, selection)
	if err != nil {
		return Locked{}, err
	}
	c := Locked{Writer: out, Locked: locked}
	for _, a := range locked.Approvals {
		a.Deciders, a.ReadAt = locked.People, locked.Now
		if was := a.Status; a.Lapse(locked.Now) {
			out.Transition(a, was)
		}
		if a.NeedsRouting(locked.PolicyVersion) {
			if err := s.reroute(c, a); err != nil {
				return Locked{}, err
			}
		}
		if a.Status == approval.Pending && a.Requirement.Escalates() {
			c.SaveProgress(a)
		}
	}
	return c, out.err
}

// EachOpen locks approvals, calls visit with each one that is still open, and returns the IDs of those. It reads a few
// at a time, since each may hold a megabyte.
func (s *Service) EachOpen(out *Writer, ids []string, visit func(Locked, *approval.Approval) error) (visited []string, err error) {
	for chunk := range slices.Chunk(ids, chunkSize) {
		c, err := s.Lock(out, store.Selection{IDs: chunk, GroupsMaxAge: s.people.MaxAge()})
		if err != nil {
			return nil, err
		}
		for _, a := range c.Approvals {
			if !a.Status.Open() {
				continue
			}
			if err := visit(c, a); err != nil {
				return nil, err
			}
			visited = append(visited, a.ID)
		}
		if err := out.Tx.Flush(); err != nil {
			return nil, err
		}
	}
	return visited, out.err
}

func (s *Service) reroute(c Locked, a *approval.Approval) error {
	versioned, err := s.Policy(c.Tx, c.PolicyVersion)
	if err != nil {
		return err
	}
	if err := store.LoadMembers(c.Tx, a); err != nil {
		return err
	}
	before := a.Requirement
	a.Reroute(versioned, c.People, c.Now)
	moved := !before.SameRouting(a.Requirement) || before.Title != a.Requirement.Title || !slices.Equal(before.Redact, a.Requirement.Redact)
	if err := store.UpdateRequirement(c.Tx, a, moved); err != nil {
		return err
	}
	store.SaveDecisions(c.Tx, a)
	if moved && a.Status == approval.Pending {
		c.saveAwaited(a)
	}
	// The event also has cards drawn again.
	if moved || !before.SameChoices(a.Requirement) {
		c.emitBy(byPolicy, audit.Rerouted, PayloadOf(a))
	}
	c.transitionBy(byPolicy, a, approval.Pending)
	return nil
}

// CatchUp records the deadlines that approvals have passed and puts pending ones under the current policy.
func (s *Service) CatchUp(ctx context.Context, ids ...string) error {
	return s.Transact(ctx, func(tx *database.Tx) error {
		_, err := s.Lock(s.Writer(tx, byPolicy), store.Selection{IDs: ids, GroupsMaxAge: s.people.MaxAge()})
		return err
	})
}

// Read returns an approval, unmasked, after recording whatever time or a new policy has done to it.
func (s *Service) Read(ctx context.Context, id string) (current store.Snapshot, err error) {
	for {
		reading, cancel := context.WithTimeout(ctx, Timeout)
		current, err = store.Get(reading, s.db, id)
		cancel()
		if err != nil {
			return current, err
		}
		a := current.Approval
		overdue := slices.IndexFunc(a.Executions, func(e approval.Execution) bool { return e.Overdue(current.Now) })
		switch {
		case a.Overdue(current.Now) || a.NeedsRouting(current.PolicyVersion):
			err = s.CatchUp(ctx, a.ID)
		case overdue >= 0:
			err = s.lapseExecution(ctx, a.Executions[overdue].ID)
		default:
			a.ReadAt = current.Now
			return current, nil
		}
		if err != nil {
			return current, err
		}
	}
}

// Cancel cancels an approval if it is open. what names the thing canceled in its note, such as "the run".
func (c Locked) Cancel(a *approval.Approval, what, reason string) {
	was := a.Status
	if !was.Open() {
		return
	}
	note := fmt.Sprintf("%s canceled %s", c.Actor.Name, what)
	if reason = strings.TrimSpace(reason); reason != "" {
		note += ": " + c.Mask(a, reason)
	}
	a.Cancel(note, c.Now)
	c.Transition(a, was)
}
