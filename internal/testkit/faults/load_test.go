package faults_test

import (
	"context"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// A stretch between two faults is lean if it is at least this long. A shorter one would not repay its restarts.
	leanFrom = 500
	// In a lean stretch, one of this many turns through the plots is played in full.
	fullTurnEvery = 20
	// In a lean stretch, a commit is cut after each of this many stories.
	cutEvery = 100
)

// load keeps every lane playing one story after another.
type load struct {
	*cluster
	running         sync.WaitGroup
	playing         sync.RWMutex
	stopping, cheap atomic.Bool
	begun, ended    atomic.Int64
	// finished and unverified signal to whoever is waiting at the time.
	finished, unverified chan struct{}
	// healthy ends when a lane fails.
	healthy context.Context

	mutex sync.Mutex
	record
}

func (c *cluster) startLoad() *load {
	healthy, fail := context.WithCancel(context.Background())
	l := &load{cluster: c, finished: make(chan struct{}), unverified: make(chan struct{}), healthy: healthy}
	c.t.Cleanup(func() {
		l.stop()
		fail()
	})
	for _, lane := range c.lanes {
		lane.load = l
		l.running.Go(func() {
			for !l.stopping.Load() {
				if played, err := l.playNext(lane); err != nil {
					c.t.Errorf("%s, %s: %v", played.plot, played.approvalID, err)
					fail()
					return
				}
			}
		})
	}
	return l
}

func (l *load) playNext(lane *lane) (*story, error) {
	l.playing.RLock()
	defer l.playing.RUnlock()
	number := int(l.begun.Add(1))
	s := &story{number: number, plot: plots[number%len(plots)]}
	cheap := l.cheap.Load() && number/len(plots)%fullTurnEvery != 0
	if cheap {
		s.plot = cheapPlots[number%len(cheapPlots)]
	}
	err := lane.play(s)
	if err == nil && !cheap {
		err = lane.payTips(number)
	}
	if err == nil {
		l.note(func(r *record) { r.stories = append(r.stories, s) })
		l.ended.Add(1)
		signal(l.finished)
	}
	return s, err
}

func (l *load) note(change func(*record)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change(&l.record)
}

func signal(waiting chan<- struct{}) {
	select {
	case waiting <- struct{}{}:
	default:
	}
}

func (l *load) awaitStories(count int) {
	l.t.Helper()
	for total := l.ended.Load() + int64(count); l.ended.Load() < total; {
		select {
		case <-l.finished:
		case <-l.healthy.Done():
			l.t.FailNow()
		case <-time.After(patience):
			l.t.Fatal("gave up waiting for an approval to be settled")
		}
	}
}

// playUntil returns once total stories have ended, with the lanes playing every plot on replicas that are not lean.
// So a fault meets the same load in a run of any size.
func (l *load) playUntil(total int) {
	l.t.Helper()
	left := func() int { return total - int(l.ended.Load()) }
	if left() >= leanFrom {
		l.setLean(true)
		for cuts := 0; left() > 2*cutEvery; cuts++ {
			l.await("a commit", l.proxy.CutAt(commitMessage, cuts%2 == 0))
			l.awaitStories(cutEvery)
		}
		l.awaitStories(left() - len(plots))
		l.setLean(false)
		l.awaitStories(len(plots))
	}
	l.awaitStories(max(left(), 1))
}

// setLean leaves out what costs most: each event's job for Slack, asking the provider every two seconds, and most of the
// plots that hold up every other call.
func (l *load) setLean(lean bool) {
	l.lean = lean
	l.stopInTurn(l, syscall.SIGTERM)
	l.cheap.Store(lean)
}

func (l *load) whileIdle(work func()) {
	l.playing.Lock()
	defer l.playing.Unlock()
	work()
}

// stop lets each lane finish its story.
func (l *load) stop() record {
	l.stopping.Store(true)
	l.running.Wait()
	return l.record
}
