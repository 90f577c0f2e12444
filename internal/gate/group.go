package gate

import (
	"context"
	"reflect"
	"time"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Most attempts are plain: a rule allows the call, or it has a grant of its own, and nothing else bears on it. Those
// that arrive together share a transaction. The same judge decides each, and if the answer needs any record but a
// release, nothing is written for that attempt and it is judged again alone.

// A larger call goes alone, within its client's share, so that it keeps no other call waiting.
const maxGroupedBytes = 16 << 10

// groupedAttempt is a copy of an evaluation, for its group to work on.
type groupedAttempt struct {
	evaluation
	stored store.GroupedAttempt
	// abandoned is the Err of the caller's context.
	abandoned func() error
}

// judgeInGroup returns false, having recorded nothing, if the attempt must be judged alone.
func (e *evaluation) judgeInGroup(ctx context.Context) (answered bool, err error) {
	attempt, cached := e.attempt, e.lifecycle.CachedPolicy()
	isLarge := len(attempt.Arguments)+len(attempt.Preconditions) > maxGroupedBytes
	if cached.Policy == nil || attempt.Intent == approval.Ask || attempt.RequireApproval || attempt.ActionID != "" || isLarge {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	var now time.Time
	if cached.Policy.ReadsTime {
		if now, err = e.db.Now(ctx); err != nil {
			return false, err
		}
	}
	e.rule(cached, now)
	if expectsGrant := attempt.Intent == approval.Consume || attempt.ApprovalID != ""; !expectsGrant && !e.match.Allows() {
		return false, nil
	}
	member := &groupedAttempt{
		evaluation: *e, abandoned: ctx.Err,
		stored: store.GroupedAttempt{Attempt: attempt, Facts: approval.Facts{Policy: cached, Match: e.match}},
	}
	// Attempts that take locks, or meet the policy a second time, cost more. So they queue only behind their own client's.
	queue := ""
	if member.stored.NeedsLocks() || cached.Policy.ReadsTime {
		queue = attempt.ClientID
	}
	judgement, err := e.groups.Do(ctx, queue, member)
	if store.MustGoAlone(err) {
		return false, nil
	} else if judgement == nil {
		return false, err
	}
	e.judgement = *judgement
	return true, nil
}

// judgeGroup answers nil for each attempt that must be judged alone.
func (g *Gate) judgeGroup(ctx context.Context, group []*groupedAttempt) ([]*approval.Judgement, error) {
	judgements := make([]*approval.Judgement, len(group))
	err := g.db.Transact(ctx, func(tx *database.Tx) error {
		if err := store.ReadGroup(tx, underNewestPolicy(group), g.people.MaxAge()); err != nil {
			return err
		}
		var (
			released []*store.GroupedAttempt
			events   []audit.Event
		)
		for i, member := range group {
			if judgements[i] = member.judgeIfPlain(); judgements[i] == nil || member.judgement.Result != approval.ReleaseCall {
				continue
			}
			member.stored.Judgement, member.stored.Redact = member.judgement, member.redact(member.stored.Facts.Policy)
			if err := member.keyHash(member.stored.Redact); err != nil {
				return err
			}
			released = append(released, &member.stored)
			events = append(events, audit.Event{Type: releaseEvent(member.judgement.Release), Actor: member.caller.Actor(), Payload: member.payload()})
		}
		if len(released) == 0 {
			return nil
		}
		if err := g.lifecycle.Emit(tx, events...); err != nil {
			return err
		}
		return store.InsertReleases(tx, released)
	})
	return judgements, err
}

// underNewestPolicy leaves out the attempts that were matched just before a publication.
func underNewestPolicy(group []*groupedAttempt) (attempts []*store.GroupedAttempt) {
	newest := 0
	for _, member := range group {
		newest = max(newest, member.matchedUnder)
	}
	for _, member := range group {
		// It may be left over from a group that failed.
		if member.stored.Whole = false; member.matchedUnder == newest {
			attempts = append(attempts, &member.stored)
		}
	}
	return attempts
}

// judgeIfPlain returns nil unless the judgement is a release, or needs no record.
func (m *groupedAttempt) judgeIfPlain() *approval.Judgement {
	facts := m.stored.Facts
	switch found := facts.Approval; {
	case !m.stored.Whole || m.abandoned() != nil:
		return nil
	case found == nil && m.attempt.ApprovalID != "":
		return nil
	case found != nil && (!found.Status.Open() || !lifecycle.CanSee(m.caller, found) || found.NeedsRouting(facts.Policy.Version) || facts.Policy.MasksLessThan(found)):
		return nil
	}
	// The policy may say something else by now.
	if m.rule(facts.Policy, facts.Now); facts.Policy.Policy.ReadsTime && !reflect.DeepEqual(m.match, facts.Match) {
		return nil
	}
	facts.NewID = uuid.NewString()
	m.judgement = approval.Judge(m.attempt, facts)
	otherChanges := m.judgement.Changes
	switch m.judgement.Result {
	case approval.ReleaseCall:
		if m.judgement.Approval != nil {
			// Spending the grant is part of the release.
			otherChanges.Approval = nil
		}
	case approval.ReadyToRelease, approval.WaitForVotes:
	default:
		return nil
	}
	if otherChanges != (approval.Changes{}) {
		return nil
	}
	return &m.judgement
}
