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
	b.Follow("button[value=" + name + "]")
	return b
}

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
	b.Type("#reason", "Photo checked")
	b.Follow("#approve")
	require.Contains(t, b.Text("[role=alert]"), "add one on your profile")
	require.Equal(t, "Photo checked", b.Text("#reason"))

	// The provider's clock goes first, since the page's next poll may renew the session.
	d.Provider.SetBehaviour(idp.Behaviour{ClockOffset: passkey.FreshFor})
	d.Advance(passkey.FreshFor)
	b.Follow(".takes-passkey a")
	b.Inspect("profile-stale")
	b.Follow("#sign-in-afresh")
	b.Follow("button[value=sam]")
	b.Type("#passkey-name", "Laptop <b>")
	b.Follow("#add-passkey")
	require.Contains(t, b.Text("#passkeys"), "Laptop <b>")
	b.Inspect("profile")

	b.Visit(d.URL + "/approvals/" + id)
	laptop.SetVerifies(false)
	b.Click("#approve")
	require.Contains(t, b.Text("#passkey-failed"), "Nothing was sent")
	require.Zero(t, d.Count("decisions"))
	b.Inspect("request")
	laptop.SetVerifies(true)
	b.Follow("#approve")
	require.Contains(t, b.Text("#approvers"), "Signed with a passkey")
	d.agent.Check(refund("a", 500)).Released()

	b.open(refund("remembered", 500))
	b.Follow("#remember")
	d.agent.Check(refund("remembered", 700)).Released()

	b.open(refund("amended", 500))
	b.Follow("#amend-link")
	b.Retype(`[name="/amount"]`, "400")
	b.Follow("#see-preview")
	b.Follow("#commit")
	d.agent.Check(refund("amended", 400)).Released()

	b.open(refund("overridden", 500))
	b.Click("#override-pending summary")
	b.Type("#override-pending textarea", "Outage")
	b.Click("#override-pending [name=confirmed]")
	b.Follow("[value=override][name=decision]")
	d.agent.Check(refund("overridden", 500)).Released()

	laptop.SetVerifies(false)
	denied := b.open(refund("denied", 500))
	b.Follow("#deny")
	require.Equal(t, client.StatusDenied, d.status(denied))
	d.requireSignedVotes(5)

	d.Enrol("ada", portaltest.AdminGroup)
	admin := d.browse("ada", "/admin/people/"+d.idOf(d.sam))
	admin.Inspect("person")
	admin.Click("[popovertarget=reset-passkeys-]")
	admin.Follow("button[value=reset-passkeys]")
	require.Empty(t, d.passkeysOf(d.sam).Items)
}

func TestChromiumAddsASecondPasskeyWithTheFirst(t *testing.T) {
	d := openDesk(t)
	b := d.browse("sam", "/profile")
	laptop := b.AddAuthenticator()
	b.Type("#passkey-name", "Laptop")
	b.Follow("#add-passkey")

	b.Type("#passkey-name", "Phone")
	b.Click("#add-passkey")
	require.Contains(t, b.Text("#passkey-failed"), "holds one of your passkeys already")

	// The person changes devices between the browser's two prompts.
	b.MustEval(`() => {
		const create = navigator.credentials.create.bind(navigator.credentials);
		navigator.credentials.create = options => new Promise(resolve => { window.goOn = () => resolve(create(options)); });
	}`)
	b.Click("#add-passkey")
	b.MustWait(`() => !!window.goOn`)
	laptop.Unplug()
	b.AddAuthenticator()
	b.AwaitLoad(func() { b.MustEval(`() => { goOn() }`) })
	require.Len(t, d.passkeysOf(d.sam).Items, 2)
	b.open(refund("a", 500))
	b.Follow("#approve")
	d.agent.Check(refund("a", 500)).Released()
}
