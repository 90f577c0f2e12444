package gate

import (
	"context"
	"reflect"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// Most attempts are plain: a rule allows the call or asks about it, or it has an open approval of its own, and nothing
// else bears on it. Those that arrive together share a transaction. The same judge decides each, and if the answer needs
// any record but a release or a new request, nothing is written for that attempt and it is judged again alone.

const (
	// A larger call goes alone, within its client's share, so that it keeps no other call waiting.
	maxGroupedBytes = 16 << 10
	// A group holds the release lock, which a pause waits for. If its calls are costly to judge, those left after this long go alone.
	maxJudgingTime = 100 * time.Millisecond
)

// groupedAttempt is a copy of an evaluation, for its group to work on.
type groupedAttempt struct {
	evaluation
	stored store.GroupedAttempt
	// abandoned is the Err of the caller's context.
	abandoned func() error
	// isPlain says that its group has answered it.
	isPlain bool
}

// judgeInGroup returns false, having recorded nothing, if the attempt must be judged alone.
func (e *evaluation) judgeInGroup(ctx context.Context) (answered bool, err error) {
	attempt, cached := e.attempt, e.lifecycle.CachedPolicy()
	isLarge := attempt.ContentSize() > maxGroupedBytes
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
	if e.match.Refusal != nil || e.mayBeRemembered(approval.Facts{Match: e.match}) {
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
	err := g.db.Transact(ctx, func(tx *database.Tx) error {
		if err := store.ReadGroup(tx, underNewestPolicy(group), g.people.MaxAge()); err != nil {
			return err
		}
		began, byResult := time.Now(), map[approval.Result][]*groupedAttempt{}
		for _, member := range group {
			if member.isPlain = time.Since(began) < maxJudgingTime && member.judgeIfPlain(); member.isPlain {
				byResult[member.judgement.Result] = append(byResult[member.judgement.Result], member)
			}
		}
		if err := g.openTogether(tx, byResult[approval.OpenRequest]); err != nil {
			return err
		}
		return g.releaseTogether(tx, byResult[approval.ReleaseCall])
	})
	judgements := make([]*approval.Judgement, len(group))
	for i, member := range group {
		if member.isPlain {
			judgements[i] = &member.judgement
		}
	}
	return judgements, err
}

// openTogether takes attempts of one client. It opens none if they do not all fit, or if a restore bears on one.
func (g *Gate) openTogether(tx *database.Tx, members []*groupedAttempt) error {
	if len(members) == 0 {
		return nil
	}
	requests := make([]*approval.Request, len(members))
	for i, member := range members {
		requests[i] = &member.judgement.Approval.Request
	}
	opening, err := store.ReadOpening(tx, g.config.MaxPending, members[0].stored.Facts.Now, requests...)
	for _, member := range members {
		if member.isPlain = err == nil && opening.HasRoom && opening.VoidedID == ""; member.isPlain {
			out := g.lifecycle.Writer(tx, member.caller.Actor())
			out.Open(member.judgement.Approval, member.attempt.AsksForPerson())
			err = out.Err()
		}
	}
	return err
}

func (g *Gate) releaseTogether(tx *database.Tx, members []*groupedAttempt) error {
	if len(members) == 0 {
		return nil
	}
	released, events := make([]*store.GroupedAttempt, len(members)), make([]audit.Event, len(members))
	for i, member := range members {
		member.stored.Judgement, member.stored.Redact = member.judgement, member.redact(member.stored.Facts.Policy)
		if err := member.keyHash(member.stored.Redact); err != nil {
			return err
		}
		released[i] = &member.stored
		events[i] = audit.Event{Type: releaseEvents[store.BasisOf(member.judgement.Release)], Actor: member.caller.Actor(), Payload: member.payload()}
	}
	if err := g.lifecycle.Emit(tx, events...); err != nil {
		return err
	}
	return store.InsertReleases(tx, released)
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

// judgeIfPlain returns false unless the judgement needs no record, or only that of a release or a new request.
func (m *groupedAttempt) judgeIfPlain() bool {
	facts := m.stored.Facts
	if !m.stored.Whole || m.abandoned() != nil || facts.Approval != nil && !facts.Approval.Status.Open() {
		return false
	}
	// The totals and holds were read for one match, and the policy may say something else by now.
	if m.rule(facts.Policy, facts.Now); facts.Policy.Policy.ReadsTime && !reflect.DeepEqual(m.match, facts.Match) {
		return false
	}
	if err := m.prepare(&facts); err != nil || m.unrouted != "" {
		return false
	}
	m.judgement = approval.Judge(m.attempt, facts)
	m.stored.Facts = facts
	otherChanges := m.judgement.Changes
	switch m.judgement.Result {
	case approval.ReleaseCall:
		// Spending the grant is part of the release.
		if m.judgement.Approval != nil {
			otherChanges.Approval = nil
		}
	case approval.OpenRequest:
		if !m.stored.NeedsLocks() {
			return false
		}
	case approval.ReadyToRelease, approval.WaitForVotes:
	default:
		return false
	}
	return otherChanges == approval.Changes{}
}
