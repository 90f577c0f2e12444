package auth_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/identitytest"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/web/auth"
)

func get(t *testing.T, browser identitytest.Browser, address string) (status int, location string) {
	t.Helper()
	response, err := browser.Get(address)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, response.Header.Get("Location")
}

// toCallback signs Dana in at the provider, and returns the address that it sends her back to.
func toCallback(t *testing.T, site *identitytest.Site, browser identitytest.Browser, next string) string {
	t.Helper()
	_, authorize := get(t, browser, site.URL+auth.LoginPath+"?next="+url.QueryEscape(next))
	response, err := browser.PostForm(authorize, url.Values{"subject": {"dana"}})
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.Header.Get("Location")
}

func TestNextLeadsOnlyToALocalPath(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	lands := func(next string) string {
		browser := site.Browser()
		_, location := get(t, browser, toCallback(t, site, browser, next))
		return location
	}
	assert.Equal(t, "/approvals/1?tab=a%20b&c=d", lands("/approvals/1?tab=a%20b&c=d"))
	for _, next := range []string{
		"", "https://example.com", "//example.com", `/\example.com`, "/\t/example.com", "/\x00", "/\xff", "inbox", auth.LoginPath,
		"/" + strings.Repeat("a", 2048),
	} {
		assert.Equal(t, "/", lands(next), next)
	}
	assert.Equal(t, "/auth/login?next=%2Fa%3Fb%3Dc", auth.LoginURL("/a?b=c"))
}

func TestSeveralTabsSignInAtOnce(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	browser, callbacks := site.Browser(), map[string]string{}
	for range 30 {
		get(t, browser, site.URL+auth.LoginPath)
	}
	assert.Len(t, browser.Request().Cookies(), 20, "abandoned sign-ins do not pile up")
	for _, next := range []string{"/one", "/two", "/three"} {
		callbacks[next] = toCallback(t, site, browser, next)
	}
	for next, callback := range callbacks {
		_, location := get(t, browser, callback)
		assert.Equal(t, next, location)
	}
	_, err := browser.Caller()
	require.NoError(t, err)
}

func TestStateWorksOnceInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	browser, other := site.Browser(), site.Browser()
	callback := toCallback(t, site, browser, "/")
	before := browser.Request()
	cookie := before.Cookies()[0]

	status, _ := get(t, other, callback)
	assert.Equal(t, http.StatusBadRequest, status, "no cookie")
	other.Jar.SetCookies(before.URL, []*http.Cookie{{Name: cookie.Name, Value: "guessed"}})
	status, _ = get(t, other, callback)
	assert.Equal(t, http.StatusBadRequest, status, "wrong cookie")

	status, _ = get(t, browser, callback)
	assert.Equal(t, http.StatusSeeOther, status)
	other.Jar.SetCookies(before.URL, before.Cookies())
	status, _ = get(t, other, callback)
	assert.Equal(t, http.StatusBadRequest, status, "used")

	late := toCallback(t, site, browser, "/")
	pgtest.Advance(t, site.DB, signin.Lifetime)
	status, _ = get(t, browser, late)
	assert.Equal(t, http.StatusBadRequest, status, "expired")
	assert.Equal(t, 1, site.Events(signin.SignedIn))
}

func TestSessionsEnd(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	browser := site.Browser()
	for name, end := range map[string]func(){
		"replaced": func() { require.NoError(t, browser.SignIn("dana")) },
		"expired":  func() { pgtest.Advance(t, site.DB, identity.SessionLifetime) },
		"signed out": func() {
			response, err := browser.PostForm(site.URL+auth.LogoutPath, nil)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, auth.SignedOutPath, response.Header.Get("Location"))
			assert.Empty(t, browser.Request().Cookies())
		},
	} {
		require.NoError(t, browser.SignIn("dana"))
		request := browser.Request()
		caller, err := site.Auth.Identify(request)
		require.NoError(t, err, name)
		assert.True(t, caller.Session)
		end()
		_, err = site.Auth.Identify(request)
		identitytest.RequireProblem(t, problem.Unauthenticated, err)
	}
	assert.Equal(t, 1, site.Events(signin.SignedOut))
}

func TestABearerNeverFallsBackToTheSession(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	browser := site.Browser()
	_, err := browser.Caller()
	identitytest.RequireProblem(t, problem.Unauthenticated, err)
	require.NoError(t, browser.SignIn("dana"))
	key, err := site.CreateKey(t.Context(), identity.CommandLine, credential.NewKey{Client: "gateway"})
	require.NoError(t, err)

	request := browser.Request()
	request.Header.Set("Authorization", "bearer  "+key.Secret)
	caller, err := site.Auth.Identify(request)
	require.NoError(t, err)
	assert.Equal(t, "gateway", caller.Actor().Name)
	request.Header.Set("Authorization", "Bearer wrong")
	_, err = site.Auth.Identify(request)
	identitytest.RequireProblem(t, problem.Unauthenticated, err)
}

func TestDiscoveryIsRetried(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t)
	site.Provider.SetBehaviour(idp.Behaviour{Down: true})
	require.ErrorContains(t, site.Browser().SignIn("dana"), "could not be reached")
	site.Provider.SetBehaviour(idp.Behaviour{})
	require.NoError(t, site.Browser().SignIn("dana"))
	assert.Equal(t, "openid email profile groups offline_access", site.Provider.LastAuthorizeQuery().Get("scope"))
}

func TestTheProvidersRefusalIsShown(t *testing.T) {
	t.Parallel()
	site := identitytest.Start(t, func(config *identitytest.Config) { config.OIDC.Scopes = []string{"unknown"} })
	require.ErrorContains(t, site.Browser().SignIn("dana"), "invalid_scope")
}

func TestCookiesUnderHTTPS(t *testing.T) {
	t.Parallel()
	e, recorder := echo.New(), httptest.NewRecorder()
	site := identitytest.Start(t)
	auth.New(site.Service, site.People, site.Credentials, "https://portal.example.com").Register(e)
	e.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, auth.LoginPath, nil))
	assert.Regexp(t, `^__Host-\w+=\w+; Path=/; Max-Age=900; HttpOnly; Secure; SameSite=Lax$`, recorder.Header().Get("Set-Cookie"))
}
