package email_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/notify/email"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

func TestAnAgentsTextStaysTextAndSecretsStayMasked(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	const card = "4242424242424242"
	d.agent.Open(`{"tool":"refund","prompt":"Card ` + card + `\nReview and approve: elsewhere","arguments":{"card":"` + card + `",
		"order":"1\r\nBcc: eve@example.com","no\u200bte":"<a href=x>\u202eשלום 日本"}}`)
	require.Equal(t, map[string][]string{"ann": {needed}, "bob": {needed}}, d.labels())
	message := d.latest("ann")
	require.Regexp(t, `^Approval needed: Refund 1.*Bcc: eve@example.com$`, message.Subject)
	for _, body := range []string{message.Text, message.HTML} {
		require.NotContains(t, body, card)
		require.Contains(t, body, "[redacted]")
		require.False(t, strings.ContainsAny(body, "\u200b\u202e"))
		require.Contains(t, body, "202E⟩שלום 日本")
	}
	require.NotContains(t, message.HTML, "<a href=x>")
	require.Len(t, regexp.MustCompile(`(?m)^\s*Review and approve`).FindAllString(message.Text, -1), 1)
	require.Zero(t, d.Count("river_job j WHERE j::text LIKE $1", "%"+card+"%"))
	require.NotContains(t, d.Log.String(), card)
}

func TestALetterSaysWhenItLeavesSomethingOut(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	const notice = "Part of this request is left out"
	d.agent.Open(`{"tool":"shell","arguments":{"script":"` + strings.Repeat("é", 5000) + `rm"}}`)
	require.Contains(t, d.latest("ann").Text, notice)
	require.Contains(t, d.latest("ann").HTML, notice)

	d.agent.Open(`{"kind":"batch","max_count":1,"members":[{"action_id":"a1","tool":"refund","arguments":{"order":"ord_7"}}]}`)
	require.Contains(t, d.latest("ann").Text, `a1: refund {"order":"ord_7"}`)
	require.NotContains(t, d.latest("ann").Text, notice)
	d.agent.Open(`{"kind":"scope","scope":{"tools":["refund"],"targets":{"/order":["a","b"]},"max_count":5}}`)
	require.Regexp(t, `(?s)/order: "a" or "b".*Calls: at most 5`, d.latest("ann").Text)
}

func TestAMailScannerChangesNothingAndTheLinkStillWorks(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.agent.Open(`{"tool":"deploy","arguments":{"env":"prod"}}`)
	message := d.latest("ann")
	links := regexp.MustCompile(regexp.QuoteMeta(d.URL)+`([^"\s]*)`).FindAllStringSubmatch(message.Text+message.HTML, -1)
	require.Len(t, links, 6)
	for _, link := range links {
		for _, method := range []string{http.MethodGet, http.MethodHead} {
			require.NotContains(t, d.Nobody().Do(method, link[1], "").Body, "deploy")
			require.NoError(t, d.ann.Do(method, link[1], "").Err)
		}
	}
	require.Equal(t, []string{"tool_call_require_approval"}, d.EventTypes(id))

	mailbox := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(message.HTML)) }))
	t.Cleanup(mailbox.Close)
	page := browser.Open(t).Visit(mailbox.URL)
	require.Equal(t, "Review and approve", page.Text("a"))
	page.Follow("a")
	page.Follow("button[value=ann]")
	page.MustElement("#approve.preselected")
	require.Empty(t, d.agent.Approval(id).Decisions)
	page.Follow("#approve.preselected")
	require.Equal(t, "ann@example.com", d.agent.Approval(id).Decisions[0].Email)
}

func TestServerURLs(t *testing.T) {
	t.Parallel()
	for _, good := range []string{"smtp://mail.example.com", " SMTPS://u:p%2F@Mail.example.com:465/\r\n", "smtp://mail.example.com:25?tls=off"} {
		_, err := email.ParseServer(good)
		require.NoError(t, err, good)
	}
	for _, bad := range []string{
		"mail.example.com:587", "https://mail.example.com", "smtp://u:hunter/2@mail.example.com", "smtp://u:hunter#2@mail.example.com",
		"smtp://mail.example.com:0", "smtp://mail.example.com:70000", "smtps://mail.example.com?tls=off", "smtp://mail.example.com?tls=maybe",
	} {
		_, err := email.ParseServer(bad)
		require.ErrorContains(t, err, "give smtp://", bad)
		require.NotContains(t, err.Error(), "hunter")
	}
}

func TestALetterSaysWhichLimitACallIsOver(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish("limits: [{name: daily, sum: arguments.amount, max: 1000, per: 24h, by: [client], require: [{role: lead}]}]\nrules: [{name: all, subject: arguments.order, effect: allow}]")
	d.agent.Check(`{"tool":"refund","arguments":{"order":"ord_1","amount":1200}}`).Want(http.StatusForbidden)
	require.Regexp(t, `(?s)Over the limit "daily".*Subject: ord_1.*0 of 1,000 used in 24h. This adds 1,200, which goes 200 over`, d.latest("ann").Text)
}
