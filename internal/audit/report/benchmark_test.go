package report_test

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func BenchmarkThreeMillionEvents(b *testing.B) {
	const events = 3_000_000
	r, ctx := filled(b, events), b.Context()
	began := time.Now()
	require.NoError(b, r.Summarize(ctx))
	var sizes struct{ Events, Summaries string }
	require.NoError(b, r.DB.Query(ctx).Raw(`SELECT pg_size_pretty(pg_total_relation_size('events')) AS events,
		pg_size_pretty(sum(pg_total_relation_size(name))) AS summaries FROM unnest('{event_blocks,event_tags,event_counts}'::regclass[]) name`).Scan(&sizes).Error)
	b.Logf("summarizing took %s an event; sizes: %+v", time.Since(began)/events, sizes)

	day := time.Now().UTC().AddDate(0, 0, -70).Format(time.DateOnly)
	for name, text := range map[string]string{
		"newest": "", "rare tool": "tool=Rare", "person": "person=user7@example.com", "old day": "from=" + day + "&to=" + day,
		"nobody": "person=nobody", "common pair that never meets": "client=client-0&tool=tool-1",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := r.Search(ctx, admin, query(b, text), "", 0)
				require.NoError(b, err)
			}
		})
	}
	b.Run("overview of 90 days", func(b *testing.B) {
		for b.Loop() {
			_, err := r.Overview(ctx, admin, "90d")
			require.NoError(b, err)
		}
	})
	b.Run("export of one day", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, r.Export(ctx, admin, query(b, "from="+day+"&to="+day), io.Discard))
		}
	})
}
