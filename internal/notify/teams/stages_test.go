package teams_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEachTurnGetsACard(t *testing.T) {
	w := start(t)
	w.Publish("default: {stages: [{require: {role: lead}}, {require: {role: finance}}], decide_within: 4h, escalate: {after: 15m, to: director}}")
	id := w.agent.Open(`{"tool":"refund"}`)
	require.Contains(t, w.onlyCard().text, "Still needs: 1 lead, then 1 finance")
	w.Approver("ann", "lead").Approve(id)
	require.Regexp(t, "(?s)Stage 2 of 2 is waiting for 1 finance.*Approved by: ann@example.com as lead", w.onlyCard().text)
	w.Advance(15 * time.Minute)
	require.NoError(t, w.Lifecycle.Sweep(t.Context()))
	require.Contains(t, w.onlyCard().text, "It has escalated to director")
}
