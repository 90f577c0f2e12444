package approval

// existingApproval answers from the approval that was found, unless a new request should replace it.
func (j *judge) existingApproval() bool {
	a := j.Approval
	switch {
	case a == nil:
		return false
	case j.mismatch != nil:
		return j.answer(j.mismatch)
	case j.Intent == Ask:
		j.noticeChangedTarget()
		return a.Status.Open() && j.answer(nil)
	case a.Status.Open() && j.useOpenApproval():
		return true
	case j.mayOpen() && (j.OperationKey == "" || j.renewing()):
		return false
	default:
		return j.answer(j.whyClosed())
	}
}

// useOpenApproval releases the call or says why not. It returns false if it made the approval stale instead.
func (j *judge) useOpenApproval() (answered bool) {
	a := j.Approval
	if refusal := a.exhausted(j.share, j.SlotTaken); refusal != nil {
		return j.answer(refusal)
	}
	refresh, refusal := j.conditions()
	switch {
	case len(refresh) > 0:
		j.out.Refresh = refresh
		return true
	case refusal == nil && a.Status == Pending:
		return j.answer(a.whyPending())
	case refusal == nil:
		a.spend(j.share, j.Now)
		j.out.Release, j.out.Member = j.execution(), j.share.member
		j.out.Release.ApprovalID, j.out.Release.Slot = a.ID, j.share.slot
		return j.answer(nil)
	case refusal.Code == PreconditionMissing:
		return j.answer(refusal)
	case refusal.Code == PreconditionChanged && j.share.member != nil:
		a.spoilMember(j.share.member, refusal, j.Now)
		j.out.Member = j.share.member
		return j.answer(refusal)
	default:
		j.spoil(refusal)
		return false
	}
}

// conditions checks policy, authority and target. The action and the deadline have been checked by now.
func (j *judge) conditions() (refresh []string, refusal *Refusal) {
	a, rule := j.Approval, j.Ruling.Rule
	target := targetHolds(j.share.target, j.Preconditions)
	if missing := missingPreconditions(rule, j.Preconditions); missing != nil {
		return nil, missing
	}
	if refusal := j.addressPassedOn(); refusal != nil {
		return nil, refusal
	}
	if a.Status == Pending || target != nil && target.Code == PreconditionMissing {
		return nil, target
	}
	if refusal := a.PolicyHolds(j.Book, rule); refusal != nil {
		return nil, refusal
	}
	refresh, refusal = a.authorityHolds(a.routesNow(j.Book, rule), j.People)
	if refusal == nil && target != nil {
		return nil, target
	}
	return refresh, refusal
}

// replay hands the same release to a caller that lost the reply, if nothing has happened to it since.
// It changes nothing: whether the first reply arrived is not known.
func (j *judge) replay() bool {
	first := j.Replay
	if first == nil {
		return false
	}
	if first.Status != Unreported || first.Overdue(j.Now) || j.Now.Sub(first.ReleasedAt) > ReplayWindow {
		return j.refuseOver(first, refuse(AlreadyConsumed, "This attempt was released at %s and can no longer be replayed.", stamp(first.ReleasedAt)))
	}
	if j.canceledRun() || j.inactivePerson() || j.Ruling.Refusal != nil && j.answer(j.Ruling.Refusal) || j.standingDenial() || j.unknownOutcome() {
		return true
	}
	refresh, refusal := j.replayConditions()
	switch {
	case refusal != nil:
		return j.refuseOver(first, refusal)
	case len(refresh) > 0:
		j.out.Refresh = refresh
	default:
		j.out.Release, j.out.Replayed = first, true
		if first.ApprovalID != "" {
			j.out.Approval = j.Approval
		}
	}
	return true
}

func (j *judge) replayConditions() (refresh []string, refusal *Refusal) {
	a := j.Approval
	switch {
	case j.Replay.ApprovalID == "":
		if !j.Ruling.Allows() || j.RequireApproval || j.Intent != Check {
			return nil, refuse(PolicyChanged, "Under policy version %d, this call needs a person's approval.", j.Book.Version)
		}
	case j.mismatch != nil:
		return nil, j.mismatch
	case a.Status != Consumed && a.Status != Granted:
		return nil, a.whySettled()
	case !j.Now.Before(a.ExpiresAt):
		return nil, a.whyExpired()
	default:
		refresh, refusal = j.conditions()
	}
	if refusal == nil && j.Replay.TargetDigest != digest(string(j.Preconditions)) {
		return nil, targetChanged([]string{"/preconditions"})
	}
	return refresh, refusal
}

// noticeChangedTarget spoils an open approval that is asked for again with other preconditions. A granted batch
// is left to its releases, since running its first members may well have changed their targets.
func (j *judge) noticeChangedTarget() {
	a := j.Approval
	switch {
	case !a.Status.Open():
	case a.Kind == Single:
		if refusal := targetHolds(j.share.target, j.Preconditions); refusal != nil && refusal.Code == PreconditionChanged {
			j.spoil(refusal)
		}
	case a.Kind == Batch && a.Status == Pending:
		if changed := a.changedTargets(j.Members); len(changed) > 0 {
			j.spoil(targetChanged(changed))
		}
	}
}

func (j *judge) spoil(refusal *Refusal) {
	j.Approval.spoil(refusal, j.Now)
	j.spoiled = refusal
}

// whyClosed says why an approval that is no longer open cannot release this call.
func (j *judge) whyClosed() *Refusal {
	a := j.Approval
	switch {
	case j.spoiled != nil:
		return j.spoiled
	case a.Status == Consumed && a.Kind != Single && j.Intent != Ask:
		return a.exhausted(j.share, j.SlotTaken)
	default:
		return a.whySettled()
	}
}

func (j *judge) execution() *Execution {
	execution := &Execution{
		ID: j.NewID, ActionID: j.ActionID, ClientID: j.ClientID, Tool: j.Tool, OperationHash: j.Hash, OnBehalfOf: j.OnBehalfOf,
		RunID: j.RunID, TargetDigest: digest(string(j.Preconditions)), PolicyVersion: j.Book.Version,
		Status: Unreported, ReleasedAt: j.Now,
	}
	if within := j.Ruling.Rule.ReportWithin; within > 0 {
		execution.ReportBy = new(j.Now.Add(within))
	}
	return execution
}
