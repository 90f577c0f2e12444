package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAnApproverWhoLosesTheRoleVoidsOnlyResumeTimeGrants(t *testing.T) {
	t.Parallel()
	for name, revoke := range map[string]func(d desk.Desk){
		"mapping removed": func(d desk.Desk) {
			d.Admin.Do(http.MethodDelete, "/api/v1/role-mappings/"+d.MapGroup("lead", "lead"), "").Want(http.StatusNoContent)
		},
		"suspended": func(d desk.Desk) {
			var id string
			require.NoError(d.T, d.SQL.Pool().QueryRow(d.T.Context(), "SELECT id FROM people").Scan(&id))
			require.NoError(d.T, d.People.SetSuspended(d.T.Context(), identity.CommandLine, id, true))
		},
		"group removed at the provider": func(d desk.Desk) {
			d.Provider.SetGroups("lee")
			d.Advance(desk.PastMaxAge)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := desk.Open(t, desk.BothAuthorities)
			id, pending := d.Granted(desk.RefundOf(100)), d.Agent.Open(desk.RefundOf(200))
			d.Granted(`{"tool":"recorded"}`)
			revoke(d)
			require.Contains(t, d.Agent.Consume(desk.RefundOf(100)).Refused(client.CodeAuthorityRevoked).Detail, d.Lead.Email)
			d.WantStale(id, client.CodeAuthorityRevoked)
			d.Agent.Consume(`{"tool":"recorded"}`).Released()
			require.Contains(t, []int{http.StatusUnauthorized, http.StatusForbidden}, d.Lead.Decide(pending, client.Approve, "").Status)
			d.WantStatus(pending, client.StatusPending)
		})
	}
}

func TestGroupsThatCannotBeConfirmedSpendNothing(t *testing.T) {
	d := desk.Open(t, desk.BothAuthorities)
	unverified := func(call, pending string) {
		t.Helper()
		d.Advance(desk.PastMaxAge)
		require.True(t, d.Agent.Check(call).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified).Retryable)
		d.Lead.Decide(pending, client.Approve, "").Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
	}
	pending := d.Agent.Open(desk.RefundOf(3))
	d.Granted(desk.RefundOf(1))
	d.Granted(desk.RefundOf(2))
	d.Granted(`{"tool":"recorded"}`)

	d.Provider.SetBehaviour(idp.Behaviour{Down: true})
	unverified(desk.RefundOf(1), pending)
	d.Agent.Consume(`{"tool":"recorded"}`).Released()
	d.Provider.SetBehaviour(idp.Behaviour{})
	d.Advance(time.Minute)
	d.Agent.Consume(desk.RefundOf(1)).Released()

	d.Provider.RevokeRefreshTokens("lee")
	d.Advance(desk.PastMaxAge)
	d.Agent.Check(desk.RefundOf(2)).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
	d.Lead.Decide(pending, client.Approve, "").Want(http.StatusUnauthorized)
	d.Lead = d.Person("lee", "lead")
	d.Agent.Consume(desk.RefundOf(2)).Released()
	require.Empty(t, d.WantStatus(pending, client.StatusPending).Decisions)
}

func TestASessionOutlivesAnOutageOfTheProviderButNotItsRefusal(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: lead}], decide_within: 1h"))
	path := "/api/v1/approvals/" + d.Agent.Open(desk.RefundOf(1))
	lou := d.Approver("lou", "lead")
	d.AwaitJobs()

	d.Provider.SetBehaviour(idp.Behaviour{Down: true})
	d.Advance(desk.PastMaxAge)
	d.Lead.Get(path).Want(http.StatusOK)

	d.Provider.SetBehaviour(idp.Behaviour{})
	d.Provider.RevokeRefreshTokens("lee")
	// The request that brings the refusal to light reads nothing either.
	d.Lead.Get(path).Want(http.StatusNotFound)
	d.Lead.Get(path).Want(http.StatusUnauthorized)
	require.Equal(t, 1, d.Count("events WHERE type = 'person_signed_out' AND actor_name = 'sign-in provider'"))
	lou.Get(path).Want(http.StatusOK)
	d.Person("lee", "lead").Get(path).Want(http.StatusOK)
}

func TestOnlyApproversWhoStillHoldTheirRoleMakeTheQuorum(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance+", use_within: 1h"))
	lou, fin := d.Approver("lou", "lead"), d.Approver("fin", "finance")
	spare, short := d.Agent.Open(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2))
	d.Lead.Approve(spare)
	lou.Approve(spare)
	fin.Approve(spare)
	lou.Approve(short)

	d.Person("lou")
	require.Equal(t, client.StatusPending, fin.Approve(short).Status)
	require.Equal(t, client.StatusGranted, d.Lead.Approve(short).Status)
	d.Advance(desk.PastMaxAge)
	d.Agent.Consume(desk.RefundOf(1)).Released()
}

func TestAnAddressIsConfirmedWithTheProviderAsAGroupIs(t *testing.T) {
	for name, c := range map[string]struct{ seat, members string }{
		"a role by address": {"finance", desk.InRun},
		"the requester":     {"requester", desk.ForDana},
	} {
		t.Run(name, func(t *testing.T) {
			d := desk.Open(t, desk.RefundRule("require: [{role: "+c.seat+"}], decide_within: 1h, use_within: 1h"))
			_, err := d.People.AddMapping(t.Context(), identity.CommandLine, identity.Mapping{Role: "finance", Email: "dana@example.com"})
			require.NoError(t, err)
			call := func(amount int) string { return desk.RefundOf(amount, c.members) }
			dana := d.Person("dana")
			byToken := d.Nobody()
			byToken.Bearer = portaltest.Decode[client.IssuedToken](dana.Post("/api/v1/tokens", `{"name":"t"}`).Want(http.StatusCreated)).Token
			granted, pending := d.Agent.Open(call(1)), d.Agent.Open(call(2))
			d.Advance(desk.PastMaxAge)
			byToken.Approval(pending)
			d.Advance(desk.PastMaxAge)
			dana.Approve(granted)

			d.Provider.RevokeRefreshTokens("dana")
			d.Advance(desk.PastMaxAge)
			d.Agent.Consume(call(1)).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
			dana.Decide(pending, client.Approve, "").Want(http.StatusUnauthorized)
			byToken.Get("/api/v1/approvals/" + pending).Want(http.StatusNotFound)
			require.Empty(t, desk.ListedFor(byToken, ""))

			d.Person("dana")
			d.Agent.Consume(call(1)).Released()
		})
	}
}
