package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// driver performs operations on real replicas. Any goroutine may use it, except to advance the clock or change the key.
type driver struct {
	replicas []*portaltest.Portal
	// callers holds each person, and the client under the empty name.
	callers map[string]portaltest.Caller
	keyID   string
	// started is the portal's time when the model's is zero.
	started time.Time

	mu         sync.Mutex
	names, ids map[string]string
}

// startDriver starts a portal in the state of newWorld.
func startDriver(t *testing.T, replicas int) *driver {
	t.Helper()
	return driveFrom(t, portaltest.Start(t), replicas)
}

func driveFrom(t *testing.T, first *portaltest.Portal, replicas int) *driver {
	t.Helper()
	d := &driver{
		replicas: []*portaltest.Portal{first}, callers: map[string]portaltest.Caller{"": first.Nobody()},
		names: map[string]string{}, ids: map[string]string{},
	}
	require.Equal(t, done, d.useKey(createKey(first.Admin)))
	for len(d.replicas) < replicas {
		d.replicas = append(d.replicas, first.Replica())
	}
	for _, person := range people {
		// A token outlasts the moves of the clock; a browser session would not.
		d.callers[person] = first.Person(person, person).WithToken()
	}
	for _, m := range mappings {
		first.MapGroup(m.person, string(m.role))
	}
	var err error
	d.started, err = first.SQL.Now(t.Context())
	require.NoError(t, err)
	require.Equal(t, newWorld().version, first.Publish(policies[0].yaml(d.started)))
	return d
}

// name gives an ID a short name that is the same on every run of a seed.
func (d *driver) name(prefix, id string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if id != "" && d.names[id] == "" {
		d.names[id] = fmt.Sprint(prefix, len(d.names)+1)
		d.ids[d.names[id]] = id
	}
	return d.names[id]
}

// nameRemembered names a remembered approval after its request, since it may be made where no reply shows it.
func (d *driver) nameRemembered(id, requestID string) string {
	if id == "" || requestID == "" {
		return ""
	}
	name := rememberedName(d.name("A", requestID))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.names[id], d.ids[name] = name, id
	return name
}

func (d *driver) knows(id string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.names[id] != ""
}

func (d *driver) id(name string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.ids[name]
}

func (d *driver) perform(replica int, o operation) reply {
	portal := d.replicas[replica%len(d.replicas)]
	caller, path := d.callers[o.person].At(portal.Address), "/api/v1/approvals/"+d.id(o.approval)
	switch o.verb {
	case doCheck, doConsume:
		if o.attemptID != "" {
			caller = caller.With("Attempt-Id", o.attemptID)
		}
		return d.verdict(caller.Post("/api/v1/"+string(o.verb), attemptBody(o, d.id(o.approval))))
	case doAsk:
		// The approval is read after the request is judged, so its state is left to a get.
		response := caller.Ask(requestBody(o))
		if failure(response).code == client.CodeAmended {
			return d.amended(portaltest.Decode[client.Problem](response).Amended)
		}
		return read(response, func(a client.Approval) reply { return reply{approval: d.name("A", a.ApprovalID)} })
	case doDecide:
		return read(caller.Post(path+"/decisions", voteBody(o)), d.shown)
	case doCancel, doLift:
		return read(caller.Post(path+"/"+string(o.verb), "{}"), d.shown)
	case doGet:
		return read(caller.Get(path), d.shownWithOutcomes)
	case doInbox:
		return read(caller.Get("/api/v1/approvals?waiting_for_me=true&limit=200"), d.inbox)
	case doCancelRun:
		return acknowledged(caller.Post("/api/v1/runs/"+o.call.run+"/cancel", "{}"))
	case doReport:
		return acknowledged(caller.Post("/api/v1/executions/"+d.id(o.execution)+"/outcome", encode(client.Report{Status: o.outcome})))
	case doPublish:
		published := portal.Admin.Do(http.MethodPut, "/api/v1/policy", o.published().yaml(d.started))
		return read(published, func(p client.Published) reply { return reply{version: p.Version} })
	case doMap, doUnmap:
		return changeMapping(portal, o)
	case doPause:
		made := d.personOrAdmin(portal, o.pause.madeBy).Post("/api/v1/pauses", pauseBody(o.pause))
		return acknowledgedAs(d, o.pause.name, made, func(p client.Pause) string { return p.ID })
	case doResume:
		return acknowledged(d.personOrAdmin(portal, o.person).Do(http.MethodDelete, "/api/v1/pauses/"+d.id(o.pause.name), ""))
	case doObserve:
		begun := portal.Admin.Post("/api/v1/observations", encode(client.NewObservation{Client: "gateway", Seconds: int64(o.by.Seconds())}))
		return acknowledgedAs(d, latestObservation, begun, func(o client.Observation) string { return o.ID })
	case doEnforce:
		return acknowledged(portal.Admin.Do(http.MethodDelete, "/api/v1/observations/"+d.id(latestObservation), ""))
	case doRotate:
		return d.useKey(portal.Admin.Post("/api/v1/keys/"+d.keyID+"/rotate", ""))
	case doRevoke:
		if revoked := acknowledged(portal.Admin.Do(http.MethodDelete, "/api/v1/keys/"+d.keyID, "")); revoked != done {
			return revoked
		}
		return d.useKey(createKey(portal.Admin))
	default:
		portal.Advance(o.by)
		// The portal does this within a second, and the model at once.
		return faultOr(done, portal.People.EndExpiredMappings(context.Background()))
	}
}

const latestObservation = "observation"

