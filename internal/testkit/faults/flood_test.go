package faults_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// Together these connections send more than a client's share of request bodies, on each replica.
	floodConnections = 24
	floodBytes       = 256 << 10
	// The lanes are starved if the flood gets through this many calls before they finish a story each.
	floodCalls = 2000
)

// flood has another client send large calls that are allowed, and calls that use up all that a condition may cost.
func (c *cluster) flood(l *load) {
	ctx, stop := context.WithTimeout(c.t.Context(), patience)
	var (
		sent     atomic.Int64
		flooding sync.WaitGroup
	)
	defer flooding.Wait()
	defer stop()
	padding := strings.Repeat("filler ", floodBytes/len("filler "))
	kinds := []struct {
		body     string
		status   int
		answered chan struct{}
	}{
		{fmt.Sprintf(`{"tool":"upload","arguments":{"text":%q}}`, padding), http.StatusOK, make(chan struct{}, 1)},
		{fmt.Sprintf(`{"tool":"compare","arguments":{"text":%q,"items":[1%s]}}`, padding, strings.Repeat(",1", 2000)), http.StatusForbidden, make(chan struct{}, 1)},
	}
	for i := range floodConnections {
		noisy, kind := c.noisy.At(c.addresses[i%len(c.addresses)]), kinds[i/len(c.addresses)%len(kinds)]
		flooding.Go(func() {
			for ctx.Err() == nil && sent.Add(1) <= floodCalls {
				if reply := noisy.Check(kind.body); reply.Status == kind.status {
					signal(kind.answered)
				} else if assert.True(c.t, reply.Status == http.StatusTooManyRequests || faulted(reply), "%d %s", reply.Status, reply.Body) {
					<-time.After(backOff)
				}
			}
		})
	}
	for _, kind := range kinds {
		c.await("an answer to the flood", kind.answered)
	}
	l.awaitStories(laneCount)
	require.True(c.t, ctx.Err() == nil && sent.Load() <= floodCalls, "the lanes did not finish while the flood lasted")
	c.t.Log("calls in the flood:", sent.Load())
}
