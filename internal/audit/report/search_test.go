package report_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/internal/audit/report"
)

func searchAll(t *testing.T, r *report.Reports, text string, limit int) (seqs []int64) {
	t.Helper()
	for cursor := ""; ; {
		page, next, err := r.Search(t.Context(), admin, query(t, text), cursor, limit)
		require.NoError(t, err)
		require.True(t, len(page) == limit || next == "", "only the last page is short")
		require.True(t, len(page) > 0 || cursor == "", "no page leads to an empty one")
		for _, e := range page {
			seqs = append(seqs, e.Seq)
		}
		if cursor = next; next == "" {
			return seqs
		}
	}
}

func scanned(t *testing.T, r *report.Reports, condition string) (seqs []int64) {
	t.Helper()
	require.NoError(t, r.DB.Query(t.Context()).Table("events").Where(condition).Order("id DESC").Pluck("id", &seqs).Error)
	return seqs
}

func TestSearchFindsWhatAScanFinds(t *testing.T) {
	t.Parallel()
	// More blocks than one step of a search takes, and part of another.
	r := filled(t, 17*1024+300)
	day := time.Now().UTC().AddDate(0, 0, -40).Format(time.DateOnly)
	const rare = "tool=+Rare+"
	require.Equal(t, scanned(t, r, "tool = 'Rare'"), searchAll(t, r, rare, 1000), "with no summary yet")

	require.NoError(t, r.Summarize(t.Context()))
	for text, condition := range map[string]string{
		rare:                         "tool = 'Rare'",
		"person=USER7@example.com":   "payload ->> 'on_behalf_of' = 'user7@example.com'",
		"from=" + day + "&to=" + day: fmt.Sprintf("(occurred_at AT TIME ZONE 'UTC')::date = '%s'", day),
		"tool=Rare&client=CLIENT-1&to=" + day + "T12:00:00+02:00":         fmt.Sprintf("tool = 'Rare' AND occurred_at < '%sT10:00Z'", day),
		"person=approver3@example.com&tool=tool-2&type=decision_recorded": "actor_name = 'Approver3@example.com' AND tool = 'tool-2'",
	} {
		want := scanned(t, r, condition)
		require.NotEmpty(t, want, condition)
		require.Equal(t, want, searchAll(t, r, text, 1+len(want)/4), text)
		require.Equal(t, want, searchAll(t, r, text, len(want)), text)
	}
	for _, text := range []string{"tool=rare", "client=client-0&tool=tool-1", "person=%00%ff", "to=2001-01-01"} {
		require.Empty(t, searchAll(t, r, text, 50), text)
	}
}

func TestPagingCrossesTheEdgesOfBlocks(t *testing.T) {
	t.Parallel()
	for _, events := range []int{0, 1023, 1024, 1025} {
		r := filled(t, events)
		require.NoError(t, r.Summarize(t.Context()))
		require.ElementsMatch(t, scanned(t, r, "true"), searchAll(t, r, "", 512))
	}
}

func TestASummaryGrowsWithItsBlock(t *testing.T) {
	t.Parallel()
	const events = 2100
	r := filled(t, events)
	for _, sealed := range []int{1, 700, 701, 1024, 1500, 1501, events} {
		require.NoError(t, r.DB.Query(t.Context()).Exec("UPDATE chain_head SET seq = ?", sealed).Error)
		want := scanned(t, r, fmt.Sprint("tool = 'Rare' AND id <= ", sealed))
		require.Equal(t, want, searchAll(t, r, "tool=Rare", 50), "before summarizing up to %d", sealed)
		require.NoError(t, r.Summarize(t.Context()))
		require.Equal(t, want, searchAll(t, r, "tool=Rare", 50), "after summarizing up to %d", sealed)
	}
	summed, err := r.Overview(t.Context(), admin, "90d")
	require.NoError(t, err)
	require.Len(t, scanned(t, r, "type = 'tool_call_allowed'"), summed.Total.Counts[report.Allowed])
}

func TestSummariesCountEachEventOnceWhoeverWritesThem(t *testing.T) {
	t.Parallel()
	r := filled(t, 3*1024+5)
	live, err := r.Overview(t.Context(), admin, "90d")
	require.NoError(t, err)
	var replicas errgroup.Group
	for range 4 {
		replicas.Go(func() error { return r.Summarize(t.Context()) })
	}
	require.NoError(t, replicas.Wait())

	// Only the summaries can now speak for the events.
	allowed, revoked := scanned(t, r, "type = 'tool_call_allowed'"), scanned(t, r, "type = 'approval_stale' AND payload ->> 'code' = 'authority_revoked'")
	require.NoError(t, r.DB.Query(t.Context()).Exec("DELETE FROM events").Error)
	summed, err := r.Overview(t.Context(), admin, "90d")
	require.NoError(t, err)
	require.Equal(t, live.Total, summed.Total)
	require.Equal(t, len(allowed), summed.Total.Counts[report.Allowed])
	require.Equal(t, len(revoked), summed.Total.StaleBy["authority_revoked"])
	require.Contains(t, summed.Points, live.Points[45])
	require.NotEmpty(t, live.Points[45].Counts)
}
