package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestWhatEachOutcomeLeavesOpen(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	call := desk.RefundOf(100, `"idempotency_key":"k"`)
	for status, c := range map[client.ExecutionStatus]struct{ sameKey, otherKey client.Code }{
		client.Unreported:   {client.CodeAlreadyConsumed, client.CodePending},
		client.Succeeded:    {client.CodeAlreadyConsumed, client.CodePending},
		client.Failed:       {client.CodePending, client.CodePending},
		client.NotSubmitted: {client.CodePending, client.CodePending},
		client.InFlight:     {client.CodeAlreadyConsumed, client.CodeOutcomeUnknown},
		client.Unknown:      {client.CodeAlreadyConsumed, client.CodeOutcomeUnknown},
	} {
		d.Run(string(status), func(t *testing.T, d desk.Desk) {
			release := d.Released(call)
			require.Equal(t, "k", release.IdempotencyKey)
			if status != client.Unreported {
				desk.ReportAs(d.Agent, release.ExecutionID, status).Want(http.StatusOK)
				desk.ReportAs(d.Agent, release.ExecutionID, status).Want(http.StatusOK)
			}
			require.Equal(t, status, d.WantStatus(release.ApprovalID, client.StatusConsumed).Executions[0].Status)
			d.Agent.Consume(call).Refused(client.CodeAlreadyConsumed)
			d.Agent.Check(call).Refused(c.sameKey)
			d.Agent.Check(desk.RefundOf(100, desk.InRun, desk.ForDana)).Refused(c.otherKey)
		})
	}
}

func TestAnOutcomeNotReportedInTimeBlocksTheCallUntilItIsSettled(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", report_within: 1m"))
	release := d.Released(desk.RefundOf(100, desk.ForDana))
	d.Granted(desk.RefundOf(100, desk.InRun))
	d.Advance(time.Minute)
	require.Equal(t, release.ExecutionID, d.Agent.Consume(desk.RefundOf(100, desk.InRun)).Refused(client.CodeOutcomeUnknown).ExecutionID)
	require.Equal(t, client.Unknown, d.Agent.Approval(release.ApprovalID).Executions[0].Status)

	desk.ReportAs(d.Approver("dana", "lead"), release.ExecutionID, client.Failed).Problem(http.StatusForbidden, client.CodeNotEligible)
	desk.ReportAs(d.Agent, release.ExecutionID, client.Unreported).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	desk.ReportAs(d.Lead, release.ExecutionID, client.Failed).Want(http.StatusOK)
	desk.ReportAs(d.Agent, release.ExecutionID, client.Succeeded).Problem(http.StatusConflict, client.CodeConflict)
	require.Equal(t, 2, d.Count("events WHERE type = 'execution_reported'"))
	d.Agent.Consume(desk.RefundOf(100, desk.InRun)).Released()
}

func TestALostReplyCanBeFetchedAgain(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	call := desk.RefundOf(100, desk.InRun, desk.Unpaid)
	for name, c := range map[string]struct {
		then func(d desk.Desk, release client.Verdict)
		code client.Code
	}{
		"not once reported":         {func(d desk.Desk, r client.Verdict) { desk.ReportAs(d.Agent, r.ExecutionID, client.Failed) }, client.CodeAlreadyConsumed},
		"not after a minute":        {func(d desk.Desk, _ client.Verdict) { d.Advance(61 * time.Second) }, client.CodeAlreadyConsumed},
		"not in a canceled run":     {func(d desk.Desk, _ client.Verdict) { desk.CancelRunAs(d.Agent, "run_1") }, client.CodeCanceled},
		"not past a denial":         {func(d desk.Desk, _ client.Verdict) { d.Denied(desk.RefundOf(100)) }, client.CodeDenied},
		"not past a new policy":     {func(d desk.Desk, _ client.Verdict) { d.Publish(desk.RefundRule(desk.ByLeadAndFinance)) }, client.CodePolicyChanged},
		"not past a role's removal": {func(d desk.Desk, _ client.Verdict) { d.Person("lee") }, client.CodeAuthorityRevoked},
	} {
		d.Run(name, func(t *testing.T, d desk.Desk) {
			d.Publish(desk.RefundRule(desk.ByLead))
			d.Person("lee", "lead")
			d.Granted(call)
			agent := d.Agent.With("Attempt-Id", "a1")
			release := agent.Check(call).Released()
			require.False(t, release.Replayed)
			release.Replayed = true
			require.Equal(t, release, agent.Check(call).Released())

			d.Agent.With("Attempt-Id", "a2").Consume(call).Refused(client.CodeAlreadyConsumed)
			agent.Consume(desk.Amended(call, desk.Paid)).Refused(client.CodePreconditionChanged)
			agent.Consume(desk.RefundOf(200, desk.InRun)).Refused(client.CodeNotApproved)
			c.then(d, release)
			agent.Check(call).Refused(c.code)
		})
	}
}

func TestRacingCopiesOfOneAttemptShareOneExecution(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead)+"  - {name: reads, tool: read, effect: allow}")
	d.Granted(desk.RefundOf(100))
	for _, call := range []string{desk.RefundOf(100), `{"tool":"read"}`} {
		replies := desk.InBackground(10, func(int) portaltest.Reply { return d.Agent.With("Attempt-Id", "a1").Check(call) })()
		require.Equal(t, map[string]int{"200": 10}, desk.Tallied(replies))
	}
	require.Equal(t, 2, d.Count("executions"))
}
