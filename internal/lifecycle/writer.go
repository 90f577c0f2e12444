package lifecycle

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

// Writer writes one transaction's changes together with their audit events. It keeps its first error, and the
// transaction must end by returning Err.
type Writer struct {
	Tx     *database.Tx
	Actor  audit.Actor
	events *audit.Log
	err    error
}

// Err returns the first error that the writer met.
func (w *Writer) Err() error { return w.err }

// Fail makes err the writer's, so that the transaction rolls back, and returns it.
func (w *Writer) Fail(err error) error {
	w.err = cmp.Or(w.err, err)
	return err
}

// Writer returns a writer whose events name actor.
func (s *Service) Writer(tx *database.Tx, actor audit.Actor) *Writer {
	return &Writer{Tx: tx, events: s.events, Actor: actor}
}

// Emit writes the events of several actors.
func (s *Service) Emit(tx *database.Tx, events ...audit.Event) error {
	return s.events.Emit(tx, events...)
}

// Emit writes an audit event.
func (w *Writer) Emit(kind audit.Type, payload audit.Payload) { w.emitBy(w.Actor, kind, payload) }

func (w *Writer) emitBy(actor audit.Actor, kind audit.Type, payload audit.Payload) {
	if w.err == nil {
		w.err = w.events.Emit(w.Tx, audit.Event{Type: kind, Actor: actor, Payload: payload})
	}
}

// Transition stores a change of status and writes its event. It does nothing if the status is still was.
func (w *Writer) Transition(a *approval.Approval, was approval.Status) {
	w.transitionBy(w.Actor, a, was)
}

func (w *Writer) transitionBy(actor audit.Actor, a *approval.Approval, was approval.Status) {
	if a.Status == was {
		return
	}
	var remembered *approval.Approval
	if a.Status == approval.Granted {
		remembered = a.Remember(store.NewID())
	}
	store.UpdateState(w.Tx, a, was)
	payload := PayloadOf(a)
	payload.Code, payload.Reason = string(a.StaleReason), w.Mask(a, a.Note)
	switch a.Status {
	case approval.Expired:
		actor = byDeadline
	case approval.Granted:
		payload.ExpiresAt, payload.Details = a.ExpiresAt, map[string]string{}
		for _, decision := range a.Decisions {
			payload.Details[decision.Who()] = decision.Role
		}
	case approval.Denied:
		w.err = cmp.Or(w.err, store.InsertDenials(w.Tx, a))
		payload.Reason = a.Decisions[len(a.Decisions)-1].Reason
	default:
	}
	w.emitBy(actor, statusEvents[a.Status], payload)
	if remembered != nil {
		w.insertRemembered(actor, remembered)
	}
}

func (w *Writer) insertRemembered(actor audit.Actor, scope *approval.Approval) {
	w.err = cmp.Or(w.err, store.Insert(w.Tx, scope, false))
	store.SaveDecisions(w.Tx, scope)
	payload := PayloadOf(scope)
	payload.ExpiresAt = scope.ExpiresAt
	payload.Details = map[string]string{"remembered_from": scope.RememberedFrom, "bounds": scope.Requirement.Remember.Bounds(scope.Tool)}
	w.emitBy(actor, audit.Remembered, payload)
}

// Open stores a new pending request. asked says that its caller wanted a person whatever the policy says.
func (w *Writer) Open(a *approval.Approval, asked bool) {
	w.err = cmp.Or(w.err, store.Insert(w.Tx, a, asked))
	payload := PayloadOf(a)
	payload.ReasonCode, payload.ExpiresAt = a.Requirement.ReasonCode, a.ExpiresAt
	if a.Amends != "" {
		payload.Details = map[string]string{"amends": a.Amends}
	}
	w.Emit(audit.RequireApproval, payload)
}

// Report records a report on a locked execution, and says whether it changed the outcome.
func (w *Writer) Report(e *approval.Execution, report approval.Report, now time.Time) (changed bool, err error) {
	w.LapseExecution(e, now)
	if changed, err = e.Record(report, w.Actor.Name, now); err != nil {
		return false, err
	}
	if changed {
		w.saveOutcome(w.Actor, e)
	}
	return changed, w.err
}

func (w *Writer) saveOutcome(actor audit.Actor, e *approval.Execution) {
	masked, err := store.UpdateOutcome(w.Tx, e)
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return
	}
	w.emitBy(actor, audit.OutcomeReported, audit.Payload{
		ApprovalID: e.ApprovalID, ExecutionID: e.ID, ActionID: e.ActionID, ClientID: e.ClientID, Tool: e.Tool,
		OperationHash: e.ShownHash(), OnBehalfOf: e.OnBehalfOf, RunID: e.RunID, Status: string(e.Status), Reference: masked.Reference,
		TraceID: e.TraceID,
	})
}

// LapseExecution records a locked execution's outcome as unknown if it was not reported in time.
func (w *Writer) LapseExecution(e *approval.Execution, now time.Time) {
	if e.Lapse(now) {
		w.SaveLapsed(e)
	}
}

// SaveLapsed stores and announces an execution whose time to report has run out.
func (w *Writer) SaveLapsed(e *approval.Execution) { w.saveOutcome(byDeadline, e) }

// PayloadOfRequest describes a call for an audit event.
func PayloadOfRequest(r *approval.Request) audit.Payload {
	return audit.Payload{
		ClientID: r.ClientID, Client: r.Client, ClientProfile: r.ClientProfile, Tool: r.Tool,
		OperationHash: r.ShownHash(), OnBehalfOf: r.OnBehalfOf, RunID: r.RunID, TraceID: r.TraceID,
	}
}

// PayloadOf describes an approval for an audit event.
func PayloadOf(a *approval.Approval) audit.Payload {
	payload := PayloadOfRequest(&a.Request)
	payload.ApprovalID, payload.Status = a.ID, string(a.Status)
	payload.PolicyVersion, payload.Rule = a.Requirement.PolicyVersion, a.Requirement.Rule()
	return payload
}
