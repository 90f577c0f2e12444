package review_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestWhoSeesWhat(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	leads, danas := d.Agent.Open(desk.RefundOf(1)), d.Client("other").Open(`{"tool":"deploy","on_behalf_of":"DANA@example.com"}`)
	for name, c := range map[string]struct {
		caller portaltest.Caller
		sees   []string
	}{
		"client":    {d.Agent, []string{leads}},
		"approver":  {d.Lead, []string{leads}},
		"token":     {d.Lead.WithToken(), []string{leads}},
		"requester": {d.Person("dana"), []string{danas}},
		"no role":   {d.Person("sam"), nil},
		"auditor":   {d.Approver("aud", "auditor"), []string{danas, leads}},
		"admin":     {d.Person("ada", portaltest.AdminGroup), []string{danas, leads}},
	} {
		require.Equal(t, c.sees, desk.ListedFor(c.caller, ""), name)
		for _, id := range []string{leads, danas} {
			want := map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[slices.Contains(c.sees, id)]
			require.Equal(t, want, c.caller.Get("/api/v1/approvals/"+id).Status, name)
		}
	}
}

func TestALookAlikeAddressSeesNothingOfItsOriginal(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: requester}]"))
	kims := d.Agent.Open(desk.RefundOf(1, `"on_behalf_of":"Kim@example.com"`))
	for _, query := range []string{"", "waiting_for_me=true"} {
		require.Equal(t, []string{kims}, desk.ListedFor(d.Person("kim"), query))
		require.Empty(t, desk.ListedFor(d.Person("\u212Aim"), query))
	}
}

func TestListsFilterAndPage(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	granted, batch := d.Granted(desk.RefundOf(1, desk.InRun)), d.Agent.Open(desk.BatchOf(2, 3))
	deploy, brief := d.Agent.Open(`{"tool":"deploy",`+desk.InRun+`,`+desk.ForDana+`}`), d.Agent.Open(desk.RefundOf(4, `"ttl_seconds":60`))
	d.Advance(time.Minute)
	for query, want := range map[string][]string{
		"status=pending": {deploy, batch}, "status=expired": {brief}, "tool=refund": {brief, batch, granted}, "tool=ref": nil,
		"run_id=run_1": {deploy, granted}, "run_id=run_1&tool=refund&status=granted": {granted},
		"on_behalf_of=Dana@example.com": {deploy}, "q=Deploy": {deploy}, "q=" + batch: {batch}, "client=nobody": nil,
	} {
		require.Equal(t, want, desk.ListedFor(d.Agent, query), query)
	}
	require.Equal(t, []string{batch}, desk.ListedFor(d.Lead, "waiting_for_me=True"))

	first := portaltest.Decode[client.ApprovalList](d.Agent.Get("/api/v1/approvals?limit=2"))
	d.Agent.Open(desk.RefundOf(5))
	rest := "limit=2&cursor=" + url.QueryEscape(*first.NextCursor)
	require.Equal(t, []string{batch, granted}, desk.ListedFor(d.Agent, rest))
	require.Nil(t, portaltest.Decode[client.ApprovalList](d.Agent.Get("/api/v1/approvals?"+rest)).NextCursor)
}

func TestASearchFindsWhatEveryWordIsIn(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	want := map[string][]string{}
	for n := range 61 {
		id := d.Agent.Open(desk.RefundOf(n, fmt.Sprintf(`"prompt":"two%d three%d five%d"`, n%2, n%3, n%5)))
		for search, holds := range map[string]bool{
			"two0": n%2 == 0, "three1+two0": n%6 == 4, "two0+five0+three0": n%30 == 0, "two0+two1": false, "two1+refund+five4": n%10 == 9,
		} {
			if found := want[search]; holds {
				want[search] = slices.Insert(found, 0, id)
			} else {
				want[search] = found
			}
		}
	}
	for search, ids := range want {
		require.Equal(t, ids, desk.ListedFor(d.Lead, "status=pending&q="+search), search)
		require.ElementsMatch(t, ids, desk.ListedFor(d.Lead, "waiting_for_me=true&q="+search), search)
	}
}

func TestAVoteInAChannelThatNoLongerCountsIsAskedForAgain(t *testing.T) {
	const byTwo = "require: [{role: lead, count: 2}]"
	d := desk.Open(t, desk.RefundRule(byTwo))
	id := d.Agent.Open(desk.RefundOf(1))
	d.Lead.WithToken().Approve(id)
	require.Empty(t, desk.ListedFor(d.Lead, "waiting_for_me=true"))
	d.Publish(desk.RefundRule(byTwo + ", channels: [web]"))
	require.Equal(t, []string{id}, desk.ListedFor(d.Lead, "waiting_for_me=true"))
}
