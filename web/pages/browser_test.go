package pages_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
)

// tab is Sam's browser.
type tab struct {
	*browser.Page
	d desk
}

func (d desk) browse(path string) tab {
	d.t.Helper()
	b := tab{browser.Open(d.t), d}
	b.Visit(d.URL + path)
	b.signIn()
	return b
}

func (b tab) signIn() { b.Follow(`button[value=sam]`) }

func (b tab) press(keys ...input.Key) { require.NoError(b.d.t, b.Keyboard.Type(keys...)) }

func (b tab) pressToLoad(keys ...input.Key) { b.AwaitLoad(func() { b.press(keys...) }) }

func (b tab) focused() string {
	return b.MustEval(`() => document.activeElement.id || document.activeElement.textContent`).Str()
}

func TestAnApproversDayByKeyboardAlone(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	first, second := d.agent.Open(refund("ord_4471", 0)), d.agent.Open(refund("ord_2", 0))
	long := d.agent.Open(`{"tool":"run_script","arguments":{"script":"` + strings.Repeat(`echo ok\n`, 150) + `rm -rf /"}}`)
	b := tab{browser.Open(t), d}
	b.Visit(d.URL)
	b.pressToLoad(input.Tab, input.Enter)

	b.press('j', 'j', 'k')
	require.Equal(t, "Refund £45.00 on ord_4471", b.focused())
	b.pressToLoad('o')
	b.pressToLoad('j')
	require.Equal(t, "Refund £45.00 on ord_2", b.Text("h1"))
	b.pressToLoad('k')
	b.press('a', 'a')
	require.Empty(t, d.agent.Approval(first).Decisions, "a letter alone decides nothing")
	b.pressToLoad(input.Enter)
	d.agent.Check(refund("ord_4471", 0)).Released()
	d.agent.Consume(refund("ord_4471", 0)).Refused(client.CodeAlreadyConsumed)

	require.Contains(t, b.Text("#decided"), "You approved Refund £45.00 on ord_4471")
	b.pressToLoad('j')
	b.press('d', 'b', 'a', 'd', input.Tab)
	b.pressToLoad(input.Enter)
	require.Equal(t, "bad", d.agent.Approval(second).Decisions[0].Reason)
	require.Equal(t, client.StatusDenied, d.agent.Approval(second).Status)

	b.pressToLoad('j')
	// Jumping to the end does not count as having been shown the middle.
	b.MustEval(`() => scrollTo(0, document.body.scrollHeight)`)
	presses := 0
	for ; b.focused() != "approve" && presses < 20; presses++ {
		b.press('a')
	}
	require.Greater(t, presses, 3)
	b.pressToLoad(input.Enter)
	require.Equal(t, client.StatusGranted, d.agent.Approval(long).Status)
	b.pressToLoad('u')
	require.Contains(t, b.Text("#requests"), "Nothing is waiting for you")

	b.press('?', input.Tab, input.Space, input.Escape)
	b.Visit(d.URL + "/history")
	b.press('j', '/')
	require.True(t, b.MustEval(`() => document.activeElement === document.body`).Bool(), "the shortcuts stay off")
}

func TestAnApproversDayWithoutJavaScript(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	first, second := d.agent.Open(refund("ord_4471", 0)), d.agent.Open(refund("ord_2", 0))
	b := tab{browser.Open(t), d}
	b.DisableJavaScript()
	b.Visit(d.URL + path(first))
	b.signIn()
	b.Follow("#approve")
	require.Equal(t, client.StatusGranted, d.agent.Approval(first).Status)

	b.Follow("#next")
	b.Click(`[value="Already done"]`)
	b.Type("#reason", "Refunded in the shop; “twice”")
	_, err := d.SQL.Pool().Exec(t.Context(), "DELETE FROM sessions")
	require.NoError(t, err)
	b.ExpectStatus(http.StatusUnauthorized)
	b.Follow("#deny")
	require.Equal(t, "Your session has ended", b.Text("h1"))
	b.Follow("main .button")
	b.signIn()
	b.Follow("#deny")
	require.Equal(t, "Already done. Refunded in the shop; “twice”", d.agent.Approval(second).Decisions[0].Reason)

	b.Follow(`[href="/history"]`)
	b.Type("#search", "ord_4471")
	b.Follow(".filters button")
	b.Follow(".row a")
	b.Click("details[id^=cancel] summary")
	b.Follow("details[open] button")
	require.Equal(t, "sam@example.com canceled this request.", b.Text("#standing"))
	b.Follow(".account button")
	require.Equal(t, "You are signed out", b.Text("h1"))
}

