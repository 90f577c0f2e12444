package gate

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// hearing is one attempt's way through the gate, which may take more than one judgement.
type hearing struct {
	*Gate
	caller  identity.Caller
	attempt *approval.Attempt
	// ruling is kept with the version that made it, since running the policy can be the dearest step.
	ruling       approval.Ruling
	ruledUnder   int
	groupsMaxAge time.Duration
	judgement    approval.Judgement
	// keyedHash is the attempt's, if the judgement is recorded and anything is masked.
	keyedHash string
	// unrouted is an approval that must be put under the current policy before it is judged.
	unrouted string
	// overLimit is not the transaction's error, because an approval that went stale on the way must stay stale.
	overLimit error
}

var errNeedsLocks = errors.New("the attempt cannot be judged without locks")

// answer judges an attempt, doing between transactions whatever the judge needs done first.
func (g *Gate) answer(ctx context.Context, caller identity.Caller, attempt *approval.Attempt) (*Answer, error) {
	started := time.Now()
	h := &hearing{Gate: g, caller: caller, attempt: attempt, groupsMaxAge: g.directory.MaxAge()}
	if h.likelyAllowed() {
		if err := g.shared(ctx, h.judge); err == nil {
			return h.result(), nil
		} else if !errors.Is(err, errNeedsLocks) && !store.LostRace(err) {
			return nil, err
		}
	}
	for unverified := error(nil); ; {
		err := g.transact(ctx, h.judge)
		switch {
		case err != nil:
			return nil, err
		case h.overLimit != nil:
			return nil, h.overLimit
		case h.unrouted != "":
			err = g.catchUp(ctx, h.unrouted)
		case len(h.judgement.Refresh) == 0:
			return h.result(), nil
		case unverified != nil:
			return nil, unverified
		default:
			unverified = g.refresh(ctx, h.judgement.Refresh)
			h.groupsMaxAge = g.freshSince(started)
		}
		if err != nil {
			return nil, err
		}
	}
}

// likelyAllowed picks out calls that a rule allows and that spend no key. They change nothing that another
// attempt reads, so they need no lock, and a tool that is called all day long does not queue behind itself.
func (h *hearing) likelyAllowed() bool {
	a, book := h.attempt, h.lastBook.Load()
	if book.Policy == nil {
		return false
	}
	h.rule(*book)
	return a.Intent == approval.Check && h.ruling.Allows() && !a.RequireApproval && a.ApprovalID+a.OperationKey+a.IdempotencyKey == ""
}

func (h *hearing) rule(book approval.Rulebook) {
	if h.ruledUnder != book.Version && h.attempt.Kind == approval.Single {
		h.ruling, h.ruledUnder = book.Rule(&h.attempt.Request, h.attempt.Action), book.Version
	}
}

func (h *hearing) judge(tx *database.Tx) error {
	h.unrouted = ""
	facts, err := store.ReadFacts(tx, h.attempt, h.groupsMaxAge)
	if err != nil {
		return err
	}
	if facts.Book, err = h.rulebook(tx, facts.Book.Version); err != nil {
		return err
	}
	h.rule(facts.Book)
	facts.Ruling, facts.NewID = h.ruling, uuid.NewString()
	found, locked := facts.Approval, tx.CanLock()
	var was approval.Status
	switch {
	case h.attempt.ApprovalID != "" && (found == nil || !canSee(h.caller, found)):
		return store.ErrNoApproval
	case found == nil:
	case !canSee(h.caller, found) && !found.Status.Open() && h.attempt.OperationKey == "" && facts.Replay == nil:
		// An earlier holder of the key's address once made the same call.
		facts.Approval = nil
	case !canSee(h.caller, found):
		// Naming the approval, or how the calls differ, would show one person's call to another's key.
		return problem.New(problem.ApprovalConflict, "This operation_key was already used in this run, on someone else's behalf.")
	case found.Status.Open() && !locked:
		return errNeedsLocks
	case found.NeedsRouting(facts.Book.Version):
		h.unrouted = found.ID
		return nil
	default:
		was = found.Status
	}
	h.judgement = approval.Judge(h.attempt, facts)
	if !locked && h.judgement.Release == nil {
		return errNeedsLocks
	}
	return h.record(tx, facts, was)
}

func (h *hearing) result() *Answer {
	j := h.judgement
	answer := &Answer{Release: j.Release, Replayed: j.Replayed, Refusal: j.Refusal, Opened: j.Opened}
	if a := j.Approval; a != nil {
		answer.ApprovalID, answer.ExpiresAt, answer.ReasonCode = a.ID, a.ExpiresAt, a.Terms.ReasonCode
		if j.Previous != nil {
			answer.Previous = &Previous{ApprovalID: a.Replaces, Why: j.Previous}
		}
	}
	return answer
}
