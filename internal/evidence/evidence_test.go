package evidence_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	deskPolicy = `
default: {require: [{role: lead}], allow_scope: true, editable: [/amount], remember: {}}
rules:
  - {name: reads, tool: read, effect: allow, report_within: 1m}
  - name: payouts  # Agreed with finance.
    tool: payout
    stages: [{require: [{role: lead}]}, {require: [{role: finance}]}]
    step_up: passkey
    redact: [/card]
`
	card   = "4242424242424242"
	payout = `{"tool":"payout","on_behalf_of":"dana@example.com","preconditions":{"balance":9007199254740993},
		"arguments":{"payee":"Acme <b>\u202e Ltd","amount":250000,"card":"` + card + `"}}`
	refund = `{"tool":"refund","run_id":"run_1","arguments":{"amount":500}}`
)

type desk struct {
	*portaltest.Portal
	t        *testing.T
	agent    portaltest.Caller
	sam, fin *device.Device
}

func openDesk(t *testing.T) desk {
	t.Parallel()
	p := portaltest.StartAtLocalhost(t)
	p.Publish(deskPolicy)
	return desk{p, t, p.Client("agent"), device.Added(t, p.Approver("sam", "lead")), device.Added(t, p.Approver("fin", "finance"))}
}

func (d desk) sign(key *device.Device, id, decision string) {
	a := d.Admin.Approval(id)
	form := url.Values{"operation_hash": {a.OperationHash}, "decision": {decision}, "reason": {"Card " + card + " checked"}}
	if a.Remember != nil {
		form.Set("remember_version", a.Remember.Version)
	}
	key.PostSigned("/approvals/"+id+"/decisions", form).Want(http.StatusSeeOther)
}

func (d desk) report(executionID string) {
	d.agent.Post("/api/v1/executions/"+executionID+"/outcome", `{"status":"succeeded","reference":"po_1"}`).Want(http.StatusOK)
}

// paidOut takes a payout through both stages to its outcome.
func (d desk) paidOut() (id string) {
	id = d.agent.Open(payout)
	d.sign(d.sam, id, "approve")
	d.sign(d.fin, id, "approve")
	d.report(d.agent.Check(payout).Released().ExecutionID)
	return id
}

func (d desk) download(who portaltest.Caller, path string) string {
	return who.Get("/api/v1" + path + "/evidence").Want(http.StatusOK).Body
}

func verify(t *testing.T, text string, key chain.Key) *evidence.Report {
	t.Helper()
	file, err := evidence.Read(strings.NewReader(text))
	require.NoError(t, err)
	report, err := evidence.Verify(file, []chain.Key{key})
	require.NoError(t, err)
	return report
}

func namesOf(r *evidence.Report, result evidence.Result) string {
	var names []string
	for _, check := range r.Checks {
		if check.Result == result {
			names = append(names, check.Name)
		}
	}
	return strings.Join(names, ", ")
}

// holds downloads a file, and requires that it passes every check but those that are named.
func (d desk) holds(who portaltest.Caller, path, skipped string) client.EvidenceFile {
	d.t.Helper()
	r := verify(d.t, d.download(who, path), d.Chain.PublicKey())
	require.True(d.t, r.Holds(), "%v", r.Checks)
	require.Equal(d.t, skipped, namesOf(r, evidence.Skipped))
	return r.File
}

