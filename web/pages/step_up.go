package pages

import (
	"errors"
	"net/http"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

var errNotSigned = problem.New(problem.StepUpRequired,
	"This decision takes your passkey, and none signed it. If you have none, add one on your profile page. JavaScript must be turned on.")

// asksForChallenge reports whether the page's script has sent a form only to learn what a passkey must sign.
func asksForChallenge(v *page.Visit) bool { return v.Field(ui.PasskeyOptionsField) != "" }

func (p *Pages) challenge(v *page.Visit, vote approval.Vote) error {
	options, err := p.reviews.Challenge(v.Ctx, v.Caller, v.Param("id"), vote)
	if err != nil {
		return err
	}
	return v.JSON(http.StatusOK, options)
}

// cast records a form's vote, with its passkey's answer if it has one.
func (p *Pages) cast(v *page.Visit, vote approval.Vote) (*approval.Approval, error) {
	if answer := v.Field(ui.PasskeySignedField); answer != "" {
		return p.reviews.DecideSigned(v.Ctx, v.Caller, v.Param("id"), vote, answer)
	}
	a, err := p.reviews.Decide(v.Ctx, v.Caller, v.Param("id"), vote)
	if errors.Is(err, approval.ErrStepUpRequired) {
		return nil, errNotSigned
	}
	return a, err
}
