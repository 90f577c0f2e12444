package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func withField(field string) string { return `{"tool":"t",` + field + `}` }

func nestedArguments(depth int) string {
	return withField(`"arguments":` + strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth))
}

func batchOfSize(size int) string {
	members := make([]string, size)
	for i := range members {
		members[i] = fmt.Sprintf(`{"action_id":"a%d","tool":"t","arguments":{"n":%d}}`, i, i)
	}
	return `{"kind":"batch","members":[` + strings.Join(members, ",") + `]}`
}

func bodyOfSize(size int) string {
	const frame = `{"tool":"t","arguments":{"text":"%s"}}`
	return fmt.Sprintf(frame, strings.Repeat("x", size-len(frame)+len("%s")))
}

type badBody struct {
	body   string
	status int
	names  string
}

func (bad badBody) refusedAt(t *testing.T, caller portaltest.Caller, path string) {
	t.Helper()
	reply := caller.Post(path, bad.body)
	require.Equalf(t, bad.status, reply.Status, "%s %.100s: %.300s", path, bad.body, reply.Body)
	require.Equal(t, "application/problem+json", reply.Header.Get("Content-Type"))
	require.Containsf(t, portaltest.Decode[client.Problem](reply).Detail, bad.names, "%s %.100s", path, bad.body)
}

func TestABadCallIsRefusedByNameAndStoresNothing(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	agent := portal.Client("agent")
	for _, bad := range []badBody{
		{``, 400, "empty"},
		{`{"tool":"t"`, 400, "not valid JSON"},
		{`{"tool":"t"}{"tool":"u"}`, 400, "not valid JSON"},
		{`[]`, 422, "object"},
		{`null`, 422, "tool"},
		{`{"tool":" "}`, 422, "tool"},
		{`{"tool":5}`, 422, "tool must be a string"},
		{`{"tool":"a\u0000"}`, 422, "NUL"},
		{`{"Tool":"t"}`, 422, "Tool"},
		{`{"tool":"` + strings.Repeat("t", 513) + `"}`, 422, "512"},
		{withField(`"tool":"u"`), 400, "duplicate key: tool"},
		{withField(`"argumnets":{}`), 422, "argumnets"},
		{withField(`"arguments":"{}"`), 422, "arguments"},
		{withField(`"arguments":{"a":{"b":1,"\u0062":2}}`), 400, "arguments/a/b"},
		{withField(`"arguments":{"a":"\ud800"}`), 400, "surrogate"},
		{withField("\"arguments\":{\"a\":\"\xff\"}"), 400, "UTF-8"},
		{withField(`"arguments":{"a":NaN}`), 400, "not valid JSON"},
		{withField(`"preconditions":[1]`), 422, "preconditions"},
		{withField(`"operation_key":"k"`), 422, "run_id"},
		{withField(`"ttl_seconds":-1`), 422, "ttl_seconds"},
		{withField(`"ttl_seconds":0`), 422, "ttl_seconds"},
		{withField(`"ttl_seconds":2592001`), 422, "ttl_seconds"},
		{withField(`"ttl_seconds":18446744074`), 422, "ttl_seconds"},
		{withField(`"ttl_seconds":1.5`), 422, "ttl_seconds"},
		{withField(`"ttl_seconds":"60"`), 422, "ttl_seconds"},
		{withField(`"observed_at":"2026-09-14 10:02:00"`), 422, "observed_at must be a time"},
		{withField(`"observed_at":"yesterday"`), 422, "observed_at"},
		{withField(`"observed_at":"9999-12-31T23:59:59-10:00"`), 422, "observed_at"},
		{withField(`"observed_at":"0000-01-01T00:00:00+10:00"`), 422, "observed_at"},
		{withField(`"reason_code":"A:B"`), 422, "reason_code"},
		{withField(`"evidence":[{"url":"javascript:alert(1)"}]`), 422, "evidence[0].url"},
		{withField(`"evidence":[{"link":"x"}]`), 422, "evidence/0/link"},
		{nestedArguments(65), 422, "64"},
		{nestedArguments(100_000), 422, "64"},
		{withField(`"metadata":` + strings.Repeat("[", 65) + strings.Repeat("]", 65)), 422, "64"},
		{bodyOfSize(1<<20 + 1), 413, "1 MiB"},
	} {
		for _, path := range []string{"/check", "/consume", "/approvals"} {
			bad.refusedAt(t, agent, "/api/v1"+path)
		}
	}
	scope := func(fields string) string { return `{"kind":"scope","scope":{"tools":["t"]` + fields + `}}` }
	for _, bad := range []badBody{
		{withField(`"kind":"other"`), 422, "kind"},
		{withField(`"approval_id":"x"`), 422, "approval_id"},
		{withField(`"max_count":5`), 422, "max_count"},
		{withField(`"scope":{"tools":["t"],"max_count":5}`), 422, "scope"},
		{batchOfSize(0), 422, "members"},
		{batchOfSize(1001), 422, "1000"},
		{strings.Replace(batchOfSize(2), "a1", "a0", 1), 422, "members[1].action_id"},
		{scope(``), 422, "bounded"},
		{scope(`,"max_count":1,"max_risk":"huge"`), 422, "scope.max_risk"},
		{scope(`,"max_count":0`), 422, "max_count"},
		{scope(`,"max_count":1,"targets":{"order":["a"]}`), 422, "pointer"},
		{scope(`,"max_count":1,"targets":{"/order":[]}`), 422, "/order"},
		{scope(`,"max_total":{"pointer":"/n"}`), 422, "max_total.value"},
		{scope(`,"max_total":{"pointer":"/n","value":-1}`), 422, "max_total.value"},
		{scope(`,"max_total":{"pointer":"/n","value":1e999999999}`), 422, "max_total.value"},
	} {
		bad.refusedAt(t, agent, "/api/v1/approvals")
	}
	badBody{batchOfSize(1), 422, "kind"}.refusedAt(t, agent, "/api/v1/check")
	badBody{withField(`"approval_id":"x"`), 422, "approval_id"}.refusedAt(t, agent, "/api/v1/consume")
	require.Zero(t, portal.Count("approvals")+portal.Count("executions")+portal.Count("events WHERE tool <> ''"))
}

