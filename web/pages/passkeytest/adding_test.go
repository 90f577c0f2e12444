package passkeytest

import (
	"net/http"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/device"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/auth"
)

const signInAgain = "takes a sign-in from the last"

func TestAFirstPasskeyTakesAFreshSignIn(t *testing.T) {
	d := openDesk(t)
	key, person := device.New(t, d.sam), d.Enrol("sam", "lead")
	signIn := func(claims string) {
		person.IDTokenClaims = claims
		d.Provider.Put(person)
		require.NoError(t, idp.SignIn(t.Context(), d.sam.HTTP, d.URL+auth.FreshLoginURL("/healthz"), "sam"))
		require.Equal(t, "60", d.Provider.LastAuthorizeQuery().Get("max_age"))
	}
	for _, claims := range []string{`{"auth_time":null}`, `{"auth_time":1700000000}`, `{"auth_time":"now"}`, `{"auth_time":1e300}`} {
		signIn(claims)
		refused(t, key.Add(nil), signInAgain)
	}
	signIn(`{"auth_time":4000000000}`)
	d.Advance(passkey.FreshFor)
	refused(t, key.Add(nil), signInAgain)
	require.Contains(t, d.sam.Get("/profile").Body, `id="sign-in-afresh"`)

	d.Provider.SetBehaviour(idp.Behaviour{ClockOffset: passkey.FreshFor})
	signIn("")
	unverified := *key
	unverified.Flags = protocol.FlagUserPresent
	refused(t, unverified.Add(nil), "was not accepted")
	require.Zero(t, d.Count("passkeys"))
	key.Add(nil).Want(http.StatusSeeOther)
	require.Equal(t, 1, d.Count("events WHERE type = 'passkey_added' AND payload -> 'details' ->> 'allowed_by' = 'sign_in'"))
}

func TestASecondPasskeyTakesTheFirstOrAReset(t *testing.T) {
	d := openDesk(t)
	first, second, third := device.Added(t, d.sam), device.New(t, d.sam), device.New(t, d.sam)
	refused(t, second.Add(nil), "takes one that you have already")
	refused(t, second.Add(second), "not one of yours")
	refused(t, second.Add(device.Added(t, d.Person("kim"))), "not one of yours")
	first.Add(first).Want(http.StatusConflict)
	second.Add(first).Want(http.StatusSeeOther)
	held := d.passkeysOf(d.sam).Items
	require.Equal(t, 1, d.Count("events WHERE payload -> 'details' ->> 'allowed_by' = $1", held[0].ID))

	kept, id := d.agent.Open(refund("kept", 500)), d.agent.Open(refund("a", 500))
	d.approve(first, kept)
	answer := first.Answer(decisions(id), d.form(id, "approve"))
	remove := func(who portaltest.Caller, key client.Passkey) portaltest.Reply {
		return who.Do(http.MethodDelete, "/api/v1/people/me/passkeys/"+key.ID, "")
	}
	remove(d.Person("kim"), held[0]).Want(http.StatusNotFound)
	remove(d.sam, held[0]).Want(http.StatusNoContent)
	refused(t, first.PostWith(answer, decisions(id), d.form(id, "approve")), "has been removed")
	refused(t, third.Add(first), "has been removed")
	d.agent.Check(refund("kept", 500)).Released()

	// Removing the last does not make the next a first, although the sign-in is fresh.
	remove(d.sam, held[1]).Want(http.StatusNoContent)
	require.True(t, d.passkeysOf(d.sam).NeedsReset)
	refused(t, third.Add(nil), "an admin must reset")
	d.Admin.Post("/api/v1/people/"+d.idOf(d.sam)+"/passkeys/reset", "").Want(http.StatusNoContent)
	third.Add(nil).Want(http.StatusSeeOther)
	d.approve(third, id)
	require.Equal(t, 3, d.Count("events WHERE type IN ('passkey_removed', 'passkeys_reset')"))
	d.requireSignedVotes(2)
}

func TestAnAdminCannotResetTheirOwnAndOffboardingEndsThemAll(t *testing.T) {
	d := openDesk(t)
	ada := d.Person("ada", portaltest.AdminGroup)
	device.Added(t, ada)
	ada.Post("/api/v1/people/"+d.idOf(ada)+"/passkeys/reset", "").Problem(http.StatusConflict, client.CodeConflict)

	device.Added(t, d.sam)
	sam := "/api/v1/people/" + d.idOf(d.sam)
	ada.Post(sam+"/offboard", "").Want(http.StatusOK)
	ada.Post(sam+"/reinstate", "").Want(http.StatusNoContent)
	require.Empty(t, d.passkeysOf(d.Person("sam")).Items)
	require.Len(t, d.passkeysOf(ada).Items, 1)
	require.Equal(t, 1, d.Count("events WHERE type = 'passkeys_reset'"))
}
