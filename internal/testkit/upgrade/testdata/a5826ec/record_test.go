// This file wrote the others in this directory. It compiles only in a checkout of the release that it records:
//
//	mkdir internal/record && cp THIS_FILE internal/record && go test ./internal/record -args -to THIS_DIRECTORY
package record_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/mailpit"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

var to = flag.String("to", "", "the directory to write to")

const policy = `name: released
default:
  require: [{role: lead}]
  decide_within: 1h
  use_within: 1h
rules:
  - {name: no-deletes, tool: "delete_*", effect: deny}
  - {name: lookups, tool: lookup, effect: allow, redact: [/card]}
  - {name: large, tool: payout, require: [{role: lead}, {role: finance}], override_role: owner, decide_within: 1h, use_within: 1h}
  - {name: refunds, tool: refund, title: '"Refund " + string(arguments.?order.orValue(""))', redact: [/card], allow_scope: true, decide_within: 1h, use_within: 1h}
`

type record struct {
	Now time.Time `json:"now"`
	// Bodies, Approvals and Executions are by the name of the case.
	Bodies     map[string]string          `json:"bodies"`
	Approvals  map[string]json.RawMessage `json:"approvals"`
	Executions map[string]string          `json:"executions"`
	Secrets    map[string]string          `json:"secrets"`
}

