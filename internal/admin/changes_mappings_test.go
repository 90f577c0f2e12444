package admin_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const staffMappings = `{"role":"lead","group":"lead"},{"role":"security","group":"security"}`

func mapAs(by portaltest.Caller, members string) portaltest.Reply {
	return by.Post("/api/v1/role-mappings", "{"+members+"}")
}

func applyAs(by portaltest.Caller, mappings string) portaltest.Reply {
	return by.Do(http.MethodPut, "/api/v1/role-mappings", `{"mappings":[`+mappings+`]}`)
}

func TestAnAdminCannotMapARoleToThemselvesAndApproveAlone(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	refund := o.Agent.Check(desk.RefundOf(80000)).Refused(client.CodePending).ApprovalID
	id := proposed(mapAs(o.ada, `"role":" Lead ","email":"Ada@example.com"`))
	cannotApprove(o.ada, id)
	cannotApprove(o.ada, refund)
	o.Agent.Check(desk.RefundOf(80000)).Refused(client.CodePending)

	shown := o.sam.Approval(id)
	require.Equal(t, "Give the role lead to ada@example.com", shown.Title)
	require.Equal(t, "ada@example.com would hold the role lead. It decides under: refunds.", shown.Evidence[1].Text)
	byGroup := o.sam.Approval(proposed(mapAs(o.ada, `"role":"auditor","group":"security"`)))
	require.Equal(t, "ada@example.com, sam@example.com would hold the role auditor. It sees every request and the audit log.", byGroup.Evidence[1].Text)

	o.applies(id)
	require.Equal(t, client.StatusGranted, o.ada.Approve(refund).Status)
}

func TestOnlyMappingsThatGiveMoreWait(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	mapAs(o.ada, `"role":"lead","group":"lead"`).Want(http.StatusCreated)
	sooner := `"role":"lead","group":"lead",` + endIn(o.Desk, time.Hour)
	mapAs(o.ada, sooner).Want(http.StatusCreated)
	extension := proposed(mapAs(o.ada, `"role":"lead","group":"lead",`+endIn(o.Desk, 2*time.Hour)))
	whole := proposed(applyAs(o.ada, staffMappings))

	applyAs(o.ada, `{"role":"security","group":"security"}`).Want(http.StatusOK)
	for _, id := range []string{extension, whole} {
		require.Equal(t, client.CodePreconditionChanged, o.sam.Approve(id).StaleReason, "it would bring back what has been removed")
	}
	require.Equal(t, 1, o.Count("role_mappings"))
}

func TestAFileOfMappingsIsOneChange(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id := proposed(applyAs(o.Admin, `{"role":"security","group":"security"},{"role":"lead","email":"new@example.com"}`))
	require.Equal(t, "--- role mappings\n+++ proposed\n@@ -1,1 +1,1 @@\n-the role lead to the group lead\n+the role lead to new@example.com\n", o.sam.Approval(id).Evidence[0].Text)
	require.Equal(t, 1, o.Count("role_mappings WHERE group_name = 'lead'"))
	o.applies(id)
	require.Equal(t, 1, o.Count("role_mappings WHERE role = 'lead' AND email <> ''"))
	require.Equal(t, 2, o.Count("role_mappings"))
}

func TestAMappingIsNotAppliedToAnotherHolderOfTheAddress(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id := proposed(mapAs(o.ada, `"role":"finance","email":"lee@example.com"`))
	signInAt(o.Desk, "lee", "lee.new@example.com")
	signInAt(o.Desk, "mallory", "lee@example.com")
	require.Equal(t, client.CodePreconditionChanged, o.sam.Approve(id).StaleReason)
}

func TestTheMappingThatChangesNeedsCannotBeTakenAway(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	needed := "/api/v1/role-mappings/" + o.MapGroup("security", "security")
	for _, reply := range []portaltest.Reply{
		o.ada.Do(http.MethodDelete, needed, ""), applyAs(o.ada, `{"role":"lead","group":"lead"}`),
		mapAs(o.ada, `"role":"security","group":"security",`+endIn(o.Desk, time.Hour)),
	} {
		require.Contains(t, reply.Problem(http.StatusConflict, client.CodeConflict).Detail, "short of 1 security")
	}
	o.applies(proposed(mapAs(o.ada, `"role":"security","email":"sam@example.com"`)))
	o.ada.Do(http.MethodDelete, needed, "").Want(http.StatusNoContent)
}

func TestAnOnlyAdminCannotLeaveThemselvesTheOnlyApprover(t *testing.T) {
	d := desk.Open(t, readsRun)
	d.MapGroup("security", "security")
	ada, key := d.Person("ada", portaltest.AdminGroup, "security"), d.Nobody()
	key.Bearer = portaltest.Decode[client.IssuedKey](ada.Post("/api/v1/keys", `{"client":"ci","admin":true}`).Want(http.StatusCreated)).Key
	publishAs(key, bySecurity).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)

	sams := d.MapGroup("guards", "security")
	d.Person("sam", "guards")
	publishAs(key, bySecurity).Want(http.StatusOK)
	for _, by := range []portaltest.Caller{ada, key} {
		by.Do(http.MethodDelete, "/api/v1/role-mappings/"+sams, "").Problem(http.StatusConflict, client.CodeConflict)
	}
}

func TestAPastedSpaceDoesNotReplaceAMapping(t *testing.T) {
	d := desk.Open(t, readsRun)
	applyAs(d.Admin, `{"role":"lead","group":"Support Leads"}`).Want(http.StatusOK)
	refusal := applyAs(d.Admin, `{"role":"lead","group":"Support\u00a0Leads"}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Contains(t, refusal.Detail, `"Support\u00a0Leads"`)
	require.Equal(t, 1, d.Count("role_mappings WHERE group_name = 'Support Leads'"))
}
