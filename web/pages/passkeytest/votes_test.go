package passkeytest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const signedOther = "signed a different decision"

func TestAnAnswerFitsOnlyTheVoteThatItWasMadeFor(t *testing.T) {
	d := openDesk(t)
	key := device.Added(t, d.sam)
	id := d.agent.Open(refund("a", 500))
	// The same call in another run has the same operation hash.
	twin := d.agent.Open(strings.Replace(refund("a", 500), "run_1", "run_2", 1))
	type vote struct {
		path string
		form url.Values
	}
	amend := func(amount string) vote {
		path, form := d.amendment(key, id, amount)
		return vote{path, form}
	}
	votes := map[string]vote{
		"approve":         {decisions(id), d.form(id, "approve")},
		"another request": {decisions(twin), d.form(twin, "approve")},
		"remember":        {decisions(id), d.form(id, "remember")},
		"override":        {decisions(id), d.form(id, "override")},
		"deny":            {decisions(id), d.form(id, "deny")},
		"amend to 400":    amend("400"),
		"amend to 300":    amend("300"),
	}
	for signedName, signed := range votes {
		for sentName, sent := range votes {
			if signedName != sentName {
				reply := key.PostWith(key.Answer(signed.path, signed.form), sent.path, sent.form)
				require.Contains(t, reply.Want(http.StatusForbidden).Body, signedOther, "signed %s, sent %s", signedName, sentName)
			}
		}
	}
	require.Zero(t, d.Count("decisions"))

	d.approve(key, id)
	signed := d.Admin.Approval(id).Decisions[0].Assertion.Statement
	require.Equal(t, []string{id, d.idOf(d.sam), "approve"}, []string{signed.ApprovalID, signed.PersonID, string(signed.Verdict)})
	require.Equal(t, d.Admin.Approval(id).OperationHash, signed.OperationHash)
	d.agent.Check(refund("a", 500)).Released()
	d.requireSignedVotes(1)
}

func TestAnAnswerIsTakenOnce(t *testing.T) {
	d := openDesk(t)
	key, id := device.Added(t, d.sam), d.agent.Open(refund("a", 500))
	form := d.form(id, "approve")

	spentOnARefusal := key.Answer(decisions(id), form)
	refused(t, key.PostWith(spentOnARefusal, decisions(id), d.form(id, "override")), signedOther)
	refused(t, key.PostWith(spentOnARefusal, decisions(id), form), "used already")

	late := key.Answer(decisions(id), form)
	d.Advance(passkey.ChallengeLifetime)
	refused(t, key.PostWith(late, decisions(id), form), "took too long")

	answer, statuses := key.Answer(decisions(id), form), make([]int, 4)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() { statuses[i] = key.PostWith(answer, decisions(id), form).Status })
	}
	racing.Wait()
	require.ElementsMatch(t, []int{303, 403, 403, 403}, statuses)
	require.Zero(t, d.Count("passkey_challenges"))
}

func TestOnlyTheVotersOwnVerifiedDeviceCounts(t *testing.T) {
	d := openDesk(t)
	key, id := device.Added(t, d.sam), d.agent.Open(refund("a", 500))
	colleague := device.Added(t, d.Person("kim", "lead"))
	path, form := decisions(id), d.form(id, "approve")
	signedBy := func(signer device.Device) portaltest.Reply {
		signer.Owner = d.sam
		return signer.PostSigned(path, form)
	}
	unverified, elsewhere := *key, *key
	unverified.Flags, elsewhere.Origin = protocol.FlagUserPresent, "http://localhost:1"

	refused(t, signedBy(*colleague), "not one of yours")
	refused(t, signedBy(*device.New(t, d.sam)), "not one of yours")
	refused(t, signedBy(unverified), "was not accepted")
	refused(t, signedBy(elsewhere), "was not accepted")
	refused(t, key.PostWith(colleague.Answer(path, form), path, form), "used already")

	var answer, other protocol.CredentialAssertionResponse
	require.NoError(t, json.Unmarshal([]byte(key.Answer(path, form)), &answer))
	require.NoError(t, json.Unmarshal([]byte(key.Answer(path, form)), &other))
	answer.AssertionResponse.Signature = other.AssertionResponse.Signature
	swapped, err := json.Marshal(answer)
	require.NoError(t, err)
	refused(t, key.PostWith(string(swapped), path, form), "was not accepted")

	for _, junk := range []string{"{", "{}", "null", `{"id":"AA","rawId":"AA","type":"public-key"}`, strings.Repeat(" ", 20_000) + "x"} {
		refused(t, key.PostWith(junk, path, form), "no answer from a passkey")
	}
	require.Zero(t, d.Count("decisions"))

	key.Count = 10
	copied := *key
	d.approve(key, id)
	next := d.agent.Open(refund("b", 500))
	refused(t, copied.PostSigned(decisions(next), d.form(next, "approve")), "may have been copied")
}

