package model

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/client"
)

type verb string

const (
	doCheck     verb = "check"
	doConsume   verb = "consume"
	doAsk       verb = "ask"
	doDecide    verb = "decide"
	doCancel    verb = "cancel"
	doCancelRun verb = "cancel-run"
	doLift      verb = "lift-denial"
	doReport    verb = "report"
	doGet       verb = "get"
	doInbox     verb = "inbox"
	doPublish   verb = "publish"
	doMap       verb = "map"
	doUnmap     verb = "unmap"
	doRotate    verb = "rotate-key"
	doRevoke    verb = "revoke-key"
	doPause     verb = "pause"
	doResume    verb = "resume"
	doObserve   verb = "observe"
	doEnforce   verb = "stop-observing"
	doAdvance   verb = "advance"
)

// Two requests are the same call exactly when their calls are equal. A batch or a scope has no refund.
type call struct {
	kind                                               client.Kind
	refund                                             refund
	version, behalf, run, operationKey, idempotencyKey string
}

// An operation is one step. Approvals and executions go by short names, given in the order they were first seen.
type operation struct {
	verb verb
	call call
	// target is the revision that the preconditions state, or 0 for none.
	target              int
	ttl                 time.Duration
	renew, needsPerson  bool
	noRelease           bool
	attemptID           string
	approval, execution string
	member              int
	// person is empty where the client acts, or the admin.
	person string
	choice client.Choice
	// amount goes with the choice to amend, and remember with the choice to approve.
	amount   int
	remember bool
	outcome  client.ExecutionStatus
	policy   int
	// receipts gives the policy's rules an audience.
	receipts bool
	mapping  mapping
	pause    pause
	// signed says that a passkey signs the vote, and stepUps which rules of the published policy ask for one.
	signed  bool
	stepUps stepUps
	// by is how far the clock moves, or how long the client is observed or a mapping lasts.
	by time.Duration
}

// A reply is the part of a response that the model predicts.
type reply struct {
	http                        int
	code                        client.Code
	approval, execution         string
	replayed, observed, receipt bool
	retryAfter                  time.Duration
	previous                    client.Code
	version                     int
	status                      client.Status
	staleReason                 client.Code
	votes                       int
	outcomes, inbox             string
	remembered                  string
	// amendedTo and amount are the amendment that a refusal points to.
	amendedTo string
	amount    int
}

var done = reply{http: http.StatusOK}

func refused(code client.Code) reply {
	switch code {
	case client.CodeApprovalConflict, client.CodeApprovalDecided, client.CodeConflict:
		return reply{http: http.StatusConflict, code: code}
	case client.CodeInvalidRequest:
		return reply{http: http.StatusUnprocessableEntity, code: code}
	case client.CodeNotFound:
		return reply{http: http.StatusNotFound, code: code}
	default:
		return reply{http: http.StatusForbidden, code: code}
	}
}

func (o operation) String() string { return describe(reflect.ValueOf(o)) }
func (r reply) String() string     { return describe(reflect.ValueOf(r)) }

// describe lists the fields that are set.
func describe(fields reflect.Value) string {
	var parts []string
	for i := range fields.NumField() {
		name, value := fields.Type().Field(i).Name, fields.Field(i)
		switch {
		case value.IsZero():
		case value.Kind() == reflect.Struct:
			parts = append(parts, describe(value))
		case value.Type() == reflect.TypeFor[time.Duration]():
			parts = append(parts, fmt.Sprintf("%s=%s", name, time.Duration(value.Int())))
		default:
			parts = append(parts, fmt.Sprintf("%s=%v", name, value))
		}
	}
	return strings.Join(parts, " ")
}
