package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/review"
)

func (s *server) reviewRoutes() {
	route(s, operation{
		id: "review", method: http.MethodGet, path: "/approvals/{id}/review", tag: "Approvals", summary: "Read an approval with its context",
		description: "What changed since the approval that it replaces, earlier releases and denials, who may decide, and its timeline.",
	}, s.review)
	route(s, operation{
		id: "reveal", method: http.MethodPost, path: "/approvals/{id}/reveal", tag: "Approvals", summary: "See behind the masks that the policy does not list",
		description: "By an eligible approver, and audited. Values under the policy's redact pointers stay masked.",
	}, func(r *request, p byID) (client.Approval, error) {
		return s.showing(s.Reviews.Reveal(r.ctx, r.caller, p.ID))
	})
}

func (s *server) review(r *request, p byID) (client.Review, error) {
	found, err := s.Reviews.Review(r.ctx, r.caller, p.ID, r.channel())
	if err != nil {
		return client.Review{}, err
	}
	return client.Review{
		Approval: s.show(found.Approval), You: showPowers(found.Powers), Seats: convertAll(found.Seats, showReviewSeat),
		Replaced: showReplaced(found.Replaced), EarlierReleases: convertAll(found.Releases, showExecution), MoreReleases: found.MoreReleases,
		SubjectCalls: convertAll(found.SubjectCalls, showSubjectCall), MoreSubjectCalls: found.MoreSubjectCalls, DenialHolds: found.DenialHolds,
		RecentDenials: convertAll(found.Denials, s.show), Timeline: convertAll(found.Timeline, showTimelineEntry),
		Masks: convertAll(found.Masks, func(kind mask.Kind) string { return string(kind) }), ImitatesMask: found.ImitatesMask,
		Pauses: convertAll(found.Pauses, r.showPause), Amends: showReviewAmendment(found.Amends), AmendedTo: showReviewAmendment(found.AmendedTo),
	}, nil
}

func showPowers(p review.Powers) client.Powers {
	return client.Powers{
		Approve: p.Approve, Deny: p.Deny, Override: p.Override, Cancel: p.Cancel, LiftDenial: p.LiftDenial, Settle: p.Settle, Reveal: p.Reveal,
		Amend: len(p.Editable) > 0, Remember: p.Remember, CollectKey: p.CollectKey,
		Role: p.Role, RoleSource: p.RoleSource, StillNeeded: convertAll(p.StillNeeded, showSeat), WhyNot: p.WhyNot,
	}
}

func showReviewSeat(seat review.Seat) client.ReviewSeat {
	shown := client.ReviewSeat{Seat: showSeat(seat.Seat), Stage: seat.Stage + 1, Missing: seat.Missing, MoreHolders: seat.MoreHolders}
	for _, holder := range seat.Holders {
		shown.Holders = append(shown.Holders, client.SeatHolder{Name: holder.Name, Email: holder.Email})
	}
	return shown
}

func showReplaced(earlier *review.Replaced) *client.Replaced {
	if earlier == nil {
		return nil
	}
	return &client.Replaced{
		ApprovalID: earlier.ID, Status: client.Status(earlier.Status), Summary: earlier.Summary, Erased: earlier.Erased, MoreChanges: earlier.MoreChanges,
		Changes: convertAll(earlier.Changes, showReviewChange),
	}
}

func showReviewChange(c action.Change) client.ReviewChange {
	return client.ReviewChange{Pointer: c.Pointer, Before: raw(c.Before), After: raw(c.After)}
}

func showSubjectCall(c review.SubjectCall) client.SubjectCall {
	return client.SubjectCall{
		State: string(c.State), Status: c.Status, At: c.At.UTC(), Tool: c.Tool, ArgumentsSummary: raw(c.Arguments), ApprovalID: c.ApprovalID,
	}
}

func showTimelineEntry(h review.Event) client.TimelineEntry {
	p := h.Payload
	return client.TimelineEntry{
		Type: string(h.Type), OccurredAt: h.At.UTC(), Actor: h.Actor.Name, Decision: p.Decision, Role: p.Role, Channel: p.Channel,
		Status: p.Status, Code: client.Code(p.Code), Reason: p.Reason, AfterGap: h.AfterGap,
	}
}
