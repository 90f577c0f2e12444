package admin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func renameAs(d desk.Desk, clientID, name string, members ...string) portaltest.Reply {
	return d.Admin.Post("/api/v1/clients/"+clientID+"/rename", desk.Amended(fmt.Sprintf(`{"name":%q}`, name), members...))
}

func TestARenamedClientShedsNothing(t *testing.T) {
	d := desk.Open(t, `
limits: [{name: mail, tool: mail, max: 1, per: 24h, by: [client_profile], over: deny}]
rules:
  - {name: by-profile, tool: drop, client_profile: agent, effect: deny}
  - {name: small, tool: refund, when: arguments.amount < 5, subject: "'order'", effect: allow}
  - {name: refunds, tool: [refund, deploy], subject: "'order'", require: [{role: lead}]}
  - {name: rest, effect: allow}
`)
	const paid, mail, deploy = `{"tool":"pay","idempotency_key":"once"}`, `{"tool":"mail"}`, `{"tool":"deploy"}`
	d.Denied(desk.RefundOf(100))
	d.Agent.Check(paid).Released()
	d.Agent.Check(mail).Released()
	granted := d.Granted(deploy)
	d.Admin.Post("/api/v1/pauses", `{"reason":"Drill","client":"agent","tool":"stopped"}`).Want(http.StatusCreated)

	renaming := portaltest.Decode[client.ClientRenaming](renameAs(d, clientNamed(d, "agent").ID, " Billing ").Want(http.StatusOK))
	require.Empty(t, renaming.Effects)
	require.Equal(t, "agent", clientNamed(d, "Billing").DefaultProfile)

	d.Agent.Check(desk.RefundOf(100)).Refused(client.CodeDenied)
	d.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending)
	d.Agent.Check(`{"tool":"drop"}`).Refused(client.CodePolicyDenied)
	d.Agent.Check(`{"tool":"stopped"}`).Refused(client.CodePaused)
	d.Agent.Check(mail).Refused(client.CodeOverLimit)
	d.Agent.Check(paid).Want(http.StatusForbidden)
	require.Equal(t, "Billing", d.WantStatus(granted, client.StatusGranted).Client)
	require.Equal(t, granted, d.Agent.Consume(deploy).Released().ApprovalID)
	require.Len(t, desk.ListedFor(d.Admin, "client=billing"), 3)
	require.Len(t, desk.ListedFor(d.Admin, "client=agent"), 3)
	require.Equal(t, 1, d.Count("events WHERE type = 'client_renamed' AND payload -> 'details' ->> 'previous_name' = 'agent'"))
}

func TestARenameThatThePolicyWouldNoticeMustBeAccepted(t *testing.T) {
	const dependent = `
limits:
  - {name: daily, max: 100, per: 24h, by: [client]}
  - {name: own, client: agent, max: 100, per: 24h}
  - {name: both, client: [agent, prod-*], max: 100, per: 24h}
rules:
  - {name: no-drops, tool: drop, client: Agent, effect: deny}
  - {name: trusted, client: prod-*, tool: deploy, effect: allow}
  - {name: by-condition, tool: wire, when: client == "agent", effect: deny}
  - {name: by-subject, tool: mail, subject: client, effect: allow}
  - {name: elsewhere, client: other, when: client == "other", effect: deny}
  - {name: refunds, require: [{role: lead}]}
`
	d := desk.Open(t, dependent)
	id, open := clientNamed(d, "agent").ID, d.Granted(desk.RefundOf(1))
	preview := portaltest.Decode[client.ClientRenaming](renameAs(d, id, "prod-agent", `"dry_run":true`).Want(http.StatusOK))
	require.Equal(t, []string{
		`The rule "no-drops" (deny) would no longer apply to this client.`,
		`The rule "trusted" (allow) would begin to apply to this client.`,
		`The rule "by-condition" (deny) reads client in its condition, so it may match other calls.`,
		`The rule "by-subject" (allow) reads client in its subject, so earlier denials may no longer hold this client's calls.`,
		`The limit "daily" keeps its totals by client, so this client's may start again from zero.`,
		`The limit "own" would no longer apply to this client.`,
	}, preview.Effects)
	require.Contains(t, renameAs(d, id, "prod-agent").Want(http.StatusConflict).Body, "no-drops")

	accept := func(version int) string { return fmt.Sprint(`"accept_policy_version":`, version) }
	next := d.Publish(dependent)
	renameAs(d, id, "prod-agent", accept(preview.PolicyVersion)).Want(http.StatusConflict)
	d.Agent.Check(`{"tool":"drop"}`).Refused(client.CodePolicyDenied)
	d.WantStatus(open, client.StatusGranted)

	renameAs(d, id, "prod-agent", accept(next)).Want(http.StatusOK)
	d.WantStale(open, client.CodePolicyChanged)
	d.Agent.Check(`{"tool":"deploy"}`).Released()
	require.Equal(t, 1, d.Count("events WHERE type = 'client_renamed' AND payload -> 'details' ->> 'accepted' LIKE '%no-drops%'"))
}

func TestANameStaysWithItsClient(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	id, operator := clientNamed(d, "agent").ID, clientNamed(d, "operator").ID
	renameAs(d, id, "billing").Want(http.StatusOK)
	require.Contains(t, d.Admin.Post("/api/v1/keys", `{"client":"Agent"}`).Want(http.StatusConflict).Body, "billing")
	renameAs(d, operator, "AGENT").Want(http.StatusConflict)
	renameAs(d, id, "operator").Want(http.StatusConflict)
	renameAs(d, id, " ").Want(http.StatusUnprocessableEntity)
	renameAs(d, id, "Agent").Want(http.StatusOK)
	require.Equal(t, "agent", clientNamed(d, "Agent").DefaultProfile)
	withKey(d, `{"client":"agent"}`)
}

func TestRetiringAClient(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	first, firstID := withKey(d, `{"client":"agent"}`)
	granted := first.Granted(desk.RefundOf(1))
	second, secondID := rotated(d, firstID)
	pending, others := d.Agent.Open(desk.RefundOf(2)), d.Client("other").Open(desk.RefundOf(2))
	id := clientNamed(d, "agent").ID
	for range 2 {
		d.Admin.Post("/api/v1/clients/"+id+"/retire", "").Want(http.StatusNoContent)
	}
	require.Equal(t, 1, d.Count("events WHERE type = 'client_retired'"))
	require.NotZero(t, clientNamed(d, "agent").RetiredAt)

	d.Agent.Check(desk.RefundOf(1)).Want(http.StatusUnauthorized)
	second.Agent.Check(desk.RefundOf(1)).Want(http.StatusUnauthorized)
	d.WantStale(granted, client.CodeKeyRevoked)
	d.WantStale(pending, client.CodeKeyRevoked)
	d.WantStatus(others, client.StatusPending)

	require.Contains(t, d.Admin.Post("/api/v1/keys", `{"client":"AGENT"}`).Want(http.StatusConflict).Body, "retired")
	d.Admin.Post("/api/v1/keys/"+secondID+"/rotate", "").Want(http.StatusConflict)
	renameAs(d, id, "free").Want(http.StatusConflict)
	renameAs(d, clientNamed(d, "other").ID, "agent").Want(http.StatusConflict)
}
