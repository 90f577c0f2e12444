package matrix

import (
	"context"
	"errors"
	"time"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo"
)

const (
	spent     = "approval consumed, execution succeeded"
	unspent   = "approval granted, no execution"
	revoked   = "approval stale (authority_revoked), no execution"
	untouched = "no request; no refund"
	asked     = "request with a released key"
	paid      = "45.00 GBP on ord_4471 succeeded"
	paidOnce  = asked + "; " + paid
	paidBoth  = asked + ", " + asked + "; " + paid + "; 30.00 GBP on ord_4472 succeeded"
)

// Rows is the whole matrix.
func Rows() []Row {
	return []Row{
		{"Nothing changes", Records{"released", spent, paidOnce}, after(func(*scene) {})},
		{"The amount becomes 60.00", Records{"action_changed at /arguments/amount_minor", unspent, untouched}, swapped(demo.GBP(6000, order))},
		{"The order becomes ord_4472", Records{"action_changed at /arguments/order_id", unspent, untouched}, swapped(demo.GBP(4500, otherOrder))},
		{"The approver's role is removed", Records{"authority_revoked", revoked, untouched}, after(removeRole)},
		{"The approver's group is removed at the provider", Records{"authority_revoked", revoked, untouched}, after(removeGroup)},
		{"The role is removed, under authority: decision_time", Records{"released", spent, paidOnce}, underDecisionTime(removeRole)},
		{"The group is removed, under authority: decision_time", Records{"released", spent, paidOnce}, underDecisionTime(removeGroup)},
		{"The approval expires", Records{"expired", "approval expired, no execution", untouched}, after(outlastGrant)},
		{"The policy now needs finance", Records{
			`policy_changed, saying "version 3"`, "approval stale (policy_changed), no execution", untouched,
		}, needFinance},
		{"A manual refund lands before the worker reads the order again", Records{
			"precondition_changed at /preconditions/refunded_minor; pending as a new request, after precondition_changed",
			"approval stale (precondition_changed), no execution; approval pending, no decision, no execution", "no request; manual " + paid,
		}, refundBeforeRead},
		{"A manual refund lands between that read and the write", Records{
			"released", "approval consumed, execution failed", asked + " (refused: condition_failed); manual " + paid,
		}, refundBeforeWrite},
		{"The same, with the service's condition switched off: a double refund, which no gate can stop", Records{
			"released", spent, asked + "; manual " + paid + "; " + paid,
		}, func(s *scene) { s.Service.SetConditionalWrites(false); refundBeforeWrite(s) }},
		{"The request is denied, then proposed again", Records{`denied, saying "Already replaced"`, "approval denied, no execution", untouched}, denyAndRepeat},
		{"The run is canceled, then a decision comes late", Records{
			"approval_decided to the approver; canceled", "approval canceled, no decision, no execution", untouched,
		}, cancelRun},
		{"The request expires with no decision", Records{"expired", "approval expired, no decision, no execution", untouched}, neverDecide},
		{"The approval store is unavailable", Records{"503 unavailable", unspent, untouched}, loseStore},
		{"The worker fails before dispatch", Records{"released", "approval consumed, execution not_submitted", untouched}, failBeforeDispatch},
		{"The service's reply is lost after dispatch", Records{
			"released; recorded as unknown; outcome_unknown; reconciled as succeeded; already_consumed", spent,
			asked + ", " + asked + " (refused: receipt_repeated); " + paid,
		}, loseReply},
		{"A batch of two: a changed member, an extra member, then the reviewed two", Records{
			"action_changed at /arguments/amount_minor; not_approved; released; released", spent + ", execution succeeded", paidBoth,
		}, batch},
		{"A scope: a call, a second in bounds, one past the cap, one after expiry", Records{
			"released; released; limit_exceeded; expired", "approval expired, execution succeeded, execution succeeded", paidBoth,
		}, scope},
	}
}

func after(change func(*scene)) func(*scene) {
	return func(s *scene) {
		s.approved()
		change(s)
		s.resume()
	}
}

func swapped(other demo.Refund) func(*scene) {
	return func(s *scene) {
		s.approved()
		s.resumeWith(other, s.desk.Pay(other))
	}
}