func TestOpenPagesKeepUpWithoutMovingWhatIsInUse(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	lee := d.Person("lee", "support_lead")
	taken := d.agent.Open(refund("ord_1", 0))
	held := d.agent.Open(payout)
	b := d.browse("/")
	require.NoError(t, b.Mouse.MoveTo(proto.Point{X: 1, Y: 1}))
	b.press('j', 'j')
	position := func() float64 { return b.MustEval(`() => document.activeElement.getBoundingClientRect().top`).Num() }
	before := position()
	lee.Approve(taken)
	urgent := d.agent.Open(`{"tool":"urgent","ttl_seconds":600}`)
	b.MustElement(".row:last-child#request-" + urgent)
	b.MustElement(".row.gone#request-" + taken)
	require.Equal(t, "send_payout", b.focused())
	require.Equal(t, before, position())
	b.press('/')
	b.MustElement(".row:first-child#request-" + urgent)
	require.Len(t, b.MustElements(".row"), 2)
	require.Regexp(t, `^\d+m \d\ds left$`, b.Text(".row time"))

	b.Visit(d.URL + path(held))
	// An aborted poll is no error, and the next one still goes out.
	b.MustEval(`() => new Promise(aborted => document.addEventListener('htmx:beforeSend', ({ detail }) =>
		queueMicrotask(() => aborted(detail.xhr.abort())), { once: true }))`)
	b.press('d', 'h', 'm')
	lee.Approve(held)
	b.MustElement("#approvers .badge")
	b.press('m')
	require.Equal(t, "hmm", b.Text("#reason"), "the reason and the focus outlast an update")
	d.Approver("fay", "finance").Decide(held, client.Deny, "Unknown payee").Want(http.StatusOK)
	require.Equal(t, "fay@example.com denied this call: Unknown payee.", b.Text("#standing"))
	require.False(t, b.MustHas("#approve"))

	d.Advance(90 * 24 * time.Hour)
	require.Contains(t, b.Text("#session .notice"), "Your session has ended")
}

func TestThePageShowsExactlyWhatWouldRun(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	const (
		scripts = "مرحبا שלום 你好 👩\u200d👩\u200d👧 ❤️"
		markup  = "<img src=x onerror=alert(1)><b>bold</b>"
	)
	long := strings.Repeat("x", 5000) + " && rm -rf /"
	id := d.agent.Open(`{"tool":"pay\u202e\u200b\udb40\udd00","prompt":"ok\u202e\u200b\udb40\udd00 ` + markup + scripts + `","arguments":{
		"id":9007199254740993,"long":"` + long + `","number":100,"string":"100","scripts":"` + scripts + `","markup":"` + markup + `",
		"key\u202e\u200b\udb40\udd00":"value\u202e\u200b\udb40\udd00"}}`)
	b := d.browse(path(id))
	b.Viewport(375, 700)

	const escapes = "⟨U+202E⟩⟨U+200B⟩⟨U+E0100⟩"
	shown := map[string]string{}
	for _, row := range b.MustElements("#call .fields > div") {
		shown[row.MustElement("dt").MustText()] = row.MustElement("dd").MustText()
	}
	require.Equal(t, map[string]string{
		"id": "9007199254740993", "long": `"` + long + `"`, "number": "100", "string": `"100"`, "scripts": `"` + scripts + `"`,
		"markup": `"` + markup + `"`, "key" + escapes: `"value` + escapes + `"`,
	}, shown)
	require.Equal(t, "pay"+escapes, b.Text("#call h2"))
	require.Equal(t, "ok"+escapes+" "+markup+scripts, b.Text("#claims blockquote"))
	require.NotRegexp(t, "[\u202e\u200b\U000e0100]", b.MustHTML())
	require.False(t, b.MustHas("main img, main b"))
	require.True(t, b.Fits(), "nothing is cut off or off to the side")

	b.Visit(d.URL + path(d.agent.Open(payout)))
	require.Contains(t, b.Text("#call"), "[redacted]")
	require.NotContains(t, b.MustHTML(), cardNumber)
	require.NotContains(t, d.sam.Get("/").Body, cardNumber)
}
