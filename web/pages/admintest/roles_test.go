package admintest

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
)

const rolesPage = "/admin/roles"

func TestOnePersonInTwoRolesIsTooFewForTwoSeats(t *testing.T) {
	d := staffedDesk(t)
	require.Contains(t, d.read(rolesPage).text("understaffed"), "payouts lacks 1 finance")
	both := d.submit(rolesPage, d.read(rolesPage).form("email", " SAM@example.com "), http.StatusSeeOther)
	require.Contains(t, both.text("roles"), "finance Named by payouts sam@example.com (1 person)")
	require.Contains(t, both.text("rules"), "1 person short")

	refused := d.submit(rolesPage, url.Values{"do": {"add"}, "role": {"finance"}, "group": {"accounts"}, "email": {"a@b.c"}}, http.StatusUnprocessableEntity)
	d.Person("fay", "accounts")
	require.Nil(t, d.submit(rolesPage, refused.form("email", ""), http.StatusSeeOther).find("understaffed"))

	roles, err := d.api.Roles(t.Context())
	require.NoError(t, err)
	require.Equal(t, client.RuleStaffing{Rule: "refunds", Require: []client.Seat{{Role: "lead", Count: 1}}, Unfilled: []client.Seat{}}, roles.Rules[0])
	require.Len(t, roles.Roles[0].People, 2)
	require.Equal(t, "owner", roles.Roles[2].Name)
	require.Empty(t, roles.Roles[2].People)
}

func TestRemovingAMappingVoidsJustTheGrantsThatItsWarningNamed(t *testing.T) {
	d := staffedDesk(t)
	d.Publish(deskPolicy + "  - {name: on-record, tool: archive, authority: decision_time}\n")
	mapping, lee := d.MapGroup("lead", "lead"), d.Person("lee", "lead", "night-shift")
	d.MapGroup("night-shift", "lead")
	doomed := d.sam.Approve(d.agent.Open(refund("1"))).ApprovalID
	lee.Approve(d.agent.Open(refund("2")))
	d.sam.Approve(d.agent.Open(`{"tool":"archive"}`))

	removal, err := d.api.ForecastMappingRemoval(t.Context(), mapping)
	require.NoError(t, err)
	require.Equal(t, map[string]client.Shift{doomed: client.ShiftStale}, shiftsByID(removal.Voided))
	require.Empty(t, removal.Understaffed, "Lee is left")
	asking := d.read(rolesPage + "/" + mapping + "/removal")
	require.Contains(t, asking.text("voided"), "This voids 1 live grant.")
	require.Contains(t, asking.text("losing"), "1 person: Sam")

	d.submit(rolesPage, asking.form(), http.StatusSeeOther)
	d.agent.Consume(refund("1")).Refused(client.CodeAuthorityRevoked)
	d.agent.Consume(refund("2")).Released()
	d.agent.Consume(`{"tool":"archive"}`).Released()
	d.submit(rolesPage, asking.form(), http.StatusSeeOther) // The same submission gets the same answer.
	d.submit(rolesPage, asking.form("form_id", ""), http.StatusNotFound)
	require.Contains(t, d.read(rolesPage+"/"+d.MapGroup("night-shift", "lead")+"/removal").text("understaffed"), "refunds lacks 1 lead")
}

func TestTheChecklistFollowsThePortal(t *testing.T) {
	d := emptyDesk(t)
	want := func(steps client.Setup) {
		t.Helper()
		got, err := d.api.Setup(t.Context())
		require.NoError(t, err)
		require.Equal(t, steps, got)
	}
	want(client.Setup{SignIn: true})
	require.Equal(t, "/admin/", d.ada.Get("/admin").Want(http.StatusFound).Header.Get("Location"))
	require.Contains(t, d.read("/admin/").text("step-notification"), "No channel is set up")
	d.Approver("sam", "approver")
	d.Client("agent")
	want(client.Setup{SignIn: true, Roles: true, Key: true})
	d.Publish(deskPolicy)
	want(client.Setup{SignIn: true, Policy: true, Key: true})
	require.Nil(t, d.read("/admin/").find("session-bound"))

	d.Provider.SetBehaviour(idp.Behaviour{NoRefreshTokens: true})
	d.Person("lee")
	want(client.Setup{SignIn: true, Policy: true, Key: true, SessionBoundPeople: 1})
	require.Contains(t, d.read("/admin/").text("session-bound"), "For 1 person, groups last as long as the session.")
}
