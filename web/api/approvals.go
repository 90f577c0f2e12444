package api

import (
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) approvalRoutes() {
	const tag = "Approvals"
	routeWithBody(s, operation{
		id: "ask", method: http.MethodPost, path: "/approvals", tag: tag, summary: "Ask a person about a call, a batch or a scope",
		description: "By a client key. It releases nothing: once the request is granted, send each call to /consume.",
		status:      http.StatusCreated, alsoAnswers: map[int]string{http.StatusOK: "The approval that already stands for it, which may be a denial."},
	}, s.ask)
	route(s, operation{
		id: "listApprovals", method: http.MethodGet, path: "/approvals", tag: tag, summary: "List the approvals that the caller may see",
		description: "Admins and auditors see all. A client sees its own, and a person those that name one of their roles or were made for them.",
	}, s.listApprovals)
	route(s, operation{
		id: "getApproval", method: http.MethodGet, path: "/approvals/{id}", tag: tag, summary: "Read an approval",
		description: "One that the caller may not see gets 404. With wait, a pending request is answered as soon as it stops being pending.",
	}, s.getApproval)
	routeWithBody(s, operation{
		id: "decide", method: http.MethodPost, path: "/approvals/{id}/decisions", tag: tag, summary: "Approve, deny, amend or override",
		description: "By an eligible person. Repeating one's decision is not an error. After an amendment, the answer is the new approval.",
	}, s.decide)
	routeWithBody(s, operation{
		id: "cancel", method: http.MethodPost, path: "/approvals/{id}/cancel", tag: tag, summary: "Cancel a request or a grant",
		description: "By its client, an eligible approver, an admin, or the person whom a remembered approval is for.", bodyOptional: true,
	}, func(r *request, p byID, in client.Reason) (client.Approval, error) {
		return s.showing(s.Reviews.Cancel(r.ctx, r.caller, p.ID, in.Reason))
	})
	routeWithBody(s, operation{
		id: "liftDenial", method: http.MethodPost, path: "/approvals/{id}/lift-denial", tag: tag, summary: "Let a denied call be asked for again",
		description: "By an eligible approver. The approval stays denied.", bodyOptional: true,
	}, func(r *request, p byID, in client.Reason) (client.Approval, error) {
		return s.showing(s.Reviews.LiftDenial(r.ctx, r.caller, p.ID, in.Reason))
	})
	routeWithBody(s, operation{
		id: "cancelRun", method: http.MethodPost, path: "/runs/{run_id}/cancel", tag: tag, summary: "Cancel a run's approvals and refuse its later calls",
		description: "By its client, an eligible approver or an admin.", bodyOptional: true,
	}, s.cancelRun)
}

func (s *server) ask(r *request, _ nothing, in client.Request) (client.Approval, error) {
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

type approvalFilters struct {
	Status approval.Status `query:"status" enum:"pending,granted,consumed,denied,expired,canceled,stale" doc:"Only approvals with this status."`
	callFilters
	OnBehalfOf   string `query:"on_behalf_of" doc:"Only approvals for the person with this email address."`
	Search       string `query:"q" doc:"Whole words that must all occur, or an approval's ID or link."`
	WaitingForMe bool   `query:"waiting_for_me" doc:"Only what the caller could vote on now, soonest deadline first. Other lists are newest first."`
	Remembered   bool   `query:"remembered" doc:"Only live remembered approvals. A person who is no admin or auditor gets those that they gave, or that are for them."`
}

// callFilters are what the lists of approvals and of executions share.
type callFilters struct {
	Tool   string `query:"tool" doc:"Only calls of the tool with exactly this name."`
	RunID  string `query:"run_id" doc:"Only calls of this agent run."`
	Client string `query:"client" doc:"Only calls of the client with this name."`
	paged
	Limit int `query:"limit" minimum:"0" maximum:"200" doc:"The most items to return: 50 by default."`
}

func (s *server) listApprovals(r *request, p approvalFilters) (list client.ApprovalList, err error) {
	page, err := s.Reviews.List(r.ctx, r.caller, review.Query{
		Status: p.Status, Tool: p.Tool, RunID: p.RunID, Client: p.Client, OnBehalfOf: p.OnBehalfOf, Search: p.Search,
		WaitingForMe: p.WaitingForMe, Remembered: p.Remembered, Cursor: p.Cursor, Limit: p.Limit,
	})
	list.NextCursor = nextCursor(page.NextCursor)
	list.Items = convertAll(page.Approvals, s.show)
	return list, err
}

type awaitedApproval struct {
	byID
	waiting
}

func (s *server) getApproval(r *request, p awaitedApproval) (client.Approval, error) {
	return s.showing(s.Reviews.Await(r.ctx, r.caller, p.ID, time.Duration(p.Seconds)*time.Second))
}

func (s *server) decide(r *request, p byID, in client.Vote) (client.Approval, error) {
	vote, err := voteOf(in, r.channel())
	if err != nil {
		return client.Approval{}, err
	}
	a, err := s.Reviews.Decide(r.ctx, r.caller, p.ID, vote)
	return s.showing(a, s.withPage(err, p.ID))
}

func (r *request) channel() policy.Channel {
	if r.caller.Session {
		return policy.Web
	}
	return policy.API
}

type byRun struct {
	RunID  string `path:"run_id" doc:"The run_id that the client gave its calls."`
	Client string `query:"client" doc:"Whose run it is, where that is not clear."`
}

func (s *server) cancelRun(r *request, p byRun, in client.Reason) (client.CanceledRun, error) {
	run := review.Run{ID: p.RunID, Client: p.Client}
	canceled, err := s.Reviews.CancelRun(r.ctx, r.caller, run, in.Reason)
	return client.CanceledRun{RunID: run.ID, ApprovalIDs: canceled}, err
}
