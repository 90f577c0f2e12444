package approval_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func upTo(total string) approval.Caps {
	return approval.Caps{MaxTotal: &approval.Total{Pointer: "/n", Value: decimal.RequireFromString(total)}}
}

func TestPrepareNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	type attempt = approval.Attempt
	call, members, bounds := func() approval.Request { return single("{}") },
		func() approval.Request { return batch(upTo("10"), `{"n":1}`, `{"n":2}`) },
		func() approval.Request { return scope(upTo("10"), map[string][]action.JSON{"/id": {"1"}}) }
	long := strings.Repeat("x", approval.MaxNameBytes+1)
	for i, tc := range []struct {
		valid     func() approval.Request
		makeStale func(*attempt)
		want      string
	}{
		{call, func(a *attempt) { a.Tool = " " }, "tool is required"},
		{call, func(a *attempt) { a.Tool = long }, "tool is 513 bytes"},
		{call, func(a *attempt) { a.ToolVersion = "\x00" }, "tool_version holds a NUL"},
		{call, func(a *attempt) { a.Arguments = "[]" }, "arguments must be"},
		{call, func(a *attempt) { a.Preconditions = "1" }, "preconditions must be"},
		{call, func(a *attempt) { a.RunID = long }, "run_id is"},
		{call, func(a *attempt) { a.AttemptID = "\xff" }, "Attempt-Id holds"},
		{call, func(a *attempt) { a.Prompt = "\x00" }, "prompt holds"},
		{call, func(a *attempt) { a.OperationKey = "k" }, "needs a run_id"},
		{call, func(a *attempt) { a.ActionID = "a" }, "needs the approval_id"},
		{call, func(a *attempt) { a.ApprovalID = "7" }, "not a UUID"},
		{call, func(a *attempt) { a.ReasonCode = "a:b" }, "reason_code"},
		{call, func(a *attempt) { a.Evidence = []approval.Evidence{{URL: "javascript:void(0)"}} }, "evidence[0].url"},
		{call, func(a *attempt) { a.Evidence = make([]approval.Evidence, approval.MaxEvidence+1) }, "101 items"},
		{call, func(a *attempt) { a.Kind = "all" }, "kind must be"},
		{call, func(a *attempt) { a.Members = members().Members }, "members needs"},
		{call, func(a *attempt) { a.Scope = bounds().Scope }, "go together"},
		{call, func(a *attempt) { a.Caps = upTo("10") }, "batch or a scope"},
		{members, func(a *attempt) { a.Tool = "pay" }, "of its own"},
		{members, func(a *attempt) { a.Members = nil }, "0 entries"},
		{members, func(a *attempt) { a.Members = make([]approval.Member, approval.MaxMembers+1) }, "1001 entries"},
		{members, func(a *attempt) { a.Members[1].ActionID = "a" }, "members[1].action_id"},
		{members, func(a *attempt) { a.Members[1].Tool = "" }, "members[1].tool"},
		{members, func(a *attempt) { a.Members[1].Arguments = `{"n":-1}` }, "members[1].arguments has no amount"},
		{members, func(a *attempt) { a.Members[1].Arguments = `{"n":"1"}` }, "members[1].arguments has no amount"},
		{members, func(a *attempt) { a.Members[1].Arguments = `{"N":9000,"n":1}` }, "letter case"},
		{bounds, func(a *attempt) { a.Scope = nil }, "go together"},
		{bounds, func(a *attempt) { a.Caps = approval.Caps{} }, "must be bounded"},
		{bounds, func(a *attempt) { a.Caps = approval.Caps{MaxCount: -1} }, "max_count"},
		{bounds, func(a *attempt) { a.Caps.MaxCount = math.MaxInt32 + 1 }, "max_count"},
		{bounds, func(a *attempt) { a.Caps = upTo("0") }, "above zero"},
		{bounds, func(a *attempt) { a.Caps.MaxTotal.Pointer = "n" }, "max_total.pointer"},
		{bounds, func(a *attempt) { a.Scope.Tools = nil }, "scope.tools takes"},
		{bounds, func(a *attempt) { a.Scope.Tools = []string{" "} }, "empty name"},
		{bounds, func(a *attempt) { a.Scope.Targets["id"] = []action.JSON{"1"} }, "JSON pointer"},
		{bounds, func(a *attempt) { a.Scope.Targets["/id"] = nil }, "one or more values"},
		{bounds, func(a *attempt) { a.Scope.Targets["/id"] = []action.JSON{""} }, "none of them null"},
	} {
		prepared(t, tc.valid())
		broken := &attempt{Request: tc.valid()}
		tc.makeStale(broken)
		err := broken.Prepare()
		assert.True(t, problem.Is(err, problem.Invalid), "case %d, %s", i, tc.want)
		assert.ErrorContains(t, err, tc.want)
	}
}

func TestPrepareFillsInDefaults(t *testing.T) {
	t.Parallel()
	got := prepared(t, approval.Request{Call: approval.Call{Tool: "pay", Preconditions: "{}"}, TTL: 30 * 24 * time.Hour})
	assert.Equal(t, approval.Single, got.Kind)
	assert.Equal(t, "desk", got.ClientProfile)
	assert.Equal(t, approval.Call{Tool: "pay", Arguments: "{}", Hash: action.OperationHash("desk", "pay", "{}")}, got.Call)
}

func TestBatchesAndScopesAreKnownByTheirContent(t *testing.T) {
	t.Parallel()
	hash := func(request approval.Request) string { return prepared(t, request).Hash }
	ids := func(values ...action.JSON) map[string][]action.JSON { return map[string][]action.JSON{"/id": values} }
	const one, two = `{"n":1}`, `{"n":2}`
	reversed := batch(upTo("10.0"), one, two)
	slices.Reverse(reversed.Members)
	assert.Equal(t, hash(batch(upTo("10"), one, two)), hash(reversed))
	assert.Equal(t, hash(scope(upTo("10"), ids("1", "2"))), hash(scope(upTo("1e1"), ids("2", "1", "2"))))

	seen := map[string]bool{}
	for i, request := range []approval.Request{
		batch(upTo("10"), one, two), batch(upTo("10"), two, one), batch(upTo("11"), one, two), batch(upTo("10"), one),
		batch(approval.Caps{MaxCount: 10}, one, two), scope(upTo("10"), nil), scope(upTo("10"), ids("1", "2")),
		scope(upTo("10"), ids("12")), scope(upTo("10"), ids(`"12"`)), scope(upTo("11"), ids("12")),
	} {
		assert.False(t, seen[hash(request)], i)
		seen[hash(request)] = true
	}
}
