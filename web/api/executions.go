package api

import (
	"cmp"
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) executionRoutes() {
	route(s, operation{
		id: "listExecutions", method: http.MethodGet, path: "/executions", tag: "Gate", summary: "List the released calls that the caller may see",
		description: "Newest first. A call that a rule allowed is seen by its client, admins and auditors.",
		query: []parameter{
			{"status", "string", "unknown lists the outcomes that need settling."}, {"tool", "string", ""}, {"run_id", "string", ""}, {"client", "string", ""},
			{"waiting_for_me", "boolean", "Only the unknown outcomes that the calling person could settle."},
			cursorParameter, {"limit", "integer", "50 by default, 200 at most."},
		},
	}, s.listExecutions)
}

func (s *server) listExecutions(r *request, _ nothing) (client.ExecutionList, error) {
	limit, badLimit := r.number("limit")
	waitingForMe, badFlag := r.waitingForMe()
	if err := cmp.Or(badLimit, badFlag); err != nil {
		return client.ExecutionList{}, err
	}
	page, err := s.Reviews.Executions(r.ctx, r.caller, review.ExecutionQuery{
		Status: approval.Outcome(r.QueryParam("status")), Tool: r.QueryParam("tool"), RunID: r.QueryParam("run_id"),
		Client: r.QueryParam("client"), WaitingForMe: waitingForMe, Cursor: r.QueryParam("cursor"), Limit: limit,
	})
	return client.ExecutionList{Items: convertAll(page.Executions, showReleasedCall), NextCursor: nextCursor(page.NextCursor)}, err
}

func showReleasedCall(e review.Execution) client.ReleasedCall {
	return client.ReleasedCall{
		Execution: showExecution(e.Execution), Client: e.Client, Tool: e.Tool, ArgumentsSummary: raw(e.Arguments),
		Rule: e.Rule, OnBehalfOf: e.OnBehalfOf, RunID: e.RunID,
	}
}
