package gate

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// A larger call gets a transaction of its own, within its client's share, so that it keeps no other client's calls waiting.
const maxGroupedBytes = 16 << 10

// allowedCall is a copy of an evaluation, for its group to work on.
type allowedCall struct {
	evaluation
	stored store.AllowedCall
	// abandoned is the Err of the caller's context.
	abandoned func() error
}

// releaseIfAllowed answers a call that a rule allows and that has no approval, operation key or idempotency key. It takes
// no lock of the call, so repeats do not wait for each other, and it shares a transaction with other such calls. If
// anything else bears on the call, it records nothing and returns false.
func (e *evaluation) releaseIfAllowed(ctx context.Context) (answered bool, err error) {
	attempt, cached := e.attempt, e.lifecycle.CachedPolicy()
	hasKey := attempt.ApprovalID+attempt.OperationKey+attempt.IdempotencyKey != ""
	isLarge := len(attempt.Arguments)+len(attempt.Preconditions) > maxGroupedBytes
	if cached.Policy == nil || attempt.Intent != approval.Check || attempt.RequireApproval || hasKey || isLarge {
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
	if e.rule(cached, now); !e.match.Allows() {
		return false, nil
	}
	stored := store.AllowedCall{Attempt: attempt, Facts: approval.Facts{Policy: cached, Match: e.match}, Redact: e.redact(cached)}
	if err := e.keyHash(stored.Redact); err != nil {
		return false, err
	}
	e.judgement, err = e.allowed.Do(ctx, allowedCall{evaluation: *e, stored: stored, abandoned: ctx.Err})
	if store.LostRace(err) {
		return false, nil
	}
	return e.judgement.Result == approval.ReleaseCall || e.judgement.Result == approval.ReadyToRelease, err
}

// judgeAllowed judges a group in one transaction, and records only the releases. A call that it cannot judge gets an
// empty judgement.
func (g *Gate) judgeAllowed(ctx context.Context, group []allowedCall) ([]approval.Judgement, error) {
	judgements := make([]approval.Judgement, len(group))
	err := g.db.Transact(ctx, func(tx *database.Tx) error {
		if err := store.ReadAllowedCalls(tx, underNewestPolicy(group)); err != nil {
			return err
		}
		var (
			released []*store.AllowedCall
			events   []audit.Event
		)
		for i := range group {
			call := &group[i]
			if !call.stored.Plain || call.abandoned() != nil {
				continue
			}
			call.stored.Facts.NewID = uuid.NewString()
			call.judgement = approval.Judge(call.attempt, call.stored.Facts)
			if judgements[i] = call.judgement; call.judgement.Result == approval.ReleaseCall {
				call.stored.Release = call.judgement.Release
				call.stored.Release.KeyedHash = call.keyedHash
				released = append(released, &call.stored)
				events = append(events, audit.Event{Type: audit.CallAllowed, Actor: call.caller.Actor(), Payload: call.payload()})
			}
		}
		if len(released) == 0 {
			return nil
		}
		if err := audit.Record(tx, events...); err != nil {
			return err
		}
		return store.InsertAllowedCalls(tx, released)
	})
	return judgements, err
}

// underNewestPolicy leaves out the calls that were matched just before a publication.
func underNewestPolicy(group []allowedCall) (calls []*store.AllowedCall) {
	newest := 0
	for i := range group {
		newest = max(newest, group[i].matchedUnder)
	}
	for i := range group {
		if group[i].matchedUnder == newest {
			calls = append(calls, &group[i].stored)
		}
	}
	return calls
}
