package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestClicksAndKeysAfterADecisionDecideNothing(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	first, second := d.agent.Open(refund("ord_1", 0)), d.agent.Open(refund("ord_2", 0))
	b := d.browse(path(first))
	b.Follow("#approve")
	require.False(t, b.MustHas("[name=decision]"), "the page has no button that decides")
	for range 3 {
		require.NoError(t, b.Mouse.Click(proto.InputMouseButtonLeft, 1))
	}
	b.press('a')
	require.Contains(t, b.Text("#decided"), "You approved Refund £45.00 on ord_1")
	b.Follow("#next")
	require.Equal(t, "Refund £45.00 on ord_2", b.Text("h1"))
	require.Empty(t, d.agent.Approval(second).Decisions)
}

func TestClickingARowAgainDoesNotApproveWhatItOpened(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	var id string
	for order := range 20 {
		id = d.agent.Open(refund(fmt.Sprint("ord_", order), 0))
	}
	b := d.browse(path(id))
	b.Viewport(1280, 1400)
	spot := *b.MustElement("#approve").MustShape().OnePointInside()
	click := func() { require.NoError(t, b.Mouse.Click(proto.InputMouseButtonLeft, 1)) }
	b.Visit(d.URL)
	require.NoError(t, b.Mouse.MoveTo(spot))
	b.AwaitLoad(click)
	require.Equal(t, "approve", b.MustEval(`(x, y) => document.elementFromPoint(x, y).closest('button').id`, spot.X, spot.Y).Str())
	b.MustEval(`() => addEventListener('submit', () => { sessionStorage.submitted = 'yes' })`)
	click()
	require.True(t, b.MustEval(`() => sessionStorage.getItem('submitted')`).Nil(), "the repeated click sent the form")

	require.NoError(t, b.Mouse.MoveTo(proto.Point{X: spot.X + 10, Y: spot.Y}))
	b.AwaitLoad(click)
	require.Contains(t, b.Text("#decided"), "You approved")
}

func TestTheInboxsFilterIsKeptFromRequestToRequest(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	for _, call := range []string{`{"tool":"urgent","ttl_seconds":600}`, refund("ord_1", 0), refund("ord_2", 0), payout} {
		d.agent.Open(call)
	}
	b := d.browse("/?tool=issue_refund")
	for _, step := range [][2]string{
		{".row a", "ord_1"}, {"#next", "ord_2"}, {"#previous", "ord_1"}, {"#approve", "ord_1"}, {"#next", "ord_2"}, {"#deny", "ord_2"},
	} {
		b.Follow(step[0])
		require.Contains(t, b.Text("h1"), step[1], "after %s", step[0])
	}
	require.Contains(t, b.Text("#decided"), "No other waiting request matches your filter")
	b.pressToLoad('u')
	require.Equal(t, d.URL+"/?tool=issue_refund", b.MustInfo().URL)
}

func TestApprovingACriticalRequestTakesAConfirmation(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id, other := d.agent.Open(payout), d.agent.Open(strings.Replace(payout, "Acme", "Other", 1))
	refused := d.submit(d.sam, id, "decisions", "decision", "approve").Want(http.StatusUnprocessableEntity)
	require.Contains(t, parse(t, refused).all("role", "alert")[0], "This request is critical")

	b := d.browse(path(id))
	b.Viewport(1280, 1400)
	b.press('a', input.Enter)
	require.Equal(t, "confirmed", b.focused())
	require.Empty(t, d.agent.Approval(id).Decisions)
	b.press(input.Space, 'a')
	b.pressToLoad(input.Enter)
	require.Equal(t, client.Approve, d.agent.Approval(id).Decisions[0].Decision)

	b.Follow("#next")
	b.Follow("#deny")
	require.Equal(t, client.StatusDenied, d.agent.Approval(other).Status, "a denial needs no confirmation")
}
