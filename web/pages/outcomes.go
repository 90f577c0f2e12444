package pages

import (
	"fmt"
	"net/http"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/internal/problem"
	"github.com/countersign-portal/countersign/templates/outcome"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// outcomeListOf reads which list of unknown outcomes the address means: the inbox's, or the whole one.
func outcomeListOf(v *page.Visit) outcome.List {
	return outcome.List{InInbox: v.QueryParam("in") == "inbox", Filter: filterOf(v), Cursor: v.QueryParam("cursor")}
}

// unknownOutcomes fills in a list.
func (p *Pages) unknownOutcomes(v *page.Visit, list outcome.List) (_ outcome.List, err error) {
	list.ExecutionPage, err = p.gate.Executions(v.Ctx, v.Caller, gate.ExecutionQuery{
		Status: approval.Unknown, WaitingForMe: list.InInbox, Cursor: list.Cursor,
		Tool: list.Filter.Get("tool"), Client: list.Filter.Get("client"), RunID: list.Filter.Get("run_id"),
	})
	state := []byte(list.NextCursor)
	for _, e := range list.Executions {
		state = fmt.Appendln(state, e.ID, e.Reference, e.Detail, e.CanSettle)
	}
	list.Version = digest(state)
	return list, err
}

func (p *Pages) outcomes(v *page.Visit) error {
	return p.showOutcomes(v, http.StatusOK, outcomeListOf(v))
}

func (p *Pages) showOutcomes(v *page.Visit, status int, list outcome.List) error {
	list, err := p.unknownOutcomes(v, list)
	switch {
	case err != nil:
		return err
	case unchanged(v, list.Version):
		return v.NoContent(http.StatusNoContent)
	case v.Partial():
		return v.Show(outcome.Section(list))
	default:
		return page.Render(v, status, outcome.Page(v.Layout("Unknown outcomes", ui.History), list))
	}
}

// settleListed settles an outcome from a list, which is the only place for a call that has no request's page.
func (p *Pages) settleListed(v *page.Visit) error {
	list := outcomeListOf(v)
	list.Typed = outcome.Typed{ExecutionID: v.Field("execution_id"), Report: reportOf(v)}
	_, err := p.gate.Report(v.Ctx, v.Caller, list.Typed.ExecutionID, list.Typed.Report)
	if err == nil {
		return v.SeeOther(list.Page())
	}
	refusal, known := problem.From(err)
	if !known {
		return err
	}
	list.Problem = refusal.Detail
	return p.showOutcomes(v, refusal.Code.Status(), list)
}

func reportOf(v *page.Visit) approval.Report {
	return approval.Report{Status: approval.Outcome(v.Field("status")), Reference: v.Field("reference"), Detail: v.Field("reason")}
}
