package approval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/policy"
)

// Charge is what a release would add to one total of a limit.
type Charge struct {
	Limit *policy.Limit
	// Total identifies the total, and Key is its values of by as people see them, masked.
	Total, Key string
	Amount     decimal.Decimal
	// Masked says that the amount is made from a masked value.
	Masked bool
}

// Totals holds the state of limits' totals, by Charge.Total. One that is missing is empty.
type Totals map[string]LimitTotal

// LimitTotal is one total at the time of an attempt.
type LimitTotal struct {
	Used decimal.Decimal
	// Charged is all that was ever added to it. By this the store tells what racing calls have added since.
	Charged decimal.Decimal
	// RoomIn is how long it is until the attempt's charge fits. It is zero if that is now, or never, or was not worked out.
	RoomIn time.Duration
}

// Over reports whether a charge would take its total past the limit.
func (t Totals) Over(charge Charge) bool {
	return t[charge.Total].Used.Add(charge.Amount).GreaterThan(charge.Limit.Max)
}

// LimitUse is how a request stood against one total when it was opened. It is stored as JSON.
type LimitUse struct {
	Name   string          `json:"name"`
	Total  string          `json:"total"`
	Key    string          `json:"key"`
	Used   decimal.Decimal `json:"used"`
	Amount decimal.Decimal `json:"amount"`
	Max    decimal.Decimal `json:"max"`
	Per    time.Duration   `json:"per_ns"`
	// Masked says that Used and Amount are left at zero, because they would give a masked value away. WasOver
	// keeps what they showed.
	Masked  bool `json:"masked,omitempty"`
	WasOver bool `json:"was_over,omitempty"`
}

// Over reports whether the request would take the total past the limit.
func (u LimitUse) Over() bool { return u.WasOver || u.Used.Add(u.Amount).GreaterThan(u.Max) }

// WithoutValues hides all that is made from the call.
func (u LimitUse) WithoutValues() LimitUse {
	u.Key = maskedUnlessEmpty(u.Key)
	return u.withoutAmounts()
}

func (u LimitUse) withoutAmounts() LimitUse {
	u.Masked, u.WasOver, u.Used, u.Amount = true, u.Over(), decimal.Zero, decimal.Zero
	return u
}

// A batch can touch a total for each member.
const maxLimitUses = 20

// Uses lists how charges stand against their totals, with those that are over first.
func (t Totals) Uses(charges []Charge) []LimitUse {
	var over, within []LimitUse
	for _, c := range charges {
		use := LimitUse{Name: c.Limit.Name, Total: c.Total, Key: c.Key, Used: t[c.Total].Used, Amount: c.Amount, Max: c.Limit.Max, Per: c.Limit.Per}
		if c.Masked {
			use = use.withoutAmounts()
		}
		if use.Over() {
			over = append(over, use)
		} else {
			within = append(within, use)
		}
	}
	return append(over, within...)[:min(len(charges), maxLimitUses)]
}

func (v VersionedPolicy) chargeOf(charge policy.Charge, masked policy.Call, hasSecrets bool) Charge {
	var err error
	shown, amountIsMasked := charge.Key, false
	if hasSecrets {
		amount, failed := v.Policy.Amount(charge.Limit, masked)
		amountIsMasked = failed != nil || !amount.Equal(charge.Amount)
		shown, err = v.Policy.Key(charge.Limit, masked)
	}
	return Charge{
		Limit: charge.Limit, Amount: charge.Amount, Masked: amountIsMasked,
		Total: digest(append([]string{charge.Limit.ID}, charge.Key...)...), Key: shownValue(strings.Join(shown, ", "), err),
	}
}

