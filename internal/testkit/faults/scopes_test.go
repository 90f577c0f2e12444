package faults_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// scope is a remembered approval, as its callers saw it.
type scope struct {
	id string
	// granted and canceled are when those were acknowledged.
	granted, canceled time.Time
	releases          releases

	mutex sync.Mutex
	// asked lists the requests that were opened for calls which it did not cover.
	asked []string
}

func (l *lane) playScope(s *story) error {
	tool := "edit_file"
	if s.plot == scopeExpired {
		tool = "edit_draft"
	}
	call := func(line int, more string) string {
		return fmt.Sprintf(`{"tool":%q,"arguments":{"story":%d,"line":%d},"run_id":"run%[2]d"%[4]s}`, tool, s.number, line, more)
	}
	if err := l.open(s, call(0, "")); err != nil {
		return err
	}
	got, err := l.vote(s, l.approver, s.number, `{"decision":"approve","remember":true}`)
	if err != nil {
		return err
	}
	remembered := &scope{id: got.Remembered, granted: time.Now()}
	s.verdict, s.scope = string(client.Approve), remembered

	// Every other pair of calls names the scope, and the rest leave the gate to find it.
	use := func(line int) func() error {
		if line/2%2 == 0 {
			return func() error {
				return l.useScope(remembered, line, "consume", call(line, `,"approval_id":"`+remembered.id+`"`))
			}
		}
		return func() error { return l.useScope(remembered, line, "check", call(line, "")) }
	}
	cancel := func() (err error) {
		remembered.canceled, err = l.cancel(remembered.id, s.number)
		return err
	}
	useUntilAfterItsEnd := func() error {
		pace := time.NewTicker(briefScope / 4)
		defer pace.Stop()
		for line := 1; ; line++ {
			late := time.Since(remembered.granted) > briefScope
			if err := use(line)(); err != nil || late {
				return err
			}
			<-pace.C
		}
	}
	first := l.consuming(s, s.number, call(0, ""))
	return perform(map[plot][]scene{
		scopeSpent:    {{first, use(1), use(2), use(3), use(4), use(5)}},
		scopeCanceled: {{first}, {cancel, use(2), use(5)}, {use(3), use(4)}},
		scopeExpired:  {{first, useUntilAfterItsEnd}},
	}[s.plot]...)
}

func (l *lane) useScope(remembered *scope, replica int, route, body string) error {
	got, err := l.attempt(&remembered.releases, replica, route, rand.Text(), body)
	if err != nil || got.Code != string(client.CodePending) {
		return err
	}
	remembered.mutex.Lock()
	remembered.asked = append(remembered.asked, got.ApprovalID)
	remembered.mutex.Unlock()
	_, err = l.cancel(got.ApprovalID, replica)
	return err
}

func (v violations) checkScope(s *story, row stored) {
	told := s.scope
	particulars := fmt.Sprintf("%s: granted %v, canceled %v, told %+v; stored %+v", s.plot, told.granted, told.canceled, told.releases.all, row)
	// The callers heard of each end after the database had fixed it, so these are the latest that it can have been.
	switch s.plot {
	case scopeSpent:
		v.unless(len(row.Executions) <= scopeCount && len(told.releases.all) <= scopeCount, scopeCountHolds, particulars)
		v.unless(len(row.Executions) >= scopeCount, decisionsKept, particulars)
	case scopeCanceled:
		v.unless(!told.canceled.IsZero() && told.endedBy(told.canceled, row), scopeCancelHolds, particulars)
	default:
		v.unless(told.endedBy(told.granted.Add(briefScope), row), scopeTimeHolds, particulars)
	}
	v.unless(row.Scope, decisionsKept, particulars)
	for _, release := range told.releases.all {
		v.unless(slices.Contains(row.Executions, release.executionID), decisionsKept, particulars)
	}
}

// endedBy reports whether the scope released nothing after end. The database has this machine's clock.
func (s *scope) endedBy(end time.Time, row stored) bool {
	return row.LastRelease.Before(end) && !slices.ContainsFunc(s.releases.all, func(r release) bool { return !r.replayed && r.began.After(end) })
}
