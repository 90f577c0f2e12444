package admintest

import (
	"bytes"
	"encoding/csv"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func (d desk) seal() { require.NoError(d.t, d.Chain.Seal(d.t.Context())) }

// aBusyMorning has one of everything that the overview counts.
func (d desk) aBusyMorning() {
	owner := d.Approver("olu", "owner")
	d.agent.Check(`{"tool":"get_order","on_behalf_of":"dana@example.com"}`).Released()
	d.agent.Check(`{"tool":"delete_all"}`).Refused(client.CodePolicyDenied)
	moved := d.agent.Open(`{"tool":"restart","preconditions":{"version":1}}`)
	unused, denied, overridden := d.agent.Open(refund("1")), d.agent.Open(refund("2")), d.agent.Open(payout)
	ignored := d.agent.Open(refund("3"))
	d.Advance(10 * time.Minute)
	d.sam.Approve(moved)
	d.sam.Approve(unused)
	d.sam.Decide(denied, client.Deny, "=HYPERLINK(\"x\"), twice\n<b>no</b>").Want(http.StatusOK)
	d.agent.Consume(`{"tool":"restart","preconditions":{"version":2}}`).Refused(client.CodePreconditionChanged)
	d.Advance(50 * time.Minute)
	owner.Decide(overridden, client.Override, "The supplier is waiting").Want(http.StatusOK)
	d.agent.Consume(payout).Released()
	d.Advance(90 * time.Minute)
	for _, id := range []string{unused, ignored} {
		require.Equal(d.t, client.StatusExpired, d.agent.Approval(id).Status)
	}
	require.Eventually(d.t, func() bool { return d.Count("events WHERE type = 'approval_expired'") == 2 }, time.Minute, 20*time.Millisecond)
	d.seal()
}

// manyCalls adds allowed calls, spread over the last three weeks.
func (d desk) manyCalls(count int) {
	_, err := d.SQL.Pool().Exec(d.t.Context(), `INSERT INTO events (occurred_at, type, actor_kind, actor_name, tool, payload)
		SELECT now() - interval '21 days' * (1 - sqrt(n / $1::float8)), 'tool_call_allowed', 'client', 'shop', 'get_order',
			'{"client":"shop","tool":"get_order","rule":"lookups"}' FROM generate_series(1, $1::int) n`, count)
	require.NoError(d.t, err)
	d.seal()
}

func TestTheOverviewCountsWhatHappened(t *testing.T) {
	d := staffedDesk(t)
	d.seal()
	require.Contains(t, d.read("/admin/overview").text("totals"), "No calls in this period")
	d.aBusyMorning()
	// The second time, the summary of the morning is added to.
	for _, allowed := range []int{1, 1101} {
		d.manyCalls(allowed - 1)
		require.NoError(t, d.Reports.Summarize(t.Context()))
		overview, err := d.api.Overview(t.Context(), "")
		require.NoError(t, err)
		total := overview.Total
		require.InEpsilon(t, 600, total.MedianSeconds, 0.15)
		require.InEpsilon(t, 3600, total.P90Seconds, 0.1)
		total.MedianSeconds, total.P90Seconds = 0, 0
		require.Equal(t, client.Activity{
			Allowed: allowed, Asked: 5, Refused: 2, Granted: 3, DeniedByPerson: 1, DeniedByPolicy: 1,
			ExpiredUndecided: 1, ExpiredUnused: 1, Overridden: 1, Stale: map[string]int{"precondition_changed": 1},
		}, total)
		require.Len(t, overview.Points, 30)
	}
	require.Equal(t, 2, d.Count("event_blocks"))
	shown := d.read("/admin/overview?period=24h")
	require.Contains(t, shown.text("totals"), "Sent to a person 5 Approval rate 75%")
	require.Contains(t, shown.text("stale"), "The target changed precondition_changed 1")

	d.Advance(26 * time.Hour)
	later, err := d.api.Overview(t.Context(), "24h")
	require.NoError(t, err)
	require.Zero(t, later.Total.Asked)
	d.Admin.Get("/api/v1/overview?period=1y").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
}

func TestTheLogIsFilteredByPersonClientToolAndDate(t *testing.T) {
	d := staffedDesk(t)
	d.aBusyMorning()
	types := func(filter client.AuditFilter) (found []string) {
		page, err := d.api.SearchAudit(t.Context(), filter, "", 0)
		require.NoError(t, err)
		for _, e := range page.Items {
			found = append(found, e.Type)
		}
		return found
	}
	require.Equal(t, []string{"approval_granted", "approval_overridden", "person_signed_in", "person_changed"}, types(client.AuditFilter{Person: " OLU@example.com"}))
	require.Equal(t, []string{"tool_call_allowed"}, types(client.AuditFilter{Person: "dana@example.com"}))
	require.Equal(t, []string{"policy_published", "client_key_created"}, types(client.AuditFilter{Client: "Operator"}))
	soon := time.Now().Add(30 * time.Minute)
	require.Equal(t, []string{"tool_call_require_approval"}, types(client.AuditFilter{Client: "refund-agent", Tool: "send_payout", To: soon}))
	require.Equal(t, []string{"approval_consumed", "approval_granted", "approval_overridden"}, types(client.AuditFilter{Tool: "send_payout", From: soon}))

	require.Contains(t, d.read("/admin/audit?type=approval_denied").text("events"), "<b>no</b>")
	require.Contains(t, d.read("/admin/audit?tool=nothing").text("events"), "No events match")
	for _, bad := range []string{"from=yesterday", "from=2026-02-02&to=2026-02-01", "cursor=x"} {
		require.Equal(t, "restart", d.parse(d.ada.Get("/admin/audit?tool=restart&"+bad).Want(http.StatusUnprocessableEntity)).form().Get("tool"))
		d.Admin.Get("/api/v1/audit?"+bad).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	}
	d.Admin.Get("/api/v1/audit?limit=1001").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
}

func TestTheExportIsWholeAndInert(t *testing.T) {
	d := staffedDesk(t)
	d.aBusyMorning()
	d.manyCalls(1100)
	var file bytes.Buffer
	require.NoError(t, d.api.ExportAudit(t.Context(), client.AuditFilter{}, &file))
	require.True(t, strings.HasPrefix(file.String(), "\uFEFFseq,occurred_at,type,"))
	require.NotContains(t, file.String(), card)
	require.Contains(t, file.String(), `,"'=HYPERLINK(""x""), twice`)
	lines := strings.Count(file.String(), "\n")
	rows, err := csv.NewReader(&file).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+d.Count("events"))
	require.Len(t, rows, lines, "no cell holds a line break")

	filtered := d.Approver("aud", "auditor").Get(attribute(d.read("/admin/audit?type=approval_expired").find("export"), "href")).Want(http.StatusOK)
	require.Equal(t, 3, strings.Count(filtered.Body, "\r\n"))
	require.Contains(t, filtered.Header.Get("Content-Disposition"), "attachment")
	refused := d.sam.Get("/api/v1/audit/export")
	refused.Problem(http.StatusForbidden, client.CodeForbidden)
	require.Empty(t, refused.Header.Get("Content-Disposition"))
	err = d.api.ExportAudit(t.Context(), client.AuditFilter{From: time.Now(), To: time.Now().Add(-time.Hour)}, io.Discard)
	require.Equal(t, client.CodeInvalidRequest, client.CodeOf(err))
}

