// Package formstest holds what is true of every form: it acts once, loses no typed text, and leads to no dead end.
package formstest

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	editor = "/admin/policy"
	refund = `{"tool":"issue_refund","arguments":{"order":"ord_1"}}`
	policy = `name: desk
default:
  require: [{role: lead}]
rules:
  - name: refunds
    tool: issue_refund
    require: [{role: lead}]
    decide_within: 2h
    report_within: 5m
  - name: payouts
    tool: send_payout
    require: [{role: finance}]
    override_role: lead
`
)

// desk is a portal with an agent, and with Ada and Lee, who are both leads. Ada is an admin too.
type desk struct {
	*portaltest.Portal
	t               *testing.T
	agent, ada, lee portaltest.Caller
}

func openDesk(t *testing.T) desk {
	t.Parallel()
	return openDeskOn(t, pgtest.URL(t))
}

func openDeskOn(t *testing.T, databaseURL string) desk {
	p := portaltest.StartOn(t, databaseURL)
	p.Publish(policy)
	return desk{Portal: p, t: t, agent: p.Client("agent"), lee: p.Approver("lee", "lead"), ada: p.Person("ada", "lead", portaltest.AdminGroup)}
}

func (d desk) exec(statement string) {
	d.t.Helper()
	_, err := d.SQL.Pool().Exec(d.t.Context(), statement)
	require.NoError(d.t, err)
}

func (d desk) endSessions() { d.exec("DELETE FROM sessions") }

func (d desk) policyInForce() string { return d.Admin.Get("/api/v1/policy").Want(http.StatusOK).Body }

func post(who portaltest.Caller, path string, form url.Values) portaltest.Reply {
	return who.With("Content-Type", "application/x-www-form-urlencoded").Post(path, form.Encode())
}

// tab is Ada's browser.
type tab struct {
	*browser.Page
	t *testing.T
}

type scripts bool

const withScripts, withoutScripts scripts = true, false

func (d desk) browse(path string, run scripts) tab {
	b := tab{browser.Open(d.t), d.t}
	if !run {
		b.DisableJavaScript()
	}
	b.Visit(d.URL + path)
	b.signIn()
	return b
}

func (b tab) signIn() { b.Follow(`button[value=ada]`) }

// back goes to the previous page, which the browser has to load again: a changed cookie drops it from memory.
func (b tab) back() {
	b.MustSetCookies(&proto.NetworkCookieParam{Name: "changed", Value: "yes", URL: b.MustInfo().URL, Path: "/", HTTPOnly: true})
	go b.EachEvent(func(*proto.PageJavascriptDialogOpening) bool {
		return proto.PageHandleJavaScriptDialog{Accept: true}.Call(b) == nil
	})()
	history, err := proto.PageGetNavigationHistory{}.Call(b)
	require.NoError(b.t, err)
	previous := proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}
	b.AwaitLoad(func() { require.NoError(b.t, previous.Call(b)) })
}

// draftField is where the policy is typed.
func (b tab) draftField(run scripts) *rod.Element {
	if run {
		return b.MustElement("#editor").MustShadowRoot().MustElement(".cm-content")
	}
	return b.MustElement("#source")
}

// fillDraft types into the policy, after pressing the keys that move the cursor.
func (b tab) fillDraft(run scripts, text string, moves ...input.Key) {
	require.NoError(b.t, proto.DOMFocus{ObjectID: b.draftField(run).Object.ObjectID}.Call(b))
	require.NoError(b.t, b.Keyboard.Type(moves...))
	require.NoError(b.t, b.InsertText(text))
}

// typed is the text that the page shows outside any form.
func (b tab) typed() []string { return b.Texts(".typed textarea") }

const signInLink = `main a[href^="/auth/login"]`
