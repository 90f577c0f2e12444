package auth_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/testkit/npm"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
	"github.com/countersign-portal/countersign/web/auth"
)

const formType = "application/x-www-form-urlencoded"

// certified is a portal whose provider is oidc-provider, which shares no code with it.
type certified struct {
	*portaltest.Portal
	provider portaltest.Caller
	t        *testing.T
}

func startCertified(t *testing.T, promptConsent bool) certified {
	t.Parallel()
	issuer := portaltest.Launch(t, exec.Command(tools.Path(t, "node"), "testdata/provider.mjs", npm.Dir(t))).Await(`issuer (\S+) ready`)[1]
	p := portaltest.Start(t, func(s *app.Settings) { s.OIDC.Issuer, s.OIDC.PromptConsent = issuer, promptConsent })
	c := certified{Portal: p, provider: p.Nobody(), t: t}
	c.provider.URL = issuer
	c.administer("register", fmt.Sprintf(`{"client_id":%q,"client_secret":%q,"redirect_uris":[%q],"backchannel_logout_uri":%q}`,
		p.Settings.OIDC.ClientID, p.Settings.OIDC.ClientSecret, p.URL+signin.CallbackPath, p.URL+auth.BackChannelLogoutPath))
	c.administer("groups", `["finance"]`)
	p.MapGroup("finance", "approver")
	return c
}

func (c certified) administer(action, body string) string {
	return c.provider.Post("/test/"+action, body).Want(http.StatusOK).Body
}

// signIn uses a new browser, which follows redirects.
func (c certified) signIn() portaltest.Caller {
	browser := c.Nobody()
	browser.HTTP.Jar, _ = cookiejar.New(nil)
	browser.HTTP.CheckRedirect = nil
	browser.Get(auth.LoginURL("/api/v1/approvals")).Want(http.StatusOK)
	return browser
}

func TestSignInAndRefreshAgainstACertifiedProvider(t *testing.T) {
	for name, promptConsent := range map[string]bool{"by default": false, "always asking for consent": true} {
		t.Run(name, func(t *testing.T) { signInAndRefresh(t, startCertified(t, promptConsent)) })
	}
}

func signInAndRefresh(t *testing.T, c certified) {
	dana, agent := c.signIn(), c.Client("agent")
	require.Equal(t, 1, c.Count("people WHERE verified_email = 'dana@example.com' AND refresh_token IS NOT NULL"))
	const call = `{"tool":"pay","run_id":"r","operation_key":"%d"}`
	for i := range 3 {
		dana.Approve(agent.Open(fmt.Sprintf(call, i)))
	}
	// Each release needs a refresh, and the second needs the token that the first was given.
	for i := range 2 {
		c.Advance(10 * time.Minute)
		agent.Consume(fmt.Sprintf(call, i)).Released()
	}
	c.administer("groups", `[]`)
	c.Advance(10 * time.Minute)
	agent.Consume(fmt.Sprintf(call, 2)).Refused(client.CodeAuthorityRevoked)
}

func TestBackChannelLogoutFromACertifiedProvider(t *testing.T) {
	c := startCertified(t, false)
	signedIn := func(browser portaltest.Caller) bool { return browser.Get("/api/v1/approvals").Status == http.StatusOK }
	laptop, phone := c.signIn(), c.signIn()

	atProvider := laptop.With("Content-Type", formType).With("Accept", "text/html")
	atProvider.URL = c.provider.URL
	xsrf := regexp.MustCompile(`name="xsrf" value="(\w+)"`).FindStringSubmatch(atProvider.Get("/session/end").Want(http.StatusOK).Body)[1]
	atProvider.Post("/session/end/confirm", "logout=yes&xsrf="+xsrf).Want(http.StatusOK)
	require.False(t, signedIn(laptop))
	require.True(t, signedIn(phone))

	const event = `"events":{"http://schemas.openid.net/event/backchannel-logout":{}}`
	signed := func(claims string) string {
		return c.administer("token", `{"client_id":"`+c.Settings.OIDC.ClientID+`",`+claims+`}`)
	}
	post := func(token string) portaltest.Reply {
		return c.Nobody().With("Content-Type", formType).Post(auth.BackChannelLogoutPath, url.Values{"logout_token": {token}}.Encode())
	}
	everywhere := signed(event + `,"jti":"1","sub":"dana"`)
	for _, bad := range []string{"", everywhere[:len(everywhere)-8] + "AAAAAAAA", signed(`"jti":"2","sub":"dana"`), signed(event + `,"jti":"3","sub":"dana","nonce":"n"`)} {
		post(bad).Want(http.StatusBadRequest)
	}
	post(signed(event + `,"jti":"4","sub":"someone-else"`)).Want(http.StatusOK)
	require.True(t, signedIn(phone))
	post(everywhere).Want(http.StatusOK)
	require.False(t, signedIn(phone))

	later := c.signIn()
	post(everywhere).Want(http.StatusBadRequest)
	require.True(t, signedIn(later))
	require.Equal(t, 2, c.Count("events WHERE type = 'person_signed_out'"))
}