func TestAnExportThatFailsPartWayDoesNotPassForWhole(t *testing.T) {
	d := staffedDesk(t)
	d.manyCalls(1500)
	require.NoError(t, d.Reports.Summarize(t.Context()))
	// The driver cannot read this time, and the oldest event comes last.
	_, err := d.SQL.Pool().Exec(t.Context(), `UPDATE events SET occurred_at = 'infinity' WHERE id = 1`)
	require.NoError(t, err)
	var file bytes.Buffer
	require.ErrorIs(t, d.api.ExportAudit(t.Context(), client.AuditFilter{}, &file), io.ErrUnexpectedEOF)
	require.NotZero(t, file.Len())
}

func TestTheReportsAreAccessibleAndPagedByKeyboard(t *testing.T) {
	d := staffedDesk(t)
	d.manyCalls(60)
	d.aBusyMorning()
	b := d.browse("/admin/audit")
	b.Visit(d.URL + "/admin/audit?client=refund-agent")
	b.reach("#events summary")
	b.press(input.Enter)
	b.Inspect("audit")

	b.Visit(d.URL + "/admin/audit")
	b.fill("#client", "shop")
	b.enter()
	b.Focus("a[rel=next]")
	b.enter()
	require.Len(t, b.MustElements("#events tbody tr"), 10)

	b.followByKeyboard(`a[href="/admin/overview"]`)
	b.reach("#denials summary")
	b.press(input.Enter)
	b.Inspect("overview")
	b.followByKeyboard("#stale a")
	require.Contains(t, b.Text("#events"), "Approval went stale")
}

func TestAnEventLeadsAnAuditorToItsPolicyVersion(t *testing.T) {
	d := staffedDesk(t)
	d.sam.Approve(d.agent.Open(refund("1")))
	d.Publish(edited("get_order", "get_invoice"))
	d.seal()
	auditor := d.Approver("aud", "auditor")
	log := auditor.Get("/admin/audit?tool=issue_refund").Want(http.StatusOK).Body
	require.Contains(t, log, `href="/admin/policy/versions/2"`)
	require.NotContains(t, log, `href="/admin/policy/versions/3"`)
	require.Contains(t, auditor.Get("/admin/policy/versions/2").Want(http.StatusOK).Body, "Policy version 2")
}
