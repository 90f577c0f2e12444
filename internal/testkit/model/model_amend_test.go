package model

import (
	"net/http"
	"slices"

	"github.com/countersign-portal/countersign/client"
)

// amend closes a request as denied, and opens one for the same call with another amount.
func (w *world) amend(o operation, seen reply) reply {
	original := w.approval(o.approval)
	edited := original.call
	edited.refund.amount = o.amount
	editable := original.call.kind == client.KindCall && original.rules[0].editable && edited != original.call
	own := last(original.votes, func(v vote) bool { return v.person == o.person })
	amendedIt := original.amendedTo != "" && own != nil && own.choice == client.Deny
	switch {
	case amendedIt && !editable:
		return refused(client.CodeInvalidRequest)
	case amendedIt && w.approval(original.amendedTo).call == edited:
		return w.approval(original.amendedTo).shown()
	case !w.eligible(original, o.person):
		return refused(client.CodeNotEligible)
	case original.status != client.StatusPending || own != nil:
		return refused(client.CodeApprovalDecided)
	case editable && original.takesPasskey():
		return refused(client.CodeStepUpRequired)
	case !editable || w.cannotAskFor(edited):
		return refused(client.CodeInvalidRequest)
	}
	if w.open(operation{verb: doAsk, call: edited, target: original.target, ttl: original.ttl}, seen) != "" {
		return refused(client.CodeInvalidRequest)
	}
	original, amendment := w.approval(o.approval), w.newest()
	amendment.amends, original.amendedTo = original.id, amendment.id
	if amendment.rules[0].standsIn {
		amendment.rules, amendment.askedDefault = original.rules, false
		amendment.holds, amendment.limits = slices.Concat(original.holds, amendment.holds), slices.Concat(original.limits, amendment.limits)
		amendment.expires = w.decisionDeadline(amendment)
	}
	w.decide(original, operation{person: o.person, choice: client.Deny})
	w.decide(amendment, operation{person: o.person, choice: client.Approve})
	return amendment.shown()
}

func (w *world) cannotAskFor(c call) bool {
	asked := slices.ContainsFunc(w.approvals, func(a approval) bool { return a.call == c && a.open() })
	return asked || w.denial(c, reply{}) != "" || w.deniedByLimit(c.refund, w.now)
}

// amended answers for a call that has been amended, unless that is left to its denial. found is the approval that it is about.
func (w *world) amended(o operation, found *approval) (answer reply, answered bool) {
	original := last(w.approvals, func(a approval) bool { return a.call == o.call })
	if found == nil || found.amends+found.amendedTo == "" || original == nil || original.amendedTo == "" {
		return reply{}, false
	}
	latest := original
	for latest.amendedTo != "" {
		latest = w.approval(latest.amendedTo)
	}
	switch {
	case slices.Contains(w.canceledRuns, o.call.run):
		return refused(client.CodeCanceled), true
	case latest.open():
		return reply{http: http.StatusForbidden, code: client.CodeAmended, amendedTo: latest.id, amount: latest.call.refund.amount}, true
	case o.call.operationKey == "" && o.approval == "":
		return reply{}, false
	case o.verb == doAsk:
		return reply{http: http.StatusOK, approval: original.id}, true
	default:
		return refused(client.CodeDenied), true
	}
}
