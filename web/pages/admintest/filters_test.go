package admintest

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/identity"
)

func (d desk) search(filter client.AuditFilter) []client.Event {
	d.t.Helper()
	page, err := d.api.SearchAudit(d.t.Context(), filter, "", 0)
	require.NoError(d.t, err)
	return page.Items
}

// withAndWithoutSummaries runs check on the events themselves, and again once they are summarized.
func (d desk) withAndWithoutSummaries(check func()) {
	d.seal()
	_, err := d.SQL.Pool().Exec(d.t.Context(), `TRUNCATE event_blocks, event_tags, event_counts`)
	require.NoError(d.t, err)
	check()
	require.NoError(d.t, d.Reports.Summarize(d.t.Context()))
	check()
}

func TestEveryChartLinksToExactlyWhatItCounts(t *testing.T) {
	d := staffedDesk(t)
	d.agent.Check(`{"tool":"delete_before_the_period"}`).Refused(client.CodePolicyDenied)
	_, err := d.SQL.Pool().Exec(t.Context(), `UPDATE events SET occurred_at = occurred_at - interval '40 days' WHERE tool = 'delete_before_the_period';
		INSERT INTO events (type, actor_kind, actor_name, tool, payload) VALUES ('batch_member_stale', 'client', 'shop', '', '{"code":"precondition_changed"}')`)
	require.NoError(t, err)
	d.aBusyMorning()
	counted := map[string]int{"volume": 8, "time-to-decide": 4, "denials": 2, "expiries": 2, "overrides": 1, "stale": 2}
	d.withAndWithoutSummaries(func() {
		overview, err := d.Reports.Overview(t.Context(), identity.CommandLine, "")
		require.NoError(t, err)
		for _, chart := range report.Charts {
			sum := 0
			for _, measure := range chart.Measures {
				sum += overview.Total.Counts[measure]
			}
			require.Equal(t, counted[chart.Name], sum, chart.Name)
			require.Len(t, d.search(client.AuditFilter{Chart: chart.Name, From: overview.Points[0].Start}), sum, chart.Name)
		}
	})
	d.Admin.Get("/api/v1/audit?chart=pie").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)

	b := d.browse("/admin/overview")
	for name, count := range counted {
		b.Visit(d.URL + "/admin/overview")
		b.Visit(b.MustElement("#" + name + " a").MustProperty("href").Str())
		require.Len(t, b.MustElements("#events tbody tr"), count, name)
		require.Equal(t, name, b.MustElement("#chart").MustProperty("value").Str(), "filtering again keeps the chart")
	}
	b.Inspect("audit-of-a-chart")
}

func TestTheLogFindsARequestAndEachOfItsApprovers(t *testing.T) {
	d := staffedDesk(t)
	id := d.agent.Open(payout)
	d.sam.Approve(id)
	d.Approver("fay", "finance").Approve(id)
	d.agent.Consume(payout).Released()
	d.agent.Open(refund("1"))
	page := d.URL + "/approvals/" + id
	emailed := d.Notify.Links.Action(&approval.Approval{ID: id, ExpiresAt: time.Now()}, approval.Approve)
	events := len(d.EventTypes(id))

	d.withAndWithoutSummaries(func() {
		for _, typed := range []string{id, " " + strings.ToUpper(id) + "\n", page, page + "/?from=inbox#main", emailed} {
			require.Len(t, d.search(client.AuditFilter{Request: typed}), events, typed)
		}
		for person, grants := range map[string]int{"sam": 1, "fay": 1, "ada": 0} {
			require.Len(t, d.search(client.AuditFilter{Person: person + "@example.com", Type: string(audit.Granted)}), grants, person)
		}
	})
	var file bytes.Buffer
	require.NoError(t, d.api.ExportAudit(t.Context(), client.AuditFilter{Request: page}, &file))
	require.Equal(t, 1+events, strings.Count(file.String(), "\r\n"))
	d.Admin.Get("/api/v1/audit?request="+id[:8]).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)

	b := d.browse("/admin/audit")
	b.Visit(d.URL + "/admin/audit")
	require.Len(t, b.MustElements("#type option"), 1+len(audit.Types()))
	b.fill("#request", page)
	b.enter()
	require.Len(t, b.MustElements("#events tbody tr"), events)
	b.Visit(fmt.Sprintf("%s/admin/audit?person=sam@example.com&type=%s", d.URL, audit.Granted))
	require.Contains(t, b.Text("#events"), "by fay@example.com, sam@example.com")
	b.followByKeyboard(`footer a[href="/api/docs"]`)
	require.Contains(t, b.Text("main"), "/api/v1/audit")
}
