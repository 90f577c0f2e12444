package gate_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func (d desk) unmapLeads() portaltest.Reply {
	return d.Admin.Do(http.MethodDelete, "/api/v1/role-mappings/"+d.MapGroup("lead", "lead"), "")
}

func TestAuthorityThatIsGivenBackRevivesNoGrant(t *testing.T) {
	t.Parallel()
	for name, loseAndRegain := range map[string]func(d desk, leeID string){
		"mapping": func(d desk, _ string) {
			d.unmapLeads().Want(http.StatusNoContent)
			d.MapGroup("lead", "lead")
		},
		"suspension": func(d desk, leeID string) {
			require.NoError(d.t, d.Directory.SetSuspended(d.t.Context(), identity.CommandLine, leeID, true))
			require.NoError(d.t, d.Directory.SetSuspended(d.t.Context(), identity.CommandLine, leeID, false))
		},
		"sign-in": func(d desk, _ string) {
			d.Person("lee")
			d.Person("lee", "lead")
		},
		"refresh": func(d desk, leeID string) {
			d.Provider.SetGroups("lee")
			d.Advance(pastMaxAge)
			require.NoError(d.t, d.Directory.Refresh(d.t.Context(), leeID))
			d.Person("lee", "lead")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t, bothAuthorities)
			var leeID string
			require.NoError(t, d.SQL.Pool().QueryRow(t.Context(), "SELECT id FROM people").Scan(&leeID))
			id := d.granted(refundOf(1))
			d.granted(`{"tool":"recorded"}`)
			d.MapGroup("others", "lead")
			d.Person("lou", "others").Approve(d.agent.Open(refundOf(2)))

			loseAndRegain(d, leeID)
			d.wantStale(id, client.CodeAuthorityRevoked)
			require.Equal(t, 1, d.Count("events WHERE payload ->> 'status' = 'stale'"))
			d.agent.Consume(refundOf(1)).Refused(client.CodeAuthorityRevoked)
			d.agent.Consume(refundOf(2)).Released()
			d.agent.Consume(`{"tool":"recorded"}`).Released()
		})
	}
}

func TestAPolicyThatIsRolledBackRevivesNoGrant(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	for settings, reason := range map[string]client.Code{
		"require: [{role: finance}]":                   client.CodePolicyChanged,
		"effect: deny":                                 client.CodePolicyDenied,
		byLead + ", when: arguments.absent > 0":        client.CodePolicyChanged,
		byLead + ", require_preconditions: [refunded]": client.CodePolicyChanged,
	} {
		d.run(settings, func(_ *testing.T, d desk) {
			id := d.granted(refundOf(1))
			version := d.Publish(refundRule(settings))
			d.Admin.Post("/api/v1/policy/rollback", fmt.Sprintf(`{"version":%d}`, version-1)).Want(http.StatusOK)
			d.wantStale(id, reason)
			d.agent.Consume(refundOf(1)).Refused(reason)
		})
	}
}

func TestAChangeEndsAllItsGrantsOrDoesNotHappen(t *testing.T) {
	const grants = 120 // More than are locked at once.
	d := openDesk(t, refundRule(byLead+", use_within: 1h"))
	var last string
	for amount := range grants {
		last = d.granted(refundOf(amount))
	}
	d.execute(`ALTER TABLE approvals ADD CONSTRAINT fault CHECK (status <> 'stale' OR id <> '` + last + `')`)
	require.GreaterOrEqual(t, d.unmapLeads().Status, http.StatusInternalServerError)
	require.GreaterOrEqual(t, d.Admin.Do(http.MethodPut, "/api/v1/policy", refundRule("effect: deny")).Status, http.StatusInternalServerError)
	require.Equal(t, 1, d.Count("role_mappings"))
	require.Equal(t, 2, d.Count("policies"))
	require.Equal(t, grants, d.Count("approvals WHERE status = 'granted'"))

	d.execute(`ALTER TABLE approvals DROP CONSTRAINT fault`)
	d.unmapLeads().Want(http.StatusNoContent)
	require.Equal(t, grants, d.Count("approvals WHERE status = 'stale'"))
}

func TestARequestMeetsEachOfTwoOverlappingPublications(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	id := d.agent.Open(refundOf(1))
	// What a publication has stored by the time it commits, before it re-routes anything.
	d.execute(`INSERT INTO policies (version, source, published_by) VALUES (3, 'default: {effect: deny}', 'another admin')`)
	d.Publish(refundRule(byLead))
	d.wantStale(id, client.CodePolicyDenied)
}

func TestAStartEndsGrantsThatWereAlreadyBroken(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	id := d.granted(refundOf(1))
	d.execute(`DELETE FROM role_mappings`)
	d.Replica()
	d.eventually("the grant goes stale", func() bool { return d.Count("approvals WHERE status = 'stale'") == 1 })
	d.wantStale(id, client.CodeAuthorityRevoked)
}
