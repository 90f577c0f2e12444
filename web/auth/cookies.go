package auth

import (
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	sessionCookie = "countersign_session"
	signInPrefix  = "countersign_signin_"
	// maxSignIns keeps a browser that starts many sign-ins and finishes none from outgrowing a proxy's header limit.
	maxSignIns = 20
)

// signInCookie gives each sign-in a cookie of its own, so that tabs do not overwrite one another's.
func signInCookie(state string) string { return signInPrefix + tagOf(state) }

func tagOf(state string) string { return hex.EncodeToString(secret.Hash(state)[:8]) }

type cookies struct{ secure bool }

// fullName has browsers refuse a cookie of this name from a sibling domain, or over plain HTTP.
func (k cookies) fullName(name string) string {
	if k.secure {
		return "__Host-" + name
	}
	return name
}

func (k cookies) read(r *http.Request, name string) string {
	cookie, err := r.Cookie(k.fullName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (k cookies) set(c echo.Context, name, value string, lifetime time.Duration) {
	c.SetCookie(&http.Cookie{
		Name: k.fullName(name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: k.secure, SameSite: http.SameSiteLaxMode,
	})
}

func (k cookies) clear(c echo.Context, name string) { k.set(c, name, "", -time.Second) }

// dropOldSignIns makes room for one more.
func (k cookies) dropOldSignIns(c echo.Context) {
	for _, tag := range surplus(c, k.fullName(signInPrefix), maxSignIns) {
		k.clear(c, signInPrefix+tag)
	}
}

// surplus lists the tags of the cookies with this prefix that must go to make room for one more. Browsers send the oldest first.
func surplus(c echo.Context, prefix string, most int) []string {
	var tags []string
	for _, cookie := range c.Cookies() {
		if tag, ok := strings.CutPrefix(cookie.Name, prefix); ok {
			tags = append(tags, tag)
		}
	}
	return tags[:max(0, len(tags)-most+1)]
}
