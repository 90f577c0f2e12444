package email_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const needed, waiting = "Approval needed", "Still waiting"

func TestApproversAreAskedAndRemindedOnceAndTheBeneficiaryHearsTheResult(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Approver("dana", "lead")
	d.Approver("fay", "finance")
	d.Approver("quiet", "lead").Do(http.MethodPatch, "/api/v1/notifications/choices", `{"email":false}`).Want(http.StatusOK)
	id := d.agent.Open(refund)
	d.agent.Check(refund).Refused(client.CodePending)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}}, d.labels())
	require.Equal(t, 1, d.Count("river_job WHERE scheduled_at - now() BETWEEN '85 min' AND '90 min'"), "the reminder waits for the last quarter")

	d.ann.Approve(id)
	d.HurryJobs()
	d.HurryJobs()
	d.bob.Approve(id)
	d.agent.Check(refund).Released()
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed, waiting}, "dana": {"Approved"}}, d.labels())
	require.Contains(t, d.latest("dana").Text, "ann@example.com and bob@example.com approved this request")
	require.NotContains(t, d.latest("dana").HTML, "/a/")
}

func TestARerouteAsksOnlyThoseNotYetAsked(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Approver("fay", "finance")
	d.agent.Open(refund)
	d.AwaitJobs()
	d.Publish(strings.Replace(deskPolicy, "{role: lead, count: 2}", "{role: lead}, {role: finance}", 1))
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}, "fay": {needed}}, d.labels())
	d.HurryJobs()
	require.Equal(t, map[string][]string{"ann": {needed, waiting}, "bob": {needed, waiting}, "fay": {needed, waiting}}, d.labels())
}

func TestWhenAVoteIsLostWhoeverIsAwaitedAgainIsTold(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish(strings.Replace(deskPolicy, "{role: lead, count: 2}", "{role: lead}, {role: finance}", 1))
	d.Approver("fay", "finance")
	id := d.agent.Open(refund)
	d.AwaitJobs()
	d.ann.Approve(id)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}, "fay": {needed}}, d.labels())

	var ann string
	require.NoError(t, d.SQL.Query(t.Context()).Table("decisions").Select("person_id").Scan(&ann).Error)
	d.Admin.Post("/api/v1/people/"+ann+"/suspend", "").Want(http.StatusNoContent)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed, needed}, "fay": {needed}}, d.labels())
	require.Contains(t, d.latest("bob").Text, "1 lead")
}

func TestAVoterWhomANewRuleAwaitsAgainIsTold(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	fay := d.Approver("fay", "lead", "finance")
	id := d.agent.Open(refund)
	d.AwaitJobs()
	fay.Approve(id)
	d.Publish(strings.Replace(deskPolicy, "{role: lead, count: 2}", "{role: finance}", 1))
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}, "fay": {needed, needed}}, d.labels())
}

func TestOnlyAKnownPersonHearsADenialOrAnExpiry(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Person("dana")
	for _, address := range []string{"DANA@example.com", "stranger@example.com"} {
		id := d.agent.Open(`{"tool":"deploy","on_behalf_of":"` + address + `"}`)
		d.ann.Decide(id, client.Deny, "Not on a Friday").Want(http.StatusOK)
	}
	require.Contains(t, d.latest("dana").Text, "Not on a Friday")
	id := d.agent.Open(refund)
	d.Advance(3 * time.Hour)
	require.Equal(t, client.StatusExpired, d.agent.Approval(id).Status)
	require.Equal(t, []string{"Denied", "Expired"}, d.labels()["dana"])
	require.NotContains(t, d.labels(), "stranger")
}

func TestAnOverrideIsAnnounced(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Person("dana")
	d.Approver("otto", "owner")
	id := d.agent.Open(refund)
	d.AwaitJobs()
	d.Approver("olga", "owner").Decide(id, client.Override, "Outage").Want(http.StatusOK)
	require.Equal(t, map[string][]string{
		"ann": {needed, "Overridden"}, "bob": {needed, "Overridden"}, "otto": {"Overridden"}, "dana": {"Overridden"},
	}, d.labels())
	for _, name := range []string{"ann", "dana"} {
		require.Regexp(t, "olga@example.com granted it by override, as owner.*Outage", d.latest(name).Text)
	}
}

func TestAfterAnOutageAndARestartOnlyWhatIsStillPendingIsSent(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.mail.Down.Store(true)
	settled := d.agent.Open(`{"tool":"deploy"}`)
	d.agent.Open(refund)
	require.Len(t, d.failures(), 4)
	d.ann.Approve(settled)
	require.NoError(t, d.Stop())

	d.mail.Down.Store(false)
	d.Portal = d.Replica()
	d.Admin.Post("/api/v1/notifications/failures/retry", "").Want(http.StatusOK)
	require.Eventually(t, func() bool { return len(d.failures()) == 0 }, time.Minute, 20*time.Millisecond)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}}, d.labels())
	require.Equal(t, "Approval needed: Refund ord_1", d.latest("bob").Subject)
}

func TestARefusedAddressIsKeptForAdminsAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	d := openDesk(t, "--smtp-allowed-recipients", "^bob@")
	id := d.agent.Open(refund)
	require.Equal(t, map[string][]string{"bob": {needed}}, d.labels())
	failed := d.failures()
	require.Len(t, failed, 1)
	require.Equal(t, id, failed[0].ApprovalID)
	require.Contains(t, failed[0].Error, "ann@example.com")
	require.Zero(t, failed[0].NextAttemptAt)
	require.NotContains(t, d.Log.String(), "hunter")

	test := func(who portaltest.Caller) client.TestNotification {
		return portaltest.Decode[client.TestNotificationList](who.Post("/api/v1/notifications/test", "").Want(http.StatusOK)).Items[0]
	}
	require.Equal(t, client.TestNotification{Channel: "email", Sent: true}, test(d.bob))
	require.Equal(t, "Test from Countersign", d.latest("bob").Subject)
	require.Contains(t, test(d.ann).Detail, "An admin")
	require.Contains(t, test(d.Person("root", portaltest.AdminGroup)).Detail, "550")
}

func TestSomeoneWhoseGroupsCannotBeConfirmedIsToldNoDetails(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Approver("gone", "lead")
	d.Provider.SetGroups("gone")
	d.Provider.RevokeRefreshTokens("bob")
	d.Advance(10 * time.Minute)
	d.agent.Open(refund)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}}, d.labels())
	require.Contains(t, d.latest("ann").Text, "ord_1")
	withheld := d.latest("bob")
	require.NotContains(t, withheld.Subject+withheld.Text+withheld.HTML, "ord_1")
}
