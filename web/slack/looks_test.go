package slack_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestThePagesThatMessagesLeadToWorkAndAreAccessible(t *testing.T) {
	w := start(t)
	w.Approver("lee", "approver")
	id, card := w.ask(refund)
	b := browser.Open(t)

	link := card.Blocks.Button("Review in the portal").URL
	b.Visit(link)
	b.Follow("button[value=lee]")
	b.Inspect("link")
	require.Empty(t, w.gateway.Approval(id).Decisions, "signing in from a link decides nothing")

	b.Visit(w.URL + w.offerTo(slacktest.User{Name: "leo", Email: "leo@old.example.com"}, card)).Inspect("slack-link")
	b.Click("[name=mine]")
	b.Follow("main button")
	b.Inspect("slack-linked")
	require.Equal(t, 1, w.Count("chat_accounts WHERE method = 'confirmed'"))

	b.Visit(link)
	b.Follow("#approve")
	require.Equal(t, client.StatusGranted, w.gateway.Approval(id).Status)

	b.ExpectStatus(http.StatusNotFound, http.StatusGone)
	b.Visit(link[:len(link)-1]).Inspect("link-damaged")
	w.Advance(time.Hour)
	b.Visit(link).Inspect("link-expired")
}
