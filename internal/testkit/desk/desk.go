// Package desk is the fixture that the tests of gate, review, admin and lifecycle share.
package desk

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// Desk is a portal whose refunds need a lead, with an agent that asks and a lead who decides.
type Desk struct {
	*portaltest.Portal
	Agent, Lead portaltest.Caller
	T           *testing.T
}

// RefundRule is a policy of one rule for refunds, with these settings in YAML's flow style.
func RefundRule(settings string) string {
	return "rules:\n  - {name: refunds, tool: refund, " + settings + "}\n"
}

// Settings for RefundRule.
const (
	ByLead           = "require: [{role: lead}]"
	ByLeadAndFinance = "require: [{role: lead}, {role: finance}]"
	ByRequester      = "require: [{role: requester}]"
)

const (
	// BothAuthorities is a policy in which the tool "recorded" checks authority only when people decide.
	BothAuthorities = "rules:\n  - {name: recorded, tool: recorded, authority: decision_time, use_within: 1h, " + ByLead + "}\n" +
		"  - {name: refunds, decide_within: 1h, use_within: 1h, " + ByLead + "}"
	// PastMaxAge is long enough for a person's groups to need reading again.
	PastMaxAge = 6 * time.Minute
)

// Open starts a portal under a policy, and marks the test as parallel.
func Open(t *testing.T, policy string, configure ...func(*app.Settings)) Desk {
	t.Helper()
	t.Parallel()
	portal := portaltest.Start(t, configure...)
	portal.Publish(policy)
	return Desk{Portal: portal, T: t, Agent: portal.Client("agent"), Lead: portal.Approver("lee", "lead")}
}

// Run is a subtest on the same portal with a client of its own, so that it meets no other subtest's calls.
func (d Desk) Run(name string, test func(t *testing.T, d Desk)) {
	d.T.Run(name, func(t *testing.T) {
		agent := d.Client(fmt.Sprintf("agent-%d", d.Count("clients")))
		test(t, Desk{Portal: d.Portal, T: t, Agent: agent.In(t), Lead: d.Lead.In(t)})
	})
}

// Amended is a JSON object with some members, each written as `"name":value`, added or replaced.
func Amended(object string, members ...string) string {
	fields := map[string]json.RawMessage{}
	read := func(text string) {
		if err := json.Unmarshal([]byte(text), &fields); err != nil {
			panic(err)
		}
	}
	read(object)
	for _, member := range members {
		read("{" + member + "}")
	}
	text, _ := json.Marshal(fields) // Every value has just been parsed.
	return string(text)
}

// RefundOf is the body of an attempt at a refund, with these members added.
func RefundOf(amount int, members ...string) string {
	return Amended(fmt.Sprintf(`{"tool":"refund","arguments":{"order":"ord_1","amount":%d}}`, amount), members...)
}

// Naming is the member that names an approval.
func Naming(approvalID string) string { return fmt.Sprintf(`"approval_id":%q`, approvalID) }

// Members for RefundOf and Amended.
const (
	InRun   = `"run_id":"run_1"`
	AsStep  = `"run_id":"run_1","operation_key":"step"`
	ForDana = `"on_behalf_of":"dana@example.com"`
	Unpaid  = `"preconditions":{"refunded":0}`
	Paid    = `"preconditions":{"refunded":100}`
)

// Granted opens a request, has the lead approve it and returns its ID.
func (d Desk) Granted(body string) string {
	d.T.Helper()
	id := d.Agent.Open(body)
	require.Equal(d.T, client.StatusGranted, d.Lead.Approve(id).Status)
	return id
}

// Denied opens a request, has the lead deny it and returns its ID.
func (d Desk) Denied(body string) string {
	d.T.Helper()
	id := d.Agent.Open(body)
	d.Lead.Decide(id, client.Deny, "Already refunded").Want(http.StatusOK)
	return id
}

// Released has a call granted and then releases it.
func (d Desk) Released(body string) client.Verdict {
	d.T.Helper()
	d.Granted(body)
	return d.Agent.Consume(body).Released()
}

// WantStatus requires an approval to have a status, and returns it.
func (d Desk) WantStatus(id string, status client.Status) client.Approval {
	d.T.Helper()
	found := d.Admin.In(d.T).Approval(id)
	require.Equal(d.T, status, found.Status)
	return found
}

