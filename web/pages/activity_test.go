package pages_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/templates/ui"
)

const activityPolicy = deskPolicy + `
  - {name: lookups, tool: lookup, effect: allow, redact: [/card_number], subject: arguments.order_id}
  - {name: cards, tool: check_card, effect: allow, redact: [/card_number], subject: arguments.card_number}
  - {name: never, tool: drop_table, effect: deny}
`

var callLink = regexp.MustCompile(`/activity/[0-9a-f-]{36}`)

func openActivity(t *testing.T) (d desk, admin portaltest.Caller) {
	t.Helper()
	t.Parallel()
	d = openDesk(t)
	d.Publish(activityPolicy)
	return d, d.Person("root", portaltest.AdminGroup)
}

func callTo(tool, order, onBehalfOf, run string) string {
	return fmt.Sprintf(`{"tool":%q,"arguments":{"order_id":%q,"card_number":%q},"on_behalf_of":%q,"run_id":%q}`, tool, order, cardNumber, onBehalfOf, run)
}

// rows returns the text of each row of a table of calls.
func (d document) rows() (texts []string) {
	for node := range d.root.Descendants() {
		if node.Data == "tr" && node.Parent.Data == "tbody" {
			texts = append(texts, textOf(node))
		}
	}
	return texts
}

// link returns the address of the link with this rel, or "".
func (d document) link(rel string) string {
	for node := range d.root.Descendants() {
		attributes := map[string]string{}
		for _, attr := range node.Attr {
			attributes[attr.Key] = attr.Val
		}
		if attributes["rel"] == rel {
			return attributes["href"]
		}
	}
	return ""
}

// wantRows requires a page to have one row for each text, which the row contains.
func (d desk) wantRows(who portaltest.Caller, path string, texts ...string) {
	d.t.Helper()
	rows := d.read(who, path).rows()
	require.Len(d.t, rows, len(texts), path)
	for i, text := range texts {
		require.Contains(d.t, rows[i], text, path)
	}
}

func (d desk) releaseRefund(order string) client.Verdict {
	d.t.Helper()
	d.sam.Approve(d.agent.Open(refund(order, 0)))
	return d.agent.Check(refund(order, 0)).Released()
}

func TestActivityListsEveryAnswerAndNarrowsIt(t *testing.T) {
	d, admin := openActivity(t)
	allowed := d.agent.Check(callTo("lookup", "ord_1", "dana@example.com", "run_81f0")).Released()
	d.report(d.releaseRefund("ord_2"), `{"status":"succeeded","reference":"re_77"}`)
	d.agent.Check(callTo("drop_table", "ord_3", "", "run_81f0")).Refused(client.CodePolicyDenied)
	trial := d.Client("trial")
	d.Admin.Post("/api/v1/observations", `{"client":"trial","seconds":600}`).Want(http.StatusCreated)
	trial.Check(refund("ord_4", 0)).Released()

	d.wantRows(admin, "/activity", "Observedrefunds", "Refusednever policy_denied", "Approvedrefunds Succeeded", "Allowedlookups No outcome reported")
	for query, orders := range map[string][]string{
		"basis=allowed": {"ord_1"}, "basis=approved": {"ord_2"}, "basis=refused": {"ord_3"}, "basis=observed": {"ord_4"},
		"tool=issue_refund": {"ord_4", "ord_2"}, "client=+TRIAL": {"ord_4"}, "client=nobody": nil, "status=succeeded": {"ord_2"},
		"run_id=run_81f0&client=refund-agent": {"ord_3", "ord_2", "ord_1"}, "subject=+ORD_1": {"ord_1"},
		"q=ORD_3": {"ord_3"}, "q=refund+gbp+2": {"ord_2"}, "q=re_77": {"ord_2"}, "q=" + allowed.ExecutionID: {"ord_1"},
		"q=ord_1+ord_2": nil, "q=" + url.QueryEscape(`o'\ | !x:*`): nil,
	} {
		d.wantRows(admin, "/activity?"+query, orders...)
	}
	for _, query := range []string{"basis=other", "status=granted", "cursor=nonsense", "subject=%00", "q=%ff"} {
		admin.Get("/activity?" + query).Want(http.StatusUnprocessableEntity)
	}

	listed := executions(d.agent, "subject=ord_1").Items
	require.Len(t, listed, 1)
	require.Equal(t, []string{"ord_1", "lookups", "allowed"}, []string{listed[0].Subject, listed[0].Rule, string(listed[0].Basis)})
	require.Equal(t, listed[0], portaltest.Decode[client.ReleasedCall](d.agent.Get("/api/v1/executions/"+allowed.ExecutionID).Want(http.StatusOK)))
	trial.Get("/api/v1/executions/" + allowed.ExecutionID).Want(http.StatusNotFound)
	d.agent.Get("/api/v1/executions/nonsense").Want(http.StatusNotFound)
}

