package approval

import (
	"cmp"
	"slices"

	"github.com/countersign-portal/countersign/internal/policy"
)

// existingApproval answers from the approval that was found, unless a new request should replace it.
func (j *judge) existingApproval() *Judgement {
	a := j.Approval
	switch {
	case a == nil:
		return nil
	case j.mismatch != nil:
		return j.refused(j.mismatch)
	case j.Intent == Ask:
		if j.noticeChangedTarget(); a.Status.Open() {
			return shown(a)
		}
		return nil
	case a.Status.Open():
		if judgement := j.useOpenApproval(); judgement != nil {
			return judgement
		}
	}
	if j.mayOpen() && (j.OperationKey == "" || j.renewing()) {
		return nil
	}
	return j.refused(j.whyClosed())
}

// useOpenApproval releases the call or says why not. It returns nil if it made the approval stale instead.
func (j *judge) useOpenApproval() *Judgement {
	a := j.Approval
	if refusal := a.exhausted(j.portion, j.SlotTaken); refusal != nil {
		return j.refused(refusal)
	}
	if refusal := j.holdOnGrant(); refusal != nil && a.Status == Granted {
		return j.refused(refusal)
	}
	if over := j.chargesOver(policy.RequireApproval); len(over) > 0 && a.RememberedFrom != "" {
		// Its approvers may hold the limit's roles, but they did not choose to lift the limit.
		return j.refused(refuse(OutOfScope, "This call would pass %s.", describeLimit(over[0].Limit)))
	}
	switch refresh, refusal := j.conditions(); {
	case len(refresh) > 0:
		return &Judgement{Result: ConfirmRoles, Refresh: refresh}
	case refusal == nil && a.Status == Pending:
		return &Judgement{Result: WaitForVotes, Refusal: a.whyPending(), Approval: a}
	case refusal == nil:
		a.spend(j.portion, j.Now)
		j.changedMember = j.portion.member
		release := j.execution()
		release.ApprovalID, release.Slot = a.ID, j.portion.slot
		return &Judgement{Result: ReleaseCall, Release: release, Approval: a, Approvers: a.approvers(j.People)}
	case refusal.Code == PreconditionMissing:
		return j.refused(refusal)
	case refusal.Code == PreconditionChanged && j.portion.member != nil:
		a.makeMemberStale(j.portion.member, refusal, j.Now)
		j.changedMember = j.portion.member
		return j.refused(refusal)
	default:
		j.makeStale(refusal)
		return nil
	}
}

// conditions checks policy, limits, authority and target. The action and the deadline have been checked by now.
func (j *judge) conditions() (refresh []string, refusal *Refusal) {
	a, rule := j.Approval, j.Match.Rule
	target := targetHolds(j.portion.target, j.Preconditions)
	if missing := missingPreconditions(rule, j.Preconditions); missing != nil {
		return nil, missing
	}
	if refusal := cmp.Or(j.addressPassedOn(), j.authorLost()); refusal != nil {
		return nil, refusal
	}
	if a.Status == Pending || target != nil && target.Code == PreconditionMissing {
		return nil, target
	}
	if refusal := a.PolicyHolds(j.Policy, rule); refusal != nil {
		return nil, refusal
	}
	ofLimits, refusal := j.limitsHold()
	if refusal != nil {
		return nil, refusal
	}
	refresh, refusal = a.authorityHolds(slices.Concat(a.quorumsNow(j.Policy, rule), ofLimits), j.People)
	if refusal == nil && target != nil {
		return nil, target
	}
	return refresh, refusal
}

// noticeChangedTarget makes an open approval stale if it is asked for again with other preconditions. A granted
// batch is checked only at its releases, since running its first members may well have changed their targets.
func (j *judge) noticeChangedTarget() {
	a := j.Approval
	switch {
	case !a.Status.Open():
	case a.Kind == Single:
		if refusal := targetHolds(j.portion.target, j.Preconditions); refusal != nil && refusal.Code == PreconditionChanged {
			j.makeStale(refusal)
		}
	case a.Kind == Batch && a.Status == Pending:
		if changed := a.changedTargets(j.Members); len(changed) > 0 {
			j.makeStale(targetChanged(changed))
		}
	}
}

func (j *judge) makeStale(refusal *Refusal) {
	j.Approval.makeStale(refusal, j.Now)
	j.madeStale = refusal
}

// whyClosed says why an approval that is no longer open cannot release this call.
func (j *judge) whyClosed() *Refusal {
	a := j.Approval
	switch {
	case j.madeStale != nil:
		return j.madeStale
	case a.Status == Consumed && a.Kind != Single && j.Intent != Ask:
		return a.exhausted(j.portion, j.SlotTaken)
	default:
		return a.whyEnded()
	}
}

func (j *judge) execution() *Execution {
	execution := &Execution{
		ID: j.NewID, ActionID: j.ActionID, ClientID: j.ClientID, Tool: j.Tool, OperationHash: j.Hash, OnBehalfOf: j.OnBehalfOf,
		RunID: j.RunID, TraceID: j.TraceID, TargetDigest: digest(string(j.Preconditions)), PolicyVersion: j.Policy.Version,
		PersonID: j.Requester.PersonID, Subject: j.Match.Subject, Status: Unreported, ReleasedAt: j.Now,
		Audience: j.Match.Rule.Audience, ReceiptStands: j.Match.Rule.Audience != "",
	}
	if within := j.Match.Rule.ReportWithin; within > 0 {
		execution.ReportBy = new(j.Now.Add(within))
	}
	return execution
}
