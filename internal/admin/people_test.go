package admin_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/auth"
)

const inbox = "waiting_for_me=true"

func onBehalfOf(text string) string { return fmt.Sprintf(`"on_behalf_of":%q`, text) }

func signIn(d desk.Desk, person idp.Person) portaltest.Caller {
	d.T.Helper()
	d.Provider.Put(person)
	caller := d.Nobody()
	caller.HTTP.Jar, _ = cookiejar.New(nil)
	require.NoError(d.T, idp.SignIn(d.T.Context(), caller.HTTP, caller.URL+auth.LoginURL("/healthz"), person.Subject))
	return caller
}

func signInAt(d desk.Desk, subject, address string, groups ...string) portaltest.Caller {
	d.T.Helper()
	return signIn(d, idp.Person{Subject: subject, Email: address, Groups: groups})
}

func personPath(person portaltest.Caller) string {
	return "/api/v1/people/" + portaltest.Decode[client.Me](person.Get("/api/v1/me").Want(http.StatusOK)).Person.ID
}

func offboard(d desk.Desk, path string) client.Offboarding {
	d.T.Helper()
	preview := portaltest.Decode[client.Offboarding](d.Admin.Get(path + "/offboard").Want(http.StatusOK))
	require.Equal(d.T, preview, portaltest.Decode[client.Offboarding](d.Admin.Post(path+"/offboard", "").Want(http.StatusOK)))
	return preview
}

// issue makes or rotates a key, and returns its ID and its holder.
func issue(d desk.Desk, by portaltest.Caller, path, body string) (string, portaltest.Caller) {
	d.T.Helper()
	issued, holder := portaltest.Decode[client.IssuedKey](by.Post("/api/v1/keys"+path, body).Want(http.StatusCreated)), d.Nobody()
	holder.Bearer = issued.Key
	return issued.ID, holder
}

func inFeedOf(d desk.Desk, reader portaltest.Caller, approvalID string) bool {
	feed := portaltest.Decode[client.EventList](reader.Get("/api/v1/events").Want(http.StatusOK))
	return slices.ContainsFunc(feed.Items, func(e client.Event) bool { return e.Payload.ApprovalID == approvalID })
}

func cannotApprove(person portaltest.Caller, id string) {
	person.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
}

func TestNobodyApprovesTheirOwnRequestUnderAnotherAddress(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	d.Person("sam", "lead")
	before := d.Agent.Open(desk.RefundOf(1, onBehalfOf("sam@example.com")))
	signIn(d, idp.Person{Subject: "sam", Email: "claimed@example.com", IDTokenClaims: `{"email_verified":false}`})
	sam := signIn(d, idp.Person{Subject: "sam", Name: "Sam Lee", Email: "s.lee@example.com", Groups: []string{"lead"}})

	cannotApprove(sam, before)
	for i, named := range []string{"SAM@example.com", "claimed@example.com", "Sam Lee <sam@example.com>", "mailto:s.lee@example.com", "sam", "sam lee"} {
		id := d.Agent.Open(desk.RefundOf(2+i, onBehalfOf(named)))
		cannotApprove(sam, id)
		require.Contains(t, desk.ListedFor(d.Lead, inbox), id)
	}
	require.Empty(t, desk.ListedFor(sam, inbox))
	d.Agent.Check(desk.RefundOf(1, onBehalfOf("sam@example.com, lee@example.com"))).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Equal(t, client.StatusGranted, sam.Approve(d.Agent.Open(desk.RefundOf(1, onBehalfOf("customer-17")))).Status)
}

