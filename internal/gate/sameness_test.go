package gate_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestTheHashIsOfTheCanonicalCall(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	opened := d.Agent.Ask(`{"tool":"refund","run_id":"r","arguments":{"z":1e2,"a":"\u00e9","id":9007199254740993}}`).Approval()
	const canonical = `{"a":"é","id":9007199254740993,"z":100}`
	require.Equal(t, canonical, string(opened.ArgumentsSummary))
	require.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(`{"arguments":`+canonical+`,"client_profile":"agent","tool":"refund"}`))), opened.OperationHash)

	bare := d.Agent.Open(`{"tool":"refund"}`)
	require.Equal(t, bare, d.Agent.Ask(`{"tool":"refund","client_profile":"agent","arguments":{}}`).Want(http.StatusOK).Approval().ApprovalID)
}

func TestOnlyTheReviewedArgumentsAreReleased(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	for name, c := range map[string]struct{ approved, sent, changed string }{
		"keys swapped":   {`{"amount":100,"merchant":"acme"}`, `{"merchant":"acme","amount":100}`, ""},
		"100.0":          {`{"amount":100}`, `{"amount":100.0}`, ""},
		"1e2":            {`{"amount":100}`, `{"amount":1e2}`, ""},
		"a string":       {`{"amount":100}`, `{"amount":"100"}`, "/arguments/amount"},
		"another text":   {`{"message":"a"}`, `{"message":"b"}`, "/arguments/message"},
		"the last digit": {`{"id":9007199254740993}`, `{"id":9007199254740992}`, "/arguments/id"},
		"an added null":  {`{"id":1}`, `{"id":1,"a/b":null}`, "/arguments/a~1b"},
		"a NUL":          {`{"id":"a\u0000"}`, `{"id":"a"}`, "/arguments/id"},
	} {
		d.Run(name, func(t *testing.T, d desk.Desk) {
			approved, sent := desk.RefundOf(0, `"arguments":`+c.approved), desk.RefundOf(0, `"arguments":`+c.sent)
			id := d.Granted(approved)
			if c.changed != "" {
				d.Agent.Consume(sent).Refused(client.CodeNotApproved)
				require.Equal(t, []string{c.changed}, d.Agent.Consume(desk.Amended(sent, desk.Naming(id))).Refused(client.CodeActionChanged).Changed)
				sent = approved
			}
			require.Equal(t, id, d.Agent.Consume(sent).Released().ApprovalID)
		})
	}
}

func TestEveryPartOfACallTellsItFromAnother(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	call := desk.RefundOf(100, desk.InRun, desk.ForDana, `"tool_version":"3","idempotency_key":"k"`)
	id := d.Granted(call)
	for _, field := range []string{"tool", "client_profile", "tool_version", "on_behalf_of", "run_id", "operation_key", "idempotency_key"} {
		other := desk.Amended(call, fmt.Sprintf(`%q:"other"`, field))
		d.Agent.Consume(other).Refused(client.CodeNotApproved)
		require.Equal(t, []string{"/" + field}, d.Agent.Check(desk.Amended(other, desk.Naming(id))).Refused(client.CodeActionChanged).Changed)
		require.NotEqual(t, id, d.Agent.Check(other).Refused(client.CodePending).ApprovalID)
	}
	reworded := desk.Amended(call, `"prompt":"Please","metadata":1,"ttl_seconds":5,"on_behalf_of":"DANA@example.com"`)
	require.Equal(t, id, d.Agent.Check(reworded).Released().ApprovalID)
}

func TestRacingAttemptsOpenOneRequestAndReleaseOnce(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	asked := desk.InBackground(50, func(int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(100)) })()
	require.Equal(t, map[string]int{"pending": 50}, desk.Tallied(asked))
	require.Equal(t, 1, d.Count("approvals"))

	d.Lead.Approve(asked[0].Refused(client.CodePending).ApprovalID)
	consumed := desk.InBackground(50, func(int) portaltest.Reply { return d.Agent.Consume(desk.RefundOf(100)) })()
	require.Equal(t, map[string]int{"200": 1, "already_consumed": 49}, desk.Tallied(consumed))
}