func TestAStagedPayoutHasAllThatAnAuditorAsksFor(t *testing.T) {
	d := openDesk(t)
	id := d.paidOut()
	d.agent.Check(`{"tool":"read"}`).Released()
	file := d.holds(d.Admin, "/approvals/"+id, "")
	require.Contains(t, file.Policy.Text, "payouts # Agreed with finance.")
	require.NotContains(t, file.Policy.Text, "reads")
	for i, want := range []string{"1 sam@example.com lead group:lead", "2 fin@example.com finance group:finance"} {
		vote := file.Decisions[i]
		require.Equal(t, want, fmt.Sprint(vote.Stage, " ", vote.Email, " ", vote.Role, " ", vote.RoleSource))
		require.NotEmpty(t, vote.PasskeyID)
	}
	require.Equal(t, "po_1", file.Releases[0].Reference)

	for _, who := range []portaltest.Caller{d.agent, d.sam.Owner} {
		require.Empty(t, d.holds(who, "/approvals/"+id, "Policy").Policy.Text)
	}
	for _, who := range []portaltest.Caller{d.Admin, d.agent} {
		text := d.download(who, "/approvals/"+id)
		for _, hidden := range []string{card, d.agent.Approval(id).OperationHash, "tool_call_allowed"} {
			require.NotContains(t, text, hidden)
		}
	}

	d.Advance(2 * time.Hour)
	require.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	d.Admin.Post("/api/v1/people/"+file.Decisions[0].PersonID+"/offboard", "").Want(http.StatusOK)
	require.True(t, d.holds(d.Admin, "/approvals/"+id, "Call").Erased)
	require.NotContains(t, d.download(d.Admin, "/approvals/"+id), "Acme")
}

