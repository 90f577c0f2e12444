package pages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAChangeIsProposedApprovedAndCollectedInTheBrowser(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Person("sam", "support_lead", "security", portaltest.AdminGroup)
	sec := d.Approver("sec", "security")
	d.Person("ada", portaltest.AdminGroup)
	d.agent.Check(refund("ord_1", 0)).Refused(client.CodePending)
	b := d.browse("/admin/")
	assert.Contains(t, b.Text("#recommend-changes"), "Each of your 2 admins")
	b.Inspect("changes-recommended")

	guarded := deskPolicy + "changes: {require: [{role: security}]}\n"
	d.Publish(guarded)
	wider := strings.Replace(guarded, "tool: issue_refund\n    require: [{role: support_lead}]", "tool: issue_refund\n    effect: allow", 1)
	id := portaltest.Decode[client.PendingChange](d.Admin.Do(http.MethodPut, "/api/v1/policy", wider).Want(http.StatusAccepted)).ApprovalID
	b.inspectAt("change-policy", path(id))
	assert.Contains(t, b.Text("#change-diff"), "effect: allow")
	assert.Contains(t, b.Text("#change-forecast"), "1 of 1 recent calls would run without approval")
	b.Follow("#approve")
	assert.Contains(t, b.Text("#standing"), "the change has been made")

	b.Visit(d.URL + "/admin/clients")
	b.Type("input[name=client]", "<b>billing</b>")
	b.Follow("form:has(input[value=create-key]) button:not([type=button])")
	assert.Equal(t, "Create a key for <b>billing</b>", b.Text("h1"))
	assert.Contains(t, b.Text("#standing"), "Nothing has changed yet")
	b.Inspect("change-proposed")

	id = strings.TrimPrefix(b.MustInfo().URL, d.URL+path(""))
	sec.Approve(id)
	assert.Empty(t, d.read(sec, path(id)).text("collect-key"))
	b.inspectAt("change-applied", path(id))
	b.Follow("#collect-key")
	holder := d.Nobody()
	holder.Bearer = b.Text("#secret")
	holder.Check(refund("ord_2", 0)).Released()
	b.Visit(d.URL + path(id))
	assert.False(t, b.MustHas("#collect-key"))
	assert.Contains(t, b.Text("#timeline"), "collected the key")
}
