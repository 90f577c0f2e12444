package lifecycle_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestDeadlinesComeFromTheCallThenTheRuleThenTheDefault(t *testing.T) {
	d := desk.Open(t, "rules:\n  - {name: timed, tool: timed, decide_within: 30m, use_within: 10m, "+desk.ByLead+"}\n  - {name: rest, "+desk.ByLead+"}")
	for name, c := range map[string]struct {
		call             string
		toDecide, toUse  time.Duration
		keepsTheDeadline bool
	}{
		"defaults":        {call: desk.RefundOf(1), toDecide: 5 * time.Minute, toUse: 5 * time.Minute},
		"operation key":   {call: desk.RefundOf(1, desk.AsStep), toDecide: 24 * time.Hour, toUse: 24 * time.Hour},
		"rule":            {call: `{"tool":"timed",` + desk.AsStep + `}`, toDecide: 30 * time.Minute, toUse: 10 * time.Minute},
		"the longest ttl": {call: `{"tool":"timed","ttl_seconds":2592000}`, toDecide: 30 * 24 * time.Hour, toUse: 10 * time.Minute},
		"a short ttl":     {call: `{"tool":"timed","ttl_seconds":120}`, toDecide: 2 * time.Minute, keepsTheDeadline: true},
	} {
		d.Run(name, func(t *testing.T, d desk.Desk) {
			pending := d.Agent.Ask(c.call).Want(http.StatusCreated).Approval()
			require.Equal(t, c.toDecide, pending.ExpiresAt.Sub(pending.RequestedAt))
			granted := d.Lead.Approve(pending.ApprovalID)
			if c.keepsTheDeadline {
				require.Equal(t, pending.ExpiresAt, granted.ExpiresAt)
			} else {
				require.Equal(t, c.toUse, granted.ExpiresAt.Sub(granted.DecidedAt))
			}
		})
	}
}

func TestNothingOutlivesItsDeadline(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", decide_within: 30m, use_within: 10m"))
	undecided, unused, unwatched := d.Agent.Open(desk.RefundOf(1)), d.Granted(desk.RefundOf(2)), d.Agent.Open(desk.RefundOf(3))
	used := d.Granted(desk.RefundOf(4))
	d.Advance(8 * time.Minute)
	d.Agent.Consume(desk.RefundOf(4)).Released()

	d.Advance(2 * time.Minute)
	d.Agent.Consume(desk.RefundOf(2)).Refused(client.CodeExpired)
	d.WantStatus(unused, client.StatusExpired)
	require.Equal(t, undecided, d.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending).ApprovalID)

	d.Advance(20 * time.Minute)
	d.Lead.Decide(undecided, client.Approve, "").Problem(http.StatusConflict, client.CodeApprovalDecided)
	require.Equal(t, client.CodeExpired, d.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending).Previous.Code)
	require.NoError(t, d.Lifecycle.Sweep(t.Context()))
	for _, id := range []string{undecided, unwatched} {
		require.Equal(t, []string{"tool_call_require_approval", "approval_expired"}, d.EventTypes(id))
	}
	d.WantStatus(used, client.StatusConsumed)
}

func TestASweepNeverUndoesARelease(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	const calls = 12
	for i := range calls {
		d.Granted(desk.RefundOf(i))
	}
	replies := desk.InBackground(calls, func(i int) portaltest.Reply { return d.Agent.Consume(desk.RefundOf(i)) })
	d.Advance(5 * time.Minute)
	require.NoError(t, d.Lifecycle.Sweep(t.Context()))
	counts := desk.Tallied(replies())
	require.Equal(t, calls, counts["200"]+counts["expired"])
	require.Equal(t, counts["200"], d.Count("approvals WHERE status = 'consumed'"))
	require.Equal(t, counts["expired"], d.Count("events WHERE type = 'approval_expired'"))
}
