package slack_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestACardVotesWithTheKeyedHash(t *testing.T) {
	w := start(t)
	w.Publish("default: {require: [{role: approver}], redact: [/amount]}")
	w.member("lee", "approver")
	id, card := w.ask(refund)
	require.Contains(t, card.Blocks.Button("Approve").Value, w.Admin.Approval(id).OperationHash)
	require.NotContains(t, card.Blocks.Button("Approve").Value, w.gateway.Approval(id).OperationHash)
	w.press("lee", card, "Approve")
	w.message(channel, "lee@example.com approved as approver")
	require.Equal(t, client.StatusGranted, w.gateway.Approval(id).Status)
}
