package demo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

func TestASupportLeadApprovesInTheBrowserAndTheRefundIsReleasedOnce(t *testing.T) {
	t.Parallel()
	approveInTheBrowser(t, launch(t))
}

func approveInTheBrowser(t *testing.T, d runningDemo) {
	id := d.Await(`45.00 GBP on ord_4471 +waiting for .*/approvals/(\S+)\n`)[1]

	page := browser.Open(t).Visit(d.url)
	page.Follow("button[value=lead]")
	link := "#request-" + id + " a"
	require.Equal(t, "Refund £45.00 on ord_4471", page.Text(link))
	page.Follow(link)
	require.Equal(t, d.url+"/approvals/"+id, page.MustInfo().URL)
	page.Inspect("demo-request")
	require.NotContains(t, page.MustHTML(), "4242424242424242")
	require.NotContains(t, d.Output.String(), "the retry is released")
	page.Follow("#approve")

	refundID := d.Await(`45.00 GBP on ord_4471 +approved; the retry is released; refund (\S+) succeeded`)[1]
	d.Await(`45.00 GBP on ord_4471 +a second retry is refused: already_consumed`)
	record, err := d.signIn("admin").Approval(t.Context(), id)
	require.NoError(t, err)
	require.Equal(t, client.StatusConsumed, record.Status)
	require.Len(t, record.Decisions, 1)
	decision := record.Decisions[0]
	require.Equal(t, []string{"priya@example.com", "support_lead", "web"}, []string{decision.Email, decision.Role, decision.Channel})
	require.Len(t, record.Executions, 1)
	require.Equal(t, refundID, record.Executions[0].Reference)
}
