package gate_test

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
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/auth"
)

const (
	byRequester = "require: [{role: requester}]"
	inbox       = "waiting_for_me=true"
)

func onBehalfOf(text string) string { return fmt.Sprintf(`"on_behalf_of":%q`, text) }

func (d desk) signIn(person idp.Person) portaltest.Caller {
	d.t.Helper()
	d.Provider.Put(person)
	caller := d.Nobody()
	caller.HTTP.Jar, _ = cookiejar.New(nil)
	require.NoError(d.t, idp.SignIn(d.t.Context(), caller.HTTP, caller.URL+auth.LoginURL("/healthz"), person.Subject))
	return caller
}

func (d desk) signInAt(subject, address string, groups ...string) portaltest.Caller {
	d.t.Helper()
	return d.signIn(idp.Person{Subject: subject, Email: address, Groups: groups})
}

func personPath(person portaltest.Caller) string {
	return "/api/v1/people/" + portaltest.Decode[client.Me](person.Get("/api/v1/me").Want(http.StatusOK)).Person.ID
}

func (d desk) offboard(path string) client.Offboarding {
	d.t.Helper()
	preview := portaltest.Decode[client.Offboarding](d.Admin.Get(path + "/offboard").Want(http.StatusOK))
	require.Equal(d.t, preview, portaltest.Decode[client.Offboarding](d.Admin.Post(path+"/offboard", "").Want(http.StatusOK)))
	return preview
}

// issue makes or rotates a key, and returns its ID and its holder.
func (d desk) issue(by portaltest.Caller, path, body string) (string, portaltest.Caller) {
	d.t.Helper()
	issued, holder := portaltest.Decode[client.IssuedKey](by.Post("/api/v1/keys"+path, body).Want(http.StatusCreated)), d.Nobody()
	holder.Bearer = issued.Key
	return issued.ID, holder
}

func (d desk) inFeedOf(reader portaltest.Caller, approvalID string) bool {
	feed := portaltest.Decode[client.EventList](reader.Get("/api/v1/events").Want(http.StatusOK))
	return slices.ContainsFunc(feed.Items, func(e client.Event) bool { return e.Payload.ApprovalID == approvalID })
}

func cannotApprove(person portaltest.Caller, id string) {
	person.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
}

func TestNobodyApprovesTheirOwnRequestUnderAnotherAddress(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	d.Person("sam", "lead")
	before := d.agent.Open(refundOf(1, onBehalfOf("sam@example.com")))
	d.signIn(idp.Person{Subject: "sam", Email: "claimed@example.com", IDTokenClaims: `{"email_verified":false}`})
	sam := d.signIn(idp.Person{Subject: "sam", Name: "Sam Lee", Email: "s.lee@example.com", Groups: []string{"lead"}})

	cannotApprove(sam, before)
	for i, named := range []string{"SAM@example.com", "claimed@example.com", "Sam Lee <sam@example.com>", "mailto:s.lee@example.com", "sam", "sam lee"} {
		id := d.agent.Open(refundOf(2+i, onBehalfOf(named)))
		cannotApprove(sam, id)
		require.Contains(t, listedFor(d.lead, inbox), id)
	}
	require.Empty(t, listedFor(sam, inbox))
	d.agent.Check(refundOf(1, onBehalfOf("sam@example.com, lee@example.com"))).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Equal(t, client.StatusGranted, sam.Approve(d.agent.Open(refundOf(1, onBehalfOf("customer-17")))).Status)
}

