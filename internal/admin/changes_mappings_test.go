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
	require.Equal(t, "@@ -1,1 +1,1 @@ role mappings\n-the role lead to the group lead\n+the role lead to new@example.com\n", o.sam.Approval(id).Evidence[0].Text)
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
