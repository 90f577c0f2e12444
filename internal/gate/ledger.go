package gate

import (
	"cmp"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

var (
	byDeadline = audit.System("deadline")
	byPolicy   = audit.System("policy")
)

var statusEvents = map[approval.Status]audit.Type{
	approval.Granted:  audit.Granted,
	approval.Denied:   audit.Denied,
	approval.Consumed: audit.Consumed,
	approval.Expired:  audit.Expired,
	approval.Canceled: audit.Canceled,
	approval.Stale:    audit.Stale,
}

// ledger writes one transaction's changes together with their events. The transaction must return err.
type ledger struct {
	tx     *database.Tx
	events *audit.Log
	actor  audit.Actor
	err    error
}

func (g *Gate) ledger(tx *database.Tx, actor audit.Actor) *ledger {
	return &ledger{tx: tx, events: g.events, actor: actor}
}

func (l *ledger) emit(kind audit.Type, payload audit.Payload) { l.emitBy(l.actor, kind, payload) }

func (l *ledger) emitBy(actor audit.Actor, kind audit.Type, payload audit.Payload) {
	if l.err == nil {
		l.err = l.events.Emit(l.tx, audit.Event{Type: kind, Actor: actor, Payload: payload})
	}
}

// transition stores and announces a change of status, if there was one.
func (l *ledger) transition(a *approval.Approval, was approval.Status) {
	l.transitionBy(l.actor, a, was)
}

func (l *ledger) transitionBy(actor audit.Actor, a *approval.Approval, was approval.Status) {
	if a.Status == was {
		return
	}
	store.UpdateState(l.tx, a, was)
	payload := payloadOf(a)
	payload.Code, payload.Reason = string(a.StaleReason), l.masked(a, a.Note)
	switch a.Status {
	case approval.Expired:
		actor = byDeadline
	case approval.Granted:
		payload.ExpiresAt, payload.Details = a.ExpiresAt, map[string]string{}
		for _, decision := range a.Decisions {
			payload.Details[decision.Who()] = decision.Role
		}
	case approval.Denied:
		payload.Reason = a.Decisions[len(a.Decisions)-1].Reason
	default:
	}
	l.emitBy(actor, statusEvents[a.Status], payload)
}

func (l *ledger) outcome(actor audit.Actor, e *approval.Execution) {
	masked, err := store.UpdateOutcome(l.tx, e)
	if err != nil {
		l.err = cmp.Or(l.err, err)
		return
	}
	l.emitBy(actor, audit.OutcomeReported, audit.Payload{
		ApprovalID: e.ApprovalID, ExecutionID: e.ID, ActionID: e.ActionID, ClientID: e.ClientID, Tool: e.Tool,
		OperationHash: e.ShownHash(), OnBehalfOf: e.OnBehalfOf, RunID: e.RunID, Status: string(e.Status), Reference: masked.Reference,
	})
}

func (l *ledger) lapseExecution(e *approval.Execution, now time.Time) {
	if e.Lapse(now) {
		l.outcome(byDeadline, e)
	}
}

func payloadOfRequest(r *approval.Request) audit.Payload {
	return audit.Payload{
		ClientID: r.ClientID, Client: r.Client, ClientProfile: r.ClientProfile, Tool: r.Tool,
		OperationHash: r.ShownHash(), OnBehalfOf: r.OnBehalfOf, RunID: r.RunID,
	}
}

func payloadOf(a *approval.Approval) audit.Payload {
	payload := payloadOfRequest(&a.Request)
	payload.ApprovalID, payload.Status = a.ID, string(a.Status)
	payload.PolicyVersion, payload.Rule = a.Terms.PolicyVersion, a.Terms.Rule()
	return payload
}
