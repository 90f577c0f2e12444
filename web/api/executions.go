package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/internal/store"
)

func (s *server) executionRoutes() {
	route(s, operation{
		id: "listExecutions", method: http.MethodGet, path: "/executions", tag: "Gate", summary: "List the released calls that the caller may see",
		description: "Newest first. A call that has no approval is seen by its client, the person it was made for, admins and auditors.",
	}, s.listExecutions)
	route(s, operation{
		id: "getExecution", method: http.MethodGet, path: "/executions/{id}", tag: "Gate", summary: "Read a released call",
		description: "The call with its masked arguments and its outcome. One that the caller may not see gets 404.",
	}, func(r *request, p byID) (client.ReleasedCall, error) {
		execution, err := s.Reviews.Execution(r.ctx, r.caller, p.ID)
		return showReleasedCall(execution), err
	})
}

type executionFilters struct {
	Status approval.Outcome `query:"status" enum:"unreported,in_flight,unknown,succeeded,failed,not_submitted" doc:"Only calls with this outcome. unknown lists the outcomes that need settling."`
	callFilters
	Subject      string `query:"subject" doc:"A subject as it is shown, with its masks."`
	Search       string `query:"q" doc:"Whole words that must all occur in the tool's name, the masked arguments' values or the reference; or an execution's ID."`
	WaitingForMe bool   `query:"waiting_for_me" doc:"Only the unknown outcomes that the calling person could settle."`
}

func (s *server) listExecutions(r *request, p executionFilters) (client.ExecutionList, error) {
	page, err := s.Reviews.Executions(r.ctx, r.caller, review.CallQuery{
		Status: p.Status, Tool: p.Tool, RunID: p.RunID, Client: p.Client, Subject: p.Subject, Search: p.Search,
		WaitingForMe: p.WaitingForMe, Cursor: p.Cursor, Limit: p.Limit,
	})
	return client.ExecutionList{Items: convertAll(page.Executions, showReleasedCall), NextCursor: nextCursor(page.NextCursor)}, err
}

func showReleasedCall(e review.Execution) client.ReleasedCall {
	return client.ReleasedCall{
		Execution: showExecution(e.Execution), Client: e.Client, Tool: e.Tool, ArgumentsSummary: raw(e.Arguments),
		Rule: e.Rule, OnBehalfOf: e.OnBehalfOf, RunID: e.RunID, TraceID: e.TraceID, Subject: e.Subject.Text, Basis: client.Basis(store.BasisOf(&e.Execution)),
	}
}
