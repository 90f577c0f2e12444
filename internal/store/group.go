package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Most of what a release costs PostgreSQL is for each statement, and not for each row. So one transaction reads and
// writes a whole group of attempts, with one statement where a single attempt would have one.
//
// A group waits for no lock of a call or an approval. It leaves out an attempt whose lock is taken, so it cannot
// deadlock, and one call that is stuck holds up no other.

// GroupedAttempt is an attempt at a single call, which shares a transaction.
type GroupedAttempt struct {
	Attempt *approval.Attempt
	// Facts needs its Policy and its keyed Match. ReadGroup fills in the rest.
	Facts approval.Facts
	// Whole says that Facts has all that bears on the attempt. Otherwise it must be judged alone, with ReadFacts.
	Whole bool
	// Judgement and Redact, the pointers that mask the call, are for InsertReleases.
	Judgement approval.Judgement
	Redact    []string
}

// NeedsLocks is false for a call that a rule allows and that names no approval, operation key or idempotency key. It
// changes nothing that another attempt reads, other than its limits' totals, so its repeats need not take turns.
func (g *GroupedAttempt) NeedsLocks() bool {
	a := g.Attempt
	return a.Intent != approval.Check || !g.Facts.Match.Allows() || a.ApprovalID+a.OperationKey+a.IdempotencyKey != ""
}

// ReadGroup does what ReadFacts and ReadMatchFacts do, in one round trip. The attempts must have been matched under one
// version of the policy.
func ReadGroup(tx *database.Tx, group []*GroupedAttempt, groupsMaxAge time.Duration) error {
	var (
		batch   pgx.Batch
		totals  totalsColumn
		charges []approval.Charge
		byShape = map[attemptShape][]*groupedFacts{}
	)
	for _, member := range withoutRivals(group) {
		shape := shapeOf(member.Attempt)
		shape.withoutLocks, shape.mayBeHeld = !member.NeedsLocks(), member.Facts.Match.MayBeHeld
		byShape[shape], charges = append(byShape[shape], &groupedFacts{member: member}), append(charges, member.Facts.Match.Charges...)
	}
	batch.Queue(shareReleaseLock + ", " + database.ReusePlans)
	if len(charges) > 0 {
		// Read first, so that their windows start no later than any call's.
		batch.Queue(`SELECT `+selectTotals+` FROM (SELECT portal_now() AS now) clock`, totalsArgs(charges, false)).QueryRow(totals.scan)
	}
	for shape, found := range byShape {
		queueGroupReads(&batch, shape, found, groupsMaxAge)
	}
	if err := tx.Send(&batch); err != nil {
		return fmt.Errorf("read the facts of a group of calls: %w", err)
	}
	allTotals := totals.totals()
	for _, ofShape := range byShape {
		for _, found := range ofShape {
			found.fillIn(tx, allTotals)
		}
	}
	return nil
}

// withoutRivals keeps only the first of the attempts that need the same lock, which a transaction would get again, or
// that repeat one another.
func withoutRivals(group []*GroupedAttempt) (kept []*GroupedAttempt) {
	type claim struct{ clientID, hash, runID, operationKey, attemptKey string }
	taken := map[claim]bool{}
	for _, member := range group {
		a, claims := member.Attempt, make([]claim, 0, 3)
		if member.NeedsLocks() {
			claims = append(claims, claim{clientID: a.ClientID, hash: a.Hash})
		}
		if a.OperationKey != "" {
			claims = append(claims, claim{clientID: a.ClientID, runID: a.RunID, operationKey: a.OperationKey})
		}
		if a.AttemptID != "" {
			claims = append(claims, claim{attemptKey: a.AttemptKey()})
		}
		if slices.ContainsFunc(claims, func(c claim) bool { return taken[c] }) {
			continue
		}
		for _, c := range claims {
			taken[c] = true
		}
		kept = append(kept, member)
	}
	return kept
}

// groupedFacts is what was read for one attempt.
type groupedFacts struct {
	member     *GroupedAttempt
	lockedCall bool
	// lockedID is the approval whose row was locked. It is nil if the attempt has none, or someone else holds it.
	lockedID *string
	approval *attemptsApproval
	history  callHistory
}

func (f *groupedFacts) fillIn(tx *database.Tx, totals approval.Totals) {
	member := f.member
	facts, err := f.history.facts()
	if err != nil || facts.Policy.Version != member.Facts.Policy.Version || member.NeedsLocks() && !f.lockedCall ||
		f.history.needsMore || f.history.deniedBy != nil || facts.Replay != nil {
		return
	}
	if found := f.approval; found != nil {
		a := found.approval(tx.DataKeys())
		if orEmpty(f.lockedID) != a.ID || a.Kind != approval.Single || a.Amends+a.AmendedTo != "" || a.Unreadable {
			return
		}
		facts.Approval, facts.People = a, found.People.V
	}
	facts.Policy, facts.Match, facts.Totals = member.Facts.Policy, member.Facts.Match, totals
	member.Facts, member.Whole = facts, true
}

// InsertReleases stores the releases of one or more attempts, spends their grants and charges their limits. It must be the
// transaction's last write.
func InsertReleases(tx *database.Tx, released []*GroupedAttempt) error {
	var (
		rows    = make([]*executionRow, len(released))
		spent   []*approval.Approval
		charges limitCharges
	)
	for i, member := range released {
		j := member.Judgement
		row, err := releasedRow(tx.DataKeys(), j.Release, member.Attempt, j.Approval, member.Redact)
		if err != nil {
			return err
		}
		if rows[i] = &row; j.Approval != nil {
			spent = append(spent, j.Approval)
		}
		charges.add(j.Release, member.Facts)
	}
	// Two groups that hold repeats of the same attempts then wait for each other in one order, and do not deadlock.
	slices.SortStableFunc(rows, func(a, b *executionRow) int { return cmp.Compare(orEmpty(a.AttemptKey), orEmpty(b.AttemptKey)) })
	spendGrants(tx, spent)
	tx.DeferStatement(insertExecutions(rows...))
	charges.write(tx)
	return nil
}

// MustGoAlone reports whether a grouped attempt failed for a reason that judging it alone deals with: a repeat of it was
// recorded first, racing calls took its room under a limit, or the database has been restored.
func MustGoAlone(err error) bool {
	const uniqueViolation = "23505"
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.Code == uniqueViolation || RoomTaken(err) || FoundRestored(err)
}
