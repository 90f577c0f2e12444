package gate

import (
	"cmp"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/store"
)

// record stores a judgement. was is the status in which facts.Approval was found.
func (h *hearing) record(tx *database.Tx, facts approval.Facts, was approval.Status) error {
	j, found := h.judgement, facts.Approval
	out, redact := h.ledger(tx, h.caller.Actor()), h.redact(facts.Book)
	if err := h.keyHash(tx, redact); err != nil {
		return err
	}
	if facts.Unsettled != nil && j.Release == nil {
		out.lapseExecution(facts.Unsettled, facts.Now)
	}
	if j.Member != nil {
		store.UpdateMember(tx, found.ID, j.Member)
	}
	switch {
	case j.Replayed:
		out.emit(audit.Replayed, h.payload())
	case j.Release != nil && j.Release.ApprovalID == "":
		j.Release.Rule = h.ruling.Rule.Name
		out.err = store.InsertExecution(tx, j.Release, h.attempt, nil, redact)
		out.emit(audit.CallAllowed, h.payload())
	case j.Release != nil:
		store.UpdateState(tx, found, was)
		out.err = store.InsertExecution(tx, j.Release, h.attempt, found, redact)
		out.emit(audit.Consumed, h.payload())
		return out.err
	case j.Member != nil:
		out.emit(audit.MemberSpoiled, h.payload())
		if found.Status == was {
			store.UpdateState(tx, found, was)
		}
	}
	if found != nil {
		out.transition(found, was)
	}
	switch {
	case j.Opened:
		return h.open(out, facts)
	case j.Refusal != nil && j.Refusal.Code != approval.StillPending && j.Member == nil:
		payload := h.payload()
		out.emit(audit.CallDenied, payload)
		return cmp.Or(out.err, store.InsertRefusedCall(tx, h.attempt, j.Refusal.Code, payload.Rule, redact, facts.Now))
	}
	return out.err
}

func (h *hearing) open(out *ledger, facts approval.Facts) error {
	opened := h.judgement.Approval
	// An approval that this attempt closed must be gone from the count, and from the index of open calls.
	if err := out.tx.Flush(); err != nil {
		return err
	}
	if err := h.warnOfRestore(out.tx); err != nil {
		return err
	}
	room, err := store.HasRoomForPending(out.tx, opened.ClientID, h.config.MaxPending, facts.Now)
	switch {
	case err != nil:
		return err
	case !room:
		h.overLimit = problem.New(problem.TooManyPending,
			"This client already has %d pending requests, which is the limit. Wait for some to be decided, or cancel them.", h.config.MaxPending)
	default:
		if err := store.Insert(out.tx, opened, h.attempt.AsksForPerson()); err != nil {
			return err
		}
		payload := payloadOf(opened)
		payload.ReasonCode, payload.ExpiresAt = opened.Terms.ReasonCode, opened.ExpiresAt
		out.emit(audit.RequireApproval, payload)
	}
	return out.err
}

// payload describes the attempt and its answer.
func (h *hearing) payload() audit.Payload {
	j := h.judgement
	payload := payloadOfRequest(&h.attempt.Request)
	payload.OperationHash = cmp.Or(h.keyedHash, h.attempt.Hash)
	payload.ActionID, payload.PolicyVersion = h.attempt.ActionID, h.ruledUnder
	if h.ruling.Rule != nil {
		payload.Rule = h.ruling.Rule.Name
	}
	if j.Approval != nil {
		payload.ApprovalID, payload.Status = j.Approval.ID, string(j.Approval.Status)
	}
	if j.Release != nil {
		payload.ExecutionID = j.Release.ID
	}
	if j.Refusal != nil {
		payload.Code, payload.ExecutionID = string(j.Refusal.Code), j.Refusal.ExecutionID
		for _, pointer := range h.maskedChanges(j.Refusal.Changed) {
			payload.Changed = append(payload.Changed, visible.Line(pointer))
		}
	}
	return payload
}
