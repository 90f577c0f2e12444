package pages

import (
	"net/http"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/templates/request"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

var errPresetTicked = problem.New(problem.Invalid, "You ticked a reason to deny, then pressed Approve. Untick it, or press Deny.")

func (p *Pages) decide(v *page.Visit) error {
	form := request.Form{Reason: v.Field("reason"), Presets: v.Request().PostForm["preset"]}
	vote := approval.Vote{
		Choice: approval.Choice(v.Field("decision")), Channel: policy.Web, OperationHash: v.Field("operation_hash"),
		Reason: v.Reason(), Unconfirmed: v.Field("confirmed") == "",
	}
	switch vote.Choice {
	case approval.Override:
		form.Sent = request.Overriding
	case request.RememberChoice:
		vote.Choice, vote.Remember, vote.OfferVersion = approval.Approve, true, v.Field("remember_version")
	}
	switch {
	case vote.Remember && vote.OfferVersion == "":
		return p.refuse(v, form, problem.New(problem.Invalid, "The form did not say what you were offered to remember. Read it below, and decide again."))
	case vote.OperationHash == "":
		return p.refuse(v, form, problem.New(problem.Invalid, "The form did not say which call you were shown. Read it below, and decide again."))
	case vote.Choice != approval.Deny && len(form.Presets) > 0:
		return p.refuse(v, form, errPresetTicked)
	case asksForChallenge(v):
		return p.challenge(v, vote)
	}
	a, err := p.cast(v, vote)
	if err != nil {
		return p.refuse(v, form, err)
	}
	// Going straight to the next request would put its button under a second click.
	return v.SeeOther(filterOf(v).On(ui.RequestURL(a.ID), "decided", a.ID))
}

func (p *Pages) cancel(v *page.Visit) error {
	form := request.Form{Sent: request.Canceling, Reason: v.Field("reason")}
	_, err := p.reviews.Cancel(v.Ctx, v.Caller, v.Param("id"), form.Reason)
	return p.finish(v, form, err)
}

func (p *Pages) liftDenial(v *page.Visit) error {
	form := request.Form{Sent: request.Lifting, Reason: v.Field("reason")}
	_, err := p.reviews.LiftDenial(v.Ctx, v.Caller, v.Param("id"), form.Reason)
	return p.finish(v, form, err)
}

func (p *Pages) comment(v *page.Visit) error {
	form := request.Form{Sent: request.Commenting, Comment: v.Field("comment")}
	if _, err := p.reviews.Comment(v.Ctx, v.Caller, v.Param("id"), form.Comment); err != nil {
		return p.refuse(v, form, err)
	}
	return v.SeeOther(filterOf(v).On(ui.RequestURL(v.Param("id"))) + "#comment")
}

// reveal answers with the page itself, so that no address shows the secrets without a record.
func (p *Pages) reveal(v *page.Visit) error {
	// A stored answer would show them again with no record, and to someone who may since have lost the role.
	v.ChangedNothing()
	a, err := p.reviews.Reveal(v.Ctx, v.Caller, v.Param("id"))
	if err != nil {
		return p.refuse(v, request.Form{}, err)
	}
	return p.show(v, a.ID, http.StatusOK, request.Form{Revealed: a})
}

func (p *Pages) settle(v *page.Visit) error {
	form := request.Form{
		Sent: request.Settling, ExecutionID: v.Field("execution_id"),
		Outcome: approval.Outcome(v.Field("status")), Reference: v.Field("reference"), Reason: v.Field("reason"),
	}
	return p.finish(v, form, p.recordOutcome(v))
}

func (p *Pages) finish(v *page.Visit, form request.Form, err error) error {
	if err != nil {
		return p.refuse(v, form, err)
	}
	return v.SeeOther(filterOf(v).On(ui.RequestURL(v.Param("id"))))
}

// refuse shows the request as it now stands, with the cause and all that was typed.
func (p *Pages) refuse(v *page.Visit, form request.Form, err error) error {
	refusal, known := problem.From(err)
	if !known {
		return err
	}
	form.Problem, form.OfferSignIn = refusal.Detail, refusal.Code == problem.AuthorityUnverified
	return p.show(v, v.Param("id"), refusal.Code.Status(), form)
}
