package approval

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/policy"
)

// portion is the part of an approval that one call would spend: all of a single approval, a member of a
// batch, or a share of a scope's caps. It lets the judge treat the three kinds alike.
type portion struct {
	// slot is unique among an approval's executions.
	slot   string
	member *Member
	// target is the approved preconditions, or nil where the call was not yet chosen when people decided.
	target *action.JSON
	amount decimal.Decimal
}

func (a *Approval) portionFor(attempt *Attempt, rule *policy.Rule) (portion, *Refusal) {
	switch a.Kind {
	case Batch:
		return a.memberPortion(attempt)
	case Scoped:
		return a.scopePortion(attempt, rule)
	}
	if a.CallKey() != attempt.CallKey() {
		changed := append(a.changedOrigin(attempt.Origin), a.changed(attempt.Call)...)
		changed = appendIfDiffers(changed, "/operation_key", a.OperationKey, attempt.OperationKey)
		return portion{}, actionChanged(appendIfDiffers(changed, "/idempotency_key", a.IdempotencyKey, attempt.IdempotencyKey))
	}
	return portion{target: &a.Preconditions}, nil
}

// exhausted refuses a portion that is already spent or stale, or that would pass a cap.
func (a *Approval) exhausted(part portion, slotTaken bool) *Refusal {
	switch {
	case slotTaken:
		return refuse(AlreadyConsumed, "This call has already been released.")
	case part.member != nil && part.member.Status == MemberStale:
		return refuse(PreconditionChanged, "This member's target changed after the batch was reviewed.")
	case a.Caps.MaxCount > 0 && a.Used.Count >= a.Caps.MaxCount:
		return refuse(LimitExceeded, "All %d calls that were approved have been released.", a.Caps.MaxCount)
	case a.Caps.MaxTotal != nil && a.Used.Total.Add(part.amount).GreaterThan(a.Caps.MaxTotal.Value):
		return refuse(LimitExceeded, "Only %s of the approved total of %s remains.", a.RemainingTotal(), a.Caps.MaxTotal.Value)
	case a.Status == Consumed:
		return refuse(LimitExceeded, "Nothing remains of this approval.")
	}
	return nil
}

func (a *Approval) spend(part portion, now time.Time) {
	a.Used.Count++
	a.Used.Total = a.Used.Total.Add(part.amount)
	if part.member != nil {
		part.member.Status = MemberReleased
		a.Used.OpenMembers--
	}
	count, counted := a.RemainingCount()
	// A batch whose total is used up may still have members with an amount of zero, so only a scope ends then.
	if counted && count == 0 || a.Kind == Scoped && a.Caps.MaxTotal != nil && a.RemainingTotal().IsZero() {
		a.settle(Consumed, now)
	}
}

// makeMemberStale takes one member out, and closes the batch if it was the last.
func (a *Approval) makeMemberStale(member *Member, why *Refusal, now time.Time) {
	member.Status = MemberStale
	a.Used.OpenMembers--
	switch {
	case a.Used.OpenMembers > 0:
	case a.Used.Count > 0:
		a.settle(Consumed, now)
	default:
		a.makeStale(why, now)
	}
}