func (d *driver) personOrAdmin(portal *portaltest.Portal, person string) portaltest.Caller {
	if person == "" {
		return portal.Admin
	}
	return d.callers[person].At(portal.Address)
}

// acknowledgedAs gives what was made a name that the operation chose.
func acknowledgedAs[Made any](d *driver, name string, response portaltest.Reply, id func(Made) string) reply {
	answer := acknowledged(response)
	if answer == done {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.ids[name] = id(portaltest.Decode[Made](response))
	}
	return answer
}

func createKey(admin portaltest.Caller) portaltest.Reply {
	return admin.Post("/api/v1/keys", `{"client":"gateway"}`)
}

// useKey makes the client go on with the key that was just issued.
func (d *driver) useKey(issued portaltest.Reply) reply {
	key, gateway := portaltest.Decode[client.IssuedKey](issued), d.callers[""]
	gateway.Bearer = key.Key
	d.callers[""], d.keyID = gateway, key.ID
	return acknowledged(issued)
}

func faultOr(answer reply, err error) reply {
	if err != nil {
		return reply{code: client.Code(err.Error())}
	}
	return answer
}

func changeMapping(portal *portaltest.Portal, o operation) reply {
	const path = "/api/v1/role-mappings"
	admin := portal.Admin
	if o.verb == doMap {
		added := client.NewRoleMapping{Role: string(o.mapping.role), Group: o.mapping.person}
		now, err := portal.SQL.Now(context.Background())
		if o.by > 0 {
			added.ExpiresAt = now.Add(o.by)
		}
		return faultOr(acknowledged(admin.Post(path, encode(added))), err)
	}
	var all client.RoleMappingList
	if listed := read(admin.Get(path), func(list client.RoleMappingList) reply { all = list; return done }); listed != done {
		return listed
	}
	found := last(all.Items, func(m client.RoleMapping) bool { return mapping{m.Group, role(m.Role)} == o.mapping })
	if found == nil {
		return done
	}
	return acknowledged(admin.Do(http.MethodDelete, path+"/"+found.ID, ""))
}

func (d *driver) verdict(response portaltest.Reply) reply {
	var v client.Verdict
	if err := cmp.Or(response.Err, json.Unmarshal([]byte(response.Body), &v)); err != nil {
		return reply{code: client.Code(err.Error())}
	}
	if v.Code == client.CodeAmended && response.Status == http.StatusForbidden {
		return d.amended(v.Amended)
	}
	if v.Outcome == client.OutcomeAllow && v.ApprovalID != "" && !d.knows(v.ApprovalID) {
		d.nameRemembered(v.ApprovalID, d.replicas[0].Admin.Approval(v.ApprovalID).RememberedFrom)
	}
	// Rounding takes out the real time that the test has taken.
	wait := (time.Duration(v.RetryAfterSeconds)*time.Second + tick - 1).Truncate(tick)
	answer := reply{http: response.Status, code: v.Code, observed: v.Observed == client.OutcomeRequireApproval, retryAfter: wait}
	if v.Outcome != client.OutcomeDeny {
		answer.approval, answer.execution = d.name("A", v.ApprovalID), d.name("E", v.ExecutionID)
		answer.replayed, answer.version, answer.receipt = v.Replayed, v.PolicyVersion, v.Receipt != ""
	}
	if v.Previous != nil {
		answer.previous = v.Previous.Code
	}
	return answer
}

func (d *driver) amended(to *client.Amendment) reply {
	var arguments struct{ Amount int }
	if to == nil || json.Unmarshal(to.Arguments, &arguments) != nil {
		return reply{code: "an amendment with no arguments"}
	}
	return reply{http: http.StatusForbidden, code: client.CodeAmended, amendedTo: d.name("A", to.ApprovalID), amount: arguments.Amount}
}

func (d *driver) shown(a client.Approval) reply {
	return reply{
		approval: d.name("A", a.ApprovalID), status: a.Status, staleReason: a.StaleReason, votes: len(a.Decisions),
		remembered: d.nameRemembered(a.Remembered, a.ApprovalID),
	}
}

func (d *driver) inbox(list client.ApprovalList) reply {
	var names []string
	for _, a := range list.Items {
		names = append(names, d.name("A", a.ApprovalID))
	}
	return reply{inbox: inOrder(names)}
}

func (d *driver) shownWithOutcomes(a client.Approval) reply {
	var outcomes []string
	for _, e := range a.Executions {
		outcomes = append(outcomes, d.name("E", e.ExecutionID)+":"+string(e.Status))
	}
	shown := d.shown(a)
	shown.outcomes = inOrder(outcomes)
	return shown
}

// read turns a fault into a reply that the model never gives, so that it is reported with the steps that led to it.
func read[Body any](response portaltest.Reply, summarize func(Body) reply) reply {
	var body Body
	if response.Err != nil || response.Status >= http.StatusMultipleChoices {
		return failure(response)
	}
	if err := json.Unmarshal([]byte(response.Body), &body); err != nil {
		return reply{code: client.Code(err.Error())}
	}
	answer := summarize(body)
	answer.http = response.Status
	return answer
}

func acknowledged(response portaltest.Reply) reply {
	if response.Err != nil || response.Status >= http.StatusMultipleChoices {
		return failure(response)
	}
	return done
}

func failure(response portaltest.Reply) reply {
	var problem client.Problem
	if err := cmp.Or(response.Err, json.Unmarshal([]byte(response.Body), &problem)); err != nil {
		problem.Code = client.Code(err.Error())
	}
	return reply{http: response.Status, code: problem.Code}
}
