package lifecycle_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func unmapLeads(d desk.Desk) portaltest.Reply {
	return d.Admin.Do(http.MethodDelete, "/api/v1/role-mappings/"+d.MapGroup("lead", "lead"), "")
}

func TestAuthorityThatIsGivenBackRevivesNoGrant(t *testing.T) {
	t.Parallel()
	for name, loseAndRegain := range map[string]func(d desk.Desk, leeID string){
		"mapping": func(d desk.Desk, _ string) {
			unmapLeads(d).Want(http.StatusNoContent)
			d.MapGroup("lead", "lead")
		},
		"suspension": func(d desk.Desk, leeID string) {
			require.NoError(d.T, d.People.SetSuspended(d.T.Context(), identity.CommandLine, leeID, true))
			require.NoError(d.T, d.People.SetSuspended(d.T.Context(), identity.CommandLine, leeID, false))
		},
		"sign-in": func(d desk.Desk, _ string) {
			d.Person("lee")
			d.Person("lee", "lead")
		},
		"refresh": func(d desk.Desk, leeID string) {
			d.Provider.SetGroups("lee")
			d.Advance(desk.PastMaxAge)
			require.NoError(d.T, d.People.Refresh(d.T.Context(), leeID))
			d.Person("lee", "lead")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := desk.Open(t, desk.BothAuthorities)
			var leeID string
			require.NoError(t, d.SQL.Pool().QueryRow(t.Context(), "SELECT id FROM people").Scan(&leeID))
			id := d.Granted(desk.RefundOf(1))
			d.Granted(`{"tool":"recorded"}`)
			d.MapGroup("others", "lead")
			d.Person("lou", "others").Approve(d.Agent.Open(desk.RefundOf(2)))

			loseAndRegain(d, leeID)
			d.WantStale(id, client.CodeAuthorityRevoked)
			require.Equal(t, 1, d.Count("events WHERE payload ->> 'status' = 'stale'"))
			d.Agent.Consume(desk.RefundOf(1)).Refused(client.CodeAuthorityRevoked)
			d.Agent.Consume(desk.RefundOf(2)).Released()
			d.Agent.Consume(`{"tool":"recorded"}`).Released()
		})
	}
}

func TestAPolicyThatIsRolledBackRevivesNoGrant(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	for settings, reason := range map[string]client.Code{
		"require: [{role: finance}]":                        client.CodePolicyChanged,
		"effect: deny":                                      client.CodePolicyDenied,
		desk.ByLead + ", when: arguments.absent > 0":        client.CodePolicyChanged,
		desk.ByLead + ", require_preconditions: [refunded]": client.CodePolicyChanged,
	} {
		d.Run(settings, func(_ *testing.T, d desk.Desk) {
			id := d.Granted(desk.RefundOf(1))
			version := d.Publish(desk.RefundRule(settings))
			d.Admin.Post("/api/v1/policy/rollback", fmt.Sprintf(`{"version":%d}`, version-1)).Want(http.StatusOK)
			d.WantStale(id, reason)
			d.Agent.Consume(desk.RefundOf(1)).Refused(reason)
		})
	}
}

func TestAChangeEndsAllItsGrantsOrDoesNotHappen(t *testing.T) {
	const grants = 120 // More than are locked at once.
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", use_within: 1h"))
	var last string
	for amount := range grants {
		last = d.Granted(desk.RefundOf(amount))
	}
	d.Execute(`ALTER TABLE approvals ADD CONSTRAINT fault CHECK (status <> 'stale' OR id <> '` + last + `')`)
	require.GreaterOrEqual(t, unmapLeads(d).Status, http.StatusInternalServerError)
	require.GreaterOrEqual(t, d.Admin.Do(http.MethodPut, "/api/v1/policy", desk.RefundRule("effect: deny")).Status, http.StatusInternalServerError)
	require.Equal(t, 1, d.Count("role_mappings"))
	require.Equal(t, 2, d.Count("policies"))
	require.Equal(t, grants, d.Count("approvals WHERE status = 'granted'"))

	d.Execute(`ALTER TABLE approvals DROP CONSTRAINT fault`)
	unmapLeads(d).Want(http.StatusNoContent)
	require.Equal(t, grants, d.Count("approvals WHERE status = 'stale'"))
}

func TestARequestMeetsEachOfTwoOverlappingPublications(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	id := d.Agent.Open(desk.RefundOf(1))
	// What a publication has stored by the time it commits, before it re-routes anything.
	d.Execute(`INSERT INTO policies (version, source, published_by) VALUES (3, 'default: {effect: deny}', 'another admin')`)
	d.Publish(desk.RefundRule(desk.ByLead))
	d.WantStale(id, client.CodePolicyDenied)
}

func TestAStartEndsGrantsThatWereAlreadyBroken(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	id := d.Granted(desk.RefundOf(1))
	d.Execute(`DELETE FROM role_mappings`)
	d.Replica()
	d.Eventually("the grant goes stale", func() bool { return d.Count("approvals WHERE status = 'stale'") == 1 })
	d.WantStale(id, client.CodeAuthorityRevoked)
}
