package api

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) approvalRoutes() {
	const tag = "Approvals"
	route(s, operation{
		id: "ask", method: http.MethodPost, path: "/approvals", tag: tag, summary: "Ask a person about a call, a batch or a scope",
		status: http.StatusCreated, alsoAnswers: map[int]string{http.StatusOK: "The approval that already stands for it, which may be a denial."},
	}, s.ask)
	route(s, operation{
		id: "listApprovals", method: http.MethodGet, path: "/approvals", tag: tag, summary: "List the approvals that the caller may see",
		query: []parameter{
			{"status", "string", ""}, {"tool", "string", ""}, {"run_id", "string", ""}, {"client", "string", ""}, {"on_behalf_of", "string", ""},
			{"q", "string", "Whole words that must all occur, or an approval's ID or link."},
			{"waiting_for_me", "boolean", "Only the requests that await the caller's vote, soonest deadline first. Other lists are newest first."},
			cursorParameter, {"limit", "integer", "50 by default, 200 at most."},
		},
	}, s.listApprovals)
	route(s, operation{
		id: "getApproval", method: http.MethodGet, path: "/approvals/{id}", tag: tag, summary: "Read an approval", query: []parameter{waitParameter},
	}, s.getApproval)
	route(s, operation{
		id: "decide", method: http.MethodPost, path: "/approvals/{id}/decisions", tag: tag, summary: "Approve, deny or override",
		description: "By an eligible person. Repeating one's decision is not an error.",
	}, s.decide)
	route(s, operation{
		id: "cancel", method: http.MethodPost, path: "/approvals/{id}/cancel", tag: tag, summary: "Cancel a request or a grant",
		description: "By its client, an eligible approver or an admin.", bodyOptional: true,
	}, func(r *request, in client.Reason) (client.Approval, error) {
		return s.showing(s.Reviews.Cancel(r.ctx, r.caller, r.path("id"), in.Reason))
	})
	route(s, operation{
		id: "liftDenial", method: http.MethodPost, path: "/approvals/{id}/lift-denial", tag: tag, summary: "Let a denied call be asked for again",
		description: "By an eligible approver. The approval stays denied.", bodyOptional: true,
	}, func(r *request, in client.Reason) (client.Approval, error) {
		return s.showing(s.Reviews.LiftDenial(r.ctx, r.caller, r.path("id"), in.Reason))
	})
	route(s, operation{
		id: "cancelRun", method: http.MethodPost, path: "/runs/{run_id}/cancel", tag: tag, summary: "Cancel a run's approvals and refuse its later calls",
		description: "By its client, an eligible approver or an admin.", bodyOptional: true,
		query: []parameter{{"client", "string", "Whose run it is, where that is not clear."}},
	}, s.cancelRun)
}

func (s *server) ask(r *request, in client.Request) (client.Approval, error) {
	attempt, err := attemptOf(in)
	if err != nil {
		return client.Approval{}, err
	}
	id, opened, err := s.Gate.Ask(r.ctx, r.caller, attempt)
	if err != nil {
		return client.Approval{}, err
	}
	if !opened {
		r.status = http.StatusOK
	}
	return s.showing(s.Reviews.Get(r.ctx, r.caller, id))
}

func (s *server) listApprovals(r *request, _ nothing) (list client.ApprovalList, err error) {
	limit, err := r.number("limit")
	if err != nil {
		return list, err
	}
	waitingForMe, err := r.waitingForMe()
	if err != nil {
		return list, err
	}
	page, err := s.Reviews.List(r.ctx, r.caller, review.Query{
		Status: approval.Status(r.QueryParam("status")), Tool: r.QueryParam("tool"), RunID: r.QueryParam("run_id"),
		Client: r.QueryParam("client"), OnBehalfOf: r.QueryParam("on_behalf_of"), Search: r.QueryParam("q"),
		WaitingForMe: waitingForMe, Cursor: r.QueryParam("cursor"), Limit: limit,
	})
	list.NextCursor = nextCursor(page.NextCursor)
	list.Items = convertAll(page.Approvals, s.show)
	return list, err
}

func (r *request) waitingForMe() (bool, error) {
	waiting, err := strconv.ParseBool(cmp.Or(r.QueryParam("waiting_for_me"), "false"))
	if err != nil {
		return false, problem.New(problem.Invalid, "waiting_for_me must be true or false.")
	}
	return waiting, nil
}

func (s *server) getApproval(r *request, _ nothing) (client.Approval, error) {
	wait, err := r.wait()
	if err != nil {
		return client.Approval{}, err
	}
	return s.showing(s.Reviews.Await(r.ctx, r.caller, r.path("id"), wait))
}

func (s *server) decide(r *request, in client.Vote) (client.Approval, error) {
	vote := approval.Vote{Choice: approval.Choice(in.Decision), Reason: in.Reason, OperationHash: in.OperationHash, Channel: r.channel()}
	return s.showing(s.Reviews.Decide(r.ctx, r.caller, r.path("id"), vote))
}

func (r *request) channel() policy.Channel {
	if r.caller.Session {
		return policy.Web
	}
	return policy.API
}

func (s *server) cancelRun(r *request, in client.Reason) (client.CanceledRun, error) {
	run := review.Run{ID: r.path("run_id"), Client: r.QueryParam("client")}
	canceled, err := s.Reviews.CancelRun(r.ctx, r.caller, run, in.Reason)
	return client.CanceledRun{RunID: run.ID, ApprovalIDs: canceled}, err
}
