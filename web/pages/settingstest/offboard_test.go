package settingstest

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const recordStands = `
default: {require: [{role: approver}], authority: decision_time}
rules:
  - {name: pair, tool: pair, require: [{role: approver, count: 2}], authority: decision_time}
`

func call(tool string) string { return fmt.Sprintf(`{"tool":%q}`, tool) }

// leaver is an approver who holds one of everything that offboarding ends.
type leaver struct {
	office
	id                        string
	sam, token, laptop, agent portaltest.Caller
	granted, halfWay, forSam  string
}

func withLeaver(t *testing.T) leaver {
	l := leaver{office: openOffice(t, withSlack(t, "sam"))}
	l.Publish(recordStands)
	l.sam, l.agent = l.Approver("sam", "approver"), l.Client("agent")
	l.id, l.token, l.laptop = l.idOf(l.sam), l.sam.WithToken(), l.Key(credential.NewKey{Client: "laptop", OnBehalfOf: "Sam@Example.com"})
	l.linkSlack(l.sam)
	l.granted, l.halfWay = l.sam.Approve(l.agent.Open(call("one"))).ApprovalID, l.sam.Approve(l.agent.Open(call("pair"))).ApprovalID
	l.forSam = l.laptop.Open(call("own"))
	return l
}

func TestOffboardingEndsAllThatAPersonHoldsAndReinstatingRevivesNone(t *testing.T) {
	l := withLeaver(t)
	lee, page, admin := l.Person("lee", "approver"), "/admin/people/"+l.id, l.api(l.Admin)
	untouched, spent := lee.Approve(l.agent.Open(call("other"))).ApprovalID, l.sam.Approve(l.agent.Open(call("spent"))).ApprovalID
	l.agent.Consume(call("spent")).Released()
	lee.Approve(l.forSam)
	preview, err := admin.PreviewOffboarding(t.Context(), l.id)
	require.NoError(t, err)
	require.Equal(t, client.Offboarding{
		Sessions: 1, Tokens: 1, KeyIDs: []string{l.clientNamed("laptop").Keys[0].ID}, Canceled: []string{l.forSam}, Voided: []string{l.granted, l.halfWay},
	}, preview)
	require.NotContains(t, read(l.ada, page+"?done=offboard").Body, `id="done"`, "an address cannot claim an offboarding")

	after := change(l.ada, page, "offboard")
	require.Contains(t, l.text(after, "done"), "Offboarded")
	require.Contains(t, l.text(after, "access"), "0 browser sessions, 0 personal tokens")
	require.Contains(t, l.text(read(l.ada, "/admin/people?suspended=true"), "people"), "Sam sam@example.com Offboarded")
	again, err := admin.Offboard(t.Context(), l.id)
	require.NoError(t, err)
	require.Equal(t, client.Offboarding{KeyIDs: []string{}, Canceled: []string{}, Voided: []string{}}, again)

	change(l.ada, page, "reinstate")
	for _, credential := range []portaltest.Caller{l.sam, l.token, l.laptop} {
		credential.Get("/api/v1/me").Want(http.StatusUnauthorized)
	}
	l.Admin.Get("/api/v1/people/" + l.id + "/slack-link").Want(http.StatusNotFound)
	require.Contains(t, l.agent.Consume(call("one")).Refused(client.CodeAuthorityRevoked).Detail, "sam@example.com, who approved this request, has been offboarded")
	for id, status := range map[string]client.Status{
		l.halfWay: client.StatusStale, l.forSam: client.StatusCanceled, untouched: client.StatusGranted, spent: client.StatusConsumed,
	} {
		require.Equal(t, status, l.Admin.Approval(id).Status)
	}
	require.Equal(t, 6, l.Count(`events WHERE actor_name = 'ada@example.com' AND type IN
		('person_offboarded', 'client_key_revoked', 'slack_account_unlinked', 'approval_stale', 'approval_canceled')`))

	asked := l.agent.Check(call("one")).Refused(client.CodePending).ApprovalID
	require.Equal(t, l.granted, l.Person("sam", "approver").Approve(asked).Replaces)
	l.agent.Check(call("one")).Released()
}

