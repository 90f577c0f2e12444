package gate_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const lookupsAndRefunds = "rules:\n  - {name: lookups, tool: lookup, effect: allow}\n  - {name: refunds, tool: refund, " + desk.ByLead + "}\n"

// queuedTogether holds releases while the requests are sent, so that they queue and are judged in groups.
func queuedTogether(d desk.Desk, count int, send func(i int) portaltest.Reply) []portaltest.Reply {
	var wait func() []portaltest.Reply
	replies := make([]portaltest.Reply, count)
	require.NoError(d.T, d.SQL.Transact(d.T.Context(), func(tx *database.Tx) error {
		require.NoError(d.T, tx.HoldReleases())
		wait = desk.InBackground(count, func(i int) portaltest.Reply {
			replies[i] = send(i)
			return replies[i]
		})
		pgtest.AwaitBackend(d.T, d.SQL, "wait_event = 'advisory'")
		return nil
	}))
	wait()
	return replies
}

func TestEachAttemptInAGroupGetsItsOwnAnswer(t *testing.T) {
	d := desk.Open(t, lookupsAndRefunds)
	lookup := func(n int, members ...string) string { return desk.RefundOf(n, append(members, `"tool":"lookup"`)...) }
	inRun := func(n int) string { return fmt.Sprintf(`"run_id":"run_%d"`, n) }
	d.Admin.Post("/api/v1/pauses", `{"reason":"Incident","on_behalf_of":"dana@example.com"}`).Want(http.StatusCreated)
	type attempt struct {
		path, body, approvalID string
		want                   client.Code
	}
	var attempts []attempt
	for n := 0; n < 60; n += 10 {
		named, unnamed, checked := d.Granted(desk.RefundOf(n)), d.Granted(desk.RefundOf(n+1)), d.Granted(desk.RefundOf(n+6))
		d.Granted(desk.RefundOf(n+2, desk.Unpaid))
		d.Agent.Open(desk.RefundOf(n + 3))
		d.Denied(desk.RefundOf(n + 4))
		d.Agent.Open(desk.RefundOf(n+5, inRun(n)))
		desk.CancelRunAs(d.Agent, fmt.Sprint("run_", n)).Want(http.StatusOK)
		attempts = append(attempts,
			attempt{path: "check", body: desk.RefundOf(n, desk.Naming(named)), approvalID: named},
			attempt{path: "consume", body: desk.RefundOf(n + 1), approvalID: unnamed},
			attempt{path: "check", body: desk.RefundOf(n + 6), approvalID: checked},
			attempt{path: "check", body: desk.RefundOf(n + 7), want: client.CodePending},
			attempt{path: "consume", body: desk.RefundOf(n+2, desk.Paid), want: client.CodePreconditionChanged},
			attempt{path: "consume", body: desk.RefundOf(n + 3), want: client.CodePending},
			attempt{path: "consume", body: desk.RefundOf(n + 4), want: client.CodeDenied},
			attempt{path: "check", body: lookup(n, inRun(n)), want: client.CodeCanceled},
			attempt{path: "check", body: lookup(n+1, inRun(n+1))},
			attempt{path: "check", body: lookup(n+2, inRun(n+2), `"operation_key":"step"`)},
			attempt{path: "check", body: lookup(n+3, desk.ForDana), want: client.CodePaused},
			attempt{path: "check", body: lookup(n+4, `"on_behalf_of":"eli@example.com"`)})
	}
	replies := queuedTogether(d, len(attempts), func(i int) portaltest.Reply { return d.Agent.Post("/api/v1/"+attempts[i].path, attempts[i].body) })
	for i, a := range attempts {
		if a.want != "" {
			replies[i].Refused(a.want)
			continue
		}
		released := replies[i].Released()
		assert.Equal(t, a.approvalID, released.ApprovalID)
		assert.Equal(t, 1, d.Count("events WHERE payload ->> 'execution_id' = $1", released.ExecutionID))
	}
	assert.Equal(t, 36, d.Count("executions"))
	assert.Equal(t, 18, d.Count("approvals WHERE status = 'consumed' AND used_count = 1 AND settled_at = (SELECT released_at FROM executions WHERE approval_id = approvals.id)"))
}

