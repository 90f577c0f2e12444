package scim_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	slackapp "github.com/countersign-portal/countersign/internal/notify/slack"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

const notVerified = `{"email_verified":false}`

func TestTheDirectorysGroupsNeedNoProvider(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	w.finance(id)
	admins := w.create("/Groups", `{`+groupSchema+`,"displayName":"`+portaltest.AdminGroup+`","members":`+members(id)+`}`)
	dana := w.Person("dana")
	w.Provider.SetBehaviour(idp.Behaviour{Down: true})
	w.Advance(time.Hour)
	require.True(t, w.mayApprove(dana, "pay"))
	w.agent.Consume(call("pay")).Released()
	dana.Get("/api/v1/role-mappings").Want(http.StatusOK)
	w.patchGroup(admins, `{"op":"remove","path":"members"}`)
	dana.Get("/api/v1/role-mappings").Want(http.StatusForbidden)
}

func TestAnUnverifiedAddressGainsNothingAndIsStillStopped(t *testing.T) {
	w := start(t)
	unverified := func(name string, groups ...string) portaltest.Caller {
		caller, err := w.signIn(idp.Person{Subject: name, Email: name + "@example.com", IDTokenClaims: notVerified, Groups: groups})
		require.NoError(t, err)
		return caller
	}
	early := unverified("omar", "Finance")
	omar, dana := w.user("omar"), w.user("dana")
	group := w.finance(omar, dana)
	require.False(t, w.mayApprove(unverified("dana"), "restart"))
	w.revokedBy(unverified("dana", "Finance"), "pay", func() { w.patchGroup(group, `{"op":"remove","path":"members","value":`+members(dana)+`}`) })
	w.revokedBy(early, "deploy", func() { w.patchUser(omar, deactivate) })
	require.False(t, signedIn(early))

	// Once the provider vouches for the address, the account becomes the user.
	w.patchUser(omar, reactivate)
	require.True(t, w.mayApprove(w.Person("omar"), "deploy"))
	listed, _, err := w.People.List(t.Context(), identity.CommandLine, identity.PeopleFilter{Search: "omar"})
	require.NoError(t, err)
	require.Len(t, listed, 1)
}

func TestAReusedAddressGivesItsLastHolderNothing(t *testing.T) {
	w := start(t)
	first := w.user("dana")
	group := w.finance(first)
	leaver := w.Person("dana").WithToken()
	w.directory.Do(http.MethodDelete, "/Users/"+first, "").Want(http.StatusNoContent)
	_, err := w.signIn(idp.Person{Subject: "other-account", Email: "dana@example.com"})
	require.ErrorContains(t, err, "status 403")

	w.patchGroup(group, `{"op":"add","path":"members","value":`+members(w.user("dana"))+`}`)
	joiner, err := w.signIn(idp.Person{Subject: "other-account", Email: "dana@example.com"})
	require.NoError(t, err)
	require.True(t, w.mayApprove(joiner, "pay"))
	require.False(t, signedIn(leaver))
	require.Equal(t, 1, w.Count("people WHERE subject = 'dana' AND deactivated_at IS NOT NULL"))

	// If it was the same person after all, the provider's word gives the groups back to one account only.
	require.True(t, w.mayApprove(w.Person("dana"), "deploy"))
	require.False(t, w.mayApprove(joiner, "restart") || signedIn(leaver))
}

func TestAMatchFollowsAnAddressChangedOnEitherSide(t *testing.T) {
	w := start(t)
	dana, omar, misspelt := w.Person("dana"), w.Person("omar"), w.user("dnaa")
	renamed := w.user("omar.new")
	w.finance(misspelt, renamed)
	require.False(t, w.mayApprove(dana, "pay"))
	w.patchUser(misspelt, `{"op":"replace","path":"userName","value":"dana@example.com"}`)
	require.True(t, w.mayApprove(dana, "pay"))

	w.Provider.Put(idp.Person{Subject: "omar", Email: "omar.new@example.com"})
	w.Provider.Put(idp.Person{Subject: "dana", Email: "elsewhere@example.com"})
	w.Advance(10 * time.Minute)
	require.True(t, w.mayApprove(omar, "deploy"))
	dana, err := w.signIn(idp.Person{Subject: "dana", Email: "elsewhere@example.com"})
	require.NoError(t, err)
	w.revokedBy(dana, "restart", func() { w.patchUser(misspelt, deactivate) })
}

