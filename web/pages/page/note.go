package page

import (
	"encoding/base64"
	"net/http"

	"github.com/labstack/echo/v4"
)

// notes are texts left in the browser. Unlike the address, no link can plant one.
type notes struct{ secure bool }

func (s *Site) notes() notes { return notes{secure: s.SignIn.SecureCookies()} }

// set leaves a note for the next visit to path.
func (n notes) set(c echo.Context, name, path, text string, seconds int) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: base64.RawURLEncoding.EncodeToString([]byte(text)), Path: path, MaxAge: seconds,
		HttpOnly: true, Secure: n.secure, SameSite: http.SameSiteLaxMode,
	})
}

func (n notes) read(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	text, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // A damaged note is only a shorter one.
	return string(text)
}

// take returns a note once.
func (n notes) take(c echo.Context, name string) string {
	text := n.read(c, name)
	if text != "" {
		n.set(c, name, c.Request().URL.EscapedPath(), "", -1)
	}
	return text
}
