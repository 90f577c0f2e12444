package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func (s *server) attemptRoutes() {
	attemptID := parameter{"Attempt-Id", "string", "Random for each attempt. Sent again within 60 s, it fetches a release whose reply was lost."}
	refused := map[int]string{http.StatusForbidden: "Do not run the call. The code says why."}
	route(s, operation{
		id: "check", method: http.MethodPost, path: "/check", tag: "Gate", summary: "Release a call, or ask a person",
		description: "All that a gateway needs, on every attempt. It applies the policy, releases the call if it is allowed or granted, " +
			"and otherwise opens or returns its request.",
		query: []parameter{waitParameter}, headers: []parameter{attemptID}, alsoAnswers: refused,
	}, s.attempt(approval.Check, attemptID.name))
	route(s, operation{
		id: "consume", method: http.MethodPost, path: "/consume", tag: "Gate", summary: "Release a call on its approval",
		description: "It never opens a request, and never allows a call by policy alone.",
		query:       []parameter{waitParameter}, headers: []parameter{attemptID}, alsoAnswers: refused,
	}, s.attempt(approval.Consume, attemptID.name))
	route(s, operation{
		id: "reportOutcome", method: http.MethodPost, path: "/executions/{id}/outcome", tag: "Gate", summary: "Report what became of a release",
		description: "By its client. An eligible approver may settle it with a final status.",
	}, s.reportOutcome)
}

func (s *server) attempt(intent approval.Intent, attemptHeader string) func(*request, client.Attempt) (client.Verdict, error) {
	return func(r *request, in client.Attempt) (client.Verdict, error) {
		wait, err := r.wait()
		if err != nil {
			return client.Verdict{}, err
		}
		attempt, err := attemptOf(client.Request{Call: in.Call})
		if err != nil {
			return client.Verdict{}, err
		}
		attempt.Intent, attempt.AttemptID = intent, r.Request().Header.Get(attemptHeader)
		attempt.ApprovalID, attempt.ActionID, attempt.RequireApproval = in.ApprovalID, in.ActionID, in.RequireApproval
		answer, err := s.Gate.Attempt(r.ctx, r.caller, attempt, wait)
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
	return client.Verdict{
		Outcome: client.OutcomeAllow, ApprovalID: execution.ApprovalID, ExecutionID: execution.ID, Replayed: answer.Replayed,
		IdempotencyKey: cmp.Or(attempt.IdempotencyKey, execution.ID), PolicyVersion: execution.PolicyVersion,
		Preconditions: json.RawMessage(cmp.Or(attempt.Preconditions, "{}")),
	}
}

func (s *server) refusal(answer *gate.Answer) client.Verdict {
	why := answer.Refusal
	verdict := client.Verdict{
		Outcome: client.OutcomeDeny, Code: client.Code(why.Code), Detail: why.Detail(), Changed: why.Changed, ExecutionID: why.ExecutionID,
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

func (s *server) reportOutcome(r *request, in client.Report) (client.Execution, error) {
	report := approval.Report{Status: approval.Outcome(in.Status), Reference: in.Reference, Detail: in.Detail}
	execution, err := s.Gate.Report(r.ctx, r.caller, r.path("id"), report)
	if problem.Is(err, problem.NotFound) {
		// The caller did not make the call, but may be someone who can settle it.
		execution, err = s.Reviews.Settle(r.ctx, r.caller, r.path("id"), report)
	}
	if err != nil {
		return client.Execution{}, err
	}
	return showExecution(*execution), nil
}
