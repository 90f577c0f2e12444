package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const maxStages = 10

// DefaultDeadline is how long a request waits, and a grant stands, where neither its rule nor its call says.
const DefaultDeadline = 5 * time.Minute

// Escalation lets holders of the role To fill the seats of a stage that has waited After. It is zero where a rule has none.
type Escalation struct {
	After time.Duration `json:"after_ns"`
	To    string        `json:"to"`
}

func (e Escalation) String() string {
	if e.To == "" {
		return ""
	}
	return fmt.Sprintf("{after: %s, to: %s}", FormatDuration(e.After), e.To)
}

// Stages lists the seats of every stage, in order. A rule with require has one stage.
func (r *Rule) Stages() [][]Seat { return append([][]Seat{r.Require}, r.LaterStages...) }

// Seats is the seats of all the stages together.
func (r *Rule) Seats() []Seat { return SumSeats(r.Stages()...) }

// Roles lists every role that can approve or override under the rule, sorted.
func (r *Rule) Roles() []string {
	roles := []string{r.OverrideRole, r.Escalate.To}
	for _, seat := range r.Seats() {
		roles = append(roles, seat.Role)
	}
	return slices.DeleteFunc(union(roles, nil), func(role string) bool { return role == "" })
}

// SumSeats adds up the seats of each role.
func SumSeats(lists ...[]Seat) (sums []Seat) {
	for _, seat := range slices.Concat(lists...) {
		if at := slices.IndexFunc(sums, func(s Seat) bool { return s.Role == seat.Role }); at >= 0 {
			sums[at].Count += seat.Count
		} else {
			sums = append(sums, seat)
		}
	}
	return sums
}

func (f field) stages() (first []Seat, later [][]Seat) {
	stages := atLeastOne(f, field.stage)
	switch {
	case len(stages) == 0:
		return nil, nil
	case len(stages) > maxStages:
		f.reject("a rule can have at most %d", maxStages)
	default:
		f.checkSeats(SumSeats(stages...))
	}
	return stages[0], stages[1:]
}

func (f field) stage() (seats []Seat) {
	given := f.mapping(keys{"require": func(f field) { seats = f.seats() }})
	if given != nil && given["require"] == 0 {
		f.reject("each stage looks like {require: [{role: finance}]}")
	}
	return seats
}

func (f field) escalation() (e Escalation) {
	given := f.mapping(keys{
		"after": func(f field) { e.After = f.duration() },
		"to": func(f field) {
			if e.To = f.role(); e.To == RequesterRole {
				f.reject("%q would let anyone approve their own request by waiting", e.To)
			}
		},
	})
	if given != nil && (given["after"] == 0 || given["to"] == 0) {
		f.reject("needs both keys, as in {after: 15m, to: director}")
	}
	return e
}

// checkStages refuses stages and escalation that the rule's other keys leave no use for.
func (f field) checkStages(rule *Rule, given map[string]int) {
	if given["stages"] != 0 && given["require"] != 0 {
		f.fail(given["stages"], "stages: this takes the place of `require`; remove one of the two")
	}
	if within := cmp.Or(rule.DecideWithin, DefaultDeadline); rule.Escalate.After >= within {
		f.fail(given["escalate"], "escalate: a request expires after %s, so it would never escalate after %s; set a longer `decide_within`",
			FormatDuration(within), FormatDuration(rule.Escalate.After))
	}
}

// checkInherited makes the checks that need the seats which a rule takes from the default.
func (r *reader) checkInherited(rule *Rule) {
	if rule.Remember != nil && len(rule.LaterStages) > 0 {
		r.fail(rule.Line, "remember: a call under a rule with stages is approved by itself; remove `remember`, or give the rule a `require`")
	}
	if rule.Escalate.To != "" && slices.Equal(rule.Seats(), []Seat{{Role: RequesterRole, Count: 1}}) {
		r.fail(rule.Line, "escalate: nobody can take the place of the %s, and this rule asks for nobody else", RequesterRole)
	}
}

func formatStages(stages [][]Seat) string { return joined(stages, ", then ", formatSeats) }
