package slack_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACallWithAnUnlistedMaskCannotBeApprovedInSlack(t *testing.T) {
	w := start(t)
	w.member("lee", "approver")
	_, card := w.ask(refund)
	masked := w.gateway.Open(`{"tool":"log_in","arguments":{"password":"hunter22"}}`)
	require.Equal(t, []string{"Review in the portal"}, w.message(channel, "[redacted: password]").Blocks.Buttons())

	card.Blocks.Button("Approve").Value = masked + ":" + w.Admin.Approval(masked).OperationHash
	card.TS = ""
	w.press("lee", card, "Approve")
	w.told("lee", "looks like a secret")
	require.Zero(t, w.Count("decisions"))
}
