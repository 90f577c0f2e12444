package auth

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/identity/signin"
)

const (
	destinationPrefix = "countersign_next_"
	// A destination outlasts its sign-in, since taking too long is one way for that to fail.
	destinationLifetime = 24 * time.Hour
	maxDestinations     = 5
)

// Destination is the page that a sign-in should lead to after this request has failed.
func Destination(r *http.Request) string {
	switch {
	case r.URL.Path == LoginPath:
		return LocalPath(r.URL.Query().Get("next"))
	case r.URL.Path == signin.CallbackPath:
		cookie, err := r.Cookie(destinationPrefix + tagOf(r.URL.Query().Get("state")))
		if err != nil {
			return "/"
		}
		next, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // A damaged address is only a shorter one.
		return LocalPath(string(next))
	case strings.HasPrefix(r.URL.Path, "/api/"):
		// A download would leave the browser on the provider's page.
		return Referrer(r)
	default:
		return LocalPath(r.URL.RequestURI())
	}
}

// Referrer is the page that a request came from, or the inbox.
func Referrer(r *http.Request) string {
	from, err := url.Parse(r.Referer())
	if err != nil {
		return "/"
	}
	return LocalPath(from.RequestURI())
}

// rememberDestination keeps next in the browser, because a sign-in that fails has no record left in the database.
func (k cookies) rememberDestination(c echo.Context, state, next string) {
	if next == "/" {
		return
	}
	for _, tag := range surplus(c, destinationPrefix, maxDestinations) {
		k.setDestination(c, tag, "", -time.Second)
	}
	k.setDestination(c, tagOf(state), next, destinationLifetime)
}

func (k cookies) forgetDestination(c echo.Context, state string) {
	k.setDestination(c, tagOf(state), "", -time.Second)
}

func (k cookies) setDestination(c echo.Context, tag, next string, lifetime time.Duration) {
	c.SetCookie(&http.Cookie{
		Name: destinationPrefix + tag, Value: base64.RawURLEncoding.EncodeToString([]byte(next)), Path: "/auth/",
		MaxAge: int(lifetime.Seconds()), HttpOnly: true, Secure: k.secure, SameSite: http.SameSiteLaxMode,
	})
}