func TestTheDirectoryCannotLiftASuspension(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	people, _, err := w.People.List(t.Context(), identity.CommandLine, identity.PeopleFilter{})
	require.NoError(t, err)
	require.NoError(t, w.People.SetSuspended(t.Context(), identity.CommandLine, people[0].PersonID, true))
	w.patchUser(id, deactivate)
	w.patchUser(id, reactivate)
	_, err = w.signIn(w.Enrol("dana"))
	require.ErrorContains(t, err, "status 403")
}

func TestOffboardingReachesEveryAccountOfAUser(t *testing.T) {
	w := start(t)
	w.finance(w.user("dana"))
	proven := w.Person("dana")
	_, err := w.signIn(idp.Person{Subject: "second", Email: "dana@example.com", IDTokenClaims: notVerified})
	require.NoError(t, err)
	var second string
	require.NoError(t, w.SQL.Pool().QueryRow(t.Context(), `SELECT id::text FROM people WHERE subject = 'second'`).Scan(&second))

	w.revokedBy(proven, "pay", func() {
		ended, err := w.Administration.Offboard(t.Context(), identity.CommandLine, second)
		require.NoError(t, err)
		require.Len(t, ended.Voided, 1)
	})
	require.False(t, signedIn(proven))
	third, _ := w.signIn(idp.Person{Subject: "third", Email: "dana@example.com"})
	require.False(t, w.mayApprove(third, "deploy"))
}

func TestAnOffboardingAndItsPreviewCountEveryAccountOnce(t *testing.T) {
	w := start(t)
	w.user("dana")
	w.Person("dana").WithToken()
	for subject, claims := range map[string]string{"second": "", "third": notVerified} {
		_, err := w.signIn(idp.Person{Subject: subject, Email: "dana@example.com", IDTokenClaims: claims})
		require.NoError(t, err)
	}
	w.Key(credential.NewKey{Client: "laptop", OnBehalfOf: "dana@example.com"})
	hers := w.agent.Open(`{"tool":"pay","on_behalf_of":"dana@example.com"}`)
	var third string
	require.NoError(t, w.SQL.Pool().QueryRow(t.Context(), `SELECT id::text FROM people WHERE subject = 'third'`).Scan(&third))

	preview, err := w.Administration.PreviewOffboarding(t.Context(), identity.CommandLine, third)
	require.NoError(t, err)
	require.Equal(t, 3, preview.Sessions)
	require.Equal(t, 1, preview.Tokens)
	require.Len(t, preview.Keys, 1)
	require.Equal(t, []string{hers}, preview.Canceled)
	ended, err := w.Administration.Offboard(t.Context(), identity.CommandLine, third)
	require.NoError(t, err)
	require.Equal(t, preview, ended)
}

