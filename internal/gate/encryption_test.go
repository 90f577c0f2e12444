package gate_test

import (
	"encoding/hex"
	"log/slog"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

const (
	cardNumber = "4111111111111111"
	cardPolicy = `rules:
  - {name: lookups, tool: lookup, effect: allow, redact: [/card]}
  - {name: wipes, tool: wipe, effect: deny}
  - {name: refunds, tool: refund, require: [{role: lead}], redact: [/card], allow_scope: true}
`
	cardRefund = `{"tool":"refund","arguments":{"order":"ord_1","card":"` + cardNumber + `"}}`
)

func dump(d desk.Desk) string {
	d.T.Helper()
	dumped := portaltest.Run(d.T, exec.Command(tools.Path(d.T, "pg_dump"), "--data-only", d.Settings.DatabaseURL))
	require.Zero(d.T, dumped.Code, dumped.Stderr)
	return strings.ToLower(dumped.Stdout)
}

func wantNotStored(d desk.Desk, secrets ...string) {
	d.T.Helper()
	dump := dump(d)
	require.Contains(d.T, dump, "ord_1")
	for line := range strings.Lines(dump) {
		for _, secret := range secrets {
			require.NotContains(d.T, line, strings.ToLower(secret))
			require.NotContains(d.T, line, hex.EncodeToString([]byte(secret)))
		}
	}
}

// callOfEveryKind puts a secret, under an argument's name, in every place that a client can put one.
func callOfEveryKind(d desk.Desk, name, secret string) {
	d.T.Helper()
	fill := strings.NewReplacer("NAME", name, "SECRET", secret).Replace
	context := fill(`"prompt":"Use SECRET","metadata":{"note":"SECRET"},"evidence":[{"label":"On SECRET","url":"https://example.com/SECRET","text":"SECRET"}]`)
	call := func(tool, order string) string {
		return fill(`"tool":"` + tool + `","arguments":{"order":"` + order + `","NAME":"SECRET"},"preconditions":{"NAME":"SECRET"}`)
	}
	report := func(released client.Verdict) {
		for _, status := range []string{"in_flight", "failed", "failed"} {
			d.Agent.Post("/api/v1/executions/"+released.ExecutionID+"/outcome",
				fill(`{"status":"`+status+`","reference":"for SECRET","detail":"SECRET was declined"}`)).Want(http.StatusOK)
		}
	}
	grant := func(body string) string {
		id := d.Agent.Ask(body).Want(http.StatusCreated).Approval().ApprovalID
		d.Lead.Approve(id)
		return id
	}
	report(d.Released(`{` + call("refund", "ord_1") + `,` + context + `}`))
	report(d.Agent.Check(`{` + call("lookup", "ord_2") + `}`).Released())

	batch := grant(`{"kind":"batch","members":[{"action_id":"a",` + call("refund", "ord_3") + `},{"action_id":"b","tool":"refund"}],` + context + `}`)
	report(d.Agent.Consume(`{` + call("refund", "ord_3") + `,"action_id":"a",` + desk.Naming(batch) + `}`).Released())
	report(d.Agent.Consume(`{"tool":"refund","action_id":"b",` + desk.Naming(batch) + `}`).Released())

	scope := grant(fill(`{"kind":"scope","scope":{"tools":["refund"],"max_count":5,"targets":{"/NAME":["SECRET"]}},` + context + `}`))
	report(d.Agent.Consume(`{` + call("refund", "ord_4") + `,` + desk.Naming(scope) + `}`).Released())

	d.Agent.Check(`{` + call("wipe", "ord_5") + `}`).Refused(client.CodePolicyDenied)
	d.Denied(`{` + call("refund", "ord_6") + `}`)
	d.Agent.Open(`{` + call("refund", "ord_7") + `}`)
}

func TestADumpHoldsNoMaskedValue(t *testing.T) {
	d := desk.Open(t, cardPolicy)
	callOfEveryKind(d, "card", cardNumber)
	token := "ghp_" + "Zq8Lw2Xv7Rt4Yb1Nc6Md3Kf9Hg5Js0PaUeTi"
	callOfEveryKind(d, "note", token)
	callOfEveryKind(d, "password", "horsebattery9")
	wantNotStored(d, cardNumber, token[4:], "horsebattery9")

	plainHashes := `SELECT operation_hash FROM approvals UNION SELECT operation_hash FROM batch_members UNION SELECT operation_hash FROM executions`
	require.NotZero(t, d.Count("events WHERE payload ->> 'operation_hash' <> ''"))
	require.Zero(t, d.Count("events WHERE payload ->> 'operation_hash' IN ("+plainHashes+")"))

	d.Advance(48 * time.Hour)
	require.NoError(t, d.Lifecycle.Sweep(t.Context()))
	require.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	for _, table := range []string{"approvals", "batch_members", "executions"} {
		require.Zero(t, d.Count(table+" WHERE encrypted IS NOT NULL"), table)
		require.Zero(t, d.Count(table+" WHERE keyed_hash = ''"), table)
	}
}

func TestACallWithNothingMaskedIsStoredAndHashedPlainly(t *testing.T) {
	d := desk.Open(t, cardPolicy)
	released := d.Released(desk.RefundOf(100))
	d.Agent.Check(`{"tool":"lookup"}`).Released()
	require.Equal(t, d.Agent.Approval(released.ApprovalID).OperationHash, d.Lead.Approval(released.ApprovalID).OperationHash)
	for _, table := range []string{"approvals", "executions"} {
		require.Zero(t, d.Count(table+" WHERE encrypted IS NOT NULL OR keyed_hash <> ''"), table)
	}
}

func TestPeopleGetAHashThatConfirmsNoGuess(t *testing.T) {
	d := desk.Open(t, cardPolicy)
	id := d.Agent.Open(cardRefund)
	plain, keyed := d.Agent.Approval(id).OperationHash, d.Lead.Approval(id).OperationHash
	require.Equal(t, 1, d.Count("approvals WHERE operation_hash = $1", plain))
	require.NotEqual(t, plain, keyed)

	guesser := d.Client("guesser")
	guess := guesser.Open(desk.Amended(cardRefund, `"client_profile":"agent"`))
	require.Equal(t, plain, guesser.Approval(guess).OperationHash)
	require.NotEqual(t, keyed, d.Lead.Approval(guess).OperationHash)

	vote := func(hash string) portaltest.Reply {
		return d.Lead.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"approve","operation_hash":"`+hash+`"}`)
	}
	require.Contains(t, vote(plain).Want(http.StatusConflict).Body, "out of date")
	require.Equal(t, keyed, vote(keyed).Want(http.StatusOK).Approval().Decisions[0].OperationHash)
	require.Equal(t, plain, d.Agent.Approval(id).Decisions[0].OperationHash)
	desk.ReportAs(d.Agent, d.Agent.Consume(cardRefund).Released().ExecutionID, client.Succeeded).Want(http.StatusOK)

	require.NoError(t, d.Chain.Seal(t.Context()))
	for _, path := range []string{"/approvals/" + id, "/api/v1/approvals/" + id, "/api/v1/approvals", "/api/v1/events"} {
		shown := d.Lead.Get(path).Want(http.StatusOK).Body
		require.Contains(t, shown, keyed, path)
		require.NotContains(t, shown, plain, path)
	}
	require.Equal(t, keyed, d.Admin.Approval(id).OperationHash)
}

func TestRoutingUnderNewRedactPointersEncrypts(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	single := d.Agent.Open(desk.Amended(cardRefund, `"prompt":"To `+cardNumber+`"`))
	member := desk.Amended(cardRefund, `"action_id":"a"`)
	batch := d.Agent.Ask(`{"kind":"batch","members":[` + member + `]}`).Want(http.StatusCreated).Approval()
	require.Contains(t, dump(d), cardNumber)

	d.Publish(cardPolicy)
	require.NotEqual(t, batch.Members[0].OperationHash, d.Lead.Approve(batch.ApprovalID).Members[0].OperationHash)
	d.Lead.Approve(single)
	wantNotStored(d, cardNumber)
	d.Agent.Consume(cardRefund).Released()
	d.Agent.Consume(desk.Amended(member, desk.Naming(batch.ApprovalID))).Released()
}

func TestWhatCannotBeDecryptedReleasesNothing(t *testing.T) {
	d := desk.Open(t, cardPolicy)
	other := strings.Replace(cardRefund, "4111", "5500", 1)
	id, pending := d.Granted(cardRefund), d.Agent.Open(other)
	d.Execute(`UPDATE approvals a SET encrypted = (SELECT encrypted FROM approvals WHERE id <> a.id)`)

	for _, call := range []string{cardRefund, other, strings.Replace(cardRefund, cardNumber, "[redacted]", 1)} {
		require.Contains(t, d.Agent.Consume(desk.Amended(call, desk.Naming(id))).Want(http.StatusServiceUnavailable).Body, "cannot be decrypted")
	}
	require.Zero(t, d.Count("executions"))
	require.Len(t, desk.ListedFor(d.Lead, ""), 2)

	d.Publish(cardPolicy + "  - {name: other, tool: other, effect: deny}\n")
	d.WantStale(pending, client.CodePolicyChanged)
	desk.CancelAs(d.Agent, id).Want(http.StatusOK)
	d.Released(cardRefund)

	member := desk.Amended(cardRefund, `"action_id":"a"`)
	batch := d.Agent.Ask(`{"kind":"batch","members":[` + member + `]}`).Want(http.StatusCreated).Approval().ApprovalID
	d.Lead.Approve(batch)
	d.Execute(`UPDATE batch_members SET encrypted = encrypted || 'x'`)
	d.Agent.Consume(desk.Amended(member, desk.Naming(batch))).Want(http.StatusServiceUnavailable)
}

func TestMaskedValuesFollowTheSecretKey(t *testing.T) {
	d := desk.Open(t, cardPolicy)
	id := d.Granted(cardRefund)
	keyed, first := d.Admin.Approval(id).OperationHash, d.Settings.SecretKey
	second, third := strings.Repeat("2", 32), strings.Repeat("3", 32)
	require.NoError(t, d.Stop())
	restart := func(lost bool, key string, old ...string) *portaltest.Portal {
		return d.Replica(func(s *app.Settings) { s.SecretKey, s.OldSecretKeys, s.SecretKeyLost = key, old, lost })
	}

	wrong := d.Settings
	wrong.Listen, wrong.SecretKey = "127.0.0.1:0", second
	_, err := app.Start(t.Context(), wrong, slog.New(slog.DiscardHandler))
	require.ErrorContains(t, err, "PORTAL_SECRET_KEY: this is not the key")

	rotating := restart(false, second, first)
	d.Eventually("the data key is rewrapped", func() bool { return strings.Contains(rotating.Log.String(), "data_keys_rewrapped=1") })
	require.NoError(t, rotating.Stop())

	lost := restart(true, third)
	d.Agent.At(lost.Address).Consume(cardRefund).Want(http.StatusServiceUnavailable)
	d.Agent.At(lost.Address).Check(desk.Amended(cardRefund, `"tool":"lookup"`)).Released()
	require.NoError(t, lost.Stop())

	found := restart(false, third, second)
	require.Equal(t, keyed, found.Admin.Approval(id).OperationHash)
	d.Agent.At(found.Address).Consume(cardRefund).Released()
}
