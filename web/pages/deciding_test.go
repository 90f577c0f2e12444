package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	decidingPolicy = `
default: {require: [{role: support_lead}]}
rules:
  - {name: huge, tool: refund, when: arguments.amount > 9000, effect: deny}
  - {name: theirs, tool: refund, when: arguments.amount == 7, require: [{role: finance}]}
  - {name: large, tool: refund, when: arguments.amount > 5000, risk: critical, require: [{role: support_lead}, {role: finance}]}
  - name: refunds
    tool: refund
    subject: arguments.order
    redact: [/card]
    editable: [/amount, /order, /note, /label, /notify, /items, /card, /memo]
    require: [{role: support_lead}]
  - {name: builds, tool: build, remember: {same: [arguments._cwd], for: 8h, count: 200}, require: [{role: support_lead}]}
`
	editableRefund = `{"tool":"refund","run_id":"r1","arguments":{"amount":4500,"order":"ord_1","note":"\r\nCracked lamp\r\n","label":"a\u202eb\r",
		"notify":true,"items":[12345678901234567890],"card":"card-77881234"}}`
)

func openDecidingDesk(t *testing.T) desk {
	t.Parallel()
	d := openDesk(t)
	d.Publish(decidingPolicy)
	return d
}

func build(target string) string {
	return `{"tool":"build","run_id":"r1","on_behalf_of":"dana@example.com","arguments":{"_cwd":"/srv/app","target":"` + target + `"}}`
}

func TestAmendingOnThePage(t *testing.T) {
	d := openDecidingDesk(t)
	id := d.agent.Open(editableRefund)
	b := d.browse(path(id))
	b.ExpectStatus(http.StatusUnprocessableEntity)
	b.Follow("#amend-link")
	require.False(t, b.MustHas(`[name="/card"], #commit`))
	b.Follow("#see-preview")
	require.Contains(t, b.Text("main [role=alert]"), "You have changed nothing")

	const amount = `[name="/amount"]`
	b.Type("[name=reason]", "Postage is not refunded")
	b.Retype(amount, "9001")
	b.Follow("#see-preview")
	require.Contains(t, b.Text("main [role=alert]"), "would be refused")
	b.Retype(amount, "4,000")
	b.Follow("#see-preview")
	require.Equal(t, "4,000", b.Text(amount+"[aria-invalid=true]"))
	b.Inspect("amend-mistake")

	b.Retype(amount, "6000")
	b.Follow("#see-preview")
	require.Contains(t, b.Text("#who-approves"), "will still need 1 finance")
	b.Inspect("amend-preview")
	b.Click("#confirm-edit")
	b.Retype(amount, "4000")
	b.Follow("#commit")
	require.Equal(t, client.StatusPending, d.agent.Approval(id).Status, "4000 had not been previewed")
	require.Contains(t, b.Text("#who-approves"), "Your approval is enough")
	b.Follow("#commit")

	made := d.agent.Approval(id).AmendedTo
	d.agent.Consume(strings.Replace(editableRefund, `"arguments":{"amount":4500`, `"approval_id":"`+made+`","arguments":{"amount":4000`, 1)).Released()
	page := d.read(d.sam, path(made))
	require.Equal(t, "sam@example.com amended the agent’s request to this call", page.text("amends"))
	require.Contains(t, page.text("edits"), "/amount 4500 4000")
	require.Contains(t, page.text("timeline"), "Postage is not refunded")
	require.Empty(t, page.text("denials"))
	b.MustElement("#executions")
	b.Inspect("amendment")
	b.Follow("#amends a")
	require.Equal(t, "Amended", b.Text(".review header .badge"))
	require.False(t, b.MustHas("#holding"))
	b.Inspect("amended")
	require.Contains(t, d.read(d.sam, "/history").text("requests"), "Amended")
}

