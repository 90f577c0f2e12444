// Package auth signs people in and out, and says who a request comes from.
package auth

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// The paths that pages link to. Another package renders SignedOutPath.
const (
	LoginPath     = "/auth/login"
	LogoutPath    = "/auth/logout"
	SignedOutPath = "/auth/signed-out"
)

const (
	maxNextBytes = 2048
	// A database that has stopped answering must become a 503, not a caller left hanging.
	identifyTimeout = 10 * time.Second
)

// Handler serves the sign-in routes. Its errors are for the server's error handler to render.
type Handler struct {
	signIn      *signin.Service
	people      *identity.People
	credentials *credential.Credentials
	cookies     cookies
}

// New marks cookies Secure if publicURL is https.
func New(signIn *signin.Service, people *identity.People, credentials *credential.Credentials, publicURL string) *Handler {
	secure := strings.HasPrefix(strings.ToLower(publicURL), "https:")
	return &Handler{signIn: signIn, people: people, credentials: credentials, cookies: cookies{secure: secure}}
}

// SecureCookies reports whether every cookie of the portal must be marked Secure.
func (h *Handler) SecureCookies() bool { return h.cookies.secure }

// Register adds the routes. The server must refuse cross-origin writes.
func (h *Handler) Register(e *echo.Echo) {
	e.GET(LoginPath, h.login)
	e.GET(signin.CallbackPath, h.callback)
	e.POST(LogoutPath, h.logout)
	e.POST(BackChannelLogoutPath, h.backChannelLogout)
}

// Identify says who a request comes from. It refuses a key with scopes, unless one of them is among those admitted.
func (h *Handler) Identify(r *http.Request, admitted ...identity.Scope) (identity.Caller, error) {
	caller, err := h.authenticate(r)
	if err != nil {
		return identity.Caller{}, err
	}
	if err := caller.RequireWithinScopes(admitted...); err != nil {
		return identity.Caller{}, err
	}
	return caller, nil
}

// RequireScope refuses a request that has neither an admin key nor a key with this scope.
func (h *Handler) RequireScope(r *http.Request, scope identity.Scope) error {
	caller, err := h.authenticate(r)
	if problem.Is(err, problem.Unauthenticated) {
		return problem.New(problem.Unauthenticated, "Send a working admin key, or a key with the scope %s, as Authorization: Bearer.", scope)
	} else if err != nil {
		return err
	}
	return caller.RequireScope(scope)
}

// authenticate goes by the Authorization header if it names a bearer, and otherwise by the session cookie.
func (h *Handler) authenticate(r *http.Request) (identity.Caller, error) {
	ctx, cancel := context.WithTimeout(r.Context(), identifyTimeout)
	defer cancel()
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if strings.EqualFold(scheme, "Bearer") {
		// Refused unread, so that the public side cannot even tell whether a key is good.
		if token = strings.TrimSpace(token); IsPublic(ctx) && credential.IsClientKey(token) {
			return identity.Caller{}, errKeyInPublic
		}
		return h.credentials.AuthenticateBearer(ctx, token)
	}
	if session := h.cookies.read(r, sessionCookie); session != "" {
		return h.people.AuthenticateSession(ctx, session)
	}
	return identity.Caller{}, problem.New(problem.Unauthenticated,
		"Sign in, or send a client key or personal token as Authorization: Bearer.")
}

// LoginURL is the local address that signs someone in and then takes them to next.
func LoginURL(next string) string {
	return LoginPath + "?" + url.Values{"next": {LocalPath(next)}}.Encode()
}

// FreshLoginURL is LoginURL for someone whom the provider must check again.
func FreshLoginURL(next string) string { return LoginURL(next) + "&fresh=1" }

func (h *Handler) login(c echo.Context) error {
	begin := h.signIn.Begin
	if c.QueryParams().Has("fresh") {
		begin = h.signIn.BeginFresh
	}
	start, err := begin(c.Request().Context(), Destination(c.Request()))
	if err != nil {
		return err
	}
	return h.sendToProvider(c, start)
}

func (h *Handler) sendToProvider(c echo.Context, start signin.Start) error {
	h.cookies.dropOldSignIns(c)
	h.cookies.set(c, signInCookie(start.State), start.Verifier, signin.Lifetime)
	h.cookies.rememberDestination(c, start.State, Destination(c.Request()))
	return c.Redirect(http.StatusFound, start.URL)
}

func (h *Handler) callback(c echo.Context) error {
	returned := signin.Return{
		State: c.QueryParam("state"), Code: c.QueryParam("code"), Session: h.cookies.read(c.Request(), sessionCookie),
	}
	// Checked first, so that a link made by someone else cannot put its words on our page.
	if returned.Verifier = h.cookies.read(c.Request(), signInCookie(returned.State)); returned.Verifier == "" {
		return signin.ErrLapsed
	}
	h.cookies.clear(c, signInCookie(returned.State))
	if refusal := c.QueryParam("error"); refusal != "" {
		return problem.New(problem.Forbidden, "The sign-in provider did not let you in. It said: %.300q",
			strings.TrimSpace(refusal+" "+c.QueryParam("error_description")))
	}
	signIn, err := h.signIn.Finish(c.Request().Context(), returned)
	if err != nil {
		return err
	}
	if signIn.Again != nil {
		return h.sendToProvider(c, *signIn.Again)
	}
	h.cookies.set(c, sessionCookie, signIn.Session, identity.SessionLifetime)
	if signIn.GroupsWithheld {
		return problem.New(problem.Forbidden, "You are signed in, but without any role that comes from a group. %s",
			signin.GroupsWithheldAdvice)
	}
	h.cookies.forgetDestination(c, returned.State)
	return c.Redirect(http.StatusSeeOther, signIn.Next)
}

func (h *Handler) logout(c echo.Context) error {
	if err := h.signIn.SignOut(c.Request().Context(), h.cookies.read(c.Request(), sessionCookie)); err != nil {
		return err
	}
	h.cookies.clear(c, sessionCookie)
	return c.Redirect(http.StatusSeeOther, SignedOutPath)
}

// LocalPath returns next if every browser would take it for a path on this site, and otherwise the inbox.
// Browsers read a backslash as a slash, and skip tabs and line ends.
func LocalPath(next string) string {
	ambiguous := func(char rune) bool { return char == '\\' || char == utf8.RuneError || unicode.IsControl(char) }
	if len(next) > maxNextBytes || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") ||
		strings.HasPrefix(next, "/auth/") || strings.ContainsFunc(next, ambiguous) {
		return "/"
	}
	return next
}
