package slack_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

const withCritical = `
name: test
default: {require: [{role: approver}], decide_within: 2h}
rules: [{name: drops, tool: drop, risk: critical, require: [{role: approver}]}]
`

// loop opens requests of one run for dana, numbered from first, and waits until all have been planned.
func (w *world) loop(first, count int) (ids []string) {
	for n := range count {
		ids = append(ids, w.gateway.Open(loopCall(first+n)))
	}
	w.AwaitJobs()
	return ids
}

func loopCall(n int) string {
	return fmt.Sprintf(`{"tool":"step","run_id":"loop","on_behalf_of":"dana@example.com","arguments":{"n":%d}}`, n)
}

func TestALoopingAgentMakesElevenMessagesOnTwoReplicas(t *testing.T) {
	w := start(t)
	w.Publish(withCritical)
	lee := w.member("lee", "approver")
	gateways := []portaltest.Caller{w.gateway, w.gateway.At(w.Replica().Address)}
	for round := range 10 {
		for _, reply := range desk.InBackground(12, func(i int) portaltest.Reply { return gateways[i%2].Check(loopCall(12*round + i)) })() {
			reply.Want(http.StatusForbidden)
		}
	}
	summary := w.message(channel, "110 more requests from gateway")
	require.Contains(t, summary.Shown(), "Waiting for a decision: 110")
	require.Equal(t, w.URL+"/?client=gateway", summary.Blocks.Button("Open the inbox").URL)
	w.drain()
	require.Len(t, w.slack.Messages(""), 11)

	w.gateway.Open(`{"tool":"drop"}`)
	w.Client("other").Open(`{"tool":"elsewhere"}`)
	w.message(channel, "drop")
	w.message(channel, "elsewhere")

	var summarized string
	require.NoError(t, w.SQL.Pool().QueryRow(t.Context(), "SELECT approval_id FROM notification_messages WHERE summary_id IS NOT NULL LIMIT 1").Scan(&summarized))
	lee.Approve(summarized)
	require.Equal(t, summary.TS, w.message(channel, "Waiting for a decision: 109\nApproved: 1").TS)
	require.Len(t, w.slack.Messages(""), 13)
}

func TestASummarizedRequestHasNoReminderUntilItBecomesCritical(t *testing.T) {
	w := start(t)
	w.Publish(withCritical)
	w.loop(0, 10)
	w.gateway.Open(`{"tool":"late"}`)
	w.message(channel, "1 more request from gateway")
	w.HurryJobs()
	require.Equal(t, 10, w.Count("notification_messages WHERE purpose = 'reminder'"))

	w.Publish(strings.Replace(withCritical, "decide_within: 2h", "decide_within: 2h, risk: critical", 1))
	w.message(channel, "Tool\nlate")
}

func TestAFloodEndsAfterAQuietMinuteAndALongOneGetsANewSummary(t *testing.T) {
	w := start(t)
	w.Publish(withCritical)
	cards := func() int { return w.Count("notification_messages WHERE purpose = 'ask' AND summary_id IS NULL") }
	summaries := func() int { return w.Count("notification_messages WHERE purpose = 'summary'") }
	// The clock stands still between these moves, so that slow requests use up none of the minute.
	now := time.Now()
	pass := func(d time.Duration) {
		now = now.Add(d)
		w.exec(`CREATE OR REPLACE FUNCTION portal_now() RETURNS timestamptz LANGUAGE sql AS $$SELECT timestamptz '` + now.Format(time.RFC3339Nano) + `'$$`)
	}
	pass(0)
	w.loop(0, 11)
	pass(31 * time.Second)
	w.loop(100, 10)
	pass(31 * time.Second)
	w.loop(200, 1)
	require.Equal(t, []int{10, 1}, []int{cards(), summaries()}, "summarized requests keep the flood going")

	w.exec(`UPDATE notification_messages SET counted_at = counted_at - interval '1 hour' WHERE counted_at < portal_now() - interval '1 minute'`)
	w.loop(300, 1)
	require.Equal(t, []int{10, 2}, []int{cards(), summaries()})

	pass(time.Minute)
	w.loop(400, 1)
	require.Equal(t, []int{11, 2}, []int{cards(), summaries()})
}

func TestASummaryThatFailsIsListedAndOneThatIsDeletedComesBack(t *testing.T) {
	w := start(t)
	w.Publish(withCritical)
	w.loop(0, 10)
	w.drain()
	w.slack.PutChannel(slacktest.Channel{ID: channel, WithoutApp: true})
	ids := w.loop(10, 1)
	w.drain()
	failures := portaltest.Decode[client.FailedNotificationList](w.Admin.Get("/api/v1/notifications/failures")).Items
	require.Len(t, failures, 1)
	require.Equal(t, ids[0], failures[0].ApprovalID)

	w.slack.PutChannel(slacktest.Channel{ID: channel})
	w.loop(11, 1)
	w.slack.Delete(w.message(channel, "2 more requests"))
	w.loop(12, 1)
	w.message(channel, "3 more requests")
}

func TestTheRequesterOfAFloodGetsASummaryOfItsResults(t *testing.T) {
	w := start(t)
	w.Publish(withCritical)
	w.member("dana")
	w.loop(0, 13)
	desk.CancelRunAs(w.gateway, "loop").Want(http.StatusOK)
	require.Contains(t, w.message(userID("dana"), "3 more requests").Shown(), "Canceled: 3")
	w.drain()
	require.Len(t, w.slack.Messages(userID("dana")), 11)
}
