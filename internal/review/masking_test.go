package review_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

var githubToken = "gh" + "p_" + strings.Repeat("aB3", 12)

func TestAnUnlistedSecretIsShownNowhere(t *testing.T) {
	const password = "hunter22"
	d := desk.Open(t, desk.RefundRule(desk.ByLead+`, title: 'arguments.command + " " + arguments.password'`))
	both := password + " and " + githubToken
	arguments := `"command":"GH=` + githubToken + ` ./deploy && rm -rf /srv","password":"` + password + `"`
	metadata := `{"note":"` + both + `"}`
	call := `{"tool":"refund","run_id":"r1","arguments":{` + arguments + `},"preconditions":{"token":"` + githubToken + `"},"prompt":"` + both + `","metadata":` + metadata + `}`
	id := d.Agent.Open(call)
	require.JSONEq(t, `{"command":"GH=[redacted: GitHub token] ./deploy && rm -rf /srv","password":"[redacted: password]"}`, string(d.Lead.Approval(id).ArgumentsSummary))
	require.Equal(t, metadata, string(d.Agent.Approval(id).Metadata))

	replies := []portaltest.Reply{d.Lead.Decide(id, client.Approve, both).Want(http.StatusOK)}
	changed := d.Agent.Consume(`{"tool":"refund","run_id":"r1","approval_id":"` + id + `","arguments":{` + arguments + `,"` + githubToken + `":1}}`)
	changed.Refused(client.CodeActionChanged)
	release := d.Agent.Consume(call).Released()
	require.Contains(t, string(release.Preconditions), githubToken)
	d.Agent.Post("/api/v1/executions/"+release.ExecutionID+"/outcome", `{"status":"failed","reference":"`+both+`","detail":"`+both+`"}`).Want(http.StatusOK)
	replies = append(replies, changed, desk.ReportAs(d.Lead, release.ExecutionID, client.Failed).Want(http.StatusOK))

	again := d.Agent.Open(desk.Amended(call, `"renew":true`))
	d.Agent.Post("/api/v1/runs/r1/cancel", `{"reason":"`+both+`"}`).Want(http.StatusOK)
	replies = append(replies, d.Lead.Decide(again, client.Approve, ""), d.Lead.Get("/approvals/"+id).Want(http.StatusOK))
	for _, path := range []string{"/api/v1/approvals", "/api/v1/approvals/" + id + "/review", "/api/v1/approvals/" + again + "/review", "/api/v1/events"} {
		replies = append(replies, d.Admin.Get(path).Want(http.StatusOK))
	}
	for _, secret := range []string{password, githubToken} {
		for _, reply := range replies {
			require.NotContains(t, reply.Body, secret)
		}
		require.Empty(t, desk.ListedFor(d.Lead, "q="+secret))
		require.Zero(t, d.Count("events e WHERE strpos(e::text, $1) > 0", secret))
		require.NotContains(t, d.Log.String(), secret)
	}
}

func TestAListMasksWhatABatchRepeatsFromItsMembers(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	d.Agent.Ask(`{"kind":"batch","members":[{"action_id":"a","tool":"refund","arguments":{"password":"hunter22"}}],"prompt":"Use hunter22"}`).Want(http.StatusCreated)
	listed := portaltest.Decode[client.ApprovalList](d.Lead.Get("/api/v1/approvals")).Items[0]
	require.Equal(t, "Use [redacted: password]", listed.Prompt)
	require.Empty(t, listed.Members)
}

func TestAnApproverRevealsOnlyUnlistedMasksAndOnTheRecord(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", redact: [/card]"))
	id := d.Agent.Open(`{"tool":"refund","arguments":{"card":"4111111111111111","password":"hunter22"},"metadata":{"token":"private"}}`)
	reveal := "/api/v1/approvals/" + id + "/reveal"
	d.Agent.Post(reveal, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	require.NotContains(t, d.EventTypes(id), "secrets_revealed")

	revealed := d.Lead.Post(reveal, "").Want(http.StatusOK).Approval()
	require.JSONEq(t, `{"card":"[redacted]","password":"hunter22"}`, string(revealed.ArgumentsSummary))
	require.JSONEq(t, `{"token":"[redacted: token]"}`, string(revealed.Metadata))
	require.Contains(t, d.EventTypes(id), "secrets_revealed")
	require.NotContains(t, string(d.Lead.Approval(id).ArgumentsSummary), "hunter22")
}
