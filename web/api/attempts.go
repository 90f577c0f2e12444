package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func (s *server) attemptRoutes() {
	refused := map[int]string{http.StatusForbidden: "Do not run the call. The code says why."}
	routeWithBody(s, operation{
		id: "check", method: http.MethodPost, path: "/check", tag: "Gate", summary: "Release a call, or ask a person",
		description: "All that a gateway needs, on every attempt. It applies the policy, releases the call if it is allowed or granted, " +
			"and otherwise opens or returns its request.",
		alsoAnswers: refused,
	}, s.attempt(approval.Check))
	routeWithBody(s, operation{
		id: "consume", method: http.MethodPost, path: "/consume", tag: "Gate", summary: "Release a call on its approval",
		description: "It never opens a request, and never allows a call by policy alone.",
		alsoAnswers: refused,
	}, s.attempt(approval.Consume))
	routeWithBody(s, operation{
		id: "reportOutcome", mayWait: true, method: http.MethodPost, path: "/executions/{id}/outcome", tag: "Gate", summary: "Report what became of a release",
		description: "By its client. An eligible approver may settle it with a final status.",
	}, s.reportOutcome)
}

type attemptParameters struct {
	waiting
	AttemptID string `header:"Attempt-Id" doc:"Random for each attempt. Sent again within 60 s, it fetches a release whose reply was lost."`
}

func (s *server) attempt(intent approval.Intent) func(*request, attemptParameters, client.Attempt) (client.Verdict, error) {
	return func(r *request, p attemptParameters, in client.Attempt) (client.Verdict, error) {
		attempt, err := attemptOf(client.Request{Call: in.Call})
		if err != nil {
			return client.Verdict{}, err
		}
		attempt.Intent, attempt.AttemptID = intent, p.AttemptID
		attempt.ApprovalID, attempt.ActionID, attempt.RequireApproval = in.ApprovalID, in.ActionID, in.RequireApproval
		attempt.NoRelease = in.Release != nil && !*in.Release
		answer, err := s.Gate.Attempt(r.ctx, r.caller, attempt, time.Duration(p.Seconds)*time.Second)
		if err != nil {
			return client.Verdict{}, err
		}
		if answer.Release != nil {
			return release(answer, attempt), nil
		}
		r.status = http.StatusForbidden
		return s.refusal(answer), nil
	}
}

func release(answer *gate.Answer, attempt *approval.Attempt) client.Verdict {
	execution := answer.Release
	verdict := client.Verdict{
		Outcome: client.OutcomeAllow, ApprovalID: execution.ApprovalID, ExecutionID: execution.ID, Replayed: answer.Replayed,
		IdempotencyKey: cmp.Or(attempt.IdempotencyKey, execution.ID), PolicyVersion: execution.PolicyVersion,
		Preconditions: json.RawMessage(cmp.Or(attempt.Preconditions, "{}")), Receipt: answer.Receipt,
	}
	if execution.Observed {
		verdict.Observed = client.OutcomeRequireApproval
	}
	return verdict
}

func (s *server) refusal(answer *gate.Answer) client.Verdict {
	why := answer.Refusal
	verdict := client.Verdict{
		Outcome: client.OutcomeDeny, Code: client.Code(why.Code), Detail: why.Detail(), Changed: why.Changed, ExecutionID: why.ExecutionID,
		Amended:   showAmendment(why.Amendment),
		Retryable: why.RetryAfter > 0 || why.Code == approval.Ready, RetryAfterSeconds: int(why.RetryAfter / time.Second),
	}
	if answer.ApprovalID != "" {
		verdict.ApprovalID, verdict.ApprovalURL = answer.ApprovalID, s.approvalURL(answer.ApprovalID)
	}
	if why.Code == approval.StillPending {
		verdict.Outcome, verdict.Retryable, verdict.ExpiresAt = client.OutcomeRequireApproval, true, answer.ExpiresAt.UTC()
		verdict.Message = fmt.Sprintf("REQUIRE_APPROVAL:%s:%s", answer.ReasonCode, answer.ApprovalID)
	}
	if previous := answer.Previous; previous != nil {
		verdict.Previous = &client.Previous{
			ApprovalID: previous.ApprovalID, Code: client.Code(previous.Why.Code), Detail: previous.Why.Cause, Changed: previous.Why.Changed,
		}
	}
	return verdict
}

func (s *server) reportOutcome(r *request, p byID, in client.Report) (client.Execution, error) {
	report := approval.Report{Status: approval.Outcome(in.Status), Reference: in.Reference, Detail: in.Detail}
	execution, err := s.Gate.Report(r.ctx, r.caller, p.ID, report)
	if problem.Is(err, problem.NotFound) {
		// The caller did not make the call, but may be someone who can settle it.
		execution, err = s.Reviews.Settle(r.ctx, r.caller, p.ID, report)
	}
	if err != nil {
		return client.Execution{}, err
	}
	return showExecution(*execution), nil
}
