package pages_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func selected(ids ...string) string { return "/selected?id=" + strings.Join(ids, ",") }

// decideSeveral posts the form of the selected requests, with every one ticked. Changes replace its fields.
func (d desk) decideSeveral(who portaltest.Caller, changes url.Values, ids ...string) portaltest.Reply {
	form := url.Values{"decision": {"approve"}}
	for _, id := range ids {
		form.Add("shown", id+" "+d.Admin.Approval(id).OperationHash)
	}
	for name, values := range changes {
		form[name] = values
	}
	return who.With("Content-Type", "application/x-www-form-urlencoded").Post(selected(ids...), form.Encode())
}

func (d desk) statuses(ids ...string) (statuses []client.Status) {
	for _, id := range ids {
		statuses = append(statuses, d.Admin.Approval(id).Status)
	}
	return statuses
}

func inRun(run string, seconds int) string {
	return fmt.Sprintf(`{"tool":"restart","run_id":%q,"arguments":{"after":%d},"ttl_seconds":%[2]d}`, run, seconds)
}

func TestTheInboxIsGroupedByClientAndRun(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	late, other := d.agent.Open(inRun("a", 4000)), d.agent.Open(inRun("b", 2000))
	foreign, soon := d.Client("other-agent").Open(inRun("a", 3000)), d.agent.Open(inRun("a", 1000))
	rows := func(path string) (ids []string) {
		for _, match := range regexp.MustCompile(`id="request-([^"]+)"`).FindAllStringSubmatch(d.sam.Get(path).Body, -1) {
			ids = append(ids, match[1])
		}
		return ids
	}
	require.Equal(t, []string{soon, late, other, foreign}, rows("/"))
	require.Len(t, d.read(d.sam, "/").all("class", "run"), 3)
	require.Equal(t, []string{foreign}, rows("/?client=other-agent"))
}

func TestEachSelectedRequestGetsItsOwnResult(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	taken, swapped, fine := d.agent.Open(refund("ord_1", 0)), d.agent.Open(refund("ord_2", 0)), d.agent.Open(refund("ord_3", 0))
	critical, chatOnly, largeBatch := d.agent.Open(payout), d.agent.Open(`{"tool":"deploy"}`), d.agent.Open(batchOf(80))
	long := d.agent.Open(`{"tool":"write","arguments":{"text":"` + strings.Repeat("x", 5000) + `"}}`)
	d.Person("lee", "support_lead").Decide(taken, client.Deny, "Wrong order").Want(http.StatusOK)
	d.sam.Post("/api/v1/approvals/"+fine+"/comments", `{"text":"Ask Dana first"}`)

	shown := d.read(d.sam, selected(taken, fine, "+"+strings.ToUpper(fine), critical, long, largeBatch, chatOnly, "missing"))
	require.Regexp(t, "5 requests.*Wrong order.*is critical.*too long.*too long", shown.text("left-out"))
	require.Len(t, shown.all("name", "shown"), 2)
	require.Contains(t, shown.text("under-review"), "You can only deny this request here")
	require.Contains(t, shown.text("under-review"), "sam@example.com: Ask Dana first")
	own := d.read(d.sam, path(fine)).text("under-review")
	require.Contains(t, own, "The same tool was denied in this run")
	require.Contains(t, shown.text("under-review"), own)
	stranger := d.Person("nobody")
	require.NotContains(t, stranger.Get(selected(fine)).Want(http.StatusOK).Body, "ord_3")
	require.NotContains(t, d.decideSeveral(stranger, nil, fine).Want(http.StatusOK).Body, "ord_3")

	for _, decision := range []string{"approve", "deny"} {
		results := parse(t, d.decideSeveral(d.sam, url.Values{"decision": {decision}, "confirmed": {"yes"}}, critical, long, largeBatch).Want(http.StatusOK))
		require.Regexp(t, "is critical.*too long.*too long", results.text("failed"))
	}
	hash := func(id string) string { return " " + d.Admin.Approval(id).OperationHash }
	form := url.Values{"reason": {"Checked"}, "shown": {taken + hash(taken), swapped + hash(fine), chatOnly + hash(chatOnly), fine + hash(fine)}}
	results := parse(t, d.decideSeveral(d.sam, form, fine).Want(http.StatusOK))
	require.Regexp(t, "3 requests.*lee@example.com.*a different call", results.text("failed"))
	require.Contains(t, results.text("recorded"), "ord_3")
	require.Equal(t, "Checked", d.Admin.Approval(fine).Decisions[0].Reason)
	require.Equal(t, 2, d.Count("decisions"), "Lee's denial, and Sam's one approval")
	d.agent.Check(refund("ord_3", 0)).Released()
}

