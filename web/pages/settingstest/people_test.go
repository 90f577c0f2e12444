package settingstest

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

func TestPeopleAreSearchedAndPagedByName(t *testing.T) {
	o := openOffice(t)
	o.exec(`INSERT INTO people (issuer, subject, name, email) SELECT 'x', n, 'Namesake', n || '@50%.example' FROM generate_series(1, 60) n`)
	o.Approver("zoe", "finance")
	admin := o.api(o.Admin)
	first, err := admin.People(t.Context(), client.PeopleFilter{})
	require.NoError(t, err)
	require.Len(t, first.Items, identity.PeoplePageSize)
	require.Equal(t, "Ada", first.Items[0].Name)
	require.True(t, first.Items[0].Admin)
	second, err := admin.People(t.Context(), client.PeopleFilter{Cursor: *first.NextCursor})
	require.NoError(t, err)
	require.Nil(t, second.NextCursor)
	require.Len(t, second.Items, 12)
	require.NotContains(t, first.Items, second.Items[0])
	require.Equal(t, []client.HeldRole{{Role: "finance", Source: "group:finance"}}, second.Items[11].Roles)

	require.Contains(t, o.text(read(o.ada, "/admin/people?q=+ZOE+"), "people"), "Zoe zoe@example.com finance")
	require.Contains(t, o.text(read(o.ada, "/admin/people?q=z%25e"), "people"), "Nobody matches")
	require.Contains(t, read(o.ada, "/admin/people?q=50%25").Body, `href="/admin/people?q=50%25&amp;cursor=`)
	for _, query := range []string{"cursor=3", "suspended=perhaps", "q=%00", "q=%ff"} {
		o.Admin.Get("/api/v1/people?"+query).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	}
}

func TestSomeoneWhomOnlyTheDirectoryKnowsCanBeOffboarded(t *testing.T) {
	token := strings.Repeat("s", 32)
	o := openOffice(t, func(s *app.Settings) { s.SCIMToken = token })
	o.bearer(token).Post("/scim/v2/Users", `{"schemas":["urn:ietf:params:scim:schemas:core:2.0:User"],"userName":"kim@example.com",
		"emails":[{"value":"kim@example.com","primary":true}],"active":true}`).Want(http.StatusCreated)
	found, err := o.api(o.Admin).People(t.Context(), client.PeopleFilter{Search: "kim@"})
	require.NoError(t, err)
	require.Len(t, found.Items, 1)
	page := change(o.ada, "/admin/people/"+found.Items[0].ID, "offboard")
	require.Contains(t, o.text(page, "provider"), "over SCIM. Last sign-in Never")
	require.Equal(t, 1, o.Count("people WHERE email = 'kim@example.com' AND suspended_at IS NOT NULL"))
}

func TestMeNamesAKeyOrAPerson(t *testing.T) {
	o := openOffice(t)
	key, err := o.api(o.Key(credential.NewKey{Client: "laptop", OnBehalfOf: "lee@example.com"})).Me(t.Context())
	require.NoError(t, err)
	laptop := o.clientNamed("laptop")
	require.Equal(t, client.Me{Key: &client.CallerKey{ID: laptop.Keys[0].ID, ClientID: laptop.ID, Client: "laptop", OnBehalfOf: "lee@example.com", DefaultProfile: "laptop"}}, key)

	me, err := o.api(o.ada.WithToken()).Me(t.Context())
	require.NoError(t, err)
	require.True(t, me.Admin)
	require.Contains(t, string(me.Person.Claims), `"email":"ada@example.com"`)
	seen, err := o.api(o.Admin).Person(t.Context(), me.Person.ID)
	require.NoError(t, err)
	require.Equal(t, *me.Person, seen)
}

func TestTheProfileSaysWhereRolesComeFromAndKeepsUpWithTheProvider(t *testing.T) {
	o := openOffice(t)
	sam := o.Approver("sam", "finance", "legal")
	o.Admin.Post("/api/v1/role-mappings", `{"role":"owner","email":"SAM@example.com"}`).Want(http.StatusCreated)
	page := read(sam, "/profile")
	require.Contains(t, o.text(page, "roles"), "finance From the group finance legal From the group legal owner Given to sam@example.com")
	require.Contains(t, o.text(page, "claims"), `sub " sam "`)
	require.NotContains(t, page.Body, `id="slack"`)

	o.Provider.SetGroups("sam", "legal")
	o.Advance(6 * time.Minute)
	require.NotContains(t, o.text(read(sam, "/profile"), "roles"), "finance")
	o.Provider.RevokeRefreshTokens("sam")
	o.Advance(6 * time.Minute)
	page = read(sam, "/profile")
	require.Contains(t, o.text(page, "roles"), "legal To be confirmed")
	require.Contains(t, o.text(page, "stale"), "Sign in again")
	require.Contains(t, o.text(read(o.Person("lee"), "/profile"), "roles"), "You hold no role")
}

func TestAPersonKeepsTheirOwnTokens(t *testing.T) {
	o := openOffice(t)
	sam := o.Person("sam")
	require.Contains(t, send(sam, "/profile", "create-token", "name", " ").Want(http.StatusUnprocessableEntity).Body, "name is missing")
	token := o.bearer(o.text(send(sam, "/profile", "create-token", "name", "<b>laptop</b>").Want(http.StatusOK), "secret"))
	tokens, err := o.api(token).Tokens(t.Context())
	require.NoError(t, err)
	page := read(sam, "/profile")
	require.Contains(t, o.text(page, "tokens"), "<b>laptop</b> "+tokens[0].Prefix)
	require.NotContains(t, page.Body, token.Bearer)

	send(o.ada, "/profile", "revoke-token", "target", tokens[0].ID).Want(http.StatusNotFound)
	require.Contains(t, o.text(change(sam, "/profile", "revoke-token", "target", tokens[0].ID), "tokens"), "You have none")
	token.Get("/api/v1/me").Want(http.StatusUnauthorized)
}

func TestAPersonTurnsSlackOffUnlinksAndIsMatchedAgain(t *testing.T) {
	o := openOffice(t, withSlack(t, "sam"))
	sam := o.Person("sam")
	change(sam, "/profile", "choose")
	chosen, err := o.api(sam).NotificationChoices(t.Context())
	require.NoError(t, err)
	require.Equal(t, client.NotificationChoices{Email: true}, chosen, "the form had no box for email")
	require.Contains(t, change(sam, "/profile", "choose", "direct_messages", "yes").Body, `value="yes" checked`)

	o.linkSlack(sam)
	require.NoError(t, o.api(sam).MatchSlackByEmail(t.Context(), "me"))
	require.Contains(t, o.text(read(sam, "/profile"), "slack"), "Matched by email")
	require.Contains(t, o.text(change(sam, "/profile", "unlink-slack"), "slack"), "Unlinked")
	require.Contains(t, o.text(send(sam, "/profile", "send-test"), "tested"), "not sent")
	change(o.ada, "/admin/people/"+o.idOf(sam), "match-by-email-slack")
	o.linkSlack(sam)
}
