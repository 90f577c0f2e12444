package admintest

import (
	"net/http"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

// tab is Ada's browser.
type tab struct {
	*browser.Page
	d desk
}

func (d desk) browse(path string) tab {
	d.t.Helper()
	b := tab{browser.Open(d.t), d}
	b.Visit(d.URL + path)
	b.followByKeyboard(`button[value=ada]`)
	return b
}

// reach presses Tab until the focus is on what the selector names.
func (b tab) reach(selector string) {
	b.d.t.Helper()
	for presses := 0; !b.MustEval(`wanted => document.activeElement.matches(wanted)`, selector).Bool(); presses++ {
		require.Less(b.d.t, presses, 100, "the keyboard cannot reach %s", selector)
		b.press(input.Tab)
	}
}

func (b tab) press(key input.Key) { require.NoError(b.d.t, b.Keyboard.Type(key)) }

func (b tab) enter() { b.AwaitLoad(func() { b.press(input.Enter) }) }

func (b tab) followByKeyboard(selector string) {
	b.d.t.Helper()
	b.reach(selector)
	b.enter()
}

func (b tab) fill(selector, text string) {
	b.d.t.Helper()
	b.reach(selector)
	require.NoError(b.d.t, b.InsertText(text))
}

func TestAnAdminsFirstHourByKeyboardAlone(t *testing.T) {
	slack := slacktest.Start()
	t.Cleanup(slack.Close)
	slack.PutUser(slacktest.User{ID: "U0ADA", Name: "ada", Email: "ada@example.com"})
	d := emptyDesk(t, func(s *app.Settings) {
		s.Slack = app.Slack{BotToken: slacktest.BotToken, SigningSecret: slacktest.SigningSecret, APIURL: slack.APIURL()}
	})
	sam := d.Person("sam", "support")
	d.Person("fay")
	b := d.browse("/admin/")
	require.Equal(t, "1 of 5 steps done", b.Text("#checklist-title"))

	b.followByKeyboard("#step-policy a")
	b.followByKeyboard("#starter-payments")
	b.reach("#editor")
	require.NoError(t, b.KeyActions().Press(input.ControlLeft).Type(input.End).Do())
	b.fill("#editor", "colour: blue")
	b.followByKeyboard("#review-draft")
	b.reach("#mistakes a")
	b.press(input.Enter)
	require.NoError(t, b.Wait(rod.Eval(`() => [...editor.shadowRoot.querySelectorAll('.cm-lintRange-error')].some(mark => {
		const { x, y } = mark.getBoundingClientRect();
		return mark.contains(editor.shadowRoot.elementFromPoint(x + 5, y + 5));
	})`)), "the mistake's line comes into view")
	require.NoError(t, b.KeyActions().Press(input.ShiftLeft).Type(input.Home).Release(input.ShiftLeft).Type(input.Backspace).Do())

	b.fill("#tool", "issue_refund")
	b.fill("#arguments", `{"amount_minor": 4500, "currency": "USD"}`)
	b.reach("#tool")
	b.enter()
	require.Contains(t, b.Text("#trial"), "Refund $45.00")
	b.followByKeyboard("#review-draft")
	require.Contains(t, b.Text("#understaffed"), "lacks 1 approver and 1 finance")
	b.followByKeyboard("#publish")
	require.Contains(t, b.Text("#done"), "Version 2 is published")

	b.followByKeyboard(`.settings a[href="/admin/roles"]`)
	b.fill("#group", "support")
	b.enter()
	b.fill("#email", "fay@example.com")
	b.enter()
	require.NotContains(t, b.Text("#rules"), "short")

	b.followByKeyboard(`.settings a[href="/admin/clients"]`)
	b.fill("#client", "refund-agent")
	b.enter()
	agent := d.Nobody()
	agent.Bearer = b.Text("#secret")
	b.followByKeyboard(`.settings a[href="/admin/"]`)
	b.followByKeyboard("#step-notification button")
	require.Equal(t, "5 of 5 steps done", b.Text("#checklist-title"))

	const call = `{"tool":"issue_refund","arguments":{"amount_minor":4500,"currency":"USD"}}`
	id := agent.Check(call).Refused(client.CodePending).ApprovalID
	sam.Approve(id)
	b.followByKeyboard("#step-policy a")
	b.followByKeyboard(`a[href="/admin/policy/versions"]`)
	b.followByKeyboard("#restore-1")
	require.Contains(t, b.Text("#forecast-title"), "going back to version 1")
	b.followByKeyboard("#publish")
	require.Equal(t, 3, d.inForce().Version)
	agent.Check(call).Released()
}

func TestThePolicyIsPublishedWithoutJavaScript(t *testing.T) {
	d := staffedDesk(t)
	b := d.browse(editor)
	b.DisableJavaScript()
	b.Visit(d.URL + editor)
	b.Type("#source", "# Reviewed in spring.\n")
	for _, button := range []string{"#review-draft", "#publish"} {
		b.Follow(button)
	}
	require.Contains(t, string(d.inForce().Source), "# Reviewed in spring.\n")
}

func TestTheChecklistRolesAndHistoryAreAccessible(t *testing.T) {
	d := staffedDesk(t)
	d.sam.Approve(d.agent.Open(refund("ord_4471")))
	d.Provider.SetBehaviour(idp.Behaviour{NoRefreshTokens: true})
	d.Person("lee", "lead")
	d.Publish(edited("name: desk", "name: front-desk", "    effect: deny\n", "    effect: deny\n    risk: critical\n"))
	b := d.browse("/admin/")
	b.Inspect("checklist")
	for name, path := range map[string]string{
		"roles": rolesPage, "removal": rolesPage + "/" + d.MapGroup("lead", "lead") + "/removal",
		"versions": editor + "/versions", "version": editor + "/versions/3",
	} {
		b.Visit(d.URL + path).Inspect(name)
	}
}

func TestTheEditorIsAccessibleInEveryState(t *testing.T) {
	d := staffedDesk(t)
	d.sam.Approve(d.agent.Open(refund("ord_4471")))
	d.agent.Open(payout)
	d.agent.Open(`{"tool":"restart_service"}`)
	b := d.browse(editor)
	press := func(button, draft string) {
		b.MustEval(`draft => { source.value = draft }`, draft)
		b.Follow(button)
	}
	b.fill("#tool", "issue_refund")
	b.fill("#arguments", `{"order": "ord_1"}`)
	press("#try", deskPolicy)
	b.Inspect("trial")
	press("#review-draft", edited("effect: allow", "efect: allow", "[/card]", "[card]"))
	b.Inspect("mistakes")
	draft := edited("{role: finance}", "{role: treasury}", "get_order", "[get_order, restart_service]", "    require: [{role: lead}]\n    title", "    require: [{role: lead, count: 2}]\n    title")
	press("#review-draft", draft)
	b.Inspect("review")
	d.Publish(edited("{role: finance}", "{role: accounts}"))
	b.ExpectStatus(http.StatusPreconditionFailed)
	press("#publish", draft)
	b.Inspect("clash")
}
