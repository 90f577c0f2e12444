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

func TestAnOperationKeyFindsItsApprovalInAnyState(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	call := desk.RefundOf(100, desk.AsStep, desk.Unpaid, `"ttl_seconds":60`)
	for name, c := range map[string]struct {
		reach     func(d desk.Desk, id string)
		code      client.Code
		renewable bool
	}{
		"consumed": {func(d desk.Desk, id string) {
			d.Lead.Approve(id)
			desk.ReportAs(d.Agent, d.Agent.Consume(call).Released().ExecutionID, client.Failed).Want(http.StatusOK)
		}, client.CodeAlreadyConsumed, false},
		"denied": {func(d desk.Desk, id string) {
			d.Lead.Decide(id, client.Deny, "").Want(http.StatusOK)
			desk.LiftAs(d.Lead, id).Want(http.StatusOK)
		}, client.CodeDenied, false},
		"canceled": {func(d desk.Desk, id string) { desk.CancelAs(d.Agent, id).Want(http.StatusOK) }, client.CodeCanceled, false},
		"expired":  {func(d desk.Desk, _ string) { d.Advance(time.Minute) }, client.CodeExpired, true},
		"stale": {func(d desk.Desk, _ string) {
			d.Agent.Check(desk.Amended(call, desk.Paid)).Refused(client.CodePreconditionChanged)
		}, client.CodePreconditionChanged, true},
	} {
		d.Run(name, func(t *testing.T, d desk.Desk) {
			id := d.Agent.Open(call)
			c.reach(d, id)
			recalled := d.Agent.Ask(call).Want(http.StatusOK).Approval()
			require.Equal(t, id, recalled.ApprovalID)
			require.Equal(t, client.Status(name), recalled.Status)
			require.Equal(t, id, d.Agent.Check(call).Refused(c.code).ApprovalID)
			d.Agent.Consume(desk.Amended(call, `"renew":true`)).Refused(c.code)

			renewed := d.Agent.Ask(desk.Amended(call, `"renew":true`))
			if !c.renewable {
				require.Equal(t, id, renewed.Want(http.StatusOK).Approval().ApprovalID)
				d.Agent.Check(desk.Amended(call, `"renew":true`)).Refused(c.code)
				return
			}
			require.Equal(t, id, renewed.Want(http.StatusCreated).Approval().Replaces)
			d.Lead.Approve(renewed.Approval().ApprovalID)
			d.Agent.Consume(desk.Amended(call, desk.Naming(id))).Refused(c.code)
			require.Equal(t, renewed.Approval().ApprovalID, d.Agent.Check(call).Released().ApprovalID)
		})
	}
}

func TestAnOperationKeyNamesOneCall(t *testing.T) {
	d := desk.Open(t, "rules:\n  - {name: small, when: arguments.amount < 10, effect: allow}\n  - {name: rest, allow_scope: true, "+desk.ByLead+"}")
	d.Run("with an approval", func(t *testing.T, d desk.Desk) {
		id := d.Granted(desk.RefundOf(100, desk.AsStep))
		for _, other := range []string{desk.RefundOf(200, desk.AsStep), desk.RefundOf(100, desk.AsStep, `"prompt":"Other"`), desk.RefundOf(200, desk.AsStep, `"renew":true`)} {
			d.Agent.Ask(other).Problem(http.StatusConflict, client.CodeApprovalConflict)
		}
		require.Equal(t, []string{"/arguments/amount"}, d.Agent.Check(desk.RefundOf(1, desk.AsStep)).Refused(client.CodeActionChanged).Changed)
		d.Agent.Consume(desk.RefundOf(200, desk.AsStep)).Refused(client.CodeActionChanged)
		d.WantStatus(id, client.StatusGranted)
		d.Agent.Open(desk.RefundOf(200, desk.AsStep, `"run_id":"run_2"`))
	})
	d.Run("allowed by a rule", func(_ *testing.T, d desk.Desk) {
		d.Agent.Check(desk.RefundOf(1, desk.AsStep)).Released()
		d.Agent.Check(desk.RefundOf(1, desk.AsStep)).Refused(client.CodeAlreadyConsumed)
		d.Agent.Check(desk.RefundOf(2, desk.AsStep)).Refused(client.CodeActionChanged)
	})
	d.Run("raced for by different calls", func(t *testing.T, d desk.Desk) {
		replies := desk.InBackground(9, func(i int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(i, desk.AsStep)) })()
		require.Equal(t, map[string]int{"200": 1, "action_changed": 8}, desk.Tallied(replies))
	})
	const scope = `{"kind":"scope","run_id":"run_1","scope":{"tools":["refund"],"max_count":5}}`
	d.Run("spent under a scope", func(_ *testing.T, d desk.Desk) {
		under := desk.Naming(d.Granted(scope))
		d.Agent.Consume(desk.RefundOf(100, desk.AsStep, under)).Released()
		d.Agent.Consume(desk.RefundOf(200, desk.AsStep, under)).Refused(client.CodeActionChanged)
		d.Agent.Check(desk.RefundOf(100, desk.AsStep)).Refused(client.CodeAlreadyConsumed)
	})
	d.Run("settled before a scope is named", func(_ *testing.T, d desk.Desk) {
		under := desk.Naming(d.Granted(scope))
		d.Released(desk.RefundOf(100, desk.AsStep))
		d.Agent.Consume(desk.RefundOf(100, desk.AsStep, under)).Refused(client.CodeAlreadyConsumed)
		second := desk.RefundOf(200, desk.InRun, `"operation_key":"second"`)
		desk.CancelAs(d.Lead, d.Agent.Open(second)).Want(http.StatusOK)
		d.Agent.Consume(desk.Amended(second, under)).Refused(client.CodeCanceled)
	})
	d.Run("held by the scope itself", func(_ *testing.T, d desk.Desk) {
		under := desk.Naming(d.Granted(desk.Amended(scope, desk.AsStep)))
		d.Agent.Consume(desk.RefundOf(100, desk.AsStep, under)).Released()
		d.Agent.Consume(desk.RefundOf(200, desk.AsStep, under)).Released()
	})
}

func TestARestartedWorkerFindsItsDecisionAndCheckpoint(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	const metadata = `{"z":1.50,"a":["\u00e9<",9007199254740993,1E2,null,"\u0000"]}`
	call := `{"tool":"refund",` + desk.AsStep + `,"metadata":` + metadata + `}`
	id := d.Agent.Open(call)
	require.NoError(t, d.Stop())

	second := d.Replica()
	d.Lead.At(second.Address).Approve(id)
	require.NoError(t, second.Stop())

	worker := d.Agent.At(d.Replica().Address)
	found := worker.Ask(desk.Amended(call, `"metadata":"newer"`)).Want(http.StatusOK).Approval()
	require.Equal(t, client.StatusGranted, found.Status)
	require.Equal(t, metadata, string(found.Metadata))
	require.Equal(t, id, worker.Consume(call).Released().ApprovalID)
	worker.Consume(call).Refused(client.CodeAlreadyConsumed)
}