func TestAmendingWithoutABrowser(t *testing.T) {
	d := openDecidingDesk(t)
	commit := func(id, amount string) portaltest.Reply {
		preview := d.submit(d.sam, id, "amend", "/amount", amount, "do", "preview").Want(http.StatusOK).Body
		_, reviewed, _ := strings.Cut(preview, `name="reviewed" value="`)
		return d.submit(d.sam, id, "amend", "/amount", amount, "do", "amend", "reviewed", reviewed[:64])
	}
	id := d.agent.Open(editableRefund)
	require.Contains(t, commit(id, "6000").Want(http.StatusUnprocessableEntity).Body, "Tick the box")

	reply := d.sam.Post("/api/v1/approvals/"+id+"/preview-amendment", `{"edits":{"/amount":6000}}`).Want(http.StatusOK)
	preview := portaltest.Decode[client.AmendmentPreview](reply)
	require.Equal(t, []any{true, []client.Seat{{Role: "finance", Count: 1}}, "/amount"}, []any{preview.Approves, preview.StillNeeded, preview.Changes[0].Pointer})
	require.NotContains(t, reply.Body, "77881234")
	require.Equal(t, 1, d.Count("approvals"))

	require.Equal(t, path(id)+"?decided="+id, commit(id, "7").Want(http.StatusSeeOther).Header.Get("Location"), "Sam may not see the amendment")
	require.Contains(t, d.read(d.sam, path(id)+"?decided="+id).text("decided"), "You amended")
	late := d.submit(d.sam, id, "amend", "/note", "Typed too late").Want(http.StatusConflict)
	require.Contains(t, late.Body, "Typed too late")
}

func TestRememberingOnThePage(t *testing.T) {
	d := openDecidingDesk(t)
	dana, other := d.Person("dana"), d.Approver("olly", "support_lead")
	id := d.agent.Open(build("all"))
	d.submit(d.sam, id, "decisions", "decision", "remember", "remember_version", "another").Want(http.StatusConflict)
	d.submit(d.sam, id, "decisions", "decision", "remember").Want(http.StatusUnprocessableEntity)
	b := d.browse(path(id))
	require.Equal(t, "Approve, and allow up to 200 more build calls in this run, for 8 hours, with the same _cwd", b.Text("#remember"))
	require.Contains(t, b.Text("#remember-offer"), `"/srv/app"`)
	b.Inspect("remember-offer")
	b.Follow("#remember")
	require.Contains(t, b.Text("#approvers"), "Chose to remember")
	for _, target := range []string{"all", "docs", "tests"} {
		d.agent.Check(build(target)).Released()
	}
	b.MustElement("#executions")
	b.Follow("#remembered a")
	require.Contains(t, b.Text("#released"), `"target":"tests"`)
	b.Inspect("remembered-scope")

	listed := func(who portaltest.Caller) int {
		return len(portaltest.Decode[client.ApprovalList](who.Get("/api/v1/approvals?remembered=true").Want(http.StatusOK)).Items)
	}
	require.Equal(t, []int{1, 1, 1, 1, 0}, []int{listed(d.sam), listed(dana), listed(d.Admin), listed(d.agent), listed(other)})
	b.inspectAt("remembered", "/remembered")
	require.Contains(t, b.Text("main"), "2 calls were released")
	b.Follow("main .danger")
	require.Contains(t, b.Text("#ended"), "has ended")

	remember := func(target string) string {
		vote := `{"decision":"approve","remember":true}`
		return d.sam.Post("/api/v1/approvals/"+d.agent.Open(build(target))+"/decisions", vote).Want(http.StatusOK).Approval().Remembered
	}
	form := url.Values{"target": {remember("again")}}.Encode()
	dana.With("Content-Type", "application/x-www-form-urlencoded").Post("/remembered", form).Want(http.StatusSeeOther)
	require.Zero(t, listed(dana), "the person it is for can end it")
	remember("once more")
	d.Advance(9 * time.Hour)
	require.Zero(t, listed(d.Admin))
}

func TestCommentingOnThePage(t *testing.T) {
	d := openDecidingDesk(t)
	id := d.agent.Open(editableRefund)
	tooLong := strings.Repeat("é", 1001)
	require.Contains(t, parse(t, d.submit(d.sam, id, "comments", "comment", tooLong).Want(http.StatusUnprocessableEntity)).text("comment"), tooLong)
	b := d.browse(path(id))
	b.Type("#comment textarea", "Is <b>card-77881234</b> hers?")
	b.Follow("#comment button")
	require.Contains(t, b.Text("#timeline"), "Is <b>[redacted]</b> hers?")
	b.Type("#comment textarea", "Half a thought")
	d.submit(d.Approver("olly", "support_lead"), id, "comments", "comment", "Yes, it is.").Want(http.StatusSeeOther)
	b.MustElementR("#timeline", "Yes, it is")
	require.Equal(t, "Half a thought", b.Text("#comment textarea"))
	b.Inspect("comments")
}
