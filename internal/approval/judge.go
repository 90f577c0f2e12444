package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// A step returns the judgement, or nil to pass the attempt to the next step.
type step func(*judge) *Judgement

// orderOfJudgement is the list under "Order of judgement" in docs/lifecycle.md. To add a step, write a method that
// reads Facts, and put it in its place in both lists. If it must stop a replay too, add it to refusalsOfAReplay.
var orderOfJudgement = []step{
	(*judge).pause,
	(*judge).replay,
	(*judge).workerAsksAgain,
	(*judge).canceledRun,
	(*judge).amended,
	(*judge).closedOperationKey,
	(*judge).spentKey,
	(*judge).inactivePerson,
	(*judge).policyRefusal,
	(*judge).standingDenial,
	(*judge).unknownOutcome,
	(*judge).denyingLimit,
	(*judge).existingApproval,
	(*judge).rememberedScope,
	(*judge).allowRule,
	(*judge).observing,
	(*judge).newRequest,
}

// Judge decides an attempt. It is the only place where a call is released. It changes neither of its arguments: the
// caller stores what the judgement holds.
func Judge(attempt *Attempt, facts Facts) Judgement {
	j := newJudge(attempt, facts)
	judgement := *j.firstOf(orderOfJudgement)
	judgement.Changes = j.changesTo(facts.Approval)
	if attempt.NoRelease && judgement.Result == ReleaseCall {
		return judgement.withoutRelease(facts)
	}
	return judgement
}

// judge is the state of one judgement. Its Approval is a copy, which the steps may change.
type judge struct {
	*Attempt
	Facts
	// portion is the part of Approval that the call would spend, unless mismatch says why there is none.
	portion  portion
	mismatch *Refusal
	// holds is the denials that hold the call.
	holds []*Approval
	// madeStale says why this very attempt made Approval stale, if it did.
	madeStale *Refusal
	// changedMember is the member of Approval that this attempt released or made stale.
	changedMember *Member
	// changedRemembered is Remembered as this attempt left it, if it changed it.
	changedRemembered *Approval
}

func newJudge(attempt *Attempt, facts Facts) *judge {
	j := &judge{Attempt: attempt, Facts: facts}
	if facts.Approval != nil {
		own := *facts.Approval
		own.Members = slices.Clone(own.Members)
		own.Lapse(facts.Now)
		j.Approval = &own
		j.portion, j.mismatch = j.compare()
	}
	j.holds = j.holdingDenials()
	return j
}

func (j *judge) firstOf(steps []step) *Judgement {
	for _, step := range steps {
		if judgement := step(j); judgement != nil {
			return judgement
		}
	}
	return nil
}

func (j *judge) changesTo(found *Approval) Changes {
	changes := Changes{Member: j.changedMember, Remembered: j.changedRemembered}
	if a := j.Approval; a != nil && (a.Status != found.Status || a.Used.Count != found.Used.Count || j.changedMember != nil) {
		changes.Approval = a
	}
	if j.Unsettled != nil {
		if lapsed := *j.Unsettled; lapsed.Lapse(j.Now) {
			changes.Unsettled = &lapsed
		}
	}
	return changes
}

func (j *judge) compare() (portion, *Refusal) {
	if j.Approval.RememberedFrom != "" {
		return j.rememberedPortion()
	}
	if j.Intent != Ask {
		return j.Approval.portionFor(j.Attempt, j.Match.Rule)
	}
	if j.Approval.CallKey() != j.CallKey() || j.OperationKey != "" && j.Approval.ErasedAt == nil && j.Approval.Prompt != j.Prompt {
		return portion{}, keyConflict()
	}
	return portion{target: &j.Approval.Preconditions}, nil
}

func keyConflict() *Refusal {
	return refuse(problem.ApprovalConflict, "This operation_key was already used in this run, for another call or prompt.")
}

// refused names the approval that was found, if any.
func (j *judge) refused(refusal *Refusal) *Judgement {
	return &Judgement{Result: RefuseCall, Refusal: refusal, Approval: j.Approval}
}

func (j *judge) refusedBecauseOf(execution *Execution, refusal *Refusal) *Judgement {
	refusal.ExecutionID = execution.ID
	return j.refused(refusal)
}

// shown answers an Ask with an approval that exists.
func shown(a *Approval) *Judgement {
	if a.Status == Pending {
		return &Judgement{Result: WaitForVotes, Approval: a}
	}
	return &Judgement{Result: ShowApproval, Approval: a}
}

// workerAsksAgain gives a durable worker its approval, in whatever state it has reached.
func (j *judge) workerAsksAgain() *Judgement {
	if j.Intent != Ask || !j.keyed() || j.Amended != nil {
		return nil
	}
	if j.mismatch != nil {
		return j.refused(j.mismatch)
	}
	if j.noticeChangedTarget(); j.renewing() {
		return nil
	}
	return shown(j.Approval)
}

func (j *judge) canceledRun() *Judgement {
	if !j.RunCanceled {
		return nil
	}
	return j.refused(refuse(WasCanceled, "The run %q has been canceled.", j.RunID))
}

