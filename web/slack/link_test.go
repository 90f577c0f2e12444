package slack_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/notify/chat"
	slackapp "github.com/countersign-portal/countersign/internal/notify/slack"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

// offerTo has a Slack user press Approve, and returns the path of the link that they are offered.
func (w *world) offerTo(user slacktest.User, card slacktest.Message) string {
	user.ID = userID(user.Name)
	w.slack.PutUser(user)
	w.press(user.Name, card, "Approve")
	return strings.TrimPrefix(w.told(user.Name, "not linked").Blocks.Button("Link your account").URL, w.URL)
}

func confirm(person portaltest.Caller, offer, form string) portaltest.Reply {
	return person.With("Content-Type", "application/x-www-form-urlencoded").Post(offer, form)
}

func TestAMemberWithAnotherAddressLinksAfterAWarning(t *testing.T) {
	w := start(t)
	lee := w.Approver("lee", "approver")
	_, card := w.ask(refund)
	offer := w.offerTo(slacktest.User{Name: "leo", Email: "leo@old.example.com"}, card)

	w.Nobody().Get(offer).Want(http.StatusFound)
	page := lee.Get(offer).Want(http.StatusOK).Body
	require.Contains(t, page, "leo@old.example.com")
	require.Contains(t, page, "it would give them your authority")
	confirm(lee, offer, "").Want(http.StatusUnprocessableEntity)
	confirm(lee.WithToken(), offer, "mine=yes").Want(http.StatusForbidden)
	require.Zero(t, w.Count("chat_accounts"))

	confirm(lee, offer, "mine=yes").Want(http.StatusOK)
	confirm(lee, offer, "mine=yes").Want(http.StatusNotFound)
	require.Zero(t, w.Count("decisions"))
	w.press("leo", card, "Approve")
	w.message(channel, "lee@example.com approved")
}

func TestAnOfferThatIsPassedOnOrOldLinksNobody(t *testing.T) {
	w := start(t)
	lee, kim := w.Approver("lee", "approver"), w.Person("kim")
	kim.Do(http.MethodDelete, "/api/v1/people/me/slack-link", "").Want(http.StatusNoContent)
	_, card := w.ask(refund)
	colleagues := w.offerTo(slacktest.User{Name: "kim", Email: kim.Email}, card)
	confirm(lee, colleagues, "mine=yes").Want(http.StatusForbidden)
	confirm(lee, w.offerTo(slacktest.User{Name: "guest", Email: "guest@elsewhere.test", Guest: true}, card), "mine=yes").Want(http.StatusForbidden)
	w.Advance(chat.OfferLifetime)
	confirm(kim, colleagues, "mine=yes").Want(http.StatusNotFound)
	require.Zero(t, w.Count("chat_accounts WHERE user_id IS NOT NULL"))
}

func TestALinkByEmailCannotBeTakenOverAndStaysRemoved(t *testing.T) {
	w := start(t)
	w.Publish(twoVotes)
	lee := w.member("lee", "approver")
	_, card := w.ask(refund)
	w.press("lee", card, "Approve")
	w.message(channel, "lee@example.com approved")
	w.offerTo(slacktest.User{Name: "impostor", Email: lee.Email}, card)

	api, err := client.New(w.URL, lee.WithToken().Bearer)
	require.NoError(t, err)
	link, err := api.SlackLink(t.Context(), "me")
	require.NoError(t, err)
	require.Equal(t, client.SlackLink{UserID: userID("lee"), Name: "lee", Email: lee.Email, Method: "email", LinkedAt: link.LinkedAt}, link)

	var id string
	require.NoError(t, w.SQL.Pool().QueryRow(t.Context(), "SELECT person_id FROM chat_accounts").Scan(&id))
	path := "/api/v1/people/" + id + "/slack-link"
	w.Person("kim").Do(http.MethodDelete, path, "").Want(http.StatusForbidden)
	w.Admin.Do(http.MethodDelete, path, "").Want(http.StatusNoContent)
	require.NoError(t, api.RemoveSlackLink(t.Context(), "me"))
	require.Equal(t, 1, w.Count("events WHERE type = $1", string(slackapp.Unlinked)))

	offer := w.offerTo(slacktest.User{Name: "lee", Email: lee.Email}, card)
	lee.Get(path).Want(http.StatusNotFound)
	confirm(lee, offer, "").Want(http.StatusOK)
	require.Contains(t, lee.Get(path).Want(http.StatusOK).Body, `"confirmed"`)
}

func TestALookAlikeAddressInSlackLinksNobody(t *testing.T) {
	w := start(t)
	w.Approver("kim", "approver")
	_, card := w.ask(refund)
	w.offerTo(slacktest.User{Name: "kelvin", Email: "\u212Aim@example.com"}, card)
	require.Zero(t, w.Count("chat_accounts"))
}

func TestALinkThatMovesIsRemovedFromItsLastOwner(t *testing.T) {
	w := start(t, byDirectMessage)
	w.member("lee", "approver")
	kim := w.Person("kim")
	w.gateway.Open(refund)
	card := w.message(userID("lee"), "Approval needed")
	confirm(kim, w.offerTo(slacktest.User{Name: "lee", Email: kim.Email}, card), "").Want(http.StatusOK)

	w.gateway.Open(`{"tool":"later"}`)
	w.drain()
	require.Len(t, w.slack.Messages(""), 1)
	require.Equal(t, 1, w.Count("events WHERE type = $1", string(slackapp.Unlinked)))
}
