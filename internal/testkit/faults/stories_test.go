package faults_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

type plot string

const (
	raced    plot = "approved, and consumed on both replicas at once"
	awaited  plot = "approved while a caller waits on each replica"
	denied   plot = "denied while a caller waits on each replica"
	canceled plot = "approved, and canceled as it is consumed"
	revoked  plot = "approved, and the approver's role removed as it is consumed"
	// The role is gone before any consume, so that every one of them must be refused.
	revokedFirst  plot = "approved, and the approver's role removed before it is consumed"
	amended       plot = "amended while a caller waits on each replica"
	amendment     plot = "put in the place of an amended call"
	paused        plot = "approved, and paused as it is consumed"
	pausedFirst   plot = "approved, and paused before it is consumed"
	scopeSpent    plot = "remembered, and raced for by more calls than it covers"
	scopeCanceled plot = "remembered, and canceled as it is used"
	scopeExpired  plot = "remembered, and used until after its end"
	keyCreated    plot = "an admin's new key, approved on both replicas at once"
	mappingAdded  plot = "an admin's new mapping, approved on both replicas at once"
)

var (
	plots = []plot{
		raced, awaited, canceled, scopeSpent, denied, paused, raced, revoked, amended, awaited,
		scopeCanceled, raced, keyCreated, canceled, pausedFirst, awaited, scopeExpired, revokedFirst,
	}
	// cheapPlots take no lock that holds up other calls.
	cheapPlots = []plot{raced, awaited, canceled}
)

// lane has an approver and a role mapping of its own, so that its revocations touch no other lane's story.
type lane struct {
	*cluster
	load          *load
	name, mapping string
	approver      portaltest.Caller
}

// The steps of a scene race, and scenes follow each other.
type scene []func() error