func TestRivalsInAGroupAreReleasedOnce(t *testing.T) {
	d := desk.Open(t, lookupsAndRefunds)
	d.Granted(desk.RefundOf(1))
	replies := queuedTogether(d, 40, func(i int) portaltest.Reply {
		if i%2 == 0 {
			return d.Agent.Consume(desk.RefundOf(1))
		}
		return d.Agent.Check(desk.RefundOf(i, `"tool":"lookup"`, desk.AsStep))
	})
	assert.Equal(t, map[string]int{"200": 2, "already_consumed": 19, "action_changed": 19}, desk.Tallied(replies))
}

func TestAGroupOpensOneRequestForEachCall(t *testing.T) {
	d := desk.Open(t, lookupsAndRefunds)
	const calls = 20
	replies := queuedTogether(d, 2*calls, func(i int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(i % calls)) })
	for i := range calls {
		id := replies[i].Refused(client.CodePending).ApprovalID
		assert.Equal(t, id, replies[i+calls].Refused(client.CodePending).ApprovalID)
		assert.Equal(t, 1, d.Count("events WHERE approval_id = $1", id))
	}
	assert.Equal(t, calls, d.Count("approvals"))
	assert.Equal(t, calls, d.Count("awaited_votes"))
}

func TestAGroupOpensAsManyRequestsAsFit(t *testing.T) {
	d := desk.Open(t, lookupsAndRefunds, func(s *app.Settings) { s.MaxPending = 7 })
	replies := queuedTogether(d, 20, func(i int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(i)) })
	assert.Equal(t, map[string]int{"pending": 7, "too_many_pending": 13}, desk.Tallied(replies))
	assert.Equal(t, 7, d.Count("approvals"))
}

func TestALockedGrantHoldsUpNoOtherInItsGroup(t *testing.T) {
	d := desk.Open(t, lookupsAndRefunds)
	const grants = 5
	var ids []string
	for n := range grants {
		ids = append(ids, d.Granted(desk.RefundOf(n)))
	}
	var replies func() []portaltest.Reply
	require.NoError(t, d.SQL.Transact(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, tx.Query().Exec("UPDATE approvals SET status = 'canceled', settled_at = now() WHERE id = ?", ids[0]).Error)
		replies = desk.InBackground(grants, func(n int) portaltest.Reply { return d.Agent.Consume(desk.RefundOf(n)) })
		d.Eventually("the others are released", func() bool { return d.Count("executions") == grants-1 })
		return nil
	}))
	assert.Equal(t, map[string]int{"200": grants - 1, "canceled": 1}, desk.Tallied(replies()))
}

func TestACallThatQueuesPastItsHourIsNotReleased(t *testing.T) {
	d := desk.Open(t, "default: {effect: allow}")
	now, err := d.SQL.Now(t.Context())
	require.NoError(t, err)
	d.Publish(fmt.Sprintf("default: {effect: deny}\nrules: [{name: early, when: 'now < timestamp(%q)', effect: allow}]", now.Add(time.Hour).Format(time.RFC3339)))
	d.Agent.Check(desk.RefundOf(1)).Released()
	var replies func() []portaltest.Reply
	require.NoError(t, d.SQL.Transact(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, tx.HoldReleases())
		replies = desk.InBackground(1, func(int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(2)) })
		pgtest.AwaitBackend(t, d.SQL, "wait_event = 'advisory' AND query LIKE '%plan_cache_mode%'")
		d.Advance(2 * time.Hour)
		return nil
	}))
	replies()[0].Refused(client.CodePolicyDenied)
}

func TestTheOriginalOfAnOpenAmendmentIsNotAllowedOnceItsDenialEnds(t *testing.T) {
	d := desk.Open(t, "default: {require: [{role: lead}], use_within: 4h, editable: [/amount]}\n"+desk.RefundRule("effect: allow"))
	id := d.Agent.Check(desk.RefundOf(900, `"require_approval":true`)).Refused(client.CodePending).ApprovalID
	d.Lead.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"amend","edits":{"/amount":400}}`).Want(http.StatusOK)
	d.Advance(2 * time.Hour)
	d.Agent.Check(desk.RefundOf(900)).Refused(client.CodeAmended)
}
