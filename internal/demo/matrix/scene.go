package matrix

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo"
	"github.com/countersign-portal/countersign/internal/demo/clock"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/demo/outage"
	"github.com/countersign-portal/countersign/internal/demo/refunds"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/web/auth"
)

const (
	order      = "ord_4471"
	otherOrder = "ord_4472"
	runID      = "run_81f0"
	refundKey  = "rfd-ord_4471-run_81f0-1"
)

var proposed = demo.GBP(4500, order)

// scene is one row's world. A step that goes wrong ends ctx, so that the later ones do nothing and the row fails.
type scene struct {
	*demo.Stage
	ctx         context.Context
	stop        context.CancelCauseFunc
	link        *outage.Proxy
	desk        demo.Desk
	lead, admin *client.Client

	// approvalID is the request that the worker is paused on.
	approvalID string
	answers    []string
	last       client.Verdict
	// releasedKeys are the idempotency keys of the releases that the worker got.
	releasedKeys []string
}

func withScene(ctx context.Context, databaseURL string, play func(*scene)) (err error) {
	s := &scene{}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	if s.link, err = outage.Start(databaseURL); err != nil {
		return err
	}
	defer s.link.Close()
	if s.Stage, err = demo.StartStage(ctx, s.link.URL(), slog.New(slog.DiscardHandler), demo.AnyPort); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if s.desk, err = s.NewDesk(ctx, client.WithRetryFor(0)); err != nil {
		return err
	}
	defer s.desk.HTTP.CloseIdleConnections()
	if err := s.cast(); err != nil {
		return err
	}
	for _, id := range []string{order, otherOrder} {
		s.Service.PutOrder(refunds.Order{ID: id, CapturedMinor: 12000, Currency: "GBP"})
	}
	play(s)
	return context.Cause(s.ctx)
}

// cast signs the support lead in through OIDC, and makes an admin's key.
func (s *scene) cast() error {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	browser := &http.Client{Jar: jar, Transport: s.desk.HTTP.Transport}
	if err := idp.SignIn(s.ctx, browser, s.URL+auth.LoginURL("/healthz"), demo.SupportLead.Subject); err != nil {
		return err
	}
	if s.lead, err = client.New(s.URL, "", client.WithHTTPClient(browser)); err != nil {
		return err
	}
	key, err := s.Credentials.CreateKey(s.ctx, identity.CommandLine, credential.NewKey{Client: "operator", Admin: true})
	if err != nil {
		return err
	}
	s.admin, err = client.New(s.URL, key.Secret, client.WithHTTPClient(s.desk.HTTP))
	return err
}

func (s *scene) must(step string, err error) {
	if err != nil {
		s.stop(fmt.Errorf("%s: %w", step, err))
	}
}

// action is the worker's call for a refund. It never waits, so that the row decides when it goes on.
func (s *scene) action(refund demo.Refund, key string) client.Action {
	action := s.desk.Action(client.Call{RunID: runID, IdempotencyKey: key}, refund)
	action.MaxWait = client.NoWait
	return action
}

// propose has the worker ask for the refund, and pauses it.
func (s *scene) propose() {
	result, err := s.desk.Portal.Do(s.ctx, s.action(proposed, refundKey), s.desk.Pay(proposed))
	if s.approvalID = result.Verdict.ApprovalID; client.CodeOf(err) != client.CodePending {
		s.must("propose", errors.Join(errors.New("the request is not pending"), err))
	}
}

func (s *scene) decide(choice client.Choice, reason string) error {
	_, err := s.lead.Decide(s.ctx, s.approvalID, client.Vote{Decision: choice, Reason: reason})
	return err
}

func (s *scene) approved() {
	s.propose()
	s.must("approve", s.decide(client.Approve, ""))
}

// approvedAs is approved for a batch or a scope.
func (s *scene) approvedAs(request client.Request) {
	approval, err := s.desk.Portal.Ask(s.ctx, request)
	s.must("ask", err)
	s.approvalID = approval.ApprovalID
	s.must("approve", s.decide(client.Approve, ""))
}

// resume lets the worker go on with the refund that it proposed.
func (s *scene) resume() { s.resumeWith(proposed, s.desk.Pay(proposed)) }

func (s *scene) resumeWith(refund demo.Refund, effect client.Effect) {
	action := s.action(refund, refundKey)
	action.ApprovalID = s.approvalID
	s.do(action, effect)
}

// proposeAgain has the worker start over, naming no approval.
func (s *scene) proposeAgain(key string) { s.do(s.action(proposed, key), s.desk.Pay(proposed)) }

// spend makes a refund under the batch or the scope.
func (s *scene) spend(actionID string, refund demo.Refund) {
	action := s.action(refund, "")
	action.ApprovalID, action.ActionID = s.approvalID, actionID
	s.do(action, s.desk.Pay(refund))
}

func (s *scene) do(action client.Action, effect client.Effect) {
	result, err := s.desk.Portal.Do(s.ctx, action, effect)
	s.must("report the outcome", result.ReportErr)
	s.last = result.Verdict
	answer := string(client.CodeOf(err))
	problem, isProblem := errors.AsType[*client.Problem](err)
	switch {
	case s.last.Outcome == client.OutcomeAllow:
		answer, s.releasedKeys = "released", append(s.releasedKeys, s.last.IdempotencyKey)
	case isProblem:
		answer = fmt.Sprint(problem.Status, " ", problem.Code)
	case answer == "":
		s.must("attempt", err)
	case len(s.last.Changed) > 0:
		answer += " at " + strings.Join(s.last.Changed, " and ")
	case s.last.Previous != nil:
		answer += " as a new request, after " + string(s.last.Previous.Code)
	}
	s.answers = append(s.answers, answer)
}

// quote adds words to the last answer if the gate's explanation really has them.
func (s *scene) quote(words string) {
	if strings.Contains(s.last.Detail, words) {
		s.answers[len(s.answers)-1] += fmt.Sprintf(", saying %q", words)
	}
}

func (s *scene) advance(d time.Duration) { s.must("move the clock", clock.Advance(s.ctx, s.DB.DB, d)) }

func (s *scene) editPolicy(from, to string) {
	if strings.Count(demo.Policy, from) != 1 {
		s.must("edit the policy", fmt.Errorf("it does not have %q exactly once", from))
	}
	_, err := s.admin.PublishPolicy(s.ctx, []byte(strings.Replace(demo.Policy, from, to, 1)), 0)
	s.must("publish the policy", err)
}

func (s *scene) refundByHand() {
	_, err := s.desk.Refunds.ManualRefund(s.ctx, refunds.Request{OrderID: order, AmountMinor: proposed.AmountMinor, Currency: proposed.Currency})
	s.must("refund by hand", err)
}
