package faults_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// pause is a person's pause of their own calls, as its callers saw it.
type pause struct {
	run string
	// from is when it was acknowledged, and until is when its lifting began.
	from, until time.Time
	allowed     releases
}

// playPause makes its calls for the lane's approver, so that their pause stops no other story. Someone else approves.
func (l *lane) playPause(s *story) error {
	p := &pause{run: fmt.Sprint("run", s.number)}
	s.pause = p
	call := func(tool string) string {
		return fmt.Sprintf(`{"tool":%q,"arguments":{"order":%d},"run_id":%q,"on_behalf_of":%q}`, tool, s.number, p.run, l.approver.Email)
	}
	if err := l.open(s, call("issue_refund")); err != nil {
		return err
	}
	approve := func() error { return l.decide(s, l.prober, s.number, client.Approve) }
	consume := func(replica int) func() error { return l.consuming(s, replica, call("issue_refund")) }
	lookUp := func(replica int) func() error {
		return func() error {
			_, err := l.attempt(&p.allowed, replica, "check", rand.Text(), call("look_up"))
			return err
		}
	}
	lift := func() error { return l.lift(p, s.number) }
	pausing := scene{func() error { return l.pause(p, s.number) }, lookUp(0), lookUp(1)}
	if s.plot == paused {
		pausing = append(pausing, consume(s.number+1))
	}
	return perform(scene{approve}, pausing, scene{consume(0), consume(1), lookUp(0), lookUp(1)},
		scene{lift, consume(s.number + 1)}, scene{consume(s.number)})
}

func (l *lane) pause(p *pause, replica int) error {
	_, err := l.call(replica, func(at string) portaltest.Reply {
		return l.approver.At(at).Post("/api/v1/pauses", `{"on_behalf_of":"me","reason":"Checking"}`)
	}, http.StatusCreated)
	p.from = time.Now()
	return err
}

// lift lifts all of the person's pauses, since one whose answer was lost has been made again.
func (l *lane) lift(p *pause, replica int) error {
	inForce, err := l.call(replica, func(at string) portaltest.Reply { return l.approver.At(at).Get("/api/v1/pauses") }, http.StatusOK)
	if err == nil && len(inForce.Items) == 0 {
		return fmt.Errorf("the pause of %s was lost", p.run)
	}
	p.until = time.Now()
	for i := 0; err == nil && i < len(inForce.Items); i++ {
		_, err = l.call(replica, func(at string) portaltest.Reply {
			return l.approver.At(at).Do(http.MethodDelete, "/api/v1/pauses/"+inForce.Items[i].ID, "")
		}, http.StatusNoContent, http.StatusNotFound)
	}
	return err
}

// checkPauses reads the times of the stored releases too, for those whose answers were lost.
func (c *cluster) checkPauses(found violations, told record) {
	allowedAt := map[string][]time.Time{}
	for _, row := range collect[struct {
		Run   string
		Times []time.Time
	}](c, `SELECT run_id, array_agg(released_at) FROM executions WHERE tool = 'look_up' GROUP BY run_id`) {
		allowedAt[row.Run] = row.Times
	}
	for _, s := range told.stories {
		if p := s.pause; p != nil {
			particulars := fmt.Sprintf("paused from %v until %v: told %+v; stored %v", p.from, p.until, p.allowed.all, allowedAt[p.run])
			found.unless(p.held(p.allowed.all, allowedAt[p.run]...), pausesStopAllowed, particulars)
		}
	}
}

// held reports whether none of the releases fell within the pause.
func (p *pause) held(told []release, stored ...time.Time) bool {
	during := func(at time.Time) bool { return at.After(p.from) && at.Before(p.until) }
	return !slices.ContainsFunc(stored, during) && !slices.ContainsFunc(told, func(r release) bool { return during(r.began) && during(r.answered) })
}
