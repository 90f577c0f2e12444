package share

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests run on synctest's clock, which moves only when every goroutine is blocked.

const megabyte = 1 << 20

func enter(t *testing.T, shares *Shares, caller string, size int64) context.Context {
	ctx, leave, err := shares.Enter(t.Context(), caller, size)
	require.NoError(t, err)
	t.Cleanup(leave)
	return ctx
}

func TestAFullShareRefusesOnlyItsOwnCaller(t *testing.T) {
	for size, fit := range map[int64]int{0: 64, megabyte: 2} {
		synctest.Test(t, func(t *testing.T) {
			shares, began := New(12), time.Now()
			for range fit {
				enter(t, shares, "greedy", size)
			}
			for range 2 {
				_, _, err := shares.Enter(t.Context(), "greedy", size)
				require.ErrorIs(t, err, errShareFull)
			}
			enter(t, shares, "other", size)
			assert.Equal(t, stuckAfter, time.Since(began), "only the first refusal waited")
		})
	}
}

func TestACallerLeavesAThirdOfThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shares := New(12)
		for range 8 {
			ctx := enter(t, shares, "greedy", 0)
			require.NoError(t, TakeConnection(ctx))
			require.NoError(t, TakeConnection(ctx), "a request counts once")
		}
		require.ErrorIs(t, TakeConnection(enter(t, shares, "greedy", 0)), errShareFull)
		require.NoError(t, TakeConnection(enter(t, shares, "other", 0)))
	})
}

func TestAMovingQueueRefusesOnlyPastItsLength(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			shares   = New(12)
			requests sync.WaitGroup
			refused  atomic.Int64
		)
		for range 64 + maxQueued + 3 {
			requests.Go(func() {
				ctx, leave, err := shares.Enter(t.Context(), "busy", 0)
				if err != nil {
					refused.Add(1)
					return
				}
				defer leave()
				assert.NoError(t, TakeConnection(ctx))
				time.Sleep(100 * time.Millisecond)
			})
		}
		requests.Wait()
		assert.EqualValues(t, 3, refused.Load())
		assert.Empty(t, shares.byCaller)
	})
}

func TestSleepersHoldNoShareButTheirBodiesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			shares, wake = New(12), make(chan struct{})
			sleepers     sync.WaitGroup
		)
		sleep := func(count int, size int64) {
			for range count {
				ctx, leave, err := shares.Enter(t.Context(), "patient", size)
				require.NoError(t, err)
				require.NoError(t, TakeConnection(ctx))
				sleepers.Go(func() {
					defer leave()
					assert.NoError(t, Sleep(ctx, func() { <-wake }))
				})
				synctest.Wait()
			}
		}
		sleep(64, megabyte+MinBytes)
		sleep(2*maxQueued, 0)
		require.ErrorIs(t, Sleep(enter(t, shares, "patient", megabyte/2), func() { t.Error("slept") }), errShareFull)
		close(wake)
		sleepers.Wait()
	})
}
