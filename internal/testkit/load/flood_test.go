package load_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// quietRelease is the median time of releases that are sent one at a time, with a gap.
func (r *rig) quietRelease(grants []string) float64 {
	c := r.dial(r.address)
	defer r.hangUp(c)
	var times []float64
	for _, body := range grants {
		time.Sleep(5 * time.Millisecond)
		times = append(times, millisecondsOf(func() { r.consume(c, body) }))
	}
	return median(times)
}

// whileFlooded has another client send allowed calls as fast as it can, until work returns.
func (r *rig) whileFlooded(noisy portaltest.Caller, work func()) (perSecond float64) {
	var (
		bodies   = r.calls("lookup", 20_000)
		sent     atomic.Int64
		done     atomic.Bool
		flooding sync.WaitGroup
		conns    []*connection
	)
	for range connections {
		c := r.dial(r.address)
		conns = append(conns, c)
		flooding.Go(func() {
			for !done.Load() && c.err == nil {
				c.send(noisy, "/api/v1/check", bodies[int(sent.Add(1))%len(bodies)], http.StatusOK)
			}
		})
	}
	took := millisecondsOf(work)
	done.Store(true)
	flooding.Wait()
	r.hangUp(conns...)
	return float64(sent.Load()) * 1000 / took
}

func BenchmarkFlood(b *testing.B) {
	const samples = 150
	r := startRig(b)
	noisy := r.gateway
	noisy.Bearer = portaltest.Decode[client.IssuedKey](r.Admin.Post("/api/v1/keys", `{"client":"noisy"}`).Want(http.StatusCreated)).Key
	var usual, flooded, rates []float64
	for range rounds {
		grants := r.grants(2 * samples)
		r.awaitSummaries()
		usual = append(usual, r.quietRelease(grants[:samples]))
		rates = append(rates, r.whileFlooded(noisy, func() { flooded = append(flooded, r.quietRelease(grants[samples:])) }))
	}
	ratio := median(flooded) / median(usual)
	judge(b, ratio <= 3, fmt.Sprintf("a quiet client's release: %.1f ms while another makes %.0f calls a second, %.1f times its usual %.1f ms (target 3)",
		median(flooded), median(rates), ratio, median(usual)))
}
