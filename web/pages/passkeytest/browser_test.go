package passkeytest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/testkit/browser"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

type tab struct {
	*browser.Page
	d desk
}

func (d desk) browse(name, path string) tab {
	b := tab{browser.Open(d.t), d}
	b.Visit(d.URL + path)
	b.follow("button[value=" + name + "]")
	return b
}

func (b tab) follow(selector string) { b.AwaitLoad(func() { b.Click(b.MustElement(selector)) }) }

func (b tab) text(selector string) string { return b.MustElement(selector).MustText() }

func (b tab) open(call string) (id string) {
	id = b.d.agent.Open(call)
	b.Visit(b.d.URL + "/approvals/" + id)
	return id
}

func TestChromiumAddsAPasskeyAndSignsEachKindOfVote(t *testing.T) {
	d := openDesk(t)
	b := d.browse("sam", "/")
	b.ExpectStatus(403)
	laptop := b.AddAuthenticator()

	id := b.open(refund("a", 500))
	b.Type(b.MustElement("#reason"), "Photo checked")
	b.follow("#approve")
	require.Contains(t, b.text("[role=alert]"), "add one on your profile")
	require.Equal(t, "Photo checked", b.text("#reason"))

	d.Advance(passkey.FreshFor)
	d.Provider.SetBehaviour(idp.Behaviour{ClockOffset: passkey.FreshFor})
	b.follow(".takes-passkey a")
	b.Inspect("profile-stale")
	b.follow("#sign-in-afresh")
	b.follow("button[value=sam]")
	b.Type(b.MustElement("#passkey-name"), "Laptop <b>")
	b.follow("#add-passkey")
	require.Contains(t, b.text("#passkeys"), "Laptop <b>")
	b.Inspect("profile")

	b.Visit(d.URL + "/approvals/" + id)
	laptop.SetVerifies(false)
	b.Click(b.MustElement("#approve"))
	require.Contains(t, b.text("#passkey-failed"), "Nothing was sent")
	require.Zero(t, d.Count("decisions"))
	b.Inspect("request")
	laptop.SetVerifies(true)
	b.follow("#approve")
	require.Contains(t, b.text("#approvers"), "Signed with a passkey")
	d.agent.Check(refund("a", 500)).Released()

	b.open(refund("remembered", 500))
	b.follow("#remember")
	d.agent.Check(refund("remembered", 700)).Released()

	b.open(refund("amended", 500))
	b.follow("#amend-link")
	b.Type(b.MustElement(`[name="/amount"]`).MustSelectAllText(), "400")
	b.follow("#see-preview")
	b.follow("#commit")
	d.agent.Check(refund("amended", 400)).Released()

	b.open(refund("overridden", 500))
	b.Click(b.MustElement("#override-pending summary"))
	b.Type(b.MustElement("#override-pending textarea"), "Outage")
	b.Click(b.MustElement("#override-pending [name=confirmed]"))
	b.follow("[value=override][name=decision]")
	d.agent.Check(refund("overridden", 500)).Released()

	laptop.SetVerifies(false)
	denied := b.open(refund("denied", 500))
	b.follow("#deny")
	require.Equal(t, client.StatusDenied, d.status(denied))
	d.requireSignedVotes(5)

	d.Enrol("ada", portaltest.AdminGroup)
	admin := d.browse("ada", "/admin/people/"+d.idOf(d.sam))
	admin.Inspect("person")
	admin.Click(admin.MustElement("[popovertarget=reset-passkeys-]"))
	admin.follow("button[value=reset-passkeys]")
	require.Empty(t, d.passkeysOf(d.sam).Items)
}

func TestChromiumAddsASecondPasskeyWithTheFirst(t *testing.T) {
	d := openDesk(t)
	b := d.browse("sam", "/profile")
	laptop := b.AddAuthenticator()
	b.Type(b.MustElement("#passkey-name"), "Laptop")
	b.follow("#add-passkey")

	b.Type(b.MustElement("#passkey-name"), "Phone")
	b.Click(b.MustElement("#add-passkey"))
	require.Contains(t, b.text("#passkey-failed"), "holds one of your passkeys already")

	// The person changes devices between the browser's two prompts.
	b.MustEval(`() => {
		const create = navigator.credentials.create.bind(navigator.credentials);
		navigator.credentials.create = options => new Promise(resolve => { window.goOn = () => resolve(create(options)); });
	}`)
	b.Click(b.MustElement("#add-passkey"))
	b.MustWait(`() => !!window.goOn`)
	laptop.Unplug()
	b.AddAuthenticator()
	b.AwaitLoad(func() { b.MustEval(`() => { goOn() }`) })
	require.Len(t, d.passkeysOf(d.sam).Items, 2)
	b.open(refund("a", 500))
	b.follow("#approve")
	d.agent.Check(refund("a", 500)).Released()
}
