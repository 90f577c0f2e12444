package api_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const forwardAuth = "/api/v1/forward-auth"

func toolCall(params string) string {
	return `{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":` + params + `}`
}

type rpcRefusal struct {
	ID    json.RawMessage
	Error struct {
		Message string
		Data    client.Verdict
	}
}

func refusalIn(reply portaltest.Reply) rpcRefusal {
	return portaltest.Decode[rpcRefusal](reply.Want(http.StatusForbidden))
}

func TestForwardAuthPassesOnlyWhatItHasSeenWhole(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	portal.Publish("rules: [{name: reads, tool: read, effect: allow}, {name: small, tool: tip, when: arguments.a < 5, effect: allow}]")
	agent := portal.Client("agent").With("Content-Type", "application/json")
	read := toolCall(`{"name":"read"}`)
	stateless := toolCall(`{"name":"read","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`)
	task := func(method string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tasks/` + method + `","params":{"taskId":"t1"}}`
	}
	for name, c := range map[string]struct {
		method, headers, body string
		want                  int
	}{
		"an allowed call":              {"POST", "", read, 200},
		"a call under Traefik":         {"GET", "X-Forwarded-Method:POST", read, 200},
		"a listing":                    {"POST", "", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, 200},
		"a notification":               {"POST", "", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, 200},
		"an answer":                    {"POST", "", `{"jsonrpc":"2.0","id":1,"result":{}}`, 200},
		"a stream":                     {"GET", "", "", 200},
		"the end of a session":         {"GET", "X-Forwarded-Method:DELETE", "", 200},
		"headers that agree":           {"POST", "Mcp-Protocol-Version:2026-07-28 Mcp-Method:tools/call Mcp-Name:read", stateless, 200},
		"a whole body under Envoy":     {"POST", "X-Envoy-Auth-Partial-Body:false Content-Type:application/json;charset=UTF-8", read, 200},
		"a task's state":               {"POST", "Mcp-Method:tasks/get Mcp-Name:t1", task("get"), 200},
		"a task's result":              {"POST", "", task("result"), 200},
		"a listing of tasks":           {"POST", "", `{"jsonrpc":"2.0","id":1,"method":"tasks/list"}`, 200},
		"the end of a task":            {"POST", "Mcp-Method:tasks/cancel Mcp-Name:t1", task("cancel"), 200},
		"another task":                 {"POST", "Mcp-Name:t2", task("cancel"), 400},
		"input for a task":             {"POST", "", task("update"), 400},
		"a call in a GET":              {"GET", "", toolCall(`{"name":"pay"}`), 403},
		"no body":                      {"POST", "", "", 400},
		"no body under Traefik":        {"GET", "X-Forwarded-Method:POST", "", 400},
		"a forged method":              {"POST", "X-Forwarded-Method:GET", "", 400},
		"a call in headers alone":      {"GET", "Mcp-Method:tools/call", "", 400},
		"a WebSocket":                  {"GET", "Sec-WebSocket-Key:a2V5", "", 400},
		"a cut body":                   {"POST", "", read[:len(read)-1], 400},
		"a body cut after a call":      {"POST", "X-Envoy-Auth-Partial-Body:true", read, 413},
		"a batch":                      {"POST", "", "[" + read + "]", 400},
		"two messages":                 {"POST", "", read + "\n" + read, 400},
		"another charset":              {"POST", "Content-Type:application/json;charset=utf-7", read, 400},
		"no type":                      {"POST", "Content-Type:", read, 400},
		"compression":                  {"POST", "Content-Encoding:br", read, 400},
		"invalid Unicode":              {"POST", "", `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"` + "\xff" + `"}}`, 400},
		"two methods":                  {"POST", "", `{"jsonrpc":"2.0","id":1,"method":"tools/call","m\u0065thod":"ping"}`, 400},
		"a twin of method":             {"POST", "", `{"jsonrpc":"2.0","id":1,"result":{},"Method":"tools/call"}`, 400},
		"a twin of name":               {"POST", "", toolCall(`{"name":"read","Name":"pay"}`), 400},
		"twin arguments":               {"POST", "", toolCall(`{"name":"tip","arguments":{"a":1,"A":200}}`), 403},
		"arguments that a rule allows": {"POST", "", toolCall(`{"name":"tip","arguments":{"a":1}}`), 200},
		"a task":                       {"POST", "", toolCall(`{"name":"read","task":{}}`), 400},
		"a call with no ID":            {"POST", "", `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"read"}}`, 400},
		"an unknown method":            {"POST", "", `{"jsonrpc":"2.0","id":1,"method":"Tools/Call"}`, 400},
		"its own _paths":               {"POST", "", toolCall(`{"name":"read","arguments":{"_paths":[]}}`), 400},
		"its own _cwd":                 {"POST", "", toolCall(`{"name":"read","arguments":{"_cwd":"/"}}`), 400},
		"another name":                 {"POST", "Mcp-Name:pay", read, 400},
		"another method":               {"POST", "Mcp-Method:ping", read, 400},
		"missing headers":              {"POST", "", stateless, 400},
	} {
		caller := agent
		for header := range strings.FieldsSeq(c.headers) {
			key, value, _ := strings.Cut(header, ":")
			caller = caller.With(key, value)
		}
		reply := caller.Do(c.method, forwardAuth+"/mcp", c.body)
		if assert.Equal(t, c.want, reply.Status, "%s: %s", name, reply.Body) && c.want != http.StatusOK {
			assert.NotEmpty(t, portaltest.Decode[rpcRefusal](reply).Error.Message, name)
		}
	}
	agent.Get(forwardAuth).Want(http.StatusBadRequest)
	agent.With("X-Forwarded-Method", "GET").Get(forwardAuth).Want(http.StatusOK)
}