// batchCharges adds up the members' charges for each total.
func (v VersionedPolicy) batchCharges(batch *Request, now time.Time) (sums []Charge) {
	if len(v.Policy.Limits) == 0 {
		return nil
	}
	budget, at := new(policy.Budget), map[string]int{}
	for _, member := range batch.Members {
		for _, charge := range v.matchCall(batch.policyCall(member.Call, budget, now)).Charges {
			if i, known := at[charge.Total]; known {
				sums[i].Amount, sums[i].Masked = sums[i].Amount.Add(charge.Amount), sums[i].Masked || charge.Masked
			} else {
				at[charge.Total], sums = len(sums), append(sums, charge)
			}
		}
	}
	return sums
}

// limitQuorum asks for a limit's seats in the way that a rule's quorum is asked for. Neither the rule's override nor
// its escalation meets it.
func limitQuorum(limit *policy.Limit, rule Quorum) Quorum {
	return Quorum{
		Rule: rule.Rule, Limit: limit.Name, Require: limit.Require, LaterStages: limit.LaterStages, Authority: rule.Authority, Channels: rule.Channels,
		StepUp: rule.StepUp,
	}
}

// chargesOver lists the charges that would pass a limit with this value of over.
func (j *judge) chargesOver(over policy.Effect) []Charge {
	return slices.DeleteFunc(slices.Clone(j.Match.Charges), func(c Charge) bool { return c.Limit.Over != over || !j.Totals.Over(c) })
}

// limitQuorums lists what the limits that the call would pass ask for.
func (j *judge) limitQuorums(rule Quorum) (quorums []Quorum) {
	if j.Match.Rule != nil {
		// The quorum of a rule that allows the call is the default's.
		rule.Rule = j.Match.Rule.Name
	}
	for _, charge := range j.chargesOver(policy.RequireApproval) {
		quorums = append(quorums, limitQuorum(charge.Limit, rule))
	}
	return quorums
}

// denyingLimit leaves a grant unspent. A batch is refused member by member, since only some of it may be over.
func (j *judge) denyingLimit() *Judgement {
	over := j.chargesOver(policy.Deny)
	if len(over) == 0 || j.Kind != Single || j.Intent == Ask && j.Approval != nil && j.Approval.Status.Open() {
		return nil
	}
	if j.Approval != nil && j.Approval.Status == Consumed && !j.mayOpen() {
		// Its caller must hear that the call has run, and not that it could be tried later.
		return nil
	}
	if i := slices.IndexFunc(over, func(c Charge) bool { return c.Amount.GreaterThan(c.Limit.Max) }); i >= 0 {
		return j.refused(refuse(OverLimit, "This call by itself is over %s, so waiting will not help.", describeLimit(over[i].Limit)))
	}
	longest := slices.MaxFunc(over, func(a, b Charge) int { return cmp.Compare(j.Totals[a.Total].RoomIn, j.Totals[b.Total].RoomIn) })
	wait := j.Totals[longest.Total].RoomIn
	refusal := refuse(OverLimit, "This call would pass %s. There will be room for it at %s.", describeLimit(longest.Limit), Stamp(j.Now.Add(wait)))
	refusal.RetryAfter = wait
	return j.refused(refusal)
}

// limitsHold refuses a grant that lacks the votes of a limit that its release would pass. Otherwise it returns those
// limits' quorums. A replay has been counted already.
func (j *judge) limitsHold() ([]Quorum, *Refusal) {
	if j.Replay != nil {
		return nil, nil
	}
	quorums := j.limitQuorums(j.Policy.quorumFor(j.Match.Rule))
	for _, quorum := range quorums {
		if !j.Approval.meets(quorum, nil, asRecorded) {
			return nil, refuse(OverLimit, "This call would now pass %s, so it needs approval by %s too.",
				describeLimit(j.Policy.Policy.Limit(quorum.Limit)), DescribeStages(quorum.Stages()))
		}
	}
	return quorums, nil
}

func describeLimit(limit *policy.Limit) string {
	return fmt.Sprintf("the limit %q of %s per %s", limit.Name, limit.Max, policy.FormatDuration(limit.Per))
}
