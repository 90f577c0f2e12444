package formstest

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/web/pages/submission"
)

var secretShown = regexp.MustCompile(`id="secret"[^>]*>([^<]+)`)

func secretIn(t *testing.T, reply portaltest.Reply) string {
	t.Helper()
	found := secretShown.FindStringSubmatch(reply.Want(http.StatusOK).Body)
	require.NotNil(t, found)
	return found[1]
}

func (b tab) reload() {
	b.AwaitLoad(func() { require.NoError(b.t, proto.PageReload{}.Call(b)) })
}

func TestEveryFormThatPostsHasAnID(t *testing.T) {
	t.Parallel()
	// Signing out twice is harmless, and the form that is sent again has the ID that it came with.
	exempt := regexp.MustCompile(`"/auth/logout"|\{ form\.Action \}`)
	forms := 0
	eachTemplate(t, func(name, source string) {
		for _, form := range regexp.MustCompile(`(?s)(<form\s[^>]*method="post"[^>]*>).*?</form>`).FindAllStringSubmatch(source, -1) {
			forms++
			assert.True(t, exempt.MatchString(form[1]) || strings.Contains(form[0], "FormID()"), "%s: %s", name, form[1])
		}
	})
	require.NotZero(t, forms)
}

func TestAReloadOrASecondClickShowsTheSameSecret(t *testing.T) {
	d := openDesk(t)
	b := d.browse("/profile", withScripts)
	create := func(field, text, button string) {
		b.Type(field, text)
		b.Follow(button)
		secret, events := b.Text("#secret"), d.Count("events")
		b.reload()
		require.Equal(t, secret, b.Text("#secret"))
		require.Equal(t, events, d.Count("events"))
	}
	create("#token-name", "Laptop", "button[value=create-token]")
	b.Visit(d.URL + "/admin/clients")
	create("#client", "shop", "button[value=create-key]")
	var shop string
	require.NoError(t, d.SQL.Pool().QueryRow(t.Context(), "SELECT id FROM clients WHERE name = 'shop'").Scan(&shop))
	b.Visit(d.URL + "/admin/clients/" + shop)
	create("#url", "https://127.0.0.1/hooks", "form:has(#url) button")

	keys := d.Count("client_keys")
	b.Click("button[popovertarget^=rotate]")
	slow, err := d.SQL.Pool().Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = slow.Rollback(t.Context()) }()
	_, err = slow.Exec(t.Context(), "LOCK client_keys IN EXCLUSIVE MODE")
	require.NoError(t, err)
	released := make(chan error, 1)
	again := []*proto.NetworkCookieParam{{Name: "again", Value: "yes", URL: d.URL}}
	go func() {
		assert.Eventually(t, func() bool { return d.Count("submissions WHERE effect = 'running'") > 0 }, time.Minute, 20*time.Millisecond)
		assert.NoError(t, b.Browser().SetCookies(again))
		// Only a repeat asks whether an earlier submission is overdue.
		const repeats = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND query LIKE 'SELECT effect%overdue%'"
		assert.Eventually(t, func() bool { return d.Count(repeats) > 0 }, 25*time.Second, 20*time.Millisecond)
		released <- slow.Rollback(t.Context())
	}()
	// A tab takes no commands while it waits for a page, so the second click comes from inside, when the cookie says so.
	const rotate = ":popover-open button[value^=rotate]"
	b.MustElement(rotate).MustEval(`() => {
		const watch = setInterval(() => {
			if (!document.cookie.includes('again=yes')) return;
			clearInterval(watch);
			this.click();
		}, 20);
	}`)
	b.Follow(rotate)
	require.NoError(t, <-released)
	gateway := d.Nobody()
	gateway.Bearer = b.Text("#secret")
	gateway.Open(refund)
	require.Equal(t, keys+1, d.Count("client_keys"))
}

func TestAFormActsOnceAcrossReplicasAndItsSecretIsSoonErased(t *testing.T) {
	d := openDesk(t)
	form := url.Values{"form_id": {"one"}, "do": {"create-token"}, "name": {"Laptop"}}
	replicas, replies := []portaltest.Caller{d.ada, d.ada.At(d.Replica().Address)}, make([]portaltest.Reply, 6)
	var clicks sync.WaitGroup
	for i := range replies {
		clicks.Go(func() { replies[i] = post(replicas[i%2], "/profile", form) })
	}
	clicks.Wait()
	secret := secretIn(t, replies[0])
	for _, reply := range replies {
		require.Equal(t, secret, secretIn(t, reply))
	}
	require.Equal(t, 1, d.Count("personal_tokens"))
	require.Equal(t, 1, d.Count(`submissions WHERE position('"Status"' IN answer) = 0 AND position($1::bytea IN answer) = 0`, []byte(secret)))
	require.NotEqual(t, secret, secretIn(t, post(d.lee, "/profile", form)), "an answer is for its own person")

	d.Advance(5 * time.Minute)
	late := post(d.ada, "/profile", form).Want(http.StatusOK).Body
	require.Contains(t, late, "This form was already sent")
	require.NotContains(t, late, secret)
	require.NoError(t, (&submission.Store{DB: d.SQL}).DeleteExpired(t.Context()))
	require.Zero(t, d.Count("submissions WHERE answer IS NOT NULL"))

	// A replica died while it had the form.
	d.exec("UPDATE submissions SET effect = 'running'")
	require.Contains(t, post(d.ada, "/profile", form).Want(http.StatusConflict).Body, "Check whether it took effect")
	require.Equal(t, 2, d.Count("personal_tokens"))

	form.Del("form_id")
	secretIn(t, post(d.ada, "/profile", form))
	require.Equal(t, 3, d.Count("personal_tokens"))
}

func TestARefusedFormMayBeSentAgain(t *testing.T) {
	d := openDesk(t)
	form := url.Values{"form_id": {"one"}, "do": {"create-key"}, "client": {"shop"}}
	post(d.lee, "/admin/clients", form).Want(http.StatusForbidden)
	secretIn(t, post(d.Person("lee", portaltest.AdminGroup), "/admin/clients", form))
}