func TestARenameInTheDirectoryAllowsNoSelfApproval(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	w.finance(id)
	dana := w.Person("dana")
	w.patchUser(id, `{"op":"replace","path":"userName","value":"dana.new@example.com"}`)
	own := w.agent.Open(`{"tool":"pay","on_behalf_of":"Dana.New@example.com"}`)
	dana.Decide(own, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	require.True(t, w.mayApprove(dana, "deploy"))
}

func TestDeletingAGroupEndsEvenAClaimThatWasNeverPushed(t *testing.T) {
	w := start(t)
	w.user("dana")
	group := w.finance(w.user("omar"))
	w.revokedBy(w.Person("dana", "Finance"), "pay", func() { w.directory.Do(http.MethodDelete, "/Groups/"+group, "").Want(http.StatusNoContent) })
}

func TestANewListOfMembersEndsAClaimThatWasNeverPushed(t *testing.T) {
	w := start(t)
	danaID, fayID := w.user("dana"), w.user("fay")
	dana, fay := w.Person("dana", "Finance"), w.Person("fay", "Finance")
	group := w.finance(fayID)
	w.revokedBy(dana, "left_out", func() { w.patchGroup(group, `{"op":"replace","path":"members","value":`+members(fayID)+`}`) })
	require.False(t, w.mayApprove(w.Person("dana", "Finance"), "again"))
	require.True(t, w.mayApprove(fay, "again"))
	w.patchGroup(group, `{"op":"add","path":"members","value":`+members(danaID)+`}`)
	require.True(t, w.mayApprove(dana, "back"))
}

func TestUndoingAChangeInTheDirectoryRevivesNoGrant(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	group := w.finance(id)
	w.revokedBy(w.Person("dana"), "removed", func() {
		w.patchGroup(group, `{"op":"remove","path":"members"}`)
		w.patchGroup(group, `{"op":"add","path":"members","value":`+members(id)+`}`)
	})
	w.revokedBy(w.Person("dana"), "renamed", func() {
		w.patchGroup(group, `{"op":"replace","path":"displayName","value":"Sales"}`)
		w.patchGroup(group, `{"op":"replace","path":"displayName","value":"Finance"}`)
	})
	w.revokedBy(w.Person("dana"), "deactivated", func() {
		w.patchUser(id, deactivate)
		w.patchUser(id, reactivate)
	})
}

func TestSlackClicksFollowTheDirectory(t *testing.T) {
	const channel, user = "C0APPROVALS", "U0DANA"
	slack := slacktest.Start()
	t.Cleanup(slack.Close)
	slack.PutChannel(slacktest.Channel{ID: channel})
	slack.PutUser(slacktest.User{ID: user, Name: "dana", Email: "dana@example.com"})
	w := start(t, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, Channel: channel, APIURL: slack.APIURL()}
	})
	slack.SetRequestURL("http://" + w.Address + slackapp.InteractionsPath)
	await := func(done func() bool) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		require.NoError(t, slack.Await(ctx, done), "%+v", slack.Private(user))
	}
	w.Publish("default: {require: [{role: approver, count: 2}]}")
	dana := w.user("dana")
	group, id := w.finance(dana), w.agent.Open(call("pay"))
	await(func() bool { return len(slack.Messages(channel)) == 1 })
	press := func() {
		click, err := slack.Click(user, slack.Messages(channel)[0], "Approve")
		require.NoError(t, err)
		_, err = slack.Deliver(t.Context(), click)
		require.NoError(t, err)
	}
	refusedWith := func(text string) {
		press()
		await(func() bool {
			return slices.ContainsFunc(slack.Private(user), func(p slacktest.Private) bool { return strings.Contains(p.Text, text) })
		})
		require.Zero(t, w.Count("decisions"))
	}
	w.patchGroup(group, `{"op":"remove","path":"members"}`)
	refusedWith("do not hold")
	w.patchGroup(group, `{"op":"add","path":"members","value":`+members(dana)+`}`)
	w.patchUser(dana, deactivate)
	refusedWith("deactivated")
	w.patchUser(dana, reactivate)
	press()
	require.Eventually(t, func() bool { return w.Count("decisions") == 1 }, time.Minute, 20*time.Millisecond)

	// She has never signed in. However she does, she counts once.
	twin, err := w.signIn(idp.Person{Subject: "twin", Email: "Dana@example.com", IDTokenClaims: notVerified, Groups: []string{"Finance"}})
	require.NoError(t, err)
	twin.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	require.Len(t, w.Person("dana").Approve(id).Decisions, 1)
}
