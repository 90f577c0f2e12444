package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestALostDatabaseIsNeverARelease(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead)+"  - {name: reads, tool: read, effect: allow}")
	proxy := pgtest.Proxy(t, d.Settings.DatabaseURL)
	replica := d.Replica(func(s *app.Settings) { s.DatabaseURL = proxy.URL() })
	agent, lead := d.Agent.At(replica.Address), d.Lead.At(replica.Address)
	granted, pending := d.Granted(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2))
	agent.Check(`{"tool":"read"}`).Released()

	proxy.Cut()
	for _, reply := range []portaltest.Reply{
		agent.Check(`{"tool":"read"}`), agent.Consume(desk.RefundOf(1)), agent.Ask(desk.RefundOf(3)), agent.Get("/api/v1/approvals/" + granted),
		lead.Decide(pending, client.Approve, ""),
	} {
		require.True(t, reply.Problem(http.StatusServiceUnavailable, client.CodeUnavailable).Retryable)
		require.NotContains(t, reply.Body, "127.0.0.1")
	}

	proxy.Restore()
	d.Eventually("the portal recovers", func() bool { return agent.Consume(desk.RefundOf(1)).Status == http.StatusOK })
	d.WantStatus(pending, client.StatusPending)
}

func TestAChangeWhoseEventCannotBeWrittenDoesNotHappen(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead)+"  - {name: reads, tool: read, effect: allow}")
	granted, pending := d.Granted(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2))
	_, err := d.SQL.Pool().Exec(t.Context(), "ALTER TABLE events ADD CHECK (type = '') NOT VALID")
	require.NoError(t, err)
	for _, reply := range []portaltest.Reply{
		d.Agent.Check(`{"tool":"read"}`), d.Agent.Consume(desk.RefundOf(1)), d.Agent.Check(desk.RefundOf(3)),
		d.Lead.Decide(pending, client.Approve, ""), desk.CancelAs(d.Agent, granted),
	} {
		reply.Problem(http.StatusServiceUnavailable, client.CodeUnavailable)
	}
	require.Zero(t, d.Count("executions"))
	require.Equal(t, 2, d.Count("approvals"))
	d.WantStatus(granted, client.StatusGranted)
	require.Empty(t, d.WantStatus(pending, client.StatusPending).Decisions)
}

func TestAClientHasOnlySoManyPendingRequests(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead), func(s *app.Settings) { s.MaxPending = 3 })
	first := d.Agent.Open(desk.RefundOf(100))
	replies := desk.InBackground(12, func(i int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(i)) })()
	require.Equal(t, map[string]int{"pending": 2, "too_many_pending": 10}, desk.Tallied(replies))
	require.Contains(t, d.Agent.Ask(desk.RefundOf(200)).Problem(http.StatusTooManyRequests, client.CodeTooManyPending).Detail, "3 pending")
	require.Equal(t, 3, d.Count("events WHERE type = 'tool_call_require_approval'"))

	d.Agent.Check(desk.RefundOf(100)).Refused(client.CodePending)
	d.Client("other").Open(desk.RefundOf(200))
	d.Lead.Approve(first)
	d.Agent.Open(desk.RefundOf(200))
}
