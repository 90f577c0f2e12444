package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestDeadlinesComeFromTheCallThenTheRuleThenTheDefault(t *testing.T) {
	d := openDesk(t, "rules:\n  - {name: timed, tool: timed, decide_within: 30m, use_within: 10m, "+byLead+"}\n  - {name: rest, "+byLead+"}")
	for name, c := range map[string]struct {
		call             string
		toDecide, toUse  time.Duration
		keepsTheDeadline bool
	}{
		"defaults":        {call: refundOf(1), toDecide: 5 * time.Minute, toUse: 5 * time.Minute},
		"operation key":   {call: refundOf(1, asStep), toDecide: 24 * time.Hour, toUse: 24 * time.Hour},
		"rule":            {call: `{"tool":"timed",` + asStep + `}`, toDecide: 30 * time.Minute, toUse: 10 * time.Minute},
		"the longest ttl": {call: `{"tool":"timed","ttl_seconds":2592000}`, toDecide: 30 * 24 * time.Hour, toUse: 10 * time.Minute},
		"a short ttl":     {call: `{"tool":"timed","ttl_seconds":120}`, toDecide: 2 * time.Minute, keepsTheDeadline: true},
	} {
		d.run(name, func(t *testing.T, d desk) {
			pending := d.agent.Ask(c.call).Want(http.StatusCreated).Approval()
			require.Equal(t, c.toDecide, pending.ExpiresAt.Sub(pending.RequestedAt))
			granted := d.lead.Approve(pending.ApprovalID)
			if c.keepsTheDeadline {
				require.Equal(t, pending.ExpiresAt, granted.ExpiresAt)
			} else {
				require.Equal(t, c.toUse, granted.ExpiresAt.Sub(granted.DecidedAt))
			}
		})
	}
}

func TestNothingOutlivesItsDeadline(t *testing.T) {
	d := openDesk(t, refundRule(byLead+", decide_within: 30m, use_within: 10m"))
	undecided, unused, unwatched := d.agent.Open(refundOf(1)), d.granted(refundOf(2)), d.agent.Open(refundOf(3))
	used := d.granted(refundOf(4))
	d.Advance(8 * time.Minute)
	d.agent.Consume(refundOf(4)).Released()

	d.Advance(2 * time.Minute)
	d.agent.Consume(refundOf(2)).Refused(client.CodeExpired)
	d.wantStatus(unused, client.StatusExpired)
	require.Equal(t, undecided, d.agent.Check(refundOf(1)).Refused(client.CodePending).ApprovalID)

	d.Advance(20 * time.Minute)
	d.lead.Decide(undecided, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
	require.Equal(t, client.CodeExpired, d.agent.Check(refundOf(1)).Refused(client.CodePending).Previous.Code)
	require.NoError(t, d.Lifecycle.Sweep(t.Context()))
	for _, id := range []string{undecided, unwatched} {
		require.Equal(t, []string{"tool_call_require_approval", "approval_expired"}, d.EventTypes(id))
	}
	d.wantStatus(used, client.StatusConsumed)
}

func TestASweepNeverUndoesARelease(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	const calls = 12
	for i := range calls {
		d.granted(refundOf(i))
	}
	replies := inBackground(calls, func(i int) portaltest.Reply { return d.agent.Consume(refundOf(i)) })
	d.Advance(5 * time.Minute)
	require.NoError(t, d.Lifecycle.Sweep(t.Context()))
	counts := tallied(replies())
	require.Equal(t, calls, counts["200"]+counts["expired"])
	require.Equal(t, counts["200"], d.Count("approvals WHERE status = 'consumed'"))
	require.Equal(t, counts["expired"], d.Count("events WHERE type = 'approval_expired'"))
}