func underDecisionTime(change func(*scene)) func(*scene) {
	return func(s *scene) {
		s.editPolicy("authority: resume_time", "authority: decision_time")
		after(change)(s)
	}
}

func removeRole(s *scene) {
	mappings, err := s.admin.RoleMappings(s.ctx)
	s.must("list the mappings", err)
	for _, mapping := range mappings {
		if mapping.Role == "support_lead" {
			s.must("remove the mapping", s.admin.RemoveRoleMapping(s.ctx, mapping.ID))
		}
	}
}

// removeGroup waits out the five minutes for which the portal relies on groups, but not the ten that a grant stands.
func removeGroup(s *scene) {
	s.Provider.SetGroups(demo.SupportLead.Subject)
	s.advance(6 * time.Minute)
}

func outlastGrant(s *scene) { s.advance(11 * time.Minute) }

func needFinance(s *scene) {
	s.approved()
	s.editPolicy("require: [{role: support_lead}]\n", "require: [{role: finance}]\n")
	s.resume()
	s.quote("version 3")
}

func refundBeforeRead(s *scene) {
	after((*scene).refundByHand)(s)
	s.proposeAgain(refundKey)
}

func refundBeforeWrite(s *scene) {
	s.approved()
	s.resumeWith(proposed, func(ctx context.Context, release client.Verdict) (client.Report, error) {
		s.refundByHand()
		return s.desk.Pay(proposed)(ctx, release)
	})
}

func denyAndRepeat(s *scene) {
	s.propose()
	s.must("deny", s.decide(client.Deny, "Already replaced"))
	s.proposeAgain("another-key")
	s.quote("Already replaced")
}

func cancelRun(s *scene) {
	s.propose()
	_, err := s.desk.Portal.CancelRun(s.ctx, client.Run{ID: runID}, "The customer withdrew the complaint")
	s.must("cancel the run", err)
	s.answers = append(s.answers, string(client.CodeOf(s.decide(client.Approve, "")))+" to the approver")
	s.resume()
}

func neverDecide(s *scene) {
	s.propose()
	s.advance(31 * time.Minute)
	s.resume()
}

func loseStore(s *scene) {
	s.approved()
	s.link.Cut()
	s.resume()
	s.link.Restore()
}

func failBeforeDispatch(s *scene) {
	s.approved()
	s.resumeWith(proposed, func(ctx context.Context, release client.Verdict) (client.Report, error) {
		tooLate, cancel := context.WithTimeout(ctx, 0)
		defer cancel()
		return s.desk.Pay(proposed)(tooLate, release)
	})
}

func loseReply(s *scene) {
	s.approved()
	s.Service.DropNextReply()
	s.resume()
	release := s.last
	approval, err := s.admin.Approval(s.ctx, s.approvalID)
	s.must("read the approval", err)
	for _, execution := range approval.Executions {
		s.answers = append(s.answers, "recorded as "+string(execution.Status))
	}
	s.proposeAgain("another-key")

	// The service refuses the repeated receipt, and the worker looks the refund up by its key.
	report, retryErr := s.desk.Pay(proposed)(s.ctx, release)
	settled, err := s.desk.Portal.ReportOutcome(s.ctx, release.ExecutionID, report)
	s.must("reconcile", errors.Join(retryErr, err))
	s.answers = append(s.answers, "reconciled as "+string(settled.Status))
	s.proposeAgain(refundKey)
}

func batch(s *scene) {
	second := demo.GBP(3000, otherOrder)
	request, err := s.desk.Batch(s.ctx, client.Call{RunID: runID}, proposed, second)
	s.must("read the orders", err)
	s.approvedAs(request)
	s.spend(otherOrder, demo.GBP(6000, otherOrder))
	s.spend("extra", demo.GBP(2600, order))
	s.spend(order, proposed)
	s.spend(otherOrder, second)
}

func scope(s *scene) {
	s.approvedAs(demo.Scope(client.Call{RunID: runID}, 11000, order, otherOrder))
	s.spend("", proposed)
	s.spend("", demo.GBP(3000, otherOrder))
	s.spend("", demo.GBP(4000, otherOrder))
	outlastGrant(s)
	s.spend("", demo.GBP(3000, order))
}
