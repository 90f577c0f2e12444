package formstest

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

func TestTheAddressOfEveryFormLeadsToAPage(t *testing.T) {
	d := openDesk(t)
	for address, page := range map[string]string{
		"/approvals/1/decisions": "/approvals/1", "/approvals/1/reveal?tool=a": "/approvals/1?tool=a",
		"/admin/restores/1/dismiss": "/admin", "/auth/logout": "/",
	} {
		require.Equal(t, page, d.ada.Get(address).Want(http.StatusSeeOther).Header.Get("Location"))
	}
}

func TestFilterAndExportLeadThroughSignInAndBack(t *testing.T) {
	d := openDesk(t)
	d.agent.Open(refund)
	require.Eventually(t, func() bool { return d.Count("events") == d.Count("event_seals") }, time.Minute, 10*time.Millisecond)
	b := d.browse("/admin/audit", withScripts)
	b.Type("[name=tool]", "issue_refund")
	d.endSessions()
	b.Click(".filters button")
	b.signIn()
	filtered := b.MustInfo().URL
	require.Contains(t, filtered, "tool=issue_refund")

	d.endSessions()
	b.Follow("#export")
	b.signIn()
	require.Equal(t, filtered, b.MustInfo().URL)
}

func TestAFailedSignInRemembersWhereItWasGoing(t *testing.T) {
	d := openDesk(t)
	asked, err := d.Notify.Approval(t.Context(), d.agent.Open(refund))
	require.NoError(t, err)
	page := d.Notify.Links.Action(asked, approval.Approve)
	b := tab{browser.Open(t), t}
	b.ExpectStatus(http.StatusBadRequest)
	b.Visit(page)
	d.Advance(signin.Lifetime)
	b.signIn()
	require.Contains(t, b.Text("main"), "took too long")
	b.Follow(signInLink)
	b.signIn()
	require.Equal(t, page, b.MustInfo().URL)
}
