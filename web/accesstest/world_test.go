package accesstest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify/chat"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
	"github.com/countersign-portal/countersign/static"
)

// confidential is the tool of all the client's requests. It must reach nobody who may not see them.
const confidential = "wire_confidential_funds"

// world is a portal with all its optional routes turned on, and one caller of each kind.
type world struct {
	*portaltest.Portal
	t       *testing.T
	callers [kinds]portaltest.Caller
	// hookURL takes any webhook.
	hookURL string
}

func newWorld(t *testing.T) *world {
	slack, hooks := slacktest.Start(), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(slack.Close)
	t.Cleanup(hooks.Close)
	p := portaltest.Start(t, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, APIURL: slack.APIURL()}
		s.SCIMToken = strings.Repeat("s", 32)
	})
	p.Publish(policy)
	w := &world{Portal: p, t: t, hookURL: hooks.URL, callers: [kinds]portaltest.Caller{
		p.Nobody(), p.Person("nell"), p.Approver("ann", "approver"), p.Approver("aud", identity.AuditorRole),
		p.Person("ada", portaltest.AdminGroup), p.Client("agent"), p.Client("other"), p.Admin,
	}}
	// The lists then have something to keep from outsiders.
	w.ask(rand.Text())
	return w
}

const policy = `
default: {require: [{role: approver}], decide_within: 1h, use_within: 1h, editable: [/run]}
rules: [{name: reads, tool: read, effect: allow}]
`

func call(run string) string {
	return fmt.Sprintf(`{"tool":%q,"arguments":{"run":%q},"run_id":%[2]q}`, confidential, run)
}

func (w *world) ask(run string) string { return w.callers[client].Open(call(run)) }

// changes counts what callers have done. A refusal by the gate is itself recorded, and is no change.
func (w *world) changes() int {
	return w.Count("events WHERE actor_kind <> 'system' AND type <> 'tool_call_denied'")
}

func (w *world) selectID(query string, args ...any) (id string) {
	require.NoError(w.t, w.SQL.Pool().QueryRow(w.t.Context(), query, args...).Scan(&id))
	return id
}

func (w *world) created(who portaltest.Caller, path, body string) string {
	return portaltest.Decode[struct{ ID string }](who.Post("/api/v1"+path, body).Want(http.StatusCreated)).ID
}

var placeholder = regexp.MustCompile(`\{[a-z_]+\}`)

// filler replaces names in braces. All that one filler makes is about one run, and is made once.
func (w *world) filler(k kind) func(string) string {
	run, made := rand.Text(), map[string]string{}
	var get func(name string) string
	get = func(name string) string {
		if _, done := made[name]; !done {
			made[name] = w.make(name, run, k, get)
		}
		return made[name]
	}
	return func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(name string) string { return get(strings.Trim(name, "{}")) })
	}
}

func (w *world) make(name, run string, k kind, get func(string) string) string {
	switch name {
	case "unique":
		return run
	case "pending":
		return w.ask(run)
	case "run":
		get("pending")
		return run
	case "hash":
		return w.Admin.Approval(get("pending")).OperationHash
	case "granted_call":
		w.callers[approver].Approve(get("pending"))
		return call(run)
	case "denied":
		return w.callers[approver].Decide(get("pending"), api.Deny, "").Want(http.StatusOK).Approval().ApprovalID
	case "execution":
		return w.callers[client].Consume(get("granted_call")).Released().ExecutionID
	case "link":
		a, err := w.Notify.Approval(w.t.Context(), get("pending"))
		require.NoError(w.t, err)
		return strings.TrimPrefix(w.Notify.Links.Action(a, approval.Approve), w.URL)
	case "slack_offer":
		token, err := w.ChatAccounts.Named("slack").Offer(w.t.Context(), chat.Account{UserID: "U" + run, Email: w.callers[k].Email})
		require.NoError(w.t, err)
		return token
	case "person":
		return w.selectID(`WITH added AS (INSERT INTO people (issuer, subject) VALUES ('elsewhere', $1) RETURNING id)
			INSERT INTO chat_accounts SELECT 'slack', id, 'confirmed', $1, '', '' FROM added RETURNING person_id`, run)
	case "passkey":
		return w.selectID(`INSERT INTO passkeys (id, person_id, name, credential_id, public_key, sign_count)
			VALUES (gen_random_uuid(), $1, 'laptop', $2, '', 0) RETURNING id`, get("person"), []byte(run))
	case "approver_token":
		return w.created(w.callers[approver], "/tokens", `{"name":"laptop"}`)
	case "mapping":
		return w.MapGroup(run, "spare")
	case "key":
		return w.created(w.Admin, "/keys", `{"client":"agent"}`)
	case "client":
		return w.selectID(`SELECT id FROM clients WHERE name = 'agent'`)
	case "webhook":
		return w.created(w.Admin, "/webhooks", fmt.Sprintf(`{"client":"operator","url":%q}`, w.hookURL))
	case "pause":
		return w.created(w.Admin, "/pauses", fmt.Sprintf(`{"reason":"Drill","tool":%q}`, run))
	case "approver_pause":
		return w.created(w.callers[approver], "/pauses", fmt.Sprintf(`{"reason":"Drill","tool":%q,"on_behalf_of":"me"}`, run))
	case "new_client":
		w.Client(run)
		return run
	case "new_client_id":
		return w.selectID(`SELECT id FROM clients WHERE name = $1`, get("new_client"))
	case "observation":
		return w.created(w.Admin, "/observations", fmt.Sprintf(`{"client":%q,"seconds":60}`, get("new_client")))
	case "observed_client":
		get("observation")
		return run
	case "group_that_ends":
		w.created(w.Admin, "/role-mappings", fmt.Sprintf(`{"role":"spare","group":%q,"expires_at":"2999-01-01T00:00:00Z"}`, run))
		return run
	case "suspended":
		w.Admin.Post("/api/v1/people/"+get("person")+"/suspend", "").Want(http.StatusNoContent)
		return get("person")
	case "unlinked":
		w.Admin.Do(http.MethodDelete, "/api/v1/people/"+get("person")+"/slack-link", "").Want(http.StatusNoContent)
		return get("person")
	case "passkey_holder":
		get("passkey")
		return get("person")
	case "counted":
		return w.callers[client].Check(`{"tool":"read"}`).Released().ExecutionID
	case "hook_url":
		return w.hookURL
	case "failure":
		// No worker serves this queue, so the job stays as a retry leaves it.
		return w.selectID(`INSERT INTO river_job (kind, queue, args, state, max_attempts, finalized_at, errors)
			VALUES ('idle', 'idle', '{"task":"idle"}', 'discarded', 1, now(), ARRAY['{"error":"down"}'::jsonb]) RETURNING id::text`)
	case "sealed":
		// It adds no text, but the feed would be empty without it.
		require.NoError(w.t, w.Chain.Seal(w.t.Context()))
		return ""
	case "stylesheet":
		return static.URL("portal.css")
	default:
		require.FailNow(w.t, "nothing makes {"+name+"}")
		return ""
	}
}
