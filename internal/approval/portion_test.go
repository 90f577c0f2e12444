package approval

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
)

func grantedWith(t *testing.T, request Request) *Approval {
	t.Helper()
	attempt := Attempt{Request: request}
	require.NoError(t, attempt.Prepare())
	a := Open("approval", attempt.Request, Requirement{}, time.Time{})
	a.grant(time.Time{})
	return a
}

// draw spends a portion, if there is one, without the judge's other conditions.
func draw(t *testing.T, a *Approval, actionID string, call Call) *Refusal {
	t.Helper()
	attempt := &Attempt{Request: Request{Call: call}}
	require.NoError(t, attempt.Prepare())
	attempt.ActionID = actionID
	part, refusal := a.portionFor(attempt, nil)
	if refusal == nil {
		refusal = a.exhausted(part, false)
	}
	if refusal == nil {
		a.spend(part, time.Time{})
	}
	return refusal
}

func TestCapsAgreeWithCountingInCents(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 600 {
		centsLeft, maxCount := 1+random.Int64N(150), random.IntN(8)
		request := Request{Kind: Scoped, Scope: &Scope{Tools: []string{"pay"}}}
		cents, calls := make([]int64, 8), make([]Member, 8)
		for i := range calls {
			cents[i] = random.Int64N(4) * random.Int64N(15)
			calls[i] = Member{ActionID: fmt.Sprint(i), Call: Call{Tool: "pay", Arguments: action.JSON(fmt.Sprintf(`{"n":0.%02d}`, cents[i]))}}
		}
		if round%2 == 0 {
			request = Request{Kind: Batch, Members: calls}
		}
		request.Caps = Caps{MaxCount: maxCount, MaxTotal: &Total{"/n", decimal.New(centsLeft, -2)}}
		a, released, spent := grantedWith(t, request), 0, false
		for i, call := range calls {
			refusal := draw(t, a, call.ActionID, call.Call)
			if spent || cents[i] > centsLeft {
				require.NotNil(t, refusal, "round %d", round)
				require.Equal(t, LimitExceeded, refusal.Code)
			} else {
				require.Nil(t, refusal, "round %d", round)
				centsLeft, released = centsLeft-cents[i], released+1
				spent = released == maxCount || a.Kind == Batch && released == len(calls) || a.Kind == Scoped && centsLeft == 0
			}
			require.Equal(t, decimal.New(centsLeft, -2).String(), a.RemainingTotal().String())
			require.Equal(t, released, a.Used.Count)
			require.Equal(t, spent, a.Status == Consumed, "round %d", round)
		}
	}
}

func TestATotalNeitherRoundsNorTakesADoubtfulAmount(t *testing.T) {
	t.Parallel()
	a := grantedWith(t, Request{Kind: Scoped, Scope: &Scope{Tools: []string{"pay"}}, Caps: Caps{MaxTotal: &Total{"/n", decimal.NewFromInt(1 << 53)}}})
	for code, all := range map[string][]action.JSON{
		string(OutOfScope):    {`{}`, `{"n":-1}`, `{"n":"1"}`, `{"n":null}`, `{"n":[1]}`, `{"N":1}`, `{"N":9,"n":1}`, `{"n":1e999999999}`, `{"n":1e-999999999}`},
		string(LimitExceeded): {`{"n":9007199254740993}`, `{"n":9007199254740992.000000000000000001}`, `{"n":1e400}`},
	} {
		for _, arguments := range all {
			if refusal := draw(t, a, "", Call{Tool: "pay", Arguments: arguments}); assert.NotNil(t, refusal, arguments) {
				assert.Equal(t, code, string(refusal.Code), arguments)
			}
		}
	}
	assert.Nil(t, draw(t, a, "", Call{Tool: "pay", Arguments: `{"n":9007199254740992}`}))
	assert.Equal(t, Consumed, a.Status)
}
