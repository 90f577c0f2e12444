package slackcard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify/slack/slackcard"
)

func TestAChangeIsApprovedInSlackOnlyWithItsWholeDiffAndForecast(t *testing.T) {
	t.Parallel()
	a := call(`{"source":"default: {effect: allow}"}`)
	a.ClientID, a.Requirement.Author = approval.ChangeClientID, &approval.Author{Name: "ada@example.com"}
	a.Evidence = []approval.Evidence{{Label: "Diff", Text: "-effect: deny\n+effect: allow\n"}, {Label: "Forecast", Text: "More would run."}}
	blocks := accepted(t, slackcard.Card(a, nil, link))
	require.Contains(t, blocks.Text(), "Proposed by ada@example.com: Refund\n*Diff*\n-effect: deny\n+effect: allow\n*Forecast*\nMore would run.")
	require.Contains(t, blocks.Buttons(), "Approve")

	a.Evidence[0].Text = strings.Repeat("+effect: allow\n", 1000)
	require.NotContains(t, accepted(t, slackcard.Card(a, nil, link)).Buttons(), "Approve")
}