func TestCallsAtTheLimitsAreReleasedWhole(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	agent, dana := portal.Client("agent"), portal.Approver("dana", "approver")
	longest := fmt.Sprintf("%q", strings.Repeat("Ⱥ", 256))
	for _, call := range []string{
		nestedArguments(64), bodyOfSize(1 << 20), "\uFEFF" + withField(`"arguments":{"\u0000":"\u0000","big":1e999}`) + "\r\n",
		strings.ReplaceAll(`{"tool":@,"run_id":@,"operation_key":@,"idempotency_key":@,"on_behalf_of":@}`, "@", longest),
		withField(`"observed_at":"0000-01-01T00:00:00Z","arguments":null,"metadata":null,"ttl_seconds":null`),
	} {
		dana.Approve(agent.Open(call))
		agent.Consume(call).Released()
	}
	batch := dana.Approve(agent.Open(batchOfSize(1000)))
	require.Len(t, batch.Members, 1000)
	agent.Consume(withField(`"arguments":{"n":999},"action_id":"a999","approval_id":"` + batch.ApprovalID + `"`)).Released()
	agent.Get("/api/v1/approvals").Want(http.StatusOK)
}

func TestNumbersAndTimesMayBeSpelledAsOtherLanguagesDo(t *testing.T) {
	t.Parallel()
	agent := portaltest.Start(t).Client("agent")
	for _, moment := range []string{"2026-09-14T10:02:00Z", "2026-09-14 11:02:00.000+01:00", "2026-09-14T07:02:00-0300", "2026-09-14 10:02:00+0000"} {
		opened := agent.Approval(agent.Open(withField(fmt.Sprintf(`"ttl_seconds":1800.0,"run_id":%q,"observed_at":%[1]q`, moment))))
		require.Equal(t, 1800, opened.TTLSeconds)
		require.Equal(t, "2026-09-14T10:02:00Z", opened.ObservedAt.Format(time.RFC3339))
	}
}

func TestBadAddressesAndCredentialsAreProblems(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	agent := portal.Client("agent")
	id := agent.Open(`{"tool":"t"}`)
	for _, query := range []string{
		"?status=done", "?limit=201", "?limit=-1", "?cursor=x", "?cursor=1--9223372036854775808", "?tool=%00", "?q=%ff", "?waiting_for_me=maybe",
		"/" + id + "?wait=61", "/" + id + "?wait=soon",
	} {
		agent.Get("/api/v1/approvals"+query).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	}
	for _, path := range []string{"/approvals/x/cancel", "/approvals/%00/cancel", "/nothing"} {
		agent.Post("/api/v1"+path, "").Problem(http.StatusNotFound, client.CodeNotFound)
	}
	agent.Post("/api/v1/executions/"+id+"/outcome", `{"status":"failed"}`).Problem(http.StatusNotFound, client.CodeNotFound)
	agent.Get("/api/v1/check").Problem(http.StatusMethodNotAllowed, client.CodeMethodNotAllowed)
	agent.With("Attempt-Id", "\xff").Check(`{"tool":"t"}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)

	dana := portal.Approver("dana", "approver")
	for _, bad := range []badBody{{`{}`, 422, "decision"}, {`{"decision":"yes"}`, 422, "decision"}, {`{"decision":"deny","reason":"\u0000"}`, 422, "reason"}} {
		bad.refusedAt(t, dana, "/api/v1/approvals/"+id+"/decisions")
	}
	dana.With("Sec-Fetch-Site", "cross-site").Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeForbidden)
	require.Equal(t, client.StatusPending, agent.Approval(id).Status)

	agent.Bearer += "x"
	require.NotContains(t, agent.Check(`{"tool":"t"}`).Problem(http.StatusUnauthorized, client.CodeUnauthenticated).Detail, agent.Bearer)
}