func TestOffboardingReachesMoreRequestsThanAreLockedAtOnce(t *testing.T) {
	l := withLeaver(t)
	for i := range 100 {
		l.laptop.Open(call(fmt.Sprint("tool", i)))
	}
	require.Contains(t, l.text(read(l.ada, "/admin/people/"+l.id), "access"), "and 91 more")
	ended, err := l.api(l.Admin).Offboard(t.Context(), l.id)
	require.NoError(t, err)
	require.Len(t, ended.Canceled, 101)
	require.Zero(t, l.Count("approvals WHERE settled_at IS NULL"))
}

func TestAnOffboardingThatFailsEndsNothing(t *testing.T) {
	l := withLeaver(t)
	// Unlinking Slack is the last of its writes.
	l.exec(`ALTER TABLE chat_accounts ADD CHECK (method <> 'removed')`)
	l.Admin.Post("/api/v1/people/"+l.id+"/offboard", "").Want(http.StatusServiceUnavailable)
	for _, credential := range []portaltest.Caller{l.sam, l.token, l.laptop} {
		credential.Get("/api/v1/me").Want(http.StatusOK)
	}
	require.Equal(t, client.StatusPending, l.Admin.Approval(l.forSam).Status)
	l.agent.Consume(call("one")).Released()
	require.Zero(t, l.Count(`events WHERE type IN ('person_offboarded', 'person_suspended', 'approval_stale')`))
}

func TestNothingThatRacesAnOffboardingOutlivesIt(t *testing.T) {
	l := withLeaver(t)
	var racing sync.WaitGroup
	pending := make([]string, 12)
	for i := range pending {
		pending[i] = l.agent.Open(call(fmt.Sprint("raced", i)))
	}
	var offboarded portaltest.Reply
	for i, id := range pending {
		if i == len(pending)/2 {
			racing.Go(func() { offboarded = l.Admin.Post("/api/v1/people/"+l.id+"/offboard", "") })
		}
		racing.Go(func() { l.sam.Decide(id, client.Approve, "") })
		racing.Go(func() { l.sam.Post("/api/v1/tokens", `{"name":"raced"}`) })
	}
	racing.Wait()
	offboarded.Want(http.StatusOK)
	require.Zero(t, l.Count("personal_tokens"))
	require.Zero(t, l.Count("approvals WHERE status = 'granted'"))
}

func TestASuspensionOnlyPausesAndNobodyEndsTheirOwnAccess(t *testing.T) {
	l := withLeaver(t)
	require.Contains(t, l.text(change(l.ada, "/admin/people/"+l.id, "suspend"), "roles"), "No role counts")
	l.token.Get("/api/v1/me").Want(http.StatusUnauthorized)
	require.NoError(t, l.api(l.Admin).Reinstate(t.Context(), l.id))
	l.token.Get("/api/v1/people/me/slack-link").Want(http.StatusOK)
	l.sam.Get("/api/v1/me").Want(http.StatusUnauthorized)
	l.agent.Consume(call("one")).Released()

	self := l.idOf(l.ada)
	require.Contains(t, send(l.ada, "/admin/people/"+self, "offboard").Want(http.StatusConflict).Body, "Ask another admin")
	require.Equal(t, client.CodeConflict, client.CodeOf(l.api(l.ada).Suspend(t.Context(), self)))
	l.Admin.Post("/api/v1/people/nobody/offboard", "").Want(http.StatusNotFound)
}

func TestAnUnverifiedAddressTakesNobodyElsesKeysOrRequestsWithIt(t *testing.T) {
	l := withLeaver(t)
	id := l.idOf(l.Person("mallory"))
	l.exec(`UPDATE people SET email = 'sam@example.com', verified_email = NULL WHERE subject = 'mallory'`)
	ended, err := l.api(l.Admin).Offboard(t.Context(), id)
	require.NoError(t, err)
	require.Equal(t, 1, ended.Sessions)
	require.Equal(t, client.StatusPending, l.laptop.Approval(l.forSam).Status)
	require.Equal(t, client.StatusGranted, l.agent.Approval(l.granted).Status)
}
