package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	bothAuthorities = "rules:\n  - {name: recorded, tool: recorded, authority: decision_time, use_within: 1h, " + byLead + "}\n" +
		"  - {name: refunds, decide_within: 1h, use_within: 1h, " + byLead + "}"
	pastMaxAge = 6 * time.Minute
)

func TestAnApproverWhoLosesTheRoleVoidsOnlyResumeTimeGrants(t *testing.T) {
	t.Parallel()
	for name, revoke := range map[string]func(d desk){
		"mapping removed": func(d desk) {
			d.Admin.Do(http.MethodDelete, "/api/v1/role-mappings/"+d.MapGroup("lead", "lead"), "").Want(http.StatusNoContent)
		},
		"suspended": func(d desk) {
			var id string
			require.NoError(d.t, d.SQL.Pool().QueryRow(d.t.Context(), "SELECT id FROM people").Scan(&id))
			require.NoError(d.t, d.Directory.SetSuspended(d.t.Context(), identity.CommandLine, id, true))
		},
		"group removed at the provider": func(d desk) {
			d.Provider.SetGroups("lee")
			d.Advance(pastMaxAge)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t, bothAuthorities)
			id, pending := d.granted(refundOf(100)), d.agent.Open(refundOf(200))
			d.granted(`{"tool":"recorded"}`)
			revoke(d)
			require.Contains(t, d.agent.Consume(refundOf(100)).Refused(client.CodeAuthorityRevoked).Detail, d.lead.Email)
			d.wantStale(id, client.CodeAuthorityRevoked)
			d.agent.Consume(`{"tool":"recorded"}`).Released()
			require.Contains(t, []int{http.StatusUnauthorized, http.StatusForbidden}, d.lead.Decide(pending, client.Approve, "").Status)
			d.wantStatus(pending, client.StatusPending)
		})
	}
}

func TestGroupsThatCannotBeConfirmedSpendNothing(t *testing.T) {
	d := openDesk(t, bothAuthorities)
	unverified := func(call, pending string) {
		t.Helper()
		d.Advance(pastMaxAge)
		require.True(t, d.agent.Check(call).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified).Retryable)
		d.lead.Decide(pending, client.Approve, "").Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
	}
	pending := d.agent.Open(refundOf(3))
	d.granted(refundOf(1))
	d.granted(refundOf(2))
	d.granted(`{"tool":"recorded"}`)

	d.Provider.SetBehaviour(idp.Behaviour{Down: true})
	unverified(refundOf(1), pending)
	d.agent.Consume(`{"tool":"recorded"}`).Released()
	d.Provider.SetBehaviour(idp.Behaviour{})
	d.Advance(time.Minute)
	d.agent.Consume(refundOf(1)).Released()

	d.Provider.RevokeRefreshTokens("lee")
	d.Advance(pastMaxAge)
	d.agent.Check(refundOf(2)).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
	d.lead.Decide(pending, client.Approve, "").Want(http.StatusUnauthorized)
	d.lead = d.Person("lee", "lead")
	d.agent.Consume(refundOf(2)).Released()
	require.Empty(t, d.wantStatus(pending, client.StatusPending).Decisions)
}

func TestASessionOutlivesAnOutageOfTheProviderButNotItsRefusal(t *testing.T) {
	d := openDesk(t, refundRule("require: [{role: lead}], decide_within: 1h"))
	path := "/api/v1/approvals/" + d.agent.Open(refundOf(1))
	lou := d.Approver("lou", "lead")
	d.AwaitJobs()

	d.Provider.SetBehaviour(idp.Behaviour{Down: true})
	d.Advance(pastMaxAge)
	d.lead.Get(path).Want(http.StatusOK)

	d.Provider.SetBehaviour(idp.Behaviour{})
	d.Provider.RevokeRefreshTokens("lee")
	// The request that brings the refusal to light reads nothing either.
	d.lead.Get(path).Want(http.StatusNotFound)
	d.lead.Get(path).Want(http.StatusUnauthorized)
	require.Equal(t, 1, d.Count("events WHERE type = 'person_signed_out' AND actor_name = 'sign-in provider'"))
	lou.Get(path).Want(http.StatusOK)
	d.Person("lee", "lead").Get(path).Want(http.StatusOK)
}

func TestOnlyApproversWhoStillHoldTheirRoleMakeTheQuorum(t *testing.T) {
	d := openDesk(t, refundRule(byLeadAndFinance+", use_within: 1h"))
	lou, fin := d.Approver("lou", "lead"), d.Approver("fin", "finance")
	spare, short := d.agent.Open(refundOf(1)), d.agent.Open(refundOf(2))
	d.lead.Approve(spare)
	lou.Approve(spare)
	fin.Approve(spare)
	lou.Approve(short)

	d.Person("lou")
	require.Equal(t, client.StatusPending, fin.Approve(short).Status)
	require.Equal(t, client.StatusGranted, d.lead.Approve(short).Status)
	d.Advance(pastMaxAge)
	d.agent.Consume(refundOf(1)).Released()
}

func TestAnAddressIsConfirmedWithTheProviderAsAGroupIs(t *testing.T) {
	for name, c := range map[string]struct{ seat, members string }{
		"a role by address": {"finance", inRun},
		"the requester":     {"requester", forDana},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t, refundRule("require: [{role: "+c.seat+"}], decide_within: 1h, use_within: 1h"))
			_, err := d.Directory.AddMapping(t.Context(), identity.CommandLine, identity.Mapping{Role: "finance", Email: "dana@example.com"})
			require.NoError(t, err)
			call := func(amount int) string { return refundOf(amount, c.members) }
			dana := d.Person("dana")
			byToken := d.Nobody()
			byToken.Bearer = portaltest.Decode[client.IssuedToken](dana.Post("/api/v1/tokens", `{"name":"t"}`).Want(http.StatusCreated)).Token
			granted, pending := d.agent.Open(call(1)), d.agent.Open(call(2))
			d.Advance(pastMaxAge)
			byToken.Approval(pending)
			d.Advance(pastMaxAge)
			dana.Approve(granted)

			d.Provider.RevokeRefreshTokens("dana")
			d.Advance(pastMaxAge)
			d.agent.Consume(call(1)).Problem(http.StatusServiceUnavailable, client.CodeAuthorityUnverified)
			dana.Decide(pending, client.Approve, "").Want(http.StatusUnauthorized)
			byToken.Get("/api/v1/approvals/" + pending).Want(http.StatusNotFound)
			require.Empty(t, listedFor(byToken, ""))

			d.Person("dana")
			d.agent.Consume(call(1)).Released()
		})
	}
}
