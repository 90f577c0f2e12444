package formstest

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
)

// unknownOutcome returns the page of a request whose call was released and never reported, and the execution's ID.
func (d desk) unknownOutcome() (page, executionID string) {
	id := d.agent.Open(refund)
	d.lee.Approve(id)
	executionID = d.agent.Check(refund).Released().ExecutionID
	d.Advance(6 * time.Minute)
	return "/approvals/" + id, executionID
}

const (
	settleForm   = `form[action*="/outcome"] `
	overrideForm = `[id^=override] `
)

func (b tab) fillSettleForm() {
	b.Click(settleForm + "[value=failed]")
	b.Type(settleForm+"[name=reference]", "re_17")
	b.Type(settleForm+"[name=reason]", "Asked the bank")
}

func TestTextOutlastsAColleagueWhoSettlesFirst(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]scripts{"by a live update": withScripts, "by a refusal": withoutScripts} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t)
			page, execution := d.unknownOutcome()
			b := d.browse(page, run)
			b.fillSettleForm()
			post(d.lee, page+"/outcome", url.Values{"execution_id": {execution}, "status": {"failed"}}).Want(http.StatusSeeOther)
			if run {
				require.Equal(t, []string{"re_17", "Asked the bank"}, b.typed())
				b.Inspect("displaced")
				return
			}
			b.ExpectStatus(http.StatusConflict)
			b.Follow(settleForm + "button")
			require.Equal(t, []string{"Asked the bank", "re_17"}, b.typed())

			b.Visit(b.MustInfo().URL)
			require.Equal(t, d.URL+page, b.MustInfo().URL, "the form's address leads to its page")
		})
	}
}

func TestAReasonOutlastsAColleagueWhoDecidesFirst(t *testing.T) {
	d := openDesk(t)
	id := d.agent.Open(refund)
	b := d.browse("/approvals/"+id, withScripts)
	b.Type("#reason", "Half a thought")
	d.lee.Decide(id, client.Deny, "").Want(http.StatusOK)
	require.Equal(t, []string{"Half a thought"}, b.typed())
}

func TestTextIsBackInItsFormAfterASignIn(t *testing.T) {
	d := openDesk(t)
	settling, _ := d.unknownOutcome()
	overriding := "/approvals/" + d.agent.Open(`{"tool":"send_payout"}`)
	b := d.browse("/", withoutScripts)
	b.ExpectStatus(http.StatusUnauthorized)
	for _, form := range []struct{ page, opener, field, text, button string }{
		{settling, settleForm + "[value=failed]", settleForm + "[name=reference]", "private re_17", settleForm + "button"},
		{"/", settleForm + "[value=failed]", settleForm + "[name=reason]", "private call", settleForm + "button"},
		{overriding, overrideForm + "summary", overrideForm + "textarea", "private “outage”", overrideForm + "button"},
		{"/profile", "", "#token-name", "private laptop", "button[value=create-token]"},
		{editor, "", "#source", "# " + strings.Repeat("private ", 2000) + "\n", "#review-draft"},
	} {
		b.Visit(d.URL + form.page)
		if form.page == "/" {
			b.Click("#outcomes summary")
		}
		if form.opener != "" {
			b.Click(form.opener)
		}
		if form.page == overriding {
			b.Click(overrideForm + "[name=confirmed]")
		}
		b.Type(form.field, form.text)
		typed := b.Text(form.field)
		d.endSessions()
		b.Follow(form.button)
		require.Contains(t, b.typed(), typed)
		require.Equal(t, 1, d.Count("drafts WHERE position('private' IN fields) = 0"))
		b.Follow(signInLink)
		b.signIn()
		require.Equal(t, typed, b.Text(form.field))
		if strings.HasPrefix(form.opener, settleForm) {
			require.True(t, b.MustElement(form.opener).MustProperty("checked").Bool(), "the chosen outcome")
		}
		require.Contains(t, b.Text("#restored"), "has not been sent")
		require.Zero(t, d.Count("drafts"))
	}
	require.NotContains(t, d.Log.String(), "private")
}

func TestTextOutlastsTheSignInLinkOfARefusal(t *testing.T) {
	d := openDesk(t)
	id := d.agent.Open(refund)
	b := d.browse("/approvals/"+id, withoutScripts)
	b.Type("#reason", "Wrong order")
	d.Provider.SetBehaviour(idp.Behaviour{Down: true})
	d.Advance(20 * time.Minute)
	b.ExpectStatus(http.StatusServiceUnavailable)
	b.Follow("#deny")
	d.Provider.SetBehaviour(idp.Behaviour{})
	b.Follow(signInLink)
	b.signIn()
	require.Equal(t, "Wrong order", b.Text("#reason"))
}

func TestADraftOutlastsTheDatabaseAtPublish(t *testing.T) {
	t.Parallel()
	proxy := pgtest.Proxy(t, pgtest.URL(t))
	d := openDeskOn(t, proxy.URL())
	b := d.browse(editor, withScripts)
	b.fillDraft(withScripts, "# Mine\n")
	draft := b.Text("#source")
	b.Follow("#review-draft")
	proxy.Cut()
	b.ExpectStatus(http.StatusServiceUnavailable)
	b.Follow("#publish")
	proxy.Restore()
	require.Equal(t, []string{draft}, b.typed())
	b.Inspect("database-down")

	require.Eventually(t, func() bool { return d.ada.Get(editor).Status == http.StatusOK }, time.Minute, 10*time.Millisecond)
	b.Follow("#send-again")
	b.reload()
	require.Contains(t, b.Text("#done"), "Version 3 is published")
	require.Equal(t, draft, d.policyInForce())
}

func TestAFormIsStillGivenBackWhenThereIsNoRoomForDrafts(t *testing.T) {
	d := openDesk(t)
	d.exec("INSERT INTO drafts (id, fields) SELECT int4send(n), '' FROM generate_series(1, 2000) n")
	form := d.tokenForm(d.ada)
	page := post(d.Nobody(), "/profile", form).Want(http.StatusUnauthorized).Body
	require.Contains(t, page, `name="name" value="Laptop"`)
	require.Contains(t, page, "Sign in, in a new tab")
	require.Equal(t, 2000, d.Count("drafts"))

	foreign := post(d.ada.With("Sec-Fetch-Site", "cross-site"), "/profile", form).Want(http.StatusForbidden)
	require.NotContains(t, foreign.Body, "Laptop", "another site's form is never offered")
}

func TestGoingBackInTheEditorLosesNeitherAdminsChange(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]scripts{"with scripts": withScripts, "without": withoutScripts} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(t)
			b := d.browse(editor, run)
			b.fillDraft(run, "-of-ada", input.End)
			b.Follow("#review-draft")
			d.Publish(strings.Replace(policy, "send_payout", "send_money", 1))

			b.back()
			require.Contains(t, b.Text("#behind"), "has published version 3")
			require.Contains(t, b.draftField(run).MustText(), "desk-of-ada")
			b.Follow("#review-draft")
			b.Follow("#publish")
			require.Equal(t, strings.NewReplacer("desk", "desk-of-ada", "send_payout", "send_money").Replace(policy), d.policyInForce())
		})
	}
}