func TestRecord(t *testing.T) {
	slack, mail := slacktest.Start(), mailpit.Start(t)
	defer slack.Close()
	slack.PutChannel(slacktest.Channel{ID: "C0APPROVALS"})
	slack.PutUser(slacktest.User{ID: "U0ANN", Name: "ann", Email: "ann@example.com"})
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer down.Close()
	scimToken := strings.Repeat("s", 40)
	p := portaltest.Start(t, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: "C0APPROVALS", APIURL: slack.APIURL()}
		s.SMTP = app.SMTP{URL: "smtp://" + mail.Address, From: "approvals@example.com"}
		s.SCIMToken = scimToken
	})
	p.Publish(policy)
	agent := p.Client("agent")
	r := record{Bodies: map[string]string{}, Approvals: map[string]json.RawMessage{}, Executions: map[string]string{}}
	ids := map[string]string{}
	open := func(name, body string) string {
		r.Bodies[name], ids[name] = body, agent.Open(body)
		return ids[name]
	}
	release := func(name, body string) {
		r.Bodies[name], r.Executions[name] = body, agent.Check(body).Released().ExecutionID
	}
	report := func(name, outcome string) {
		agent.Post("/api/v1/executions/"+r.Executions[name]+"/outcome", outcome).Want(http.StatusOK)
	}
	refund := func(order, more string) string {
		return fmt.Sprintf(`{"tool":"refund","arguments":{"order":%q}%s}`, order, more)
	}
	long := func(tool, number, more string) string {
		return fmt.Sprintf(`{"tool":%q,"arguments":{"id":%s}%s}`, tool, number, more)
	}
	under := func(id string) string { return fmt.Sprintf(`,"approval_id":%q`, id) }

	ann := p.Approver("ann", "lead")
	ann.Approve(open("erased", refund("erased", `,"idempotency_key":"old"`)))
	release("erased", r.Bodies["erased"])
	open("expired", refund("expired", ""))
	p.Advance(3 * time.Hour)
	require.NoError(t, p.Gate.Erase(t.Context(), 150*time.Minute))

	ann, owner, admin := p.Person("ann", "lead"), p.Approver("oli", "owner"), p.Person("root", portaltest.AdminGroup)
	_, err := p.Directory.AddMapping(t.Context(), identity.CommandLine, identity.Mapping{Role: "finance", Email: "fay@example.com"})
	require.NoError(t, err)
	fay, leaver := p.Person("fay"), p.Person("lee", "lead").WithToken()
	revoked := portaltest.Decode[client.IssuedKey](p.Admin.Post("/api/v1/keys", `{"client":"agent"}`).Want(http.StatusCreated))
	p.Admin.Do(http.MethodDelete, "/api/v1/keys/"+revoked.ID, "").Want(http.StatusNoContent)
	var leaverID string
	require.NoError(t, p.SQL.Pool().QueryRow(t.Context(), "SELECT id::text FROM people WHERE subject = 'lee'").Scan(&leaverID))
	p.Admin.Post("/api/v1/people/"+leaverID+"/offboard", "{}").Want(http.StatusOK)
	directory := p.Nobody().With("Content-Type", "application/scim+json")
	directory.Bearer = scimToken
	pushed := portaltest.Decode[struct{ ID string }](directory.Post("/scim/v2/Users",
		`{"schemas":["urn:ietf:params:scim:schemas:core:2.0:User"],"userName":"pat@example.com","active":true}`).Want(http.StatusCreated))
	directory.Post("/scim/v2/Groups", `{"schemas":["urn:ietf:params:scim:schemas:core:2.0:Group"],"displayName":"lead","members":[{"value":"`+pushed.ID+`"}]}`).Want(http.StatusCreated)
	site, _ := url.Parse(p.URL)
	r.Secrets = map[string]string{
		"agent key": agent.Bearer, "admin key": p.Admin.Bearer, "revoked key": revoked.Key, "SCIM token": scimToken,
		"fixed key":             p.Key(identity.NewKey{Client: "own", OnBehalfOf: "ann@example.com"}).Bearer,
		"key made by an admin":  portaltest.Decode[client.IssuedKey](admin.Post("/api/v1/keys", `{"client":"ci","admin":true}`).Want(http.StatusCreated)).Key,
		"finance token":         fay.WithToken().Bearer,
		"offboarded token":      leaver.Bearer,
		"lead's session cookie": ann.HTTP.Jar.Cookies(site)[0].String(),
	}

	open("pending", refund("pending", `,"prompt":"Please","evidence":[{"label":"Ticket","url":"https://example.com/1"}],"on_behalf_of":"dana@example.com"`))
	ann.Approve(open("half approved", `{"tool":"payout","arguments":{"amount":900}}`))
	ann.Approve(open("granted", refund("granted", `,"preconditions":{"refunded":0},"tool_version":"2"`)))
	ann.Approve(open("durable", refund("durable", `,"run_id":"r1","operation_key":"step","metadata":{"checkpoint": "rev-1"}`)))
	owner.Decide(open("overridden", `{"tool":"payout","arguments":{"amount":901}}`), client.Override, "Outage").Want(http.StatusOK)
	for _, name := range []string{"succeeded", "unknown"} {
		ann.Approve(open(name, refund(name, `,"idempotency_key":"`+name+`"`)))
		release(name, r.Bodies[name])
		report(name, `{"status":"`+name+`","reference":"re_1"}`)
	}
	ann.Decide(open("denied", refund("denied", "")), client.Deny, "Wrong order").Want(http.StatusOK)
	ann.Decide(open("lifted", refund("lifted", "")), client.Deny, "Not yet").Want(http.StatusOK)
	ann.Post("/api/v1/approvals/"+ids["lifted"]+"/lift-denial", "{}").Want(http.StatusOK)
	agent.Post("/api/v1/approvals/"+open("canceled", refund("canceled", ""))+"/cancel", "{}").Want(http.StatusOK)
	open("canceled run", refund("canceled run", `,"run_id":"stopped"`))
	agent.Post("/api/v1/runs/stopped/cancel", "{}").Want(http.StatusOK)
	ann.Approve(open("stale", refund("stale", `,"preconditions":{"refunded":0}`)))
	agent.Consume(refund("stale", `,"preconditions":{"refunded":1}`)).Refused(client.CodePreconditionChanged)
	release("allowed", `{"tool":"lookup","arguments":{"order":"allowed","card":"4000056655665556"},"idempotency_key":"once"}`)
	agent.Check(`{"tool":"delete_\u009b\u202eall"}`).Refused(client.CodePolicyDenied)
	ann.Approve(open("secret", `{"tool":"refund","prompt":"Card 4242424242424242","arguments":{"order":"secret","card":"4242424242424242","password":"correct-horse-9"}}`))

	ann.Approve(open("batch", `{"kind":"batch","members":[{"action_id":"a","tool":"refund","arguments":{"id":1234567890123456701.0}},{"action_id":"b","tool":"refund","arguments":{"id":1234567890123456702.0}}]}`))
	release("batch member", long("refund", "1234567890123456701.0", under(ids["batch"])+`,"action_id":"a"`))
	ann.Approve(open("scope", `{"kind":"scope","scope":{"tools":["refund"],"targets":{"/id":[1234567890123456703.0,7,8]},"max_count":2}}`))
	release("scoped call", long("refund", "1234567890123456703.0", under(ids["scope"])))
	ann.Decide(open("long denied", long("refund", "1234567890123456704.0", "")), client.Deny, "").Want(http.StatusOK)
	ann.Approve(open("long granted", long("refund", "1.234567890123456705e18", `,"preconditions":{"version":1234567890123456705.00}`)))
	open("long twin", long("refund", "1234567890123456706", ""))
	open("long twin respelled", long("refund", "1234567890123456706.0", ""))
	release("long unknown", long("lookup", "1234567890123456707.0", ""))
	report("long unknown", `{"status":"unknown"}`)
	release("long spent", long("lookup", "1234567890123456708.0", `,"idempotency_key":"twice"`))
	release("long spent again", long("lookup", "1234567890123456708.00", `,"idempotency_key":"twice"`))
	p.AwaitJobs()
	require.NoError(t, p.Stop())

	// With every channel down, what follows leaves its jobs in the queue.
	p = p.Replica(func(s *app.Settings) {
		s.Slack.APIURL, s.SMTP.URL = down.URL+"/api/", "smtp://"+p.Address
	})
	agent, ann = agent.At(p.Address), ann.At(p.Address)
	r.Secrets["webhook secret"] = portaltest.Decode[client.IssuedWebhook](p.Admin.Post("/api/v1/webhooks", `{"client":"agent","url":"`+down.URL+`"}`).Want(http.StatusCreated)).Secret
	open("unannounced", refund("unannounced", ""))
	ann.Approve(open("undelivered", refund("undelivered", `,"metadata":{"wake":"me"}`)))
	for name, id := range ids {
		r.Approvals[name] = json.RawMessage(agent.Get("/api/v1/approvals/" + id).Want(http.StatusOK).Body)
	}
	require.NoError(t, p.Stop())

	var export bytes.Buffer
	_, err = chain.Export(t.Context(), p.SQL, &export)
	require.NoError(t, err)
	r.Now, err = p.SQL.Now(t.Context())
	require.NoError(t, err)
	dump, err := exec.Command("pg_dump", "--no-owner", "--no-privileges", p.Settings.DatabaseURL).Output()
	require.NoError(t, err)
	// Only recent versions of psql know these lines.
	dump = regexp.MustCompile(`(?m)^\\(un)?restrict .*\n`).ReplaceAll(dump, nil)
	described, err := json.MarshalIndent(r, "", " ")
	require.NoError(t, err)
	for name, content := range map[string][]byte{"database.sql": dump, "audit.jsonl": export.Bytes(), "record.json": described} {
		require.NoError(t, os.WriteFile(filepath.Join(*to, name), content, 0o644))
	}
}
