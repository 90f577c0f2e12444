package pages_test

import (
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestAnUpdateDuringAClickDoesNotLoseIt(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	lee := d.Person("lee", "support_lead")
	id := d.agent.Open(payout)
	b := d.browse(path(id))
	b.Focus("#deny")
	b.MustEval(`() => document.addEventListener('htmx:afterRequest', ({ detail }) => { window.updateCame ||= detail.xhr.status === 200 })`)
	require.NoError(t, b.Mouse.MoveTo(*b.MustElement("#deny").MustShape().OnePointInside()))

	require.NoError(t, b.Mouse.Down(proto.InputMouseButtonLeft, 1))
	lee.Approve(id)
	b.MustWait(`() => window.updateCame === true`)
	b.AwaitLoad(func() { require.NoError(t, b.Mouse.Up(proto.InputMouseButtonLeft, 1)) })
	require.Equal(t, client.StatusDenied, d.agent.Approval(id).Status)
}
