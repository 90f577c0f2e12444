package admin_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const slowly = ", decide_within: 1h, use_within: 1h"

// endIn is an expires_at member, that long from now by the database's clock.
func endIn(d desk.Desk, left time.Duration) string {
	now, err := d.SQL.Now(d.T.Context())
	require.NoError(d.T, err)
	return fmt.Sprintf(`"expires_at":%q`, now.Add(left).Format(time.RFC3339))
}

func addMapping(d desk.Desk, members string) client.RoleMapping {
	d.T.Helper()
	return portaltest.Decode[client.RoleMapping](d.Admin.Post("/api/v1/role-mappings", "{"+members+"}").Want(http.StatusCreated))
}

const coverByCal = `"role":"lead","email":"cal@example.com"`

func TestAMappingEndsBeforeAnyJobHasRun(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+slowly)+"  - {name: pairs, tool: pair, require: [{role: lead}, {role: finance}]"+slowly+"}\n")
	cal := d.Person("cal")
	cover := addMapping(d, coverByCal+","+endIn(d, time.Minute))
	unspent, refused, waiting := d.Agent.Open(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2)), d.Agent.Open(desk.RefundOf(3))
	half := d.Agent.Open(`{"tool":"pair"}`)
	for _, id := range []string{unspent, refused, half} {
		cal.Approve(id)
	}
	require.Equal(t, []string{waiting}, desk.ListedFor(cal, "waiting_for_me=true"))
	require.Equal(t, []string{waiting}, desk.ListedFor(d.Lead, "waiting_for_me=true"))

	// The job waits for releases, so a stuck one keeps it from running.
	stuck, err := d.SQL.Pool().Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = stuck.Rollback(t.Context()) }()
	_, err = stuck.Exec(t.Context(), database.ShareReleaseLock)
	require.NoError(t, err)
	d.Advance(time.Minute)

	require.Empty(t, desk.ListedFor(cal, "waiting_for_me=true"))
	cal.Decide(waiting, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	d.Agent.Consume(desk.RefundOf(2)).Refused(client.CodeAuthorityRevoked)
	told, err := d.People.Holders(t.Context(), []string{"lead"})
	require.NoError(t, err)
	require.Len(t, told, 1)
	require.NotContains(t, d.Admin.Get("/api/v1/role-mappings").Body, cover.ID)
	require.Equal(t, 1, d.Count("role_mappings WHERE id = $1", cover.ID))

	require.NoError(t, stuck.Rollback(t.Context()))
	d.Eventually("the job ends the mapping", func() bool { return d.Count("events WHERE type = 'role_mapping_expired'") == 1 })
	d.WantStale(unspent, client.CodeAuthorityRevoked)
	require.ElementsMatch(t, []string{waiting, half}, desk.ListedFor(d.Lead, "waiting_for_me=true"))
}

func TestNothingRevivesAGrantWhoseMappingHasEnded(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+slowly))
	for name, regain := range map[string]func(){
		"mapped": func() { addMapping(d, `"role":"lead","email":"mapped@example.com"`) },
		"joined": func() { d.Person("joined", "lead") },
	} {
		d.Run(name, func(_ *testing.T, d desk.Desk) {
			cover := d.Person(name)
			addMapping(d, `"role":"lead","email":"`+name+`@example.com",`+endIn(d, time.Minute))
			id := cover.Approve(d.Agent.Open(desk.RefundOf(1))).ApprovalID
			d.Advance(time.Minute)
			regain()
			d.WantStale(id, client.CodeAuthorityRevoked)
		})
	}
	require.Equal(t, 2, d.Count("events WHERE type = 'role_mapping_expired'"))
}

func TestAddingAMappingAgainMovesItsEnd(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+slowly))
	cal, later := d.Person("cal"), endIn(d, time.Hour)
	first := addMapping(d, coverByCal+","+endIn(d, time.Minute))
	cal.Approve(d.Agent.Open(desk.RefundOf(1)))
	require.Equal(t, first.ID, addMapping(d, coverByCal+","+later).ID)
	addMapping(d, coverByCal+","+later)
	require.Equal(t, 1, d.Count("events WHERE type = 'role_mapping_changed' AND payload -> 'details' ->> 'previous_expires_at' <> ''"))
	d.Admin.Post("/api/v1/role-mappings", "{"+coverByCal+","+endIn(d, -time.Second)+"}").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	d.Advance(2 * time.Minute)
	d.Agent.Consume(desk.RefundOf(1)).Released()
}

func TestApplyingASetOfMappings(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+slowly))
	put := func(mappings string, members ...string) portaltest.Reply {
		return d.Admin.Do(http.MethodPut, "/api/v1/role-mappings", desk.Amended(`{"mappings":[`+mappings+`]}`, members...))
	}
	apply := func(mappings string, members ...string) client.RoleMappingDifference {
		return portaltest.Decode[client.RoleMappingDifference](put(mappings, members...).Want(http.StatusOK))
	}
	const byAddress = `{"role":"Lead","email":"LEE@example.com"}`
	id, before := d.Granted(desk.RefundOf(1)), d.Admin.Get("/api/v1/role-mappings").Body

	for mappings, cause := range map[string]string{
		"": "remove every mapping",
		`{"role":"lead","group":"gone",` + endIn(d, -time.Hour) + `}`:  "remove every mapping",
		byAddress + `,{"role":"requester","group":"all"}`:              "Mapping 2",
		byAddress + "," + desk.Amended(byAddress, endIn(d, time.Hour)): "another end",
	} {
		require.Contains(t, put(mappings).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest).Detail, cause)
	}
	preview := apply(byAddress+","+byAddress, `"dry_run":true`)
	require.Equal(t, []client.RoleMapping{{Role: "lead", Email: "lee@example.com"}}, preview.Added)
	require.Equal(t, "lead", preview.Removed[0].Group)
	require.Equal(t, before, d.Admin.Get("/api/v1/role-mappings").Body)

	d.Execute(`ALTER TABLE events ADD CONSTRAINT fault CHECK (type <> 'role_mapping_removed')`)
	require.GreaterOrEqual(t, put(byAddress).Status, http.StatusInternalServerError)
	require.Equal(t, before, d.Admin.Get("/api/v1/role-mappings").Body, "it happens whole or not at all")
	d.Execute(`ALTER TABLE events DROP CONSTRAINT fault`)

	require.NotEmpty(t, apply(byAddress).Added[0].ID)
	d.WantStatus(id, client.StatusGranted)
	again := apply(byAddress + `,{"role":"lead","group":"gone",` + endIn(d, -time.Hour) + `}`)
	require.Equal(t, []int{1, 1, 0}, []int{again.Unchanged, len(again.Expired), len(again.Added)})
	require.NotZero(t, apply(desk.Amended(byAddress, endIn(d, time.Hour))).Changed[0].ExpiresAt)

	require.Len(t, apply("", `"allow_empty":true`).Removed, 1)
	d.WantStale(id, client.CodeAuthorityRevoked)
}