// WantStale requires an approval to be stale for a reason.
func (d Desk) WantStale(id string, reason client.Code) {
	d.T.Helper()
	require.Equal(d.T, reason, d.WantStatus(id, client.StatusStale).StaleReason)
}

// Eventually waits for a condition to hold.
func (d Desk) Eventually(what string, holds func() bool) {
	d.T.Helper()
	require.Eventually(d.T, holds, time.Minute, 5*time.Millisecond, what)
}

// CancelAs cancels an approval.
func CancelAs(caller portaltest.Caller, id string) portaltest.Reply {
	return caller.Post("/api/v1/approvals/"+id+"/cancel", "")
}

// LiftAs lifts a denial.
func LiftAs(caller portaltest.Caller, id string) portaltest.Reply {
	return caller.Post("/api/v1/approvals/"+id+"/lift-denial", "")
}

// ReportAs reports or settles an outcome.
func ReportAs(caller portaltest.Caller, executionID string, status client.ExecutionStatus) portaltest.Reply {
	return caller.Post("/api/v1/executions/"+executionID+"/outcome", fmt.Sprintf(`{"status":%q}`, status))
}

// ListedFor returns the IDs of the approvals that a query lists.
func ListedFor(caller portaltest.Caller, query string) (ids []string) {
	for _, item := range portaltest.Decode[client.ApprovalList](caller.Get("/api/v1/approvals?" + query).Want(http.StatusOK)).Items {
		ids = append(ids, item.ApprovalID)
	}
	return ids
}

// InBackground sends requests at once. The function that it returns waits for their replies.
func InBackground(count int, send func(i int) portaltest.Reply) func() []portaltest.Reply {
	arrived := make(chan portaltest.Reply, count)
	for i := range count {
		go func() { arrived <- send(i) }()
	}
	return func() (replies []portaltest.Reply) {
		for range count {
			replies = append(replies, <-arrived)
		}
		return replies
	}
}

// Tallied counts replies by their code, or by their status where they have none.
func Tallied(replies []portaltest.Reply) map[string]int {
	counts := map[string]int{}
	for _, reply := range replies {
		if code := portaltest.Decode[client.Verdict](reply).Code; code != "" {
			counts[string(code)]++
		} else {
			counts[fmt.Sprint(reply.Status)]++
		}
	}
	return counts
}

// BatchOf is a batch of refunds, each named by its amount.
func BatchOf(amounts ...int) string {
	members := make([]string, len(amounts))
	for i, amount := range amounts {
		members[i] = RefundOf(amount, Unpaid, fmt.Sprintf(`"action_id":"a%d"`, amount))
	}
	return `{"kind":"batch","members":[` + strings.Join(members, ",") + `]}`
}

// MemberOf is the body of an attempt at one refund of a batch.
func MemberOf(batchID string, amount int, changes ...string) string {
	return Amended(RefundOf(amount, Unpaid, Naming(batchID), fmt.Sprintf(`"action_id":"a%d"`, amount)), changes...)
}

// RefundScope is the body of a request for a scope of refunds.
func RefundScope(bounds string) string {
	return `{"kind":"scope","scope":{"tools":["refund"],` + bounds + `}}`
}

// CancelRunAs cancels a run.
func CancelRunAs(caller portaltest.Caller, runID string) portaltest.Reply {
	return caller.Post("/api/v1/runs/"+url.PathEscape(runID)+"/cancel", "")
}

// Waiting starts requests that wait on a replica, and returns once they all do.
func (d Desk) Waiting(on *portaltest.Portal, count int, send func(portaltest.Caller) portaltest.Reply) func() []portaltest.Reply {
	d.T.Helper()
	replies := InBackground(count, func(int) portaltest.Reply { return send(d.Agent.At(on.Address)) })
	d.Eventually("all are waiting", func() bool { return on.Lifecycle.Waiting() == count && on.DB.Pool().Stat().AcquiredConns() == 0 })
	return replies
}

// Execute runs SQL on the portal's database.
func (d Desk) Execute(statement string, args ...any) {
	d.T.Helper()
	_, err := d.SQL.Pool().Exec(d.T.Context(), statement, args...)
	require.NoError(d.T, err)
}