func TestDecidingSeveralKeepsToEachRequestsStage(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish("default: {stages: [{require: [{role: first}]}, {require: [{role: second}]}]}")
	ann, bob := d.Approver("ann", "first"), d.Approver("bob", "second")
	due, early := d.agent.Open(refund("ord_1", 0)), d.agent.Open(refund("ord_2", 0))
	d.decideSeveral(ann, nil, due).Want(http.StatusOK)
	require.Equal(t, []client.Status{client.StatusPending}, d.statuses(due))

	results := parse(t, d.decideSeveral(bob, nil, due, early).Want(http.StatusOK))
	require.Contains(t, results.text("failed"), "not your turn")
	require.Equal(t, []client.Status{client.StatusGranted, client.StatusPending}, d.statuses(due, early))
	require.Empty(t, d.Admin.Approval(early).Decisions)
}

func TestABadFormForSeveralDecidesNothingAndLosesNothing(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.agent.Open(refund("ord_1", 0))
	var tooMany []string
	for i := range 51 {
		tooMany = append(tooMany, fmt.Sprint(i, " hash"))
	}
	for cause, form := range map[string]url.Values{
		"No request is selected": {"shown": nil}, "which calls you were shown": {"shown": {id}}, "at most 50": {"shown": tooMany},
		"only be approved or denied": {"decision": {"override"}}, "ticked a reason to deny": {"preset": {"Already done"}},
	} {
		form.Set("reason", "Typed with care")
		refused := parse(t, d.decideSeveral(d.sam, form, id).Want(http.StatusUnprocessableEntity))
		require.Contains(t, refused.text("review"), cause)
		require.Equal(t, "Typed with care", refused.text("reason"))
	}
	require.Zero(t, d.Count("decisions"))
	d.sam.Get(selected()).Want(http.StatusUnprocessableEntity)
	d.sam.Get(strings.ReplaceAll(selected(tooMany...), " ", "")).Want(http.StatusUnprocessableEntity)
}

func TestSeveralAreDecidedByKeyboardWhileTheInboxChanges(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish(strings.Replace(deskPolicy, "allow_scope: true", "subject: arguments.order_id", 1))
	first, second, third := d.agent.Open(refund("ord_1", 0)), d.agent.Open(refund("ord_2", 0)), d.agent.Open(refund("ord_3", 0))
	critical := d.agent.Open(payout)
	b := d.browse("/")
	require.NoError(t, b.Mouse.MoveTo(proto.Point{X: 1, Y: 1}))
	b.press('j', 'X', 'j', 'j', 'j', 'x', '/', input.Escape)
	require.Equal(t, "4 selected", b.Text("#selected"))
	b.Inspect("inbox-selected")
	arrived := d.agent.Open(refund("ord_4", 0))
	b.MustElement(".run:last-child #request-" + arrived)
	require.Equal(t, "4 selected", b.Text("#selected"), "an update neither drops from a selection nor adds to it")

	b.pressToLoad('r')
	b.Inspect("several")
	b.Focus(`[value^="` + second + `"]`)
	b.press(input.Space, input.Enter)
	for presses := 0; b.focused() != "approve" && presses < 20; presses++ {
		b.press('a')
	}
	require.Zero(t, d.Count("decisions"))
	d.Person("lee", "support_lead").Decide(third, client.Deny, "Wrong order").Want(http.StatusOK)
	b.pressToLoad(input.Enter)
	require.Contains(t, b.Text("main"), "You approved 1 of 2 requests.")
	b.Inspect("several-results")
	require.Equal(t, []client.Status{client.StatusGranted, client.StatusPending, client.StatusDenied, client.StatusPending, client.StatusPending},
		d.statuses(first, second, third, critical, arrived))
}

func TestAWholeRunIsDeniedWithoutJavaScript(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	first, second, other := d.agent.Open(inRun("a", 1000)), d.agent.Open(inRun("a", 3000)), d.agent.Open(inRun("b", 2000))
	b := d.browse("/")
	b.DisableJavaScript()
	b.Visit(d.URL + "/?client=refund-agent")
	b.Click(".run-head input")
	b.Click(".select input")
	b.Follow("#review-selected")
	b.Click(`[value="Already done"]`)
	b.Follow("#deny")
	require.Contains(t, b.Text("main"), "You denied 2 of 2 requests.")
	require.Equal(t, []client.Status{client.StatusDenied, client.StatusDenied, client.StatusPending}, d.statuses(first, second, other))
	require.Equal(t, "Already done", d.Admin.Approval(second).Decisions[0].Reason)
	require.Equal(t, "/?client=refund-agent", *b.MustElement("#back").MustAttribute("href"))
}
