package pages

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/templates/request"
	"github.com/countersign-portal/countersign/templates/request/edit"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

var (
	errBadFields = problem.New(problem.Invalid, "Correct the fields that are marked below.")
	errNoEdits   = problem.New(problem.Invalid, "You have changed nothing. Edit a value, or go back to the request and approve it.")
)

func (p *Pages) amendForm(v *page.Visit) error {
	interrupted, err := v.TakeDraft()
	if err != nil {
		return err
	}
	view, err := p.amendView(v, interrupted)
	if err != nil {
		return err
	}
	edit.Fill(view.Fields, interrupted)
	return v.Show(request.AmendPage(view))
}

func (p *Pages) amendView(v *page.Visit, sent url.Values) (request.AmendView, error) {
	found, err := p.review(v, v.Param("id"))
	if err != nil {
		return request.AmendView{}, err
	}
	view := request.View{
		Review: found, Layout: v.Layout("Amend: "+found.Approval.Requirement.Title, ui.Inbox), Filter: filterOf(v),
		Form: request.Form{Reason: sent.Get("reason")},
	}
	return request.AmendView{View: view, Sent: sent, Fields: edit.Fields(found.Approval.Arguments, found.Powers.Editable)}, nil
}

// amend commits only the amendment that the person has seen previewed. For any other, it answers with a preview.
func (p *Pages) amend(v *page.Visit) error {
	view, err := p.amendView(v, v.Request().PostForm)
	if err != nil {
		return err
	}
	if len(view.Fields) == 0 {
		return page.Render(v, http.StatusConflict, request.AmendPage(view))
	}
	edits, ok := edit.Fill(view.Fields, view.Sent)
	switch {
	case !ok:
		return refuseAmendment(v, view, errBadFields)
	case len(edits) == 0:
		return refuseAmendment(v, view, errNoEdits)
	}
	id := view.Approval.ID
	if view.Preview, err = p.reviews.PreviewAmendment(v.Ctx, v.Caller, id, edits, policy.Web); err != nil {
		return refuseAmendment(v, view, err)
	}
	view.PreviewID = previewID(view.Preview)
	if commits := v.Field("do") == "amend"; !commits || v.Field("reviewed") != view.PreviewID {
		v.ChangedNothing()
		view.PreviewChanged = commits
		return v.Show(request.AmendPage(view))
	}
	vote := approval.Vote{
		Choice: approval.Amend, Edits: edits, Channel: policy.Web, OperationHash: v.Field("operation_hash"),
		Reason: v.Field("reason"), Unconfirmed: v.Field("confirmed") == "",
	}
	if asksForChallenge(v) {
		return p.challenge(v, vote)
	}
	amendment, err := p.cast(v, vote)
	if err != nil {
		return refuseAmendment(v, view, err)
	}
	// Someone who has no vote on the amendment may not be able to see it.
	if amendment.DecisionBy(v.Caller.Person.PersonID) != nil {
		id = amendment.ID
	}
	return v.SeeOther(filterOf(v).On(ui.RequestURL(id), "decided", id))
}

// previewID digests what a preview says. Its arguments are masked, so it confirms no guess at a secret.
func previewID(preview *review.Preview) string {
	a := preview.Approval
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, a.Arguments, a.Requirement.Rule(), a.Requirement.Risk, preview.Approves, preview.StillNeeded)))
}

func refuseAmendment(v *page.Visit, view request.AmendView, err error) error {
	refusal, known := problem.From(err)
	// The page of a failure offers a sign-in that leads back to this form.
	if !known || refusal.Code == problem.AuthorityUnverified {
		return err
	}
	view.Form.Problem = refusal.Detail
	return page.Render(v, refusal.Code.Status(), request.AmendPage(view))
}
