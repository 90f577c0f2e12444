package review_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const byTwoLeads = "require: [{role: lead, count: 2}]"

type people map[string]portaltest.Caller

// withInInbox names those who have the request in their inbox.
func (p people) withInInbox(id string) (names []string) {
	for name, person := range p {
		if slices.Contains(desk.ListedFor(person, "waiting_for_me=true"), id) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func unmap(d desk.Desk, role string) {
	for _, mapping := range portaltest.Decode[client.RoleMappingList](d.Admin.Get("/api/v1/role-mappings")).Items {
		if mapping.Role == role {
			require.Less(d.T, d.Admin.Do(http.MethodDelete, "/api/v1/role-mappings/"+mapping.ID, "").Status, 300)
		}
	}
}

func TestOnlyThoseWhoCanFillASeatAreAsked(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance))
	all := people{"lee": d.Lead, "lou": d.Approver("lou", "lead"), "fay": d.Approver("fay", "finance"), "bo": d.Person("bo", "lead", "finance")}
	id, other := d.Agent.Open(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2))
	require.Equal(t, []string{"bo", "fay", "lee", "lou"}, all.withInInbox(id))
	d.Lead.Approve(id)
	require.Equal(t, []string{"bo", "fay"}, all.withInInbox(id))
	all["bo"].Approve(other)
	require.Equal(t, []string{"fay", "lee", "lou"}, all.withInInbox(other), "bo can fill either seat")

	all["fay"].Approve(id)
	desk.CancelAs(d.Agent, other).Want(http.StatusOK)
	require.Zero(t, d.Count("awaited_votes"))
}

func TestAVoterIsAskedAgainForARoleThatTheRuleHasComeToNeed(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(byTwoLeads))
	d.MapGroup("finance", "finance")
	all := people{"lee": d.Lead, "bo": d.Person("bo", "lead", "finance")}
	id := d.Agent.Open(desk.RefundOf(1))
	all["bo"].Approve(id)
	d.Publish(desk.RefundRule(desk.ByLeadAndFinance))
	require.Equal(t, client.StatusPending, d.Lead.Approve(id).Status)
	require.Equal(t, []string{"bo"}, all.withInInbox(id))
	require.Equal(t, client.StatusGranted, all["bo"].Approve(id).Status)
}

func TestAVoterIsAskedAgainForARoleThatTheyHaveGained(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance))
	d.MapGroup("finance", "finance")
	all := people{"lee": d.Lead, "bo": d.Person("bo", "lead")}
	id := d.Agent.Open(desk.RefundOf(1))
	all["bo"].Approve(id)
	require.Empty(t, all.withInInbox(id))
	all["bo"] = d.Person("bo", "lead", "finance")
	require.Equal(t, []string{"bo"}, all.withInInbox(id))
	all["bo"].Approve(id)
	require.Equal(t, []string{"lee"}, all.withInInbox(id))
	require.Equal(t, 2, d.Count("events WHERE type = 'approval_rerouted'"), "each is announced")
}

func TestARequestIsGrantedWhenAVotersRoleReturns(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: ops}, {role: finance}]"))
	ops, finance := d.Approver("oli", "ops"), d.Approver("fay", "finance")
	for i, giveBack := range []func(){
		func() { d.MapGroup("ops", "ops") },
		func() { d.Person("oli", "ops") },
	} {
		id := d.Agent.Open(desk.RefundOf(i))
		ops.Approve(id)
		if i == 0 {
			unmap(d, "ops")
		} else {
			d.Person("oli")
			require.Equal(t, []string{id}, desk.ListedFor(d.Approver("omar", "ops"), "waiting_for_me=true"))
		}
		require.Equal(t, client.StatusPending, finance.Approve(id).Status)
		giveBack()
		d.WantStatus(id, client.StatusGranted)
		d.Agent.Consume(desk.RefundOf(i)).Released()
	}
	require.Equal(t, 2, d.Count("events WHERE type = 'approval_granted' AND actor_name = 'authority'"))
}

func TestAStartGrantsWhatAnEarlierVersionLeftPending(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: ops}, {role: finance}]"))
	id := d.Agent.Open(desk.RefundOf(1))
	d.Approver("oli", "ops").Approve(id)
	d.Execute(`UPDATE role_mappings SET role = 'away' WHERE role = 'ops'`)
	d.Approver("fay", "finance").Approve(id)
	d.Execute(`UPDATE role_mappings SET role = 'ops' WHERE role = 'away'`)
	d.WantStatus(id, client.StatusPending)
	d.Replica()
	d.Eventually("the request is granted", func() bool { return d.Count("approvals WHERE status = 'granted'") == 1 })
}

func TestAnInboxOfSeveralRolesPagesByDeadline(t *testing.T) {
	d := desk.Open(t, "rules:\n- {name: a, tool: a, "+desk.ByLead+"}\n- {name: b, tool: b, "+desk.ByLeadAndFinance+"}\n- {name: c, tool: c, "+desk.ByRequester+"}")
	d.MapGroup("finance", "finance")
	third, first := d.Agent.Open(`{"tool":"a","ttl_seconds":300}`), d.Agent.Open(`{"tool":"b","ttl_seconds":100}`)
	second := d.Agent.Open(`{"tool":"c","ttl_seconds":200,` + desk.ForDana + `}`)
	d.Agent.Open(`{"tool":"a",` + desk.ForDana + `}`)
	dana := d.Person("dana", "lead", "finance")
	require.Equal(t, []string{first, second}, desk.ListedFor(dana, "waiting_for_me=true&limit=2"))
	page := portaltest.Decode[client.ApprovalList](dana.Get("/api/v1/approvals?waiting_for_me=true&limit=2"))
	require.Equal(t, []string{third}, desk.ListedFor(dana, "waiting_for_me=true&limit=2&cursor="+url.QueryEscape(*page.NextCursor)))
}