func TestRequestsAndKeysFollowTheirPersonAndNeverTheirOldAddress(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByRequester))
	forOld := onBehalfOf("sam@example.com")
	early := d.Agent.Open(desk.RefundOf(1, forOld))
	d.Person("sam")
	laptopID, laptop := issue(d, d.Admin, "", `{"client":"agent",`+forOld+`}`)
	spent := laptop.Open(desk.RefundOf(2))
	sam := signInAt(d, "sam", "s.lee@example.com")
	sam.Approve(spent)
	laptop.Consume(desk.RefundOf(2, onBehalfOf("s.lee@example.com"))).Released()

	// The address may already be a newcomer's, so this is neither person's.
	between := d.Agent.Open(desk.RefundOf(3, forOld))
	joe := signInAt(d, "joe", "sam@example.com")
	_, laptop = issue(d, d.Admin, "/"+laptopID+"/rotate", "{}")
	_, joesKey := issue(d, d.Admin, "", `{"client":"agent",`+forOld+`}`)
	byKey, joes := laptop.Open(desk.RefundOf(4)), joesKey.Open(desk.RefundOf(2))

	require.ElementsMatch(t, []string{early, byKey}, desk.ListedFor(sam, inbox))
	require.Equal(t, []string{joes}, desk.ListedFor(joe, inbox))
	for _, reader := range []portaltest.Caller{sam, laptop} {
		require.Equal(t, []string{byKey, spent, early}, desk.ListedFor(reader, ""))
		reader.Get("/api/v1/approvals/" + joes).Want(http.StatusNotFound)
	}
	for _, reader := range []portaltest.Caller{joe, joesKey} {
		require.Equal(t, []string{joes}, desk.ListedFor(reader, ""))
		reader.Get("/api/v1/approvals/" + early).Want(http.StatusNotFound)
		d.Eventually("the feed catches up", func() bool { return inFeedOf(d, reader, joes) })
		require.False(t, inFeedOf(d, reader, byKey))
	}
	require.True(t, inFeedOf(d, sam, early))
	for _, id := range []string{early, between, byKey} {
		cannotApprove(joe, id)
	}
	cannotApprove(sam, between)
	cannotApprove(sam, joes)

	sam.Approve(early)
	d.Agent.Consume(desk.RefundOf(1, forOld)).Refused(client.CodeAuthorityRevoked)
	sam.Approve(byKey)
	release := laptop.Consume(desk.RefundOf(4)).Released()
	desk.ReportAs(joesKey, release.ExecutionID, client.Succeeded).Want(http.StatusNotFound)
	desk.ReportAs(laptop, release.ExecutionID, client.Succeeded).Want(http.StatusOK)

	require.Len(t, offboard(d, personPath(sam)).KeyIDs, 1)
	laptop.Get("/api/v1/me").Want(http.StatusUnauthorized)
	joe.Approve(joes)
	joesKey.Consume(desk.RefundOf(2)).Released()
}

func TestADenialAndAVoteFollowThePerson(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: lead, count: 2}]"))
	d.Person("dana")
	d.Denied(desk.RefundOf(1, desk.ForDana))
	signInAt(d, "dana", "d.new@example.com")
	d.Agent.Check(desk.RefundOf(1, onBehalfOf("Dana <d.new@example.com>"))).Refused(client.CodeDenied)

	signInAt(d, "twin", "lee@example.com", "lead")
	id := d.Lead.Approve(d.Agent.Open(desk.RefundOf(2))).ApprovalID
	cannotApprove(signInAt(d, "twin", "elsewhere@example.com", "lead"), id)
}

func TestARoleByAddressDoesNotPassToItsNextHolder(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("require: [{role: finance}]"))
	mapping := identity.Mapping{Role: "finance", Email: "Sam Lee <Sam@example.com>"}
	_, err := d.People.AddMapping(t.Context(), identity.CommandLine, mapping)
	require.NoError(t, err)
	d.Person("sam").Approve(d.Agent.Open(desk.RefundOf(1)))

	joe, id := signInAt(d, "joe", "sam@example.com"), d.Agent.Open(desk.RefundOf(2))
	cannotApprove(joe, id)
	holders, err := d.People.Holders(t.Context(), []string{"finance"})
	require.NoError(t, err)
	require.Len(t, holders, 1)
	require.Equal(t, "Sam", holders[0].Name)

	_, err = d.People.AddMapping(t.Context(), identity.CommandLine, mapping)
	require.NoError(t, err)
	require.Equal(t, client.StatusGranted, joe.Approve(id).Status)
	require.Equal(t, 2, d.Count(`events WHERE type = 'role_mapping_added' AND payload -> 'details' ->> 'role' = 'finance'`))
}

func TestANewProviderKeepsWhatBelongedToAnAddress(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByRequester))
	d.Person("dana")
	laptop := d.Key(credential.NewKey{Client: "laptop", OnBehalfOf: "dana@example.com"})
	before := laptop.Open(desk.RefundOf(1))
	require.NoError(t, d.SQL.Query(t.Context()).Table("people").Where("subject = 'dana'").Update("issuer", "https://old.example.com").Error)
	require.ElementsMatch(t, []string{before, laptop.Open(desk.RefundOf(2))}, desk.ListedFor(d.Person("dana"), inbox))
}