func TestRequestsAndKeysFollowTheirPersonAndNeverTheirOldAddress(t *testing.T) {
	d := openDesk(t, refundRule(byRequester))
	forOld := onBehalfOf("sam@example.com")
	early := d.agent.Open(refundOf(1, forOld))
	d.Person("sam")
	laptopID, laptop := d.issue(d.Admin, "", `{"client":"agent",`+forOld+`}`)
	spent := laptop.Open(refundOf(2))
	sam := d.signInAt("sam", "s.lee@example.com")
	sam.Approve(spent)
	laptop.Consume(refundOf(2, onBehalfOf("s.lee@example.com"))).Released()

	// The address may already be a newcomer's, so this is neither person's.
	between := d.agent.Open(refundOf(3, forOld))
	joe := d.signInAt("joe", "sam@example.com")
	_, laptop = d.issue(d.Admin, "/"+laptopID+"/rotate", "{}")
	_, joesKey := d.issue(d.Admin, "", `{"client":"agent",`+forOld+`}`)
	byKey, joes := laptop.Open(refundOf(4)), joesKey.Open(refundOf(2))

	require.ElementsMatch(t, []string{early, byKey}, listedFor(sam, inbox))
	require.Equal(t, []string{joes}, listedFor(joe, inbox))
	for _, reader := range []portaltest.Caller{sam, laptop} {
		require.Equal(t, []string{byKey, spent, early}, listedFor(reader, ""))
		reader.Get("/api/v1/approvals/" + joes).Want(http.StatusNotFound)
	}
	for _, reader := range []portaltest.Caller{joe, joesKey} {
		require.Equal(t, []string{joes}, listedFor(reader, ""))
		reader.Get("/api/v1/approvals/" + early).Want(http.StatusNotFound)
		d.eventually("the feed catches up", func() bool { return d.inFeedOf(reader, joes) })
		require.False(t, d.inFeedOf(reader, byKey))
	}
	require.True(t, d.inFeedOf(sam, early))
	for _, id := range []string{early, between, byKey} {
		cannotApprove(joe, id)
	}
	cannotApprove(sam, between)
	cannotApprove(sam, joes)

	sam.Approve(early)
	d.agent.Consume(refundOf(1, forOld)).Refused(client.CodeAuthorityRevoked)
	sam.Approve(byKey)
	laptop.Consume(refundOf(4)).Released()

	require.Len(t, d.offboard(personPath(sam)).KeyIDs, 1)
	laptop.Get("/api/v1/me").Want(http.StatusUnauthorized)
	joe.Approve(joes)
	joesKey.Consume(refundOf(2)).Released()
}

func TestADenialAndAVoteFollowThePerson(t *testing.T) {
	d := openDesk(t, refundRule("require: [{role: lead, count: 2}]"))
	d.Person("dana")
	d.denied(refundOf(1, forDana))
	d.signInAt("dana", "d.new@example.com")
	d.agent.Check(refundOf(1, onBehalfOf("Dana <d.new@example.com>"))).Refused(client.CodeDenied)

	d.signInAt("twin", "lee@example.com", "lead")
	id := d.lead.Approve(d.agent.Open(refundOf(2))).ApprovalID
	cannotApprove(d.signInAt("twin", "elsewhere@example.com", "lead"), id)
}

func TestARoleByAddressDoesNotPassToItsNextHolder(t *testing.T) {
	d := openDesk(t, refundRule("require: [{role: finance}]"))
	mapping := identity.Mapping{Role: "finance", Email: "Sam Lee <Sam@example.com>"}
	_, err := d.Directory.AddMapping(t.Context(), identity.CommandLine, mapping)
	require.NoError(t, err)
	d.Person("sam").Approve(d.agent.Open(refundOf(1)))

	joe, id := d.signInAt("joe", "sam@example.com"), d.agent.Open(refundOf(2))
	cannotApprove(joe, id)
	holders, err := d.Directory.Holders(t.Context(), []string{"finance"})
	require.NoError(t, err)
	require.Len(t, holders, 1)
	require.Equal(t, "Sam", holders[0].Name)

	_, err = d.Directory.AddMapping(t.Context(), identity.CommandLine, mapping)
	require.NoError(t, err)
	require.Equal(t, client.StatusGranted, joe.Approve(id).Status)
	require.Equal(t, 2, d.Count(`events WHERE type = 'role_mapping_added' AND payload -> 'details' ->> 'role' = 'finance'`))
}

func TestANewProviderKeepsWhatBelongedToAnAddress(t *testing.T) {
	d := openDesk(t, refundRule(byRequester))
	d.Person("dana")
	laptop := d.Key(identity.NewKey{Client: "laptop", OnBehalfOf: "dana@example.com"})
	before := laptop.Open(refundOf(1))
	require.NoError(t, d.SQL.Query(t.Context()).Table("people").Where("subject = 'dana'").Update("issuer", "https://old.example.com").Error)
	require.ElementsMatch(t, []string{before, laptop.Open(refundOf(2))}, listedFor(d.Person("dana"), inbox))
}