func TestElsewhereOnlyDenyingWorks(t *testing.T) {
	d := openDesk(t)
	key, id := device.Added(t, d.sam), d.agent.Open(refund("a", 500))
	link := d.URL + "/approvals/" + id
	for _, who := range []portaltest.Caller{d.sam, d.sam.WithToken()} {
		for _, vote := range []string{
			`{"decision":"approve"}`, `{"decision":"approve","remember":true}`, `{"decision":"override","reason":"Now"}`,
			`{"decision":"amend","edits":{"/amount":400}}`, `{"decision":"amend","edits":{"/amount":50}}`,
		} {
			problem := who.Post("/api/v1"+decisions(id), vote).Problem(http.StatusForbidden, client.CodeStepUpRequired)
			require.Equal(t, link, problem.ApprovalURL)
			require.Contains(t, problem.Detail, link)
		}
	}
	require.Equal(t, "passkey", d.agent.Approval(id).StepUp)
	refused(t, key.Post(decisions(id), d.form(id, "approve")), "none signed it")

	selected, shown := "/selected?id="+id, id+" "+d.Admin.Approval(id).OperationHash
	require.Contains(t, d.sam.Get(selected).Want(http.StatusOK).Body, "You can only deny this request here.")
	results := key.Post(selected, url.Values{"decision": {"approve"}, "shown": {shown}}).Body
	require.Contains(t, results, "takes your passkey")
	require.Contains(t, results, `href="/approvals/`+id)
	require.Zero(t, d.Count("decisions"))

	key.Post(selected, url.Values{"decision": {"deny"}, "shown": {shown}}).Want(http.StatusOK)
	require.Equal(t, client.StatusDenied, d.status(id))
	denied := d.sam.WithToken().Decide(d.agent.Open(refund("b", 500)), client.Deny, "").Want(http.StatusOK)
	require.Equal(t, client.StatusDenied, denied.Approval().Status)
}

func TestEveryKindOfGrantCanBeSigned(t *testing.T) {
	d := openDesk(t)
	key := device.Added(t, d.sam)

	overridden := d.agent.Open(refund("overridden", 500))
	key.PostSigned(decisions(overridden), d.form(overridden, "override")).Want(http.StatusSeeOther)
	d.agent.Check(refund("overridden", 500)).Released()

	remembered := d.agent.Open(refund("remembered", 500))
	key.PostSigned(decisions(remembered), d.form(remembered, "remember")).Want(http.StatusSeeOther)
	d.agent.Check(refund("remembered", 600)).Released()

	const masked = `{"tool":"refund","arguments":{"order":"m","card":"4242424242424242","amount":500}}`
	original := d.agent.Open(masked)
	key.PostSigned(d.amendment(key, original, "400")).Want(http.StatusSeeOther)
	amendment := d.Admin.Approval(d.Admin.Approval(original).AmendedTo)
	require.Equal(t, amendment.OperationHash, amendment.Decisions[0].Assertion.Statement.AmendedOperationHash)
	require.NoError(t, d.Chain.Seal(t.Context()))
	events := d.Admin.Get("/api/v1/events").Want(http.StatusOK).Body
	require.Contains(t, events, amendment.Decisions[0].Assertion.Signature)
	for _, id := range []string{original, amendment.ApprovalID} {
		require.NotContains(t, events, d.agent.Approval(id).OperationHash, "the plain hash would confirm a guess at the card")
	}
	d.agent.Check(strings.Replace(masked, "500", "400", 1)).Released()

	for body, use := range map[string]string{
		`{"kind":"batch","members":[{"action_id":"a","tool":"other"},{"action_id":"b","tool":"refund","arguments":{"order":"b","amount":500}}]}`: `"action_id":"a","tool":"other"`,
		`{"kind":"scope","run_id":"r","scope":{"tools":["refund"],"targets":{"/order":["s"]},"max_count":2}}`:                                    `"run_id":"r","tool":"refund","arguments":{"order":"s","amount":500}`,
	} {
		id := d.agent.Open(body)
		d.sam.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeStepUpRequired)
		d.approve(key, id)
		d.agent.Consume(`{"approval_id":"` + id + `",` + use + `}`).Released()
	}
	d.requireSignedVotes(6)
}

