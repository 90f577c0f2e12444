package slack_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestUnderStepUpACardCanOnlyDeny(t *testing.T) {
	w := startWith(t, portaltest.StartAtLocalhost)
	lee := w.member("lee", "approver")
	id, before := w.ask(refund)
	w.Publish("default: {step_up: passkey}")
	card := w.message(channel, "takes your passkey")
	require.Equal(t, []string{"Review in the portal", "Deny"}, card.Blocks.Buttons())
	require.Equal(t, id+":"+w.Admin.Approval(id).OperationHash, card.Blocks.Button("Deny").Value)

	before.TS = ""
	w.press("lee", before, "Approve")
	w.told("lee", "takes your passkey")
	require.Equal(t, client.StatusPending, w.Admin.Approval(id).Status)

	lee.Do(http.MethodPatch, "/api/v1/notifications/choices", `{"direct_messages":false}`).Want(http.StatusOK)
	device.Added(t, lee)
	w.message(userID("lee"), "A passkey was added to your account by lee@example.com")
}