func TestActivityConfirmsNoMaskedValue(t *testing.T) {
	d, admin := openActivity(t)
	d.Approver("fay", "finance").Approve(d.sam.Approve(d.agent.Open(payout)).ApprovalID)
	for _, body := range []string{payout, callTo("check_card", "ord_1", "", "run_1")} {
		release := d.agent.Check(body).Released()
		d.report(release, `{"status":"failed","reference":"card `+cardNumber+`"}`)
		require.NotContains(t, admin.Get(ui.CallURL(release.ExecutionID)).Want(http.StatusOK).Body, cardNumber)
	}
	d.agent.Check(callTo("drop_table", "ord_1", "", "run_1")).Refused(client.CodePolicyDenied)

	d.wantRows(admin, "/activity", "[redacted]", "[redacted]", "[redacted]")
	for _, query := range []string{"q=" + cardNumber, "subject=" + cardNumber} {
		d.wantRows(admin, "/activity?"+query)
		require.Empty(t, executions(d.Admin, query).Items)
	}
}

func TestPeopleSeeTheCallsMadeForThemAndApprovedUnderTheirRoles(t *testing.T) {
	d, _ := openActivity(t)
	d.agent.Check(callTo("lookup", "ord_early", "Dana@example.com", "run_1")).Released()
	dana, stranger := d.Person("dana"), d.Person("stranger")
	own := d.agent.Check(callTo("lookup", "ord_own", "dana@example.com", "run_1")).Released()
	d.agent.Check(callTo("lookup", "ord_other", `o'\x@example.com`, "run_1")).Released()
	d.agent.Check(callTo("drop_table", "ord_refused", "dana@example.com", "run_1")).Refused(client.CodePolicyDenied)
	d.releaseRefund("ord_approved")

	d.wantRows(dana, "/activity", "ord_approved", "ord_refused", "ord_own", "ord_early")
	d.wantRows(dana, "/runs/run_1", "ord_early", "ord_own", "ord_refused")
	d.wantRows(d.sam, "/activity", "ord_approved")
	d.wantRows(stranger, "/activity")
	dana.Get(ui.CallURL(own.ExecutionID)).Want(http.StatusOK)
	for _, path := range []string{ui.CallURL(own.ExecutionID), "/api/v1/executions/" + own.ExecutionID, "/runs/run_1"} {
		d.sam.Get(path).Want(http.StatusNotFound)
	}

	// Dana's address passes to someone else.
	_, err := d.SQL.Pool().Exec(t.Context(), `UPDATE people SET email = 'dana.lee@example.com', verified_email = 'dana.lee@example.com' WHERE email = 'dana@example.com';
		UPDATE people SET email = 'dana@example.com', verified_email = 'dana@example.com' WHERE email = 'stranger@example.com'`)
	require.NoError(t, err)
	d.agent.Check(callTo("lookup", "ord_later", "dana@example.com", "run_1")).Released()
	d.wantRows(dana, "/activity", "ord_approved", "ord_refused", "ord_own")
	d.wantRows(stranger, "/activity", "ord_later")
}

func TestFiltersFindCallsThatAreNoLongerRecent(t *testing.T) {
	d, admin := openActivity(t)
	d.report(d.agent.Check(callTo("lookup", "ord_old", "dana@example.com", "run_old")).Released(), `{"status":"failed"}`)
	d.releaseRefund("ord_approved")
	noise := d.Client("noisy").Check(callTo("check_card", "ord_noise", "", "")).Released()
	_, err := d.SQL.Pool().Exec(t.Context(), `INSERT INTO executions SELECT copy.* FROM executions e, generate_series(1, 10100),
		jsonb_populate_record(e, jsonb_build_object('id', md5(generate_series::text)::uuid)) copy WHERE e.id = $1`, noise.ExecutionID)
	require.NoError(t, err)

	for _, query := range []string{"q=ord_old", "subject=ord_old", "tool=lookup", "run_id=run_old", "status=failed", "client=refund-agent&basis=allowed"} {
		d.wantRows(admin, "/activity?"+query, "ord_old")
	}
	d.wantRows(d.sam, "/activity", "ord_approved")
	d.wantRows(d.Person("dana"), "/activity", "ord_approved", "ord_old")
}

func TestPagesOfActivityAndOfARunMissNothing(t *testing.T) {
	d, admin := openActivity(t)
	var inRun, calls []string
	for i := range 210 {
		order := fmt.Sprintf("ord_%d", i)
		tool := []string{"lookup", "lookup", "drop_table", "lookup", "ask_someone"}[i%5]
		d.agent.Check(callTo(tool, order, "", "long"))
		if inRun = append(inRun, order); tool != "ask_someone" {
			calls = append([]string{order}, calls...)
		}
	}
	var newestFirst, oldestFirst []string
	for path := "/activity"; path != ""; {
		page := d.read(admin, path)
		newestFirst, path = append(newestFirst, page.rows()...), page.link("next")
	}
	for path := "/runs/long"; path != ""; {
		page := d.read(admin, path)
		oldestFirst, path = append(page.rows(), oldestFirst...), page.link("prev")
	}
	for _, list := range [][2][]string{{calls, newestFirst}, {inRun, oldestFirst}} {
		require.Len(t, list[1], len(list[0]))
		for i, order := range list[0] {
			require.Regexp(t, "order_id: "+order+`\b`, list[1][i])
		}
	}
}

