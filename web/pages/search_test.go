package pages_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/store"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestSearchFindsTheRecordButNoMaskedOrErasedValue(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	const reference = "0b0e6f1c-7c1d-4a52-9f5e-3d2a6b8c9e01"
	refunded := d.Person("lee", "support_lead").Approve(d.agent.Open(refund("ord_7", 0))).ApprovalID
	d.report(d.agent.Check(refund("ord_7", 0)).Released(), `{"status":"succeeded","reference":"`+reference+`"}`)
	denied, batch := d.agent.Open(payout), d.agent.Open(batchOf(300))
	bounded := d.agent.Open(strings.Replace(scope, "ord_2", "ord_target", 1))
	d.sam.Decide(denied, client.Deny, "Suspicious card "+cardNumber).Want(http.StatusOK)
	d.submit(d.sam, denied, "lift-denial", "reason", "Cleared").Want(http.StatusSeeOther)
	d.submit(d.sam, bounded, "cancel", "reason", "Overbroad").Want(http.StatusSeeOther)

	link := d.URL + path(denied) + "?tool=send_payout#reason"
	finds := map[string]string{
		reference: refunded, "lee@example.com": refunded, "suspicious": denied, "cleared": denied, "overbroad": bounded,
		"ord_target": bounded, "a300": batch, link: denied, batch: batch, cardNumber: "",
	}
	check := func(when string) {
		for words, want := range finds {
			var found string
			for _, a := range portaltest.Decode[client.ApprovalList](d.sam.Get("/api/v1/approvals?q=" + url.QueryEscape(words))).Items {
				found += a.ApprovalID
			}
			require.Equal(t, want, found, "%s, %s", words, when)
		}
	}
	asUpgraded := func() {
		_, err := d.SQL.Pool().Exec(t.Context(), `DELETE FROM approval_tags WHERE tag LIKE 'record:%' OR tag = 'word:ord_target';
			INSERT INTO search_backlog SELECT max(number) FROM approvals`)
		require.NoError(t, err)
		require.NoError(t, store.IndexBacklog(t.Context(), d.DB.DB, slog.New(slog.DiscardHandler)))
	}
	check("as it happens")
	b := d.browse("/history")
	b.Type("#search", link)
	b.Follow(".filters button")
	require.True(t, b.MustHas("#request-"+denied))
	asUpgraded()
	check("after an upgrade")

	d.Advance(2 * time.Hour)
	require.NoError(t, d.Lifecycle.Erase(t.Context(), time.Hour))
	finds["ord_target"] = ""
	check("after retention")
	asUpgraded()
	check("after retention and an upgrade")
}
