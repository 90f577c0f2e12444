// Package identitytest runs the sign-in routes, and nothing else of the portal, on a real database and provider.
package identitytest

import (
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/web/auth"
)

// SecretKey is the key that a Site starts with.
var SecretKey = strings.Repeat("k", 32)

// Dana is the one person whom the provider knows at first.
func Dana() idp.Person {
	return idp.Person{Subject: "dana", Name: "Dana Reyes", Email: "Dana@Example.com", Groups: []string{"support"}}
}

// Config is the settings that a test can change.
type Config struct {
	OIDC   provider.Config
	Admins []string
}

// Site answers the sign-in routes, and any other GET with an empty page.
type Site struct {
	*identity.People
	*credential.Credentials
	Service  *signin.Service
	URL      string
	DB       *database.DB
	Provider *idp.Provider
	Auth     *auth.Handler

	t      *testing.T
	config Config
}

// Start runs a site until the test ends.
func Start(t *testing.T, configure ...func(*Config)) *Site {
	t.Helper()
	fake, err := idp.Start(Dana())
	require.NoError(t, err)
	t.Cleanup(fake.Close)

	e := echo.New()
	e.HTTPErrorHandler = func(err error, c echo.Context) {
		shown, _ := problem.From(err)
		_ = c.String(shown.Code.Status(), err.Error())
	}
	e.GET("/*", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	server := httptest.NewUnstartedServer(e)
	s := &Site{URL: "http://" + server.Listener.Addr().String(), DB: pgtest.Open(t), Provider: fake, t: t}
	s.config = Config{
		OIDC: provider.Config{Issuer: fake.Issuer(), ClientID: idp.ClientID, ClientSecret: idp.ClientSecret},
	}
	for _, change := range configure {
		change(&s.config)
	}
	fake.AllowRedirect(s.URL + signin.CallbackPath)
	s.People, s.Service = s.replica(SecretKey)
	s.Credentials = credential.New(s.DB, &audit.Log{}, s.People)
	s.Auth = auth.New(s.Service, s.People, s.Credentials, s.URL)
	s.Auth.Register(e)
	server.Start()
	t.Cleanup(server.Close)
	return s
}

// Replica is the people of another portal that shares only the database.
func (s *Site) Replica(secretKey string, old ...string) *identity.People {
	people, _ := s.replica(secretKey, old...)
	return people
}

func (s *Site) replica(secretKey string, old ...string) (*identity.People, *signin.Service) {
	keys, err := secret.NewKeyring(secretKey, old...)
	require.NoError(s.t, err)
	people := identity.NewPeople(s.DB, &audit.Log{}, identity.Config{Admins: s.config.Admins})
	service := signin.New(s.DB, people, keys, signin.Config{URL: s.URL, OIDC: s.config.OIDC, Log: slog.New(slog.NewTextHandler(s.t.Output(), nil))})
	s.t.Cleanup(service.Close)
	return people, service
}

// Browser keeps cookies, and follows no redirect except while signing in.
type Browser struct {
	*http.Client
	site *Site
}

// Browser starts with no cookies.
func (s *Site) Browser() Browser {
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return Browser{Client: &http.Client{Jar: jar, CheckRedirect: stay}, site: s}
}

// SignIn goes through the whole flow.
func (b Browser) SignIn(subject string) error {
	return idp.SignIn(b.site.t.Context(), b.Client, b.site.URL+auth.LoginPath, subject)
}

// Request carries the cookies that the browser holds now.
func (b Browser) Request() *http.Request {
	request := httptest.NewRequestWithContext(b.site.t.Context(), http.MethodGet, b.site.URL, nil)
	for _, cookie := range b.Jar.Cookies(request.URL) {
		request.AddCookie(cookie)
	}
	return request
}

// Caller is who the site takes this browser for.
func (b Browser) Caller() (identity.Caller, error) { return b.site.Auth.Identify(b.Request()) }

// SignIn signs subject in, in a new browser.
func (s *Site) SignIn(subject string) identity.Caller {
	s.t.Helper()
	browser := s.Browser()
	require.NoError(s.t, browser.SignIn(subject))
	caller, err := browser.Caller()
	require.NoError(s.t, err)
	return caller
}

// Map adds a role mapping.
func (s *Site) Map(mapping identity.Mapping) identity.Mapping {
	s.t.Helper()
	added, err := s.AddMapping(s.t.Context(), identity.CommandLine, mapping)
	require.NoError(s.t, err)
	return added
}

// Count runs SELECT count(*) FROM from.
func (s *Site) Count(from string) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.DB.Pool().QueryRow(s.t.Context(), "SELECT count(*) FROM "+from).Scan(&count))
	return count
}

// Events counts the audit events of one type.
func (s *Site) Events(kind audit.Type) int {
	s.t.Helper()
	return s.Count("events WHERE type = '" + string(kind) + "'")
}

// RequireProblem fails the test unless err is a problem with this code.
func RequireProblem(t *testing.T, code problem.Code, err error) {
	t.Helper()
	require.Truef(t, problem.Is(err, code), "want %s, got %v", code, err)
}