func TestAnAmendersApprovalIsCarriedToARuleWithStepUpOnlyIfSigned(t *testing.T) {
	d := openDesk(t)
	key := device.Added(t, d.sam)
	unsigned := d.sam.Post("/api/v1"+decisions(d.agent.Open(refund("a", 50))), `{"decision":"amend","edits":{"/amount":500}}`).Want(http.StatusOK).Approval()
	require.Equal(t, client.StatusPending, unsigned.Status)
	require.Empty(t, unsigned.Decisions)

	key.PostSigned(d.amendment(key, d.agent.Open(refund("b", 50)), "500")).Want(http.StatusSeeOther)
	d.agent.Check(refund("b", 500)).Released()
}

func TestVotesWithoutAPasskeyStopCountingWhenAPolicyAsksForOne(t *testing.T) {
	d := openDesk(t)
	const before = "default: {require: [{role: lead}], override_role: owner, allow_scope: true, remember: {}, STEP}\n" +
		"rules: [{name: pairs, tool: pair, require: [{role: lead, count: 2}], STEP}]"
	d.Publish(strings.ReplaceAll(before, ", STEP", ""))
	key, kim := device.Added(t, d.sam), device.Added(t, d.Person("kim", "lead"))
	pending, signed := d.agent.Open(`{"tool":"pair"}`), d.agent.Open(refund("signed", 1))
	d.sam.Approve(pending)
	d.approve(key, signed)
	granted := []string{
		d.sam.Approve(d.agent.Open(refund("single", 1))).ApprovalID,
		d.sam.Approve(d.agent.Open(`{"kind":"batch","members":[{"action_id":"a","tool":"refund"}]}`)).ApprovalID,
		d.sam.Approve(d.agent.Open(`{"kind":"scope","run_id":"r","scope":{"tools":["refund"],"max_count":2}}`)).ApprovalID,
		d.sam.Decide(d.agent.Open(refund("overridden", 1)), client.Override, "Now").Approval().ApprovalID,
		d.sam.Post("/api/v1"+decisions(d.agent.Open(refund("remembered", 1))), `{"decision":"approve","remember":true}`).Approval().Remembered,
	}

	d.Publish(strings.ReplaceAll(before, "STEP", "step_up: passkey"))
	for _, id := range granted {
		require.Equal(t, client.CodePolicyChanged, d.Admin.Approval(id).StaleReason)
	}
	require.Contains(t, d.Admin.Approval(granted[0]).Summary, "with a passkey")
	d.agent.Check(refund("signed", 1)).Released()

	d.approve(kim, pending)
	require.Equal(t, client.StatusPending, d.status(pending))
	require.Contains(t, d.sam.Get("/api/v1/approvals?waiting_for_me=true").Body, pending)
	d.approve(key, pending)
	d.agent.Check(`{"tool":"pair"}`).Released()
}

