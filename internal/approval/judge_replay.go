package approval

// refusalsOfAReplay are the steps that stop a replay as they stop a first attempt.
var refusalsOfAReplay = []step{
	(*judge).canceledRun,
	(*judge).inactivePerson,
	(*judge).policyRefusal,
	(*judge).standingDenial,
	(*judge).unknownOutcome,
}

// replay hands the same release to a caller that lost the reply, if nothing has happened to it since. It spends
// nothing and makes nothing stale, because the first reply may have arrived after all.
func (j *judge) replay() *Judgement {
	first := j.Replay
	if first == nil {
		return nil
	}
	if first.Status != Unreported || first.Overdue(j.Now) || j.Now.Sub(first.ReleasedAt) > ReplayWindow {
		return j.refusedBecauseOf(first, refuse(AlreadyConsumed, "This attempt was released at %s and can no longer be replayed.", Stamp(first.ReleasedAt)))
	}
	if refused := j.firstOf(refusalsOfAReplay); refused != nil {
		return refused
	}
	switch refresh, refusal := j.replayConditions(); {
	case refusal != nil:
		return j.refusedBecauseOf(first, refusal)
	case len(refresh) > 0:
		return &Judgement{Result: ConfirmRoles, Refresh: refresh}
	case first.ApprovalID == "":
		return &Judgement{Result: ReleaseCall, Release: new(*first), Replayed: true}
	default:
		return &Judgement{Result: ReleaseCall, Release: new(*first), Replayed: true, Approval: j.Approval, Approvers: j.Approval.approvers(j.People)}
	}
}

func (j *judge) replayConditions() (refresh []string, refusal *Refusal) {
	a := j.Approval
	switch {
	case len(j.holds) > 0 && (j.Replay.ApprovalID == "" || j.holdOnGrant() != nil):
		return nil, j.whyHeld(PolicyChanged)
	case j.Replay.ApprovalID == "":
		if !j.Match.Allows() && !j.Observing || j.RequireApproval || j.Intent != Check {
			return nil, refuse(PolicyChanged, "Under policy version %d, this call needs a person's approval.", j.Policy.Version)
		}
	case j.mismatch != nil:
		return nil, j.mismatch
	case a.Status != Consumed && a.Status != Granted:
		return nil, a.whyEnded()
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