func perform(scenes ...scene) error {
	for _, steps := range scenes {
		var racing errgroup.Group
		for _, step := range steps {
			racing.Go(step)
		}
		if err := racing.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (l *lane) play(s *story) error {
	switch s.plot {
	case amended:
		return l.playAmendment(s)
	case paused, pausedFirst:
		return l.playPause(s)
	case scopeSpent, scopeCanceled, scopeExpired:
		return l.playScope(s)
	case keyCreated:
		return l.createKey(s)
	default:
		return l.playRefund(s)
	}
}

func refund(order, amount int) string {
	return fmt.Sprintf(`{"tool":"issue_refund","arguments":{"order":%d,"amount":%d}}`, order, amount)
}

func (l *lane) playRefund(s *story) error {
	number, body := s.number, refund(s.number, 100)
	if err := l.open(s, body); err != nil {
		return err
	}
	consume := func(replica int) func() error { return l.consuming(s, replica, body) }
	approve := func() error { return l.decide(s, l.approver, number, client.Approve) }
	deny := func() error { return l.decide(s, l.approver, number, client.Deny) }
	cancel := func() (err error) {
		s.revoked, err = l.cancel(s.approvalID, number)
		return err
	}
	revoke := func() error { return l.revoke(s, number) }
	reinstate := func() error { return l.reinstate(s) }
	return perform(map[plot][]scene{
		raced:        {{approve}, {consume(0), consume(1)}},
		awaited:      {{consume(0), consume(1), approve}},
		denied:       {{consume(0), consume(1), deny}},
		canceled:     {{approve}, {cancel, consume(number + 1)}, {consume(number)}},
		revoked:      {{approve}, {revoke, consume(number)}, {consume(number + 1)}, {reinstate}},
		revokedFirst: {{approve}, {revoke}, {consume(0), consume(1)}, {reinstate}},
	}[s.plot]...)
}

// playAmendment sends the original before, during and after its amendment's life.
func (l *lane) playAmendment(s *story) error {
	original, edited := refund(s.number, 100), refund(s.number, 40)
	if err := l.open(s, original); err != nil {
		return err
	}
	s.verdict, s.sequel = string(client.Deny), &story{plot: amendment, verdict: string(client.Approve)}
	amend := func() error {
		got, err := l.vote(s, l.approver, s.number, `{"decision":"amend","edits":{"/amount":40},"reason":"Amended"}`)
		s.sequel.approvalID = got.ApprovalID
		return err
	}
	return perform(
		scene{l.consuming(s, 0, original), l.consuming(s, 1, original), amend},
		scene{l.consuming(s, s.number, original), l.consuming(s.sequel, 0, edited), l.consuming(s.sequel, 1, edited)},
		scene{l.consuming(s, s.number+1, original)},
	)
}

// answer holds the fields of any reply that the stories read.
type answer struct {
	status      int
	ID          string `json:"id"`
	ApprovalID  string `json:"approval_id"`
	ExecutionID string `json:"execution_id"`
	Code        string `json:"code"`
	Replayed    bool   `json:"replayed"`
	Remembered  string `json:"remembered"`
	StaleReason string `json:"stale_reason"`
	Executions  []struct {
		Reference string `json:"reference"`
	} `json:"executions"`
	Items []answer `json:"items"`
}

// call insists on an answer, turning to the other replica after each fault, and takes only the given statuses.
func (l *lane) call(replica int, send func(address string) portaltest.Reply, statuses ...int) (got answer, err error) {
	reply := l.insist(func(try int) portaltest.Reply {
		reply := send(l.addresses[(replica+try)%len(l.addresses)])
		if faulted(reply) {
			l.load.note(func(r *record) { r.faulted++ })
		}
		if unverified(reply) {
			signal(l.load.unverified)
			l.signInAgain(l.name)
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

func (l *lane) open(s *story, body string) error {
	got, err := l.call(s.number, func(at string) portaltest.Reply { return l.gateway.At(at).Check(body) }, http.StatusForbidden)
	s.approvalID = got.ApprovalID
	return err
}

func (l *lane) vote(s *story, voter portaltest.Caller, replica int, body string) (answer, error) {
	return l.call(replica, func(at string) portaltest.Reply {
		return voter.At(at).Post("/api/v1/approvals/"+s.approvalID+"/decisions", body)
	}, http.StatusOK)
}

func (l *lane) decide(s *story, voter portaltest.Caller, replica int, choice client.Choice) error {
	_, err := l.vote(s, voter, replica, fmt.Sprintf(`{"decision":%q,"reason":"Checked"}`, choice))
	s.verdict = string(choice)
	return err
}

// attempt sends a call to the gate, and adds it to released if the answer is 200.
func (l *lane) attempt(released *releases, replica int, route, attemptID, body string) (answer, error) {
	var began time.Time
	got, err := l.call(replica, func(at string) portaltest.Reply {
		began = time.Now()
		return l.gateway.At(at).With("Attempt-Id", attemptID).Post("/api/v1/"+route, body)
	}, http.StatusOK, http.StatusForbidden)
	if got.status == http.StatusOK {
		released.add(release{began, time.Now(), got.ExecutionID, got.Replayed})
	}
	return got, err
}

func (l *lane) consuming(s *story, replica int, body string) func() error {
	return func() error {
		for attemptID := rand.Text(); ; {
			got, err := l.attempt(&s.releases, replica, "consume?wait=60", attemptID, body)
			// A replica that is shutting down sends its waiters away with "pending".
			if err != nil || got.Code != string(client.CodePending) {
				return err
			}
		}
	}
}

// cancel returns when the cancellation was acknowledged, or the zero time if it came too late.
func (l *lane) cancel(approvalID string, replica int) (time.Time, error) {
	got, err := l.call(replica, func(at string) portaltest.Reply {
		return l.gateway.At(at).Post("/api/v1/approvals/"+approvalID+"/cancel", "")
	}, http.StatusOK, http.StatusConflict)
	if got.status != http.StatusOK {
		return time.Time{}, err
	}
	return time.Now(), err
}

func (l *lane) revoke(s *story, replica int) error {
	// A 404 follows a removal whose answer was lost.
	_, err := l.call(replica, func(at string) portaltest.Reply {
		return l.Admin.At(at).Do(http.MethodDelete, "/api/v1/role-mappings/"+l.mapping, "")
	}, http.StatusNoContent, http.StatusNotFound)
	s.revoked = time.Now()
	return err
}