func TestEveryStageTakesAPasskeyInItsTurn(t *testing.T) {
	d := openDesk(t)
	d.Publish("default: {stages: [{require: [{role: lead}]}, {require: [{role: finance}]}], step_up: passkey}")
	lead, finance := device.Added(t, d.sam), device.Added(t, d.Approver("fay", "finance"))
	id := d.agent.Open(refund("a", 500))
	require.Contains(t, finance.AskOptions(decisions(id), d.form(id, "approve")).Want(http.StatusForbidden).Body, "not your turn")
	for _, key := range []*device.Device{lead, finance} {
		key.Owner.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeStepUpRequired)
		require.Equal(t, client.StatusPending, d.status(id))
		d.approve(key, id)
	}
	d.agent.Check(refund("a", 500)).Released()
	d.requireSignedVotes(2)
}

func TestLimitsHoldsAndTheClockBringStepUpWithThem(t *testing.T) {
	d := openDesk(t)
	d.Publish(`
default: {require: [{role: lead}], step_up: passkey}
limits: [{name: daily, tool: limited, max: 1, per: 24h}]
rules:
  - {name: limited, tool: limited, effect: allow}
  - {name: small, tool: refund, when: arguments.amount <= 100, subject: arguments.order, effect: allow}
  - {name: large, tool: refund, subject: arguments.order, step_up: passkey}
  - {name: by-day, tool: deploy, when: 'now < timestamp("` + d.inAnHour() + `")', use_within: 3h}
`)
	key := device.Added(t, d.sam)
	d.agent.Check(`{"tool":"limited"}`).Released()
	d.sam.Decide(d.agent.Open(refund("held", 500)), client.Deny, "").Want(http.StatusOK)
	for _, call := range []string{`{"tool":"limited"}`, refund("held", 50)} {
		id := d.agent.Check(call).Refused(client.CodePending).ApprovalID
		d.sam.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeStepUpRequired)
		d.approve(key, id)
		d.agent.Check(call).Released()
	}

	// Nothing is published here, so it is the judge that finds the vote wanting.
	d.sam.Approve(d.agent.Open(`{"tool":"deploy"}`))
	d.Advance(2 * time.Hour)
	d.agent.Consume(`{"tool":"deploy"}`).Refused(client.CodePolicyChanged)
}

func (d desk) inAnHour() string {
	now, err := d.SQL.Now(d.t.Context())
	require.NoError(d.t, err)
	return now.Add(time.Hour).UTC().Format(time.RFC3339)
}

func TestPublishingRefusesAStepUpThatCannotWork(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	for source, why := range map[string]string{
		"default:\n  step_up: passkey":                           "PORTAL_URL is an IP address",
		"default:\n  step_up: sms":                               "passkey",
		"default:\n  {step_up: passkey, channels: [slack]}":      "channels must include web",
		"rules:\n  - {name: a, effect: allow, step_up: passkey}": "asks nobody",
	} {
		for path, method := range map[string]string{"/api/v1/policy": http.MethodPut, "/api/v1/policy/simulate": http.MethodPost} {
			mistakes := p.Admin.Do(method, path, source).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy).Errors
			require.Len(t, mistakes, 1)
			require.Equal(t, 2, mistakes[0].Line)
			require.Contains(t, mistakes[0].Message, why)
		}
	}
	require.Contains(t, p.Person("sam").Get("/profile").Body, "PORTAL_URL is an IP address")
	for address, usable := range map[string]bool{
		"https://approvals.example.com": true, "http://localhost:8080": true, "http://app.localhost": true,
		"http://approvals.example.com": false, "https://[::1]:8443": false, "https://192.0.2.1": false, "http://notlocalhost": false,
	} {
		require.Equal(t, usable, passkey.WhyUnusable(address) == "", address)
	}
}

func TestAnAdminsChangeCanTakeAPasskey(t *testing.T) {
	d := openDesk(t)
	key := device.Added(t, d.sam)
	d.Publish(deskPolicy + "changes: {require: [{role: lead}], step_up: passkey}\n")
	proposal := d.Admin.Post("/api/v1/observations", `{"client":"agent","seconds":60}`).Want(http.StatusAccepted)
	id := portaltest.Decode[client.PendingChange](proposal).ApprovalID
	d.sam.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeStepUpRequired)
	require.Zero(t, d.Count("observations"))

	d.approve(key, id)
	require.Equal(t, 1, d.Count("observations"))
}