func (j *judge) closedOperationKey() *Judgement {
	switch {
	case !j.keyed():
		return nil
	case j.mismatch != nil:
		return j.refused(j.mismatch)
	case j.Approval.Status.Open() || j.renewing():
		return nil
	default:
		return j.refused(j.whyClosed())
	}
}

func (j *judge) spentKey() *Judgement {
	switch {
	case j.Spent == nil:
		return nil
	case j.Spent.OperationHash == j.Hash:
		return j.refusedBecauseOf(j.Spent, refuse(AlreadyConsumed, "This call was released under the same key at %s.", Stamp(j.Spent.ReleasedAt)))
	case j.Intent == Ask:
		return j.refused(keyConflict())
	default:
		return j.refusedBecauseOf(j.Spent, refuse(ActionChanged, "Another call was already released under this operation_key."))
	}
}

func (j *judge) inactivePerson() *Judgement {
	if !j.Requester.Inactive {
		return nil
	}
	return j.refused(refuse(PersonInactive, "This call is made for %s, who has been offboarded or deactivated.", j.OnBehalfOf))
}

func (j *judge) policyRefusal() *Judgement {
	refusal := j.Match.Refusal
	switch {
	case refusal == nil:
		return nil
	case j.Replay != nil:
		// A replay changes no approval.
	case refusal.Code == PolicyError && j.mismatch != nil:
		// The policy most likely failed because of what was changed, which is the more useful thing to hear.
		return j.refused(j.mismatch)
	case refusal.Code == PolicyDenied && j.Approval != nil && j.mismatch == nil && j.Approval.Status.Open() && j.Approval.Kind != Scoped:
		// A scope stays, since it covers other calls that the policy may still permit.
		j.makeStale(refusal)
	}
	return j.refused(refusal)
}

func (j *judge) standingDenial() *Judgement {
	switch {
	case j.Denial == nil:
		return nil
	case j.Intent == Ask:
		return shown(j.Denial)
	default:
		return &Judgement{Result: RefuseCall, Refusal: j.Denial.whyEnded(), Approval: j.Denial}
	}
}

func (j *judge) unknownOutcome() *Judgement {
	if j.Unsettled == nil {
		return nil
	}
	return j.refusedBecauseOf(j.Unsettled,
		refuse(OutcomeUnknown, "The same call was released at %s, and its outcome is not yet known.", Stamp(j.Unsettled.ReleasedAt)))
}

// mustAsk reports whether a person is asked whatever the call's rule says: the caller wants one, or the call is held, or
// its approval has just gone stale, or its step is being renewed.
func (j *judge) mustAsk() bool {
	return j.Intent != Check || j.RequireApproval || len(j.holds) > 0 || j.madeStale != nil || j.keyed()
}

func (j *judge) allowRule() *Judgement {
	if j.mustAsk() || !j.Match.Allows() || len(j.chargesOver(policy.RequireApproval)) > 0 {
		return nil
	}
	return j.releaseByRule(false)
}

// observing releases what a rule or a limit would ask about.
func (j *judge) observing() *Judgement {
	if j.mustAsk() || !j.Observing {
		return nil
	}
	return j.releaseByRule(true)
}

func (j *judge) releaseByRule(observed bool) *Judgement {
	if refusal := missingPreconditions(j.Match.Rule, j.Preconditions); refusal != nil {
		return j.refused(refusal)
	}
	release := j.execution()
	release.Rule, release.Observed = j.Match.Rule.Name, observed
	return &Judgement{Result: ReleaseCall, Release: release}
}

// newRequest is the last step, and always answers.
func (j *judge) newRequest() *Judgement {
	if j.Intent == Consume {
		return j.refused(refuse(NotApproved, "No approval exists for this call."))
	}
	requirement, refusal := j.Policy.RequirementFor(&j.Request, j.Now)
	if refusal != nil {
		return j.refused(refusal)
	}
	requirement.demand(append(j.holdQuorums(), j.limitQuorums(requirement.Quorums[0])...), j.AsksForPerson())
	requirement.Subject, requirement.SubjectSource = j.Match.Subject.Text, j.Match.Subject.Source
	requirement.Limits = j.Totals.Uses(j.Match.Charges)
	opened := Open(j.NewID, j.Request, requirement, j.Now)
	opened.PersonID, opened.SubjectKey = j.Requester.PersonID, j.Match.Subject.Key
	judgement := &Judgement{Result: OpenRequest, Approval: opened}
	if j.Intent == Check {
		judgement.Refusal = opened.whyPending()
	}
	if j.Approval != nil {
		opened.Replaces, judgement.Previous = j.Approval.ID, j.whyClosed()
	}
	return judgement
}

// keyed reports whether the attempt's operation key names Approval.
func (j *judge) keyed() bool {
	return j.OperationKey != "" && j.Approval != nil && j.Approval.OperationKey == j.OperationKey
}

// renewing is false for a step that may have run before a restore, because a worker renews without anyone looking at the target.
func (j *judge) renewing() bool {
	return j.Renew && j.mayOpen() && !j.Approval.MayHaveRun() && (j.Approval.Status == Expired || j.Approval.Status == Stale)
}

// mayOpen reports whether a new request could take the place of Approval.
func (j *judge) mayOpen() bool {
	return j.Intent == Ask || j.Intent == Check && j.ApprovalID == "" && j.Approval.Kind == Single
}