func TestNoCallIsMadeForSomeoneOffboarded(t *testing.T) {
	d := desk.Open(t, "rules:\n  - {name: reads, tool: read, effect: allow}\n  - {name: refunds, tool: refund, allow_scope: true, "+desk.ByLead+"}")
	d.Person("dana")
	dana, read := personPath(signInAt(d, "dana", "d.new@example.com")), `{"tool":"read",`+desk.ForDana+`}`
	open, replaying := d.Agent.Open(desk.RefundOf(1, desk.ForDana)), d.Agent.With("Attempt-Id", "first")
	d.Admin.Post(dana+"/suspend", "").Want(http.StatusNoContent)
	replaying.Check(read).Released()

	require.Equal(t, []string{open}, offboard(d, dana).Canceled)
	replaying.Check(read).Refused(client.CodePersonInactive)
	for _, named := range []string{desk.ForDana, onBehalfOf("Dana <D.New@example.com>")} {
		d.Agent.Check(desk.Amended(read, named)).Refused(client.CodePersonInactive)
		d.Agent.Check(desk.RefundOf(2, named)).Refused(client.CodePersonInactive)
		for _, body := range []string{
			desk.RefundOf(2), `{"kind":"batch","members":[` + desk.RefundOf(2, `"action_id":"a"`) + `]}`, `{"kind":"scope","scope":{"tools":["refund"],"max_count":2}}`,
		} {
			d.Agent.Ask(desk.Amended(body, named)).Problem(http.StatusForbidden, client.CodePersonInactive)
		}
	}

	signInAt(d, "newcomer", "dana@example.com")
	d.Agent.Check(read).Released()
	forNew := desk.Amended(read, onBehalfOf("d.new@example.com"))
	d.Agent.Check(forNew).Refused(client.CodePersonInactive)
	d.Admin.Post(dana+"/reinstate", "").Want(http.StatusNoContent)
	d.Agent.Check(forNew).Released()
}

func TestOffboardingRevokesTheAdminKeysThatAPersonIsBehind(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	ada, bo := d.Person("ada", portaltest.AdminGroup), d.Person("bo", portaltest.AdminGroup)
	const adminKey = `{"client":"ops","admin":true}`
	firstID, first := issue(d, ada, "", adminKey)
	childID, child := issue(d, first, "", adminKey)
	rotatedID, rotated := issue(d, bo, "/"+firstID+"/rotate", "{}")
	bosID, _ := issue(d, bo, "", adminKey)
	takenID, taken := issue(d, ada, "/"+bosID+"/rotate", "{}")
	_, gateway := issue(d, ada, "", `{"client":"gateway"}`)
	_, bos := issue(d, bo, "", adminKey)
	authenticated, err := d.Credentials.AuthenticateBearer(t.Context(), child.Bearer)
	require.NoError(t, err)

	path := personPath(ada)
	require.Equal(t, []string{childID, rotatedID, takenID}, offboard(d, path).KeyIDs)
	for _, key := range []portaltest.Caller{child, rotated, taken} {
		key.Post(path+"/reinstate", "").Want(http.StatusUnauthorized)
	}
	gateway.Get("/api/v1/me").Want(http.StatusOK)
	bos.Get("/api/v1/me").Want(http.StatusOK)
	_, err = d.Credentials.CreateKey(t.Context(), authenticated, credential.NewKey{Client: "late", Admin: true})
	require.ErrorContains(t, err, "revoked", "a request that was under way makes no key")
}

func TestAKeyIsFixedToABareAddress(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	_, key := issue(d, d.Admin, "", `{"client":"laptop",`+onBehalfOf("Sam Lee <sam@example.com>")+`}`)
	id := key.Open(desk.RefundOf(1, onBehalfOf("<SAM@example.com>")))
	require.Equal(t, "sam@example.com", key.Approval(id).OnBehalfOf)
	require.Equal(t, []string{id}, desk.ListedFor(d.Admin, "on_behalf_of=mailto:sam@example.com"))
	refused := d.Admin.Post("/api/v1/keys", `{"client":"laptop",`+onBehalfOf("dana")+`}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Contains(t, refused.Detail, "one email address")
}
