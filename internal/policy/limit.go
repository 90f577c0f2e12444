package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// MaxWindow is the longest that a limit's window can be.
const MaxWindow = maxDays * day

// Limit bounds the sum, or the number, of the matching calls that are released in a rolling window.
type Limit struct {
	Name string
	Line int
	// ID names its totals. It changes when the name, sum or by does, and the totals then start empty.
	ID string
	Matcher
	Max decimal.Decimal
	Per time.Duration
	// Over is RequireApproval or Deny. Require is empty for Deny.
	Over    Effect
	Require []Seat
	// LaterStages is set where the limit takes its seats from a default that has stages.
	LaterStages [][]Seat

	sum *expression
	by  []*expression
}

// Stages lists the seats of every stage, in order.
func (l *Limit) Stages() [][]Seat { return append([][]Seat{l.Require}, l.LaterStages...) }

// CountsCalls reports whether each call counts as 1.
func (l *Limit) CountsCalls() bool { return l.sum == nil }

// Sum is the expression that gives a call's amount, as written. It is empty if calls are counted.
func (l *Limit) Sum() string { return l.sum.String() }

// By is the expressions that give a total's key, as written.
func (l *Limit) By() (sources []string) {
	for _, by := range l.by {
		sources = append(sources, by.String())
	}
	return sources
}

// Charge is what one call would add to one total of a limit.
type Charge struct {
	Limit *Limit
	// Key holds the values of the limit's by, which are not masked.
	Key    []string
	Amount decimal.Decimal
}

// Charges lists a charge for every limit that matches a call. Its error is an *EvalError.
func (p *Policy) Charges(call Call) (charges []Charge, err error) {
	if len(p.Limits) == 0 {
		return nil, nil
	}
	run := p.evaluate(call)
	for _, limit := range p.Limits {
		matched, err := limit.matches(run)
		if matched {
			var charge Charge
			charge, err = limit.charge(run)
			charges = append(charges, charge)
		}
		if err != nil {
			return nil, &EvalError{Limit: limit.Name, Cause: err.Error()}
		}
	}
	return charges, nil
}

// Key gives the values of a limit's by for a call.
func (p *Policy) Key(limit *Limit, call Call) ([]string, error) { return limit.key(p.evaluate(call)) }

// Amount gives what a call adds to a limit.
func (p *Policy) Amount(limit *Limit, call Call) (decimal.Decimal, error) {
	return limit.amount(p.evaluate(call))
}

// Limit finds a limit by its name in any letter case, or returns nil.
func (p *Policy) Limit(name string) *Limit {
	folded := strings.ToLower(name)
	if i := slices.IndexFunc(p.Limits, func(l *Limit) bool { return strings.ToLower(l.Name) == folded }); i >= 0 {
		return p.Limits[i]
	}
	return nil
}

func (l *Limit) charge(run *evaluation) (charge Charge, err error) {
	charge.Limit = l
	if charge.Key, err = l.key(run); err == nil {
		charge.Amount, err = l.amount(run)
	}
	return charge, err
}

func (l *Limit) amount(run *evaluation) (decimal.Decimal, error) {
	if l.sum == nil {
		return decimal.NewFromInt(1), nil
	}
	return l.sum.amount(run)
}

func (l *Limit) key(run *evaluation) (values []string, err error) {
	values = make([]string, len(l.by))
	for i, by := range l.by {
		if values[i], err = by.scalar(run); err != nil {
			return nil, err
		}
	}
	return values, nil
}
