package faults_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/auth"
)

type plot string

const (
	raced    plot = "approved, and consumed on both replicas at once"
	awaited  plot = "approved while a caller waits on each replica"
	denied   plot = "denied while a caller waits on each replica"
	canceled plot = "approved, and canceled as it is consumed"
	revoked  plot = "approved, and the approver's role removed as it is consumed"
	// The role is gone before any consume, so that every one of them must be refused.
	revokedFirst plot = "approved, and the approver's role removed before it is consumed"
)

var plots = []plot{raced, awaited, canceled, raced, denied, awaited, revoked, raced, canceled, awaited, revokedFirst}

// lane has an approver and a role mapping of its own, so that its revocations touch no other lane's story.
type lane struct {
	*cluster
	load          *load
	name, mapping string
	approver      portaltest.Caller
}

func (l *lane) play(number int) (*story, error) {
	s := &story{plot: plots[number%len(plots)]}
	body := fmt.Sprintf(`{"tool":"issue_refund","arguments":{"order":%d}}`, number)
	opened, err := l.call(number, func(at string) portaltest.Reply { return l.gateway.At(at).Check(body) }, http.StatusForbidden)
	if err != nil {
		return s, err
	}
	s.approvalID = opened.ApprovalID

	consume := func(replica int) func() error { return func() error { return l.consume(s, replica, body) } }
	decide := func(choice client.Choice) func() error { return func() error { return l.decide(s, number, choice) } }
	cancel := func() error { return l.cancel(s, number) }
	revoke := func() error { return l.revoke(s, number) }
	// The steps of a scene race, and the scenes follow each other.
	scenes := map[plot][][]func() error{
		raced:        {{decide(client.Approve)}, {consume(0), consume(1)}},
		awaited:      {{consume(0), consume(1), decide(client.Approve)}},
		denied:       {{consume(0), consume(1), decide(client.Deny)}},
		canceled:     {{decide(client.Approve)}, {cancel, consume(number + 1)}, {consume(number)}},
		revoked:      {{decide(client.Approve)}, {revoke, consume(number)}, {consume(number + 1)}, {l.reinstate}},
		revokedFirst: {{decide(client.Approve)}, {revoke}, {consume(0), consume(1)}, {l.reinstate}},
	}
	for _, scene := range scenes[s.plot] {
		var racing errgroup.Group
		for _, step := range scene {
			racing.Go(step)
		}
		if err := racing.Wait(); err != nil {
			return s, err
		}
	}
	return s, nil
}

// answer holds the fields of any reply that the stories read.
type answer struct {
	status      int
	ID          string `json:"id"`
	ApprovalID  string `json:"approval_id"`
	ExecutionID string `json:"execution_id"`
	Code        string `json:"code"`
	Replayed    bool   `json:"replayed"`
}

// call insists on an answer, turning to the other replica after each fault, and takes only the given statuses.
func (l *lane) call(replica int, send func(address string) portaltest.Reply, statuses ...int) (got answer, err error) {
	reply := insist(l.t.Context(), func(try int) portaltest.Reply {
		reply := send(l.addresses[(replica+try)%len(l.addresses)])
		if faulted(reply) {
			l.load.note(func(r *record) { r.faulted++ })
		}
		if strings.Contains(reply.Body, string(client.CodeAuthorityUnverified)) {
			signal(l.load.unverified)
			l.signInAgain()
		}
		return reply
	})
	if got.status = reply.Status; reply.Err != nil || !slices.Contains(statuses, reply.Status) {
		return got, fmt.Errorf("unexpected answer: %d %s: %w", reply.Status, reply.Body, reply.Err)
	}
	if reply.Body == "" {
		return got, nil
	}
	return got, json.Unmarshal([]byte(reply.Body), &got)
}

// signInAgain is what the portal asks of a person whose refresh token died, as one does that was rotated just before a kill.
func (l *lane) signInAgain() {
	jar, _ := cookiejar.New(nil) // It fails only on options.
	browser := &http.Client{Jar: jar, Transport: l.approver.HTTP.Transport, Timeout: callTimeout}
	_ = idp.SignIn(l.t.Context(), browser, l.Settings.URL+auth.LoginURL("/healthz"), l.name) // The next refusal tries again.
}

func (l *lane) decide(s *story, replica int, choice client.Choice) error {
	_, err := l.call(replica, func(at string) portaltest.Reply { return l.approver.At(at).Decide(s.approvalID, choice, "Checked") }, http.StatusOK)
	s.verdict = string(choice)
	return err
}

func (l *lane) consume(s *story, replica int, body string) error {
	attemptID := rand.Text()
	for {
		var began time.Time
		got, err := l.call(replica, func(at string) portaltest.Reply {
			began = time.Now()
			return l.gateway.At(at).With("Attempt-Id", attemptID).Post("/api/v1/consume?wait=60", body)
		}, http.StatusOK, http.StatusForbidden)
		if got.status == http.StatusOK {
			s.mutex.Lock()
			s.releases = append(s.releases, release{began, attemptID, got.ExecutionID, got.Replayed})
			s.mutex.Unlock()
		}
		// A replica that is shutting down sends its waiters away with "pending".
		if err != nil || got.Code != string(client.CodePending) {
			return err
		}
	}
}

func (l *lane) cancel(s *story, replica int) error {
	got, err := l.call(replica, func(at string) portaltest.Reply {
		return l.gateway.At(at).Post("/api/v1/approvals/"+s.approvalID+"/cancel", "")
	}, http.StatusOK, http.StatusConflict)
	if got.status == http.StatusOK {
		s.revoked = time.Now()
	}
	return err
}

func (l *lane) revoke(s *story, replica int) error {
	// A 404 follows a removal whose answer was lost.
	_, err := l.call(replica, func(at string) portaltest.Reply {
		return l.Admin.At(at).Do(http.MethodDelete, "/api/v1/role-mappings/"+l.mapping, "")
	}, http.StatusNoContent, http.StatusNotFound)
	s.revoked = time.Now()
	return err
}

func (l *lane) reinstate() error {
	got, err := l.call(0, func(at string) portaltest.Reply {
		return l.Admin.At(at).Post("/api/v1/role-mappings", fmt.Sprintf(`{"role":"approver","group":%q}`, l.name))
	}, http.StatusCreated)
	l.mapping = got.ID
	return err
}
