package gate

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/share"
	"github.com/countersign-portal/countersign/internal/store"
)

// evaluation holds one attempt's state across the transactions that it takes to answer it.
type evaluation struct {
	*Gate
	caller  identity.Caller
	attempt *approval.Attempt
	// match is cached with the policy version that gave it, because running the policy can be the slowest step.
	match        approval.RuleMatch
	matchedUnder int
	groupsMaxAge time.Duration
	judgement    approval.Judgement
	// keyedHash is the attempt's, if the judgement is recorded and anything is masked.
	keyedHash string
	// unrouted is an approval that must be put under the current policy before it is judged.
	unrouted string
	// tooManyPending is returned after the commit. Rolling back would revive an approval that the attempt made stale.
	tooManyPending error
}

// answer judges an attempt and records the judgement.
func (g *Gate) answer(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (*Answer, error) {
	started := time.Now()
	e := &evaluation{Gate: g, caller: caller, attempt: attempt, groupsMaxAge: g.people.MaxAge()}
	if answered, err := e.judgeInGroup(ctx); err != nil {
		return nil, err
	} else if answered {
		return e.result()
	}
	if err := e.judgeAlone(ctx); err != nil {
		return nil, err
	}
	if e.judgement.Result != approval.ConfirmRoles {
		return e.result()
	}
	// The release depends on approvers' groups that are too old. The provider is asked once, outside any transaction.
	unverified := g.refresh(ctx, e.judgement.Refresh)
	e.groupsMaxAge = g.lifecycle.FreshSince(started)
	if err := e.judgeAlone(ctx); err != nil {
		return nil, err
	}
	if e.judgement.Result == approval.ConfirmRoles {
		return nil, unverified
	}
	return e.result()
}

// judgeAlone judges in a transaction of its own. A request that is under an older policy is re-routed first.
// A release that lost a race for the room under a limit is judged again.
func (e *evaluation) judgeAlone(ctx context.Context) error {
	for {
		switch err := e.lifecycle.Transact(ctx, e.judge); {
		case store.RoomTaken(err):
		case err != nil:
			return err
		case e.unrouted == "":
			return e.tooManyPending
		default:
			if err := e.lifecycle.CatchUp(ctx, e.unrouted); err != nil {
				return err
			}
		}
	}
}

// rule applies the policy. now matters only if the policy reads the time.
func (e *evaluation) rule(versioned approval.VersionedPolicy, now time.Time) {
	if e.matchedUnder != versioned.Version || versioned.Policy.ReadsTime {
		e.match, e.matchedUnder = store.KeyedMatch(e.db.DataKeys(), versioned.Match(&e.attempt.Request, now)), versioned.Version
	}
}

func (e *evaluation) judge(tx *database.Tx) error {
	e.tooManyPending = nil
	facts, err := store.ReadFacts(tx, e.attempt, e.groupsMaxAge)
	if err != nil {
		return err
	}
	if facts.Policy, err = e.lifecycle.Policy(tx, facts.Policy.Version); err != nil {
		return err
	}
	e.rule(facts.Policy, facts.Now)
	if err := e.prepare(&facts); err != nil || e.unrouted != "" {
		return err
	}
	if err := store.ReadMatchFacts(tx, e.attempt, &facts); err != nil {
		return err
	}
	if e.mayBeRemembered(facts) {
		if facts.Remembered, err = store.LockRemembered(tx, e.attempt, facts, e.groupsMaxAge); err != nil {
			return err
		}
		if facts.Remembered != nil {
			// The wait for its lock may have been long.
			facts.Now = facts.Remembered.ReadAt
		}
	}
	e.judgement = approval.Judge(e.attempt, facts)
	return e.record(tx, facts)
}

// prepare gives the facts their match, and takes from them what the caller may not see. If it sets unrouted, the attempt
// cannot be judged yet.
func (e *evaluation) prepare(facts *approval.Facts) error {
	facts.Match, facts.NewID, e.unrouted = e.match, store.NewID(), ""
	switch found := facts.Approval; {
	case e.attempt.ApprovalID != "" && (found == nil || !lifecycle.CanSee(e.caller, found)):
		return store.ErrNoApproval
	case found == nil:
	case !lifecycle.CanSee(e.caller, found) && !found.Status.Open() && e.attempt.OperationKey == "" && facts.Replay == nil:
		// An earlier holder of the key's address once made the same call.
		facts.Approval = nil
	case !lifecycle.CanSee(e.caller, found):
		// Naming the approval, or how the calls differ, would show one person's call to another's key.
		return problem.New(problem.ApprovalConflict, "This operation_key was already used in this run, on someone else's behalf.")
	case found.NeedsRouting(facts.Policy.Version):
		e.unrouted = found.ID
	case found.Status.Open() && facts.Policy.MasksLessThan(found):
		facts.Match = facts.Match.WithoutValues()
	}
	return nil
}

// mayBeRemembered is false for a call that has an open approval, which decides it. So no attempt locks two open approvals.
func (e *evaluation) mayBeRemembered(facts approval.Facts) bool {
	return facts.Match.RememberKey != "" && e.attempt.Intent == approval.Check && e.attempt.ApprovalID == "" && facts.Replay == nil &&
		(facts.Approval == nil || !facts.Approval.Status.Open() || facts.Approval.Overdue(facts.Now))
}

func (e *evaluation) result() (_ *Answer, err error) {
	j := e.judgement
	answer := &Answer{Release: j.Release, Replayed: j.Replayed, Refusal: j.Refusal, Opened: j.Result == approval.OpenRequest}
	if a := j.Approval; a != nil {
		answer.ApprovalID, answer.ExpiresAt, answer.ReasonCode = a.ID, a.ExpiresAt, a.Requirement.ReasonCode
		if j.Previous != nil {
			answer.Previous = &Previous{ApprovalID: a.Replaces, Why: j.Previous}
		}
	}
	if j.Release != nil && j.Release.Audience != "" {
		answer.Receipt, err = e.config.Receipts.sign(j, e.attempt)
	}
	return answer, err
}

// refresh reads people's groups again, and returns the error to give if that turns out not to have been enough.
// The attempt is judged again even if one read fails, because the other approvers may fill the seats.
func (g *Gate) refresh(ctx context.Context, personIDs []string) error {
	var failure error
	// The client's other calls go on while a slow provider answers.
	err := share.Sleep(ctx, func() {
		var group errgroup.Group
		for _, id := range personIDs {
			group.Go(func() error { return g.people.Refresh(ctx, id) })
		}
		failure = group.Wait()
	})
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	return problem.New(problem.AuthorityUnverified, "An approver's roles could not be confirmed. Nothing was spent; try again.")
}
