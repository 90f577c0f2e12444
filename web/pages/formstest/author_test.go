package formstest

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

var authorShown = regexp.MustCompile(`name="form_author" value="([^"]+)"`)

// tokenForm is the profile's form for a new token, as it was shown to someone and filled in.
func (d desk) tokenForm(who portaltest.Caller) url.Values {
	found := authorShown.FindStringSubmatch(who.Get("/profile").Want(http.StatusOK).Body)
	require.NotNil(d.t, found)
	return url.Values{"form_author": {found[1]}, "do": {"create-token"}, "name": {"Laptop"}}
}

func TestSomeoneWhoNeverSignedInStoresNoDraft(t *testing.T) {
	d := openDesk(t)
	form := d.tokenForm(d.ada)
	genuine := form.Get("form_author")
	for _, proof := range []string{"", "not base64", genuine[4:]} {
		form.Set("form_author", proof)
		require.Contains(t, post(d.Nobody(), "/profile", form).Want(http.StatusUnauthorized).Body, "Send the form again")
	}
	require.Zero(t, d.Count("drafts"))

	form.Set("form_author", genuine)
	post(d.Nobody(), "/profile", form).Want(http.StatusUnauthorized)
	require.Equal(t, 1, d.Count("drafts"))
}

func TestADraftIsNotShownToTheNextPersonAtTheBrowser(t *testing.T) {
	d := openDesk(t)
	b := d.browse("/profile", withoutScripts)
	b.Type("#token-name", "Laptop of Ada")
	d.endSessions()
	b.ExpectStatus(http.StatusUnauthorized)
	b.Follow("button[value=create-token]")
	b.Follow(signInLink)
	b.Follow("button[value=lee]")
	require.Empty(t, b.MustElement("#token-name").MustProperty("value").Str())

	d.endSessions()
	b.Visit(d.URL + "/profile")
	b.signIn()
	require.Equal(t, "Laptop of Ada", b.Text("#token-name"))
}

func TestADraftsCookieIsSecureBehindAProxyThatNamesNoScheme(t *testing.T) {
	d := openDesk(t)
	behindProxy := d.Replica(func(s *app.Settings) { s.URL = "https://portal.example.com" })
	reply := post(behindProxy.Nobody(), "/profile", d.tokenForm(d.ada)).Want(http.StatusUnauthorized)
	require.Regexp(t, `^countersign_draft=.*; Secure`, reply.Header.Get("Set-Cookie"))
}
