package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAnotherClientsThingsAreNotFound(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	other, call := d.Client("other"), desk.RefundOf(100, desk.AsStep)
	id, execution := d.Granted(call), d.Released(desk.RefundOf(200)).ExecutionID

	for _, reply := range []portaltest.Reply{
		other.Get("/api/v1/approvals/" + id), desk.CancelAs(other, id), desk.ReportAs(other, execution, client.Failed),
		other.Consume(desk.Amended(call, desk.Naming(id), `"client_profile":"agent"`)), other.Check(desk.Amended(call, desk.Naming(id))),
		d.Admin.Consume(desk.Amended(call, desk.Naming(id), `"client_profile":"agent"`)), other.Post("/api/v1/runs/run_1/cancel?client=agent", ""),
	} {
		reply.Problem(http.StatusNotFound, client.CodeNotFound)
	}
	other.Consume(desk.Amended(call, `"client_profile":"agent"`)).Refused(client.CodeNotApproved)
	require.Empty(t, desk.ListedFor(other, ""))
	require.Empty(t, desk.ListedFor(other, "client=agent"))

	other.Post("/api/v1/runs/run_1/cancel", "").Want(http.StatusOK)
	d.Client("agent").Consume(call).Released()
}

func TestAKeyFixedToOnePersonReachesNobodyElsesCalls(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	sams := d.Key(credential.NewKey{Client: "agent", OnBehalfOf: "sam@example.com"})
	call := desk.RefundOf(100, desk.AsStep, desk.ForDana)
	id := d.Granted(call)

	sams.Consume(call).Problem(http.StatusForbidden, client.CodeForbidden)
	for _, reply := range []portaltest.Reply{
		sams.Get("/api/v1/approvals/" + id), desk.CancelAs(sams, id), sams.Consume(desk.RefundOf(100, desk.Naming(id))), sams.Post("/api/v1/runs/run_1/cancel", ""),
	} {
		reply.Problem(http.StatusNotFound, client.CodeNotFound)
	}
	guess := sams.Check(desk.RefundOf(5, desk.AsStep))
	require.NotContains(t, guess.Body, id)
	guess.Problem(http.StatusConflict, client.CodeApprovalConflict)

	own := sams.Open(desk.RefundOf(100, `"run_id":"sams"`))
	require.Equal(t, "sam@example.com", sams.Approval(own).OnBehalfOf)
	require.Equal(t, []string{own}, desk.ListedFor(sams, ""))
	sams.Post("/api/v1/runs/sams/cancel", "").Want(http.StatusOK)
	d.WantStatus(own, client.StatusCanceled)
	d.Agent.Consume(call).Released()
}

func TestKeysNeverDecideAndPeopleNeverCall(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	id := d.Agent.Open(desk.RefundOf(100))
	for _, caller := range []portaltest.Caller{d.Agent, d.Admin, d.Person("ada", portaltest.AdminGroup), d.Approver("aud", "auditor")} {
		caller.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
		caller.Decide(id, client.Deny, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	}
	d.Lead.Approve(id)
	d.Lead.Consume(desk.RefundOf(100, desk.Naming(id))).Problem(http.StatusForbidden, client.CodeForbidden)
	d.WantStatus(id, client.StatusGranted)
}
