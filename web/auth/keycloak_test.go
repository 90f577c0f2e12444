package auth_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/auth"
)

// keycloak keeps one browser's session as the upgrading guide of Keycloak 26.1 describes. A session whose first request
// asks for offline_access ends when the code is exchanged. Logout concerns only a session that has not ended, and kills
// every refresh token but the offline ones.
type keycloak struct {
	t      *testing.T
	issuer string
	key    jose.JSONWebKey

	mutex     sync.Mutex
	session   string
	passwords int
	// grants holds codes and refresh tokens alike.
	grants map[string]keycloakGrant
}

type keycloakGrant struct {
	session, nonce       string
	offline, endsSession bool
}

func startKeycloak(t *testing.T) *keycloak {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	k := &keycloak{t: t, key: jose.JSONWebKey{Key: key, KeyID: "1", Algorithm: string(jose.RS256)}, grants: map[string]keycloakGrant{}}
	server := httptest.NewServer(k)
	t.Cleanup(server.Close)
	k.issuer = server.URL + "/realms/acme"
	return k
}

func (k *keycloak) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	w.Header().Set("Content-Type", "application/json")
	answer := func(body any) { assert.NoError(k.t, json.NewEncoder(w).Encode(body)) }
	switch endpoints := k.issuer + "/protocol/openid-connect/"; r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:] {
	case "openid-configuration":
		answer(map[string]any{
			"issuer": k.issuer, "authorization_endpoint": endpoints + "auth", "token_endpoint": endpoints + "token", "jwks_uri": endpoints + "certs",
			"scopes_supported": []string{"openid", "email", "profile", "roles", "offline_access"},
		})
	case "certs":
		answer(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{k.key.Public()}})
	case "auth":
		code, first, offline := rand.Text(), k.session == "", strings.Contains(r.FormValue("scope"), "offline_access")
		if first {
			k.session = rand.Text()
			k.passwords++
		}
		k.grants[code] = keycloakGrant{session: k.session, nonce: r.FormValue("nonce"), offline: offline, endsSession: first && offline}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+url.Values{"code": {code}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	case "token":
		grant, found := k.grants[r.FormValue("code")+r.FormValue("refresh_token")]
		if !found || !grant.offline && grant.session != k.session {
			w.WriteHeader(http.StatusBadRequest)
			answer(map[string]string{"error": "invalid_grant"})
			return
		}
		if grant.endsSession {
			k.session = ""
		}
		refreshToken := rand.Text()
		k.grants[refreshToken] = keycloakGrant{session: grant.session, offline: grant.offline}
		answer(map[string]string{"access_token": rand.Text(), "token_type": "Bearer", "refresh_token": refreshToken, "id_token": k.sign(map[string]any{
			"sid": grant.session, "nonce": grant.nonce, "email": "dana@example.com", "email_verified": true, "groups": []string{"/finance"},
		})})
	}
}

func (k *keycloak) sign(claims map[string]any) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: k.key}, nil)
	assert.NoError(k.t, err)
	token, err := jwt.Signed(signer).Claims(claims).Claims(jwt.Claims{
		Issuer: k.issuer, Subject: "dana", Audience: jwt.Audience{idp.ClientID}, ID: rand.Text(),
		IssuedAt: jwt.NewNumericDate(time.Now()), Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).Serialize()
	assert.NoError(k.t, err)
	return token
}

// logOut ends the session, and tells the portal if there was one. It returns how often a password has been asked for.
func (k *keycloak) logOut(portal *portaltest.Portal) (passwords int) {
	k.mutex.Lock()
	session, passwords := k.session, k.passwords
	k.session = ""
	k.mutex.Unlock()
	if session != "" {
		token := k.sign(map[string]any{"sid": session, "events": map[string]struct{}{"http://schemas.openid.net/event/backchannel-logout": {}}})
		portal.Nobody().With("Content-Type", formType).Post(auth.BackChannelLogoutPath, "logout_token="+token).Want(http.StatusOK)
	}
	return passwords
}

func TestKeycloaksLogoutEndsTheSessionAndLeavesTheVotes(t *testing.T) {
	t.Parallel()
	for _, scopes := range [][]string{nil, {"email", "offline_access"}} {
		t.Run(fmt.Sprint(scopes), func(t *testing.T) {
			t.Parallel()
			provider := startKeycloak(t)
			portal := portaltest.Start(t, func(s *app.Settings) { s.OIDC.Issuer, s.OIDC.Scopes = provider.issuer, scopes })
			portal.MapGroup("/finance", "approver")
			dana, agent := portal.Nobody(), portal.Client("agent")
			dana.HTTP.Jar, _ = cookiejar.New(nil)
			dana.HTTP.CheckRedirect = nil
			dana.Get(auth.LoginURL("/api/v1/approvals")).Want(http.StatusOK)
			const call = `{"tool":"pay","run_id":"r","operation_key":"1"}`
			dana.Approve(agent.Open(call))

			require.Equal(t, 1, provider.logOut(portal), "passwords typed")
			dana.Get("/api/v1/approvals").Want(http.StatusUnauthorized)
			// The release now needs a refresh, which only an offline token can give.
			portal.Advance(10 * time.Minute)
			agent.Consume(call).Released()
		})
	}
}
