package gate_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/client/receipt"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const receipted = `rules:
  - {name: reads, tool: read, effect: allow}
  - {name: small, tool: refund, when: arguments.amount <= 50, effect: allow, audience: payments}
  - {name: large, tool: refund, require: [{role: lead}], allow_scope: true, redact: [/card], audience: payments}
`

// forgetful lets a test read one receipt twice.
type forgetful struct{}

func (forgetful) Use(context.Context, string, time.Time) (bool, error) { return true, nil }

func receiptKeys(portal *portaltest.Portal) receipt.KeySet {
	return portaltest.Decode[receipt.KeySet](portal.Nobody().Get(receipt.KeysPath).Want(http.StatusOK))
}

func claimsOf(d desk.Desk, release client.Verdict, arguments string) receipt.Claims {
	d.T.Helper()
	verifier := receipt.Verifier{Issuer: d.URL, Audience: "payments", Keys: receiptKeys(d.Portal), Store: forgetful{}}
	claims, err := verifier.Verify(d.T.Context(), release.Receipt, "refund", []byte(arguments))
	require.NoError(d.T, err)
	return claims
}

func TestAReceiptDescribesItsReleaseAndIsKeptNowhere(t *testing.T) {
	d := desk.Open(t, receipted)
	const arguments = `{"amount":900,"card":"4242424242424242"}`
	call := `{"tool":"refund","tool_version":"2","client_profile":"desk","on_behalf_of":"dana@example.com","idempotency_key":"k",` +
		`"preconditions":{"refunded":0},"arguments":` + arguments + `}`
	id, agent := d.Granted(call), d.Agent.With("Attempt-Id", "0123456789abcdef0123")
	release := agent.Check(call).Released()
	claims, seen := claimsOf(d, release, arguments), d.Agent.Approval(id)
	require.Equal(t, receipt.Claims{
		Issuer: d.URL, Audience: "payments", ExecutionID: release.ExecutionID, Expires: seen.Executions[0].ReleasedAt.Add(5 * time.Minute).Unix(),
		Basis: receipt.ByApproval, Client: "agent", ClientProfile: "desk", Tool: "refund", ToolVersion: "2", OnBehalfOf: "dana@example.com",
		IdempotencyKey: "k", OperationHash: seen.OperationHash, Preconditions: []byte(`{"refunded":0}`), PolicyVersion: release.PolicyVersion,
		ApprovalID: id, Approvers: []string{"lee@example.com"},
	}, claims)

	d.Advance(2 * time.Second)
	d.Publish(strings.ReplaceAll(receipted, "payments", "other"))
	require.Equal(t, release.Receipt, agent.Check(call).Released().Receipt, "a replay")

	signature := release.Receipt[strings.LastIndex(release.Receipt, ".")+1:]
	for _, table := range []string{"events", "executions", "approvals"} {
		require.Zero(t, d.Count(table+" t WHERE strpos(t::text, '"+signature+"') > 0"), table)
	}
	require.NotContains(t, d.Log.String(), signature)
	require.Empty(t, d.Agent.Check(`{"tool":"read"}`).Released().Receipt)
}

func TestAReceiptNamesNoApproverWhoseVoteStoppedCounting(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance+", audience: payments"))
	const arguments = `{"amount":1}`
	call := `{"tool":"refund","arguments":` + arguments + `}`
	id := d.Agent.Open(call)
	d.Approver("lou", "lead").Approve(id)
	d.Person("lou")
	d.Approver("fin", "finance").Approve(id)
	d.Lead.Approve(id)
	require.Equal(t, []string{"fin@example.com", "lee@example.com"}, claimsOf(d, d.Agent.Check(call).Released(), arguments).Approvers)
}

func TestEveryBasisHasAReceipt(t *testing.T) {
	d := desk.Open(t, receipted)
	release := func(amount string, members ...string) receipt.Claims {
		arguments := `{"amount":` + amount + `}`
		agent, call := d.Agent.With("Attempt-Id", "0123456789abcdef"+amount), desk.Amended(`{"tool":"refund","arguments":`+arguments+`}`, members...)
		first := agent.Check(call).Released()
		require.Equal(t, first.Receipt, agent.Check(call).Released().Receipt, "a replay")
		return claimsOf(d, first, arguments)
	}
	byRule := release("10")
	require.Equal(t, receipt.ByRule, byRule.Basis)
	require.Equal(t, []string{}, byRule.Approvers)

	scope := d.Agent.Ask(`{"kind":"scope","run_id":"r","scope":{"tools":["refund"],"max_count":2}}`).Approval().ApprovalID
	d.Lead.Approve(scope)
	byScope := release("900", desk.Naming(scope), `"run_id":"r"`)
	require.Equal(t, receipt.ByScope, byScope.Basis)
	require.Equal(t, []string{"lee@example.com"}, byScope.Approvers)

	d.Admin.Post("/api/v1/observations", `{"client":"agent","seconds":3600}`).Want(http.StatusCreated)
	require.Equal(t, receipt.Observed, release("901").Basis)
}

func TestOnlyAPersonGivesBackWhatAReceiptedReleaseUsed(t *testing.T) {
	d := desk.Open(t, receipted+"limits: [{name: daily, tool: refund, sum: arguments.amount, max: 50, per: 24h, by: client, over: deny}]")
	admin := d.Person("ada", portaltest.AdminGroup)
	for name, key := range map[string][]string{"idempotency key": {`"idempotency_key":"k"`}, "operation key": {`"run_id":"r"`, `"operation_key":"k"`}} {
		call := desk.RefundOf(30, key...)
		for reporter, report := range map[string]func(d desk.Desk, id string) portaltest.Reply{
			"the client's failed":          func(d desk.Desk, id string) portaltest.Reply { return desk.ReportAs(d.Agent, id, client.Failed) },
			"the client's not_submitted":   func(d desk.Desk, id string) portaltest.Reply { return desk.ReportAs(d.Agent, id, client.NotSubmitted) },
			"an admin key's not_submitted": func(d desk.Desk, id string) portaltest.Reply { return desk.ReportAs(d.Admin, id, client.NotSubmitted) },
			"a person's failed":            func(_ desk.Desk, id string) portaltest.Reply { return desk.ReportAs(admin, id, client.Failed) },
		} {
			d.Run(name+" after "+reporter, func(t *testing.T, d desk.Desk) {
				id := d.Agent.Check(call).Released().ExecutionID
				report(d, id).Want(http.StatusOK)
				d.Agent.Check(call).Refused(client.CodeAlreadyConsumed)
				d.Agent.Check(desk.RefundOf(31)).Refused(client.CodeOverLimit)

				desk.ReportAs(admin.In(t), id, client.NotSubmitted).Want(http.StatusOK)
				id = d.Agent.Check(call).Released().ExecutionID
				desk.ReportAs(d.Agent, id, client.Succeeded).Want(http.StatusOK)
				desk.ReportAs(admin.In(t), id, client.NotSubmitted).Want(http.StatusConflict)
			})
		}
	}
}

func TestReceiptKeysIncludeOldOnes(t *testing.T) {
	d := desk.Open(t, receipted)
	before := receiptKeys(d.Portal).Keys
	after := receiptKeys(d.Replica(func(s *app.Settings) { s.SecretKey, s.OldSecretKeys = strings.Repeat("n", 40), []string{s.SecretKey} })).Keys
	require.Len(t, after, 2)
	require.Equal(t, before, after[1:])
	require.NotEqual(t, after[0].ID, after[1].ID)
}
