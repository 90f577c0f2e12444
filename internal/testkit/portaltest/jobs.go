package portaltest

import (
	"time"

	"github.com/stretchr/testify/require"
)

// AwaitJobs returns once every notification job that is due has had its turn. Delayed jobs stay queued, and so do
// those that wait for a retry.
func (p *Portal) AwaitJobs() {
	p.t.Helper()
	p.awaitNoJob(`state = 'running' OR state = 'available' AND scheduled_at <= now()`)
}

// HurryJobs gives every waiting job one turn now, as if its delay or backoff had passed, and awaits them.
func (p *Portal) HurryJobs() {
	p.t.Helper()
	p.AwaitJobs()
	var began time.Time
	require.NoError(p.t, p.SQL.Pool().QueryRow(p.t.Context(), `WITH hurried AS (
			UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state IN ('available', 'scheduled', 'retryable'))
		SELECT now()`,
	).Scan(&began))
	p.awaitNoJob(`state = 'available' AND scheduled_at <= $1`, began)
	p.AwaitJobs()
}

func (p *Portal) awaitNoJob(condition string, args ...any) {
	p.t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for poll := time.Tick(20 * time.Millisecond); p.Count("river_job WHERE "+condition, args...) > 0; <-poll {
		require.True(p.t, time.Now().Before(deadline), "jobs are left where %s", condition)
	}
}