func TestNoCallIsMadeForSomeoneOffboarded(t *testing.T) {
	d := openDesk(t, "rules:\n  - {name: reads, tool: read, effect: allow}\n  - {name: refunds, tool: refund, allow_scope: true, "+byLead+"}")
	d.Person("dana")
	dana, read := personPath(d.signInAt("dana", "d.new@example.com")), `{"tool":"read",`+forDana+`}`
	open, replaying := d.agent.Open(refundOf(1, forDana)), d.agent.With("Attempt-Id", "first")
	d.Admin.Post(dana+"/suspend", "").Want(http.StatusNoContent)
	replaying.Check(read).Released()

	require.Equal(t, []string{open}, d.offboard(dana).Canceled)
	replaying.Check(read).Refused(client.CodePersonInactive)
	for _, named := range []string{forDana, onBehalfOf("Dana <D.New@example.com>")} {
		d.agent.Check(amended(read, named)).Refused(client.CodePersonInactive)
		d.agent.Check(refundOf(2, named)).Refused(client.CodePersonInactive)
		for _, body := range []string{
			refundOf(2), `{"kind":"batch","members":[` + refundOf(2, `"action_id":"a"`) + `]}`, `{"kind":"scope","scope":{"tools":["refund"],"max_count":2}}`,
		} {
			d.agent.Ask(amended(body, named)).Problem(http.StatusForbidden, client.CodePersonInactive)
		}
	}

	d.signInAt("newcomer", "dana@example.com")
	d.agent.Check(read).Released()
	forNew := amended(read, onBehalfOf("d.new@example.com"))
	d.agent.Check(forNew).Refused(client.CodePersonInactive)
	d.Admin.Post(dana+"/reinstate", "").Want(http.StatusNoContent)
	d.agent.Check(forNew).Released()
}

func TestOffboardingRevokesTheAdminKeysThatAPersonIsBehind(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	ada, bo := d.Person("ada", portaltest.AdminGroup), d.Person("bo", portaltest.AdminGroup)
	const adminKey = `{"client":"ops","admin":true}`
	firstID, first := d.issue(ada, "", adminKey)
	childID, child := d.issue(first, "", adminKey)
	rotatedID, rotated := d.issue(bo, "/"+firstID+"/rotate", "{}")
	bosID, _ := d.issue(bo, "", adminKey)
	takenID, taken := d.issue(ada, "/"+bosID+"/rotate", "{}")
	_, gateway := d.issue(ada, "", `{"client":"gateway"}`)
	_, bos := d.issue(bo, "", adminKey)
	authenticated, err := d.Directory.AuthenticateBearer(t.Context(), child.Bearer)
	require.NoError(t, err)

	path := personPath(ada)
	require.Equal(t, []string{childID, rotatedID, takenID}, d.offboard(path).KeyIDs)
	for _, key := range []portaltest.Caller{child, rotated, taken} {
		key.Post(path+"/reinstate", "").Want(http.StatusUnauthorized)
	}
	gateway.Get("/api/v1/me").Want(http.StatusOK)
	bos.Get("/api/v1/me").Want(http.StatusOK)
	_, err = d.Directory.CreateKey(t.Context(), authenticated, identity.NewKey{Client: "late", Admin: true})
	require.ErrorContains(t, err, "revoked", "a request that was under way makes no key")
}

func TestAKeyIsFixedToABareAddress(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	_, key := d.issue(d.Admin, "", `{"client":"laptop",`+onBehalfOf("Sam Lee <sam@example.com>")+`}`)
	id := key.Open(refundOf(1, onBehalfOf("<SAM@example.com>")))
	require.Equal(t, "sam@example.com", key.Approval(id).OnBehalfOf)
	require.Equal(t, []string{id}, listedFor(d.Admin, "on_behalf_of=mailto:sam@example.com"))
	refused := d.Admin.Post("/api/v1/keys", `{"client":"laptop",`+onBehalfOf("dana")+`}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Contains(t, refused.Detail, "one email address")
}
