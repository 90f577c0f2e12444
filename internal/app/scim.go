package app

import (
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/web/scim"
)

// Whoever guesses the token can put anyone in any group.
const minSCIMTokenLength = 32

// SCIM lets a directory push people and groups.
type SCIM struct {
	SCIMToken string `name:"scim-token" env:"PORTAL_SCIM_TOKEN" secret:"" group:"Sign-in" help:"The bearer token that your directory sends to /scim/v2. Without one, SCIM is off."`
}

func (s *SCIM) check() error {
	if s.SCIMToken = strings.TrimSpace(s.SCIMToken); strings.ContainsFunc(s.SCIMToken, unicode.IsSpace) {
		return badSetting("PORTAL_SCIM_TOKEN", "give the token alone, without \"Bearer\" or any space")
	}
	if s.SCIMToken != "" && len(s.SCIMToken) < minSCIMTokenLength {
		return badSetting("PORTAL_SCIM_TOKEN", "it needs at least %d characters; `openssl rand -hex 32` makes a good one", minSCIMTokenLength)
	}
	return nil
}

func (a *App) assembleSCIM(settings Settings, e *echo.Echo) error {
	if settings.SCIMToken == "" {
		return nil
	}
	return scim.Register(e, scim.Config{URL: a.URL, Token: settings.SCIMToken, Directory: directory.New(a.DB.DB, a.People), Log: a.log})
}
