package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) amendmentRoutes() {
	routeWithBody(s, operation{
		id: "previewAmendment", method: http.MethodPost, path: "/approvals/{id}/preview-amendment", tag: "Approvals",
		summary: "See what an amendment would change, and who must then approve", description: "By an eligible person. It changes nothing, and fails as the amendment would.",
	}, s.previewAmendment)
}

func (s *server) previewAmendment(r *request, p byID, in client.ProposedEdits) (client.AmendmentPreview, error) {
	vote, err := voteOf(client.Vote{Edits: in.Edits}, r.channel())
	if err != nil {
		return client.AmendmentPreview{}, err
	}
	preview, err := s.Reviews.PreviewAmendment(r.ctx, r.caller, p.ID, vote.Edits, vote.Channel)
	if err != nil {
		return client.AmendmentPreview{}, s.withPage(err, p.ID)
	}
	requirement := preview.Approval.Requirement
	return client.AmendmentPreview{
		Title: requirement.Title, ArgumentsSummary: raw(preview.Approval.Arguments), Changes: convertAll(preview.Changes, showReviewChange),
		MoreChanges: preview.MoreChanges, Rule: requirement.Rule(), Risk: string(requirement.Risk), Require: convertAll(requirement.Seats(), showSeat),
		Approves: preview.Approves, StillNeeded: convertAll(preview.StillNeeded, showSeat),
	}, nil
}

func showReviewAmendment(a *review.Amendment) *client.ReviewAmendment {
	if a == nil {
		return nil
	}
	return &client.ReviewAmendment{
		ApprovalID: a.OtherID, Name: a.By.Name, Email: a.By.Email, Reason: a.By.Reason,
		Changes: convertAll(a.Changes, showReviewChange), MoreChanges: a.MoreChanges,
	}
}