func TestForwardAuthTakesOnlyAClientKey(t *testing.T) {
	t.Parallel()
	const stream = forwardAuth + "/mcp"
	portal := portaltest.Start(t)
	agent, dana := portal.Client("agent"), portal.Approver("dana", "approver")
	portal.Nobody().With("Countersign-Key", agent.Bearer).With("Authorization", "Bearer the-servers-own").Get(stream).Want(http.StatusOK)
	agent.With("Countersign-Key", agent.Bearer+"x").Get(stream).Want(http.StatusUnauthorized)
	dana.Get(stream).Want(http.StatusUnauthorized)
	dana.WithToken().Get(stream).Want(http.StatusUnauthorized)
}

func TestForwardAuthReleasesOneCallToOneServerOnce(t *testing.T) {
	t.Parallel()
	const payments = forwardAuth + "/payments/mcp"
	portal := portaltest.Start(t)
	dana := portal.Approver("dana", "approver")
	agent := portal.Client("agent").With("Content-Type", "application/json").With("Attempt-Id", "0123456789abcdef0123456789abcdef")
	pay := toolCall(`{"name":"pay","arguments":{"amount":45}}`)

	held := refusalIn(agent.Post(payments, pay))
	require.Equal(t, "9007199254740993", string(held.ID))
	require.Contains(t, held.Error.Message, portal.URL+"/approvals/"+held.Error.Data.ApprovalID)
	dana.Approve(held.Error.Data.ApprovalID)
	refusalIn(agent.Post(forwardAuth+"/payroll/mcp", pay))
	agent.Post(payments, pay).Want(http.StatusOK)

	again := refusalIn(agent.Post(payments, pay))
	require.Contains(t, again.Error.Message, "approved and released before")
	dana.Decide(again.Error.Data.ApprovalID, client.Deny, "Once is enough").Want(http.StatusOK)
	require.Contains(t, refusalIn(agent.Post(payments, pay)).Error.Message, "Once is enough")
}

func TestForwardAuthTellsTheModelOfAnAmendment(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	portal.Publish("rules: [{name: pay, tool: pay, editable: [/amount]}]")
	agent, dana := portal.Client("agent").With("Content-Type", "application/json"), portal.Approver("dana", "approver")
	pay := toolCall(`{"name":"pay","arguments":{"amount":45}}`)
	id := refusalIn(agent.Post(forwardAuth, pay)).Error.Data.ApprovalID
	dana.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"amend","reason":"Less","edits":{"/amount":20}}`).Want(http.StatusOK)
	require.Contains(t, refusalIn(agent.Post(forwardAuth, pay)).Error.Message, "/amount: 20")
	agent.Post(forwardAuth, toolCall(`{"name":"pay","arguments":{"amount":20}}`)).Want(http.StatusOK)
}