func TestEveryKindOfRecordHolds(t *testing.T) {
	d := openDesk(t)
	sam := d.sam.Owner
	allowed, lapsed := d.agent.Check(`{"tool":"read","arguments":{"n":1}}`).Released().ExecutionID, d.agent.Check(`{"tool":"read"}`).Released().ExecutionID
	d.report(allowed)
	require.Contains(t, d.holds(d.Admin, "/executions/"+allowed, "Passkeys, Decisions").Policy.Text, "effect: allow")

	id := d.agent.Open(refund)
	d.holds(d.Admin, "/approvals/"+id, "Passkeys, Releases")
	amendment := sam.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"amend","edits":{"/amount":400}}`).Approval().ApprovalID
	require.Equal(t, client.Amend, d.holds(d.Admin, "/approvals/"+id, "Passkeys, Releases").Decisions[0].Decision)
	require.Contains(t, d.holds(d.Admin, "/approvals/"+amendment, "Passkeys, Releases").Policy.Text, "default:")

	original := d.agent.Open(`{"tool":"edit","run_id":"run_2"}`)
	d.sign(d.sam, original, "remember")
	var later string
	for n := range 51 {
		later = d.agent.Check(fmt.Sprintf(`{"tool":"edit","run_id":"run_2","arguments":{"n":%d}}`, n)).Released().ExecutionID
	}
	scope := d.holds(d.Admin, "/approvals/"+d.Admin.Approval(original).Remembered, "Call")
	require.Equal(t, []int{50, 1}, []int{len(scope.Releases), scope.MoreReleases})
	require.JSONEq(t, `{"n":50}`, string(d.holds(d.Admin, "/executions/"+later, "Call").Releases[0].Arguments))

	for _, body := range []string{
		`{"kind":"batch","max_total":{"pointer":"/amount","value":10.5},"members":[{"action_id":"a","tool":"refund","arguments":{"amount":1}}]}`,
		`{"kind":"scope","run_id":"r","scope":{"tools":["refund"],"targets":{"/order":["a",1]},"max_count":2}}`,
	} {
		id := d.agent.Open(body)
		d.sign(d.sam, id, "approve")
		d.holds(d.Admin, "/approvals/"+id, "Releases")
	}

	expired, canceled := d.agent.Open(`{"tool":"a"}`), d.agent.Open(`{"tool":"b"}`)
	d.agent.Post("/api/v1/approvals/"+canceled+"/cancel", "").Want(http.StatusOK)
	d.Advance(10 * time.Minute)
	d.holds(d.Admin, "/approvals/"+expired, "Passkeys, Releases")
	d.holds(d.Admin, "/approvals/"+canceled, "Passkeys, Releases")
	require.Equal(t, client.Unknown, d.holds(d.Admin, "/executions/"+lapsed, "Passkeys, Decisions").Releases[0].Outcome)
}

func TestASignedAdminChangeHolds(t *testing.T) {
	d := openDesk(t)
	d.Publish(deskPolicy + "changes: {require: [{role: lead}], step_up: passkey}")
	proposed := d.Admin.Post("/api/v1/role-mappings", `{"role":"finance","group":"temps"}`).Want(http.StatusAccepted).Approval().ApprovalID
	d.holds(d.Admin, "/approvals/"+proposed, "Passkeys, Releases")
	d.sign(d.sam, proposed, "approve")
	file := d.holds(d.Admin, "/approvals/"+proposed, "")
	require.Contains(t, file.Policy.Text, "changes:")
	require.Contains(t, string(file.Call), "temps")
}

func TestAnEditedDatabaseFailsTheCheckThatCoversIt(t *testing.T) {
	d := openDesk(t)
	auditor := d.Approver("aud", "auditor")
	for i, c := range []struct{ edit, decision, failed string }{
		{`UPDATE approvals SET arguments = '{"amount":1}' WHERE id = $1`, "unsigned", "Call, Releases"},
		{`UPDATE approvals SET on_behalf_of = 'eve@example.com' WHERE id = $1`, "unsigned", "Call"},
		{`UPDATE approvals SET run_id = 'other' WHERE id = $1`, "unsigned", "Call"},
		{`UPDATE approvals SET client_profile = 'other' WHERE id = $1`, "unsigned", "Call"},
		{`DELETE FROM decisions WHERE approval_id = $1`, "unsigned", "Decisions"},
		{`UPDATE decisions SET stage = 1 WHERE approval_id = $1`, "unsigned", "Decisions"},
		{`UPDATE decisions SET reason = 'Other' WHERE approval_id = $1`, "unsigned", "Decisions"},
		{`UPDATE decisions SET decided_at = decided_at - interval '1 hour' WHERE approval_id = $1`, "unsigned", "Decisions"},
		{`UPDATE decisions SET policy_version = 1 WHERE approval_id = $1`, "unsigned", "Decisions"},
		{`UPDATE executions SET policy_version = 1 WHERE approval_id = $1`, "unsigned", "Releases"},
		{`UPDATE approvals SET preconditions = '{"a":1}' WHERE id = $1`, "signed", "Call"},
		{`UPDATE decisions SET role = 'finance' WHERE approval_id = $1`, "signed", "Decisions"},
		{`UPDATE decisions SET email = 'fin@example.com' WHERE approval_id = $1`, "signed", "Decisions"},
		{`UPDATE executions SET status = 'succeeded' WHERE approval_id = $1`, "signed", "Releases"},
		{`UPDATE policies SET source = source || '#' WHERE version = 2 AND $1::text <> ''`, "signed", "Policy"},
		{`UPDATE events SET actor_name = 'x' WHERE approval_id = $1 AND type = 'approval_consumed'`, "signed", "Audit chain, Policy"},
		{`UPDATE event_seals SET signature = sha512('') WHERE signature IS NOT NULL AND $1::text <> ''`, "signed", "Audit chain, Policy"},
	} {
		call := fmt.Sprintf(`{"tool":"refund","arguments":{"order":%d}}`, i)
		id := d.agent.Open(call)
		if c.decision == "signed" {
			d.sign(d.sam, id, "approve")
		} else {
			d.sam.Owner.Approve(id)
		}
		d.agent.Check(call).Released()
		require.NoError(t, d.Chain.Seal(t.Context()))
		_, err := d.SQL.Pool().Exec(t.Context(), c.edit, id)
		require.NoError(t, err)
		require.Equal(t, c.failed, namesOf(verify(t, d.download(d.Admin, "/approvals/"+id), d.Chain.PublicKey()), evidence.Failed), c.edit)
		require.Contains(t, auditor.Get("/approvals/"+id+"/evidence").Body, "does not agree with the audit chain")
	}
}

func TestEventsUnderAnOldKeyHoldOnlyIfTheNewOneVouchedForIt(t *testing.T) {
	d := openDesk(t)
	id, old := d.sam.Owner.Approve(d.agent.Open(refund)).ApprovalID, d.Settings.SecretKey
	require.NoError(t, d.Stop())
	both := d.Replica(func(s *app.Settings) { s.SecretKey, s.OldSecretKeys = strings.Repeat("n", 32), []string{old} })
	require.Eventually(t, func() bool { return strings.Contains(both.Log.String(), "nothing stored needs") }, time.Minute, 20*time.Millisecond)
	require.NoError(t, both.Stop())
	d.Portal = both.Replica(func(s *app.Settings) { s.OldSecretKeys = nil })
	d.holds(d.Admin, "/approvals/"+id, "Passkeys, Releases")

	_, err := d.SQL.Pool().Exec(t.Context(), `UPDATE event_seals SET previous_key = NULL`)
	require.NoError(t, err)
	require.Contains(t, d.download(d.Admin, "/approvals/"+id), "no later key vouches for")
}

// The file was made by the first version that could, and must verify for ever.
func TestAStoredFileStillHoldsHoweverItIsSaved(t *testing.T) {
	stored, err := os.ReadFile("testdata/payout.json")
	require.NoError(t, err)
	file, err := evidence.Read(bytes.NewReader(stored))
	require.NoError(t, err)
	key, err := chain.ParseKey(file.PublicKey)
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(stored), "\n", "\r\n"))
	require.NoError(t, err)
	for _, text := range []string{string(stored), "\uFEFF" + string(stored), wide} {
		require.Equal(t, "Signature, Audit chain, Passkeys, Call, Policy, Decisions, Releases", namesOf(verify(t, text, key), evidence.Passed))
	}
	for from, to := range map[string]string{"250000": "250001", "9007199254740993": "9007199254740992", "po_1": "po_2", "Agreed": "Argued"} {
		require.Contains(t, namesOf(verify(t, strings.Replace(string(stored), from, to, 1), key), evidence.Failed), "Signature")
	}
	require.Equal(t, "Signature", namesOf(verify(t, string(stored), make(chain.Key, len(key))), evidence.Failed))
	for _, junk := range []string{"", "{}", "[]", strings.Replace(string(stored), "{", `{"note":"x",`, 1), string(stored[:len(stored)/2])} {
		_, err := evidence.Read(strings.NewReader(junk))
		require.Error(t, err)
	}
}

func TestTheCommandLineChecksAFileAndAnExportOffline(t *testing.T) {
	d := openDesk(t)
	server, folder := portaltest.Environment(d.Settings), t.TempDir()
	portal := func(env []string, args ...string) portaltest.Result {
		return portaltest.Run(t, portaltest.Command(t, env, args...))
	}
	save := func(name string, result portaltest.Result) string {
		require.Zero(t, result.Code, result.Stderr)
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(result.Stdout), 0o600))
		return filepath.Join(folder, name)
	}
	early := save("early.jsonl", portal(server, "audit", "export"))
	id := d.paidOut()
	printed := portal([]string{"PORTAL_URL=" + d.URL, "PORTAL_TOKEN=" + d.Admin.Bearer}, "approvals", "evidence", d.URL+"/approvals/"+id+"/evidence")
	file, export := save("evidence.json", printed), save("audit.jsonl", portal(server, "audit", "export"))
	auditor := []string{"PORTAL_AUDIT_PUBLIC_KEY=" + d.Chain.PublicKey().String()}

	checked := portal(auditor, "audit", "verify-evidence", file, "--export", export)
	require.Zero(t, checked.Code, checked.Stderr)
	require.Equal(t, 8, strings.Count(checked.Stdout, " passed "), checked.Stdout)
	require.Contains(t, portal(auditor, "audit", "verify-evidence", file, "--export", early).Stderr, "the chain ends before it")
	require.Contains(t, portal(nil, "audit", "verify-evidence", file).Stderr, "give --public-key")
	printed.Stdout = strings.Replace(printed.Stdout, "250000", "25", 1)
	require.Equal(t, 1, portal(auditor, "audit", "verify-evidence", save("edited.json", printed)).Code)

	votes := portal(auditor, "audit", "verify", export, "--approval", id)
	require.Regexp(t, `fin@example.com chose approve as finance for operation_hash \w{64}; signed by their passkey`, votes.Stdout)
	require.Contains(t, portal(auditor, "audit", "verify", early, "--approval", id).Stderr, "holds no vote")
}
