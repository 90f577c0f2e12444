package approval

import (
	"time"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Facts is all that the store knows that bears on one attempt, read under its locks.
type Facts struct {
	Now  time.Time
	Book Rulebook
	// Ruling is Book's ruling on the attempt's call. It is zero when asking for a batch or a scope.
	Ruling Ruling
	// NewID is for the approval or execution that the attempt may make.
	NewID       string
	RunCanceled bool
	For         Beneficiary
	// Approval is the one that Replay spent; else the one named by ID or operation key; else the call's latest.
	Approval *Approval
	// People holds the authority of those who decided Approval.
	People Authorities
	// SlotTaken says that Approval has already released this call.
	SlotTaken bool
	// Denial is a denied approval that still sticks to the call.
	Denial *Approval
	// Replay is the release that an earlier attempt with this Attempt-Id got.
	Replay *Execution
	// Spent is a release that has used up the idempotency key, or an operation key that no approval holds.
	Spent *Execution
	// Unsettled is a release of the same operation that is in flight, unknown or overdue.
	Unsettled *Execution
}

// Judgement is the answer to an attempt, and the changes to store with it.
type Judgement struct {
	// Release is set if the call may run. Otherwise Refusal is, unless an Ask is answered with Approval.
	Release  *Execution
	Replayed bool
	Refusal  *Refusal
	// Approval is the one that the answer is about, if any, and Opened says that it is new.
	Approval *Approval
	Opened   bool
	// Previous says why the approval that the new one replaces could not serve.
	Previous *Refusal
	// Member is the batch member that was released or spoiled.
	Member *Member
	// Refresh lists people whose groups must be read again before there can be an answer.
	Refresh []string
}

// Judge decides an attempt. It is the only place where a call is released. It updates facts.Approval in place.
func Judge(attempt *Attempt, facts Facts) Judgement {
	j := judge{Attempt: attempt, Facts: facts}
	if a := facts.Approval; a != nil {
		a.Lapse(facts.Now)
		j.share, j.mismatch = j.compare()
	}
	for _, answered := range []func() bool{
		j.replay, j.recall, j.canceledRun, j.settledKey, j.spentKey,
		j.inactivePerson, j.policyRefusal, j.standingDenial, j.unknownOutcome, j.existingApproval,
	} {
		if answered() {
			return j.out
		}
	}
	j.firstAttempt()
	return j.out
}

type judge struct {
	*Attempt
	Facts
	// share is the part of Approval that the call would spend, unless mismatch says why there is none.
	share    allowance
	mismatch *Refusal
	// spoiled says that this very attempt made Approval stale.
	spoiled *Refusal
	out     Judgement
}

func (j *judge) compare() (allowance, *Refusal) {
	if j.Intent != Ask {
		return j.Approval.allowanceFor(j.Attempt, j.Ruling.Rule)
	}
	if j.Approval.CallKey() != j.CallKey() || j.OperationKey != "" && j.Approval.ErasedAt == nil && j.Approval.Prompt != j.Prompt {
		return allowance{}, keyConflict()
	}
	return allowance{target: &j.Approval.Preconditions}, nil
}

func keyConflict() *Refusal {
	return refuse(problem.ApprovalConflict, "This operation_key was already used in this run, for another call or prompt.")
}

// answer refuses, naming the approval that was found. It returns true for the steps' convenience.
func (j *judge) answer(refusal *Refusal) bool {
	j.out.Refusal, j.out.Approval = refusal, j.Approval
	return true
}

func (j *judge) refuseOver(execution *Execution, refusal *Refusal) bool {
	refusal.ExecutionID = execution.ID
	return j.answer(refusal)
}

// recall gives a durable worker that asks again its approval, in whatever state it has reached.
func (j *judge) recall() bool {
	if j.Intent != Ask || !j.keyed() {
		return false
	}
	if j.mismatch != nil {
		return j.answer(j.mismatch)
	}
	j.noticeChangedTarget()
	return !j.renewing() && j.answer(nil)
}

func (j *judge) canceledRun() bool {
	return j.RunCanceled && j.answer(refuse(WasCanceled, "The run %q has been canceled.", j.RunID))
}

func (j *judge) settledKey() bool {
	switch {
	case !j.keyed():
		return false
	case j.mismatch != nil:
		return j.answer(j.mismatch)
	case j.Approval.Status.Open() || j.renewing():
		return false
	default:
		return j.answer(j.whyClosed())
	}
}

func (j *judge) spentKey() bool {
	switch {
	case j.Spent == nil:
		return false
	case j.Spent.OperationHash == j.Hash:
		return j.refuseOver(j.Spent, refuse(AlreadyConsumed, "This call was released under the same key at %s.", stamp(j.Spent.ReleasedAt)))
	case j.Intent == Ask:
		return j.answer(keyConflict())
	default:
		return j.refuseOver(j.Spent, refuse(ActionChanged, "Another call was already released under this operation_key."))
	}
}

func (j *judge) policyRefusal() bool {
	refusal := j.Ruling.Refusal
	switch {
	case refusal == nil:
		return false
	case refusal.Code == PolicyError && j.mismatch != nil:
		// The policy most likely failed because of what was changed, which is the more useful thing to hear.
		return j.answer(j.mismatch)
	case refusal.Code == PolicyDenied && j.Approval != nil && j.mismatch == nil && j.Approval.Status.Open() && j.Approval.Kind != Scoped:
		// A scope never vouched for this call in particular, so it stays.
		j.Approval.spoil(refusal, j.Now)
	}
	return j.answer(refusal)
}

func (j *judge) standingDenial() bool {
	if j.Denial == nil {
		return false
	}
	j.out.Approval = j.Denial
	if j.Intent != Ask {
		j.out.Refusal = j.Denial.whySettled()
	}
	return true
}

func (j *judge) unknownOutcome() bool {
	return j.Unsettled != nil && j.refuseOver(j.Unsettled,
		refuse(OutcomeUnknown, "The same call was released at %s, and its outcome is not yet known.", stamp(j.Unsettled.ReleasedAt)))
}

// firstAttempt handles a call that no open approval covers.
func (j *judge) firstAttempt() {
	if j.Intent == Consume {
		j.answer(refuse(NotApproved, "No approval exists for this call."))
		return
	}
	if j.Intent == Check && j.Ruling.Allows() && !j.RequireApproval && j.spoiled == nil && !j.keyed() {
		if refusal := missingPreconditions(j.Ruling.Rule, j.Preconditions); refusal != nil {
			j.answer(refusal)
			return
		}
		j.out.Release = j.execution()
		return
	}
	terms, refusal := j.Book.Terms(&j.Request)
	if refusal != nil {
		j.answer(refusal)
		return
	}
	j.out.Approval, j.out.Opened = Open(j.NewID, j.Request, terms, j.Now), true
	j.out.Approval.PersonID = j.For.PersonID
	if j.Intent == Check {
		j.out.Refusal = j.out.Approval.whyPending()
	}
	if j.Approval != nil {
		j.out.Approval.Replaces, j.out.Previous = j.Approval.ID, j.whyClosed()
	}
}

// keyed reports whether the attempt's operation key names Approval.
func (j *judge) keyed() bool {
	return j.OperationKey != "" && j.Approval != nil && j.Approval.OperationKey == j.OperationKey
}

// renewing leaves out a step that may have run before a restore: its worker renews without anyone looking at the target.
func (j *judge) renewing() bool {
	return j.Renew && j.mayOpen() && !j.Approval.MayHaveRun() && (j.Approval.Status == Expired || j.Approval.Status == Stale)
}

// mayOpen reports whether a new request could take the place of Approval.
func (j *judge) mayOpen() bool {
	return j.Intent == Ask || j.Intent == Check && j.ApprovalID == "" && j.Approval.Kind == Single
}
