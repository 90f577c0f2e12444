package load_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

const waitersMetric = "countersign_waiters"

// The clock runs from sending the decision to the waiter's release, so it covers both.
func BenchmarkWaking(b *testing.B) {
	const samples = 600
	r := startRig(b)
	other, grants := r.Process(), r.grants(samples)
	here, there := r.dial(r.address), r.dial(other.Address)
	var alone, woken []float64
	for _, granted := range grants {
		alone = append(alone, millisecondsOf(func() { r.consume(here, granted) }))

		body := r.calls("issue_refund", 1)[0]
		id := r.open(there, body)
		here.write(r.gateway, "/api/v1/consume?wait=60", body)
		r.awaitMetric(waitersMetric, 1, time.Millisecond)
		woken = append(woken, millisecondsOf(func() {
			r.approve(there, id)
			here.read(http.StatusOK)
		}))
	}
	r.hangUp(here, there)
	ratio := percentile(woken, 0.99) / percentile(alone, 0.99)
	judge(b, ratio <= 5, fmt.Sprintf("decision to release on another replica: p99 %.1f ms, %.1f times a lone release's %.1f ms (target 5); medians %.1f and %.1f ms",
		percentile(woken, 0.99), ratio, percentile(alone, 0.99), median(woken), median(alone)))
}

func BenchmarkWaiters(b *testing.B) {
	const (
		waiters        = 5000
		arriveTogether = 250
		backends       = "pg_stat_activity WHERE backend_type = 'client backend'"
	)
	r := startRig(b)
	time.Sleep(3 * time.Second) // To be idle, with start-up over.
	idle := r.Count(backends)
	bodies, ids, conns := r.calls("issue_refund", waiters), make([]string, waiters), make([]*connection, waiters)
	r.drive(waiters, func(c *connection, i int) { ids[i] = r.open(c, bodies[i]) })
	for i := range conns {
		conns[i] = r.dial(r.address)
		conns[i].write(r.gateway, "/api/v1/check?wait=60", bodies[i])
		if (i+1)%arriveTogether == 0 {
			r.awaitMetric(waitersMetric, float64(i+1), 50*time.Millisecond)
		}
	}
	busy, megabytes := r.Count(backends), r.metric("process_resident_memory_bytes")/1e6

	r.drive(waiters, func(c *connection, i int) { r.approve(c, ids[i]) })
	for _, c := range conns {
		c.read(http.StatusOK)
	}
	r.hangUp(conns...)
	judge(b, busy <= idle, fmt.Sprintf("%d waiters: %d database connections, and %d when idle", waiters, busy, idle))
	report(b, "%d waiters: %.0f MB resident", waiters, megabytes)
}