func TestARunIsItsClientsOwnWhateverItsID(t *testing.T) {
	d, admin := openActivity(t)
	other := d.Client("other")
	for _, run := range []string{"a/b", "50%", "%41", "é ?#&+", " padded ", "..", "/", "<b>"} {
		d.agent.Check(callTo("lookup", "ord_mine", "", run)).Released()
		other.Check(callTo("lookup", "ord_theirs", "", run)).Released()
		d.wantRows(admin, ui.RunURL("refund-agent", run), "ord_mine")
		require.Equal(t, "other refund-agent", d.read(admin, ui.RunURL("", run)).text("clients"), run)
	}
	admin.Get("/runs/").Want(http.StatusNotFound)
}

func TestListsShowTheStartOfEachCallAndItsPageShowsAll(t *testing.T) {
	d, admin := openActivity(t)
	batch := d.sam.Approve(d.agent.Open(batchOf(2))).ApprovalID
	d.consume(batch, `{"action_id":"a2",`+member(2)[1:])
	d.consume(d.sam.Approve(d.agent.Open(scope)).ApprovalID, scoped(1))
	d.wantRows(admin, "/activity", "ord_1", "ord_2")

	long := `"arguments":{"order_id":"ord_3","text":"` + strings.Repeat("x", 200_000) + ` the end"}}`
	d.agent.Check(`{"tool":"lookup",` + long).Released()
	d.agent.Check(`{"tool":"drop_table",` + long).Refused(client.CodePolicyDenied)
	list := admin.Get("/activity?q=ord_3").Want(http.StatusOK).Body
	require.Less(t, len(list), 20_000)
	links := callLink.FindAllString(list, -1)
	require.Len(t, links, 2)
	for _, link := range links {
		require.Contains(t, admin.Get(link).Want(http.StatusOK).Body, "x the end")
	}
}

func TestRetentionErasesWhatActivityShowsAndFinds(t *testing.T) {
	d, admin := openActivity(t)
	allowed := d.agent.Check(callTo("lookup", "ord_1", "", "")).Released()
	d.releaseRefund("ord_1")
	d.agent.Check(callTo("drop_table", "ord_1", "", "")).Refused(client.CodePolicyDenied)
	require.Len(t, d.read(admin, "/activity?q=ord_1").rows(), 3)

	d.Advance(2 * time.Hour)
	require.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	d.wantRows(admin, "/activity", "issue_refund", "lookup")
	d.wantRows(admin, "/activity?q=ord_1")
	d.wantRows(admin, "/activity?subject=ord_1")
	require.NotContains(t, admin.Get("/activity").Body, "ord_1")
	require.Contains(t, d.read(admin, ui.CallURL(allowed.ExecutionID)).text("main"), "arguments were erased")
}

func TestAnAdminSettlesAnAllowedCallFromTheActivity(t *testing.T) {
	d, admin := openActivity(t)
	lookup := callTo("lookup", "ord_4471", "dana@example.com", "run_81f0")
	allowed := d.agent.Check(lookup).Released()
	approved := d.releaseRefund("ord_4471")
	d.report(approved, `{"status":"succeeded","reference":"re_77"}`)
	d.report(allowed, `{"status":"unknown","detail":"Timed out"}`)
	d.agent.Check(lookup).Refused(client.CodeOutcomeUnknown)
	require.NotContains(t, d.Person("dana").Get(ui.CallURL(allowed.ExecutionID)).Want(http.StatusOK).Body, "Record outcome")

	b := tab{browser.Open(t), d}
	b.Visit(d.URL + path(approved.ApprovalID))
	b.Follow(`button[value=root]`)
	b.Follow(`aside a[href^="/runs/"]`)
	b.Inspect("run")
	b.Follow(`nav a[href="/activity"]`)
	b.Inspect("activity")
	b.Follow("#call-" + allowed.ExecutionID + " .button")
	b.Inspect("call")
	b.Click("[value=not_submitted]")
	b.Follow("#outcome button")
	require.Contains(t, b.Text("#outcome"), "Recorded by root@example.com")
	d.agent.Check(lookup).Released()

	late := admin.With("Content-Type", "application/x-www-form-urlencoded").
		Post(ui.CallURL(allowed.ExecutionID), "status=succeeded&reason=my+words&execution_id="+allowed.ExecutionID)
	require.Contains(t, late.Want(http.StatusConflict).Body, "my words")
}
