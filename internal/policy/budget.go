package policy

import (
	"errors"

	"cel.dev/cel-go/interpreter"
)

// Cost is counted in units of about one operation.
const (
	// costLimit is the most that the conditions and the title of one call may cost.
	costLimit = 1_000_000
	// costPerMember is what each further call of a request adds to its budget. It is enough for a few hundred
	// ordinary conditions, so only a batch of costly members runs out.
	costPerMember = 10_000
)

var errOverBudget = errors.New("the conditions passed their cost limit for one request")

// Budget counts what a policy has cost on one request, so that the members of a batch share one limit.
// The zero value is a full budget. It is not safe for concurrent use.
type Budget struct{ spent int64 }

// spend reports whether work of this cost may be done. After one refusal it refuses everything.
func (b *Budget) spend(cost int64) bool {
	b.spent += min(cost, costLimit+1)
	return !b.exceeded()
}

func (b *Budget) exceeded() bool { return b.spent > costLimit }

// startCall adds a member's allowance. The budget never grows past costLimit, so a call that passes in a batch
// also passes by itself, when it is released.
func (b *Budget) startCall() {
	if !b.exceeded() {
		b.spent = max(0, b.spent-costPerMember)
	}
}

// evaluationVariable lets a step of an expression find its evaluation. CEL's syntax cannot spell the name.
const evaluationVariable = "@evaluation"

func evaluationOf(frame *interpreter.ExecutionFrame) *evaluation {
	run, _ := frame.ResolveName(evaluationVariable)
	return run.(*evaluation)
}
