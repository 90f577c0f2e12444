package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) executionRoutes() {
	route(s, operation{
		id: "listExecutions", method: http.MethodGet, path: "/executions", tag: "Gate", summary: "List the released calls that the caller may see",
		description: "Newest first. A call that a rule allowed is seen by its client, admins and auditors.",
	}, s.listExecutions)
}

type executionFilters struct {
	Status approval.Outcome `query:"status" enum:"unreported,in_flight,unknown,succeeded,failed,not_submitted" doc:"unknown lists the outcomes that need settling."`
	callFilters
	WaitingForMe bool `query:"waiting_for_me" doc:"Only the unknown outcomes that the calling person could settle."`
}

func (s *server) listExecutions(r *request, p executionFilters) (client.ExecutionList, error) {
	page, err := s.Reviews.Executions(r.ctx, r.caller, review.ExecutionQuery{
		Status: p.Status, Tool: p.Tool, RunID: p.RunID, Client: p.Client, WaitingForMe: p.WaitingForMe, Cursor: p.Cursor, Limit: p.Limit,
	})
	return client.ExecutionList{Items: convertAll(page.Executions, showReleasedCall), NextCursor: nextCursor(page.NextCursor)}, err
}

func showReleasedCall(e review.Execution) client.ReleasedCall {
	return client.ReleasedCall{
		Execution: showExecution(e.Execution), Client: e.Client, Tool: e.Tool, ArgumentsSummary: raw(e.Arguments),
		Rule: e.Rule, OnBehalfOf: e.OnBehalfOf, RunID: e.RunID,
	}
}
