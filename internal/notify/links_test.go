package notify_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func FuzzOnlyASignedTokenVerifies(f *testing.F) {
	keys, err := secret.NewKeyring(strings.Repeat("k", 32))
	require.NoError(f, err)
	links := notify.Links{Keys: keys}
	a := &approval.Approval{ID: "8f2c1a34-5b6d-4e7f-8a9b-0c1d2e3f4a5b", ExpiresAt: time.UnixMicro(1_800_000_000_000_001)}
	a.Hash = strings.Repeat("ab", 32)
	signed := map[string]notify.Link{}
	for _, choice := range []approval.Choice{approval.Approve, approval.Deny} {
		token := strings.TrimPrefix(links.Action(a, choice), notify.LinkPath)
		signed[token] = notify.Link{ApprovalID: a.ID, OperationHash: a.Hash, Choice: choice, ExpiresAt: a.ExpiresAt}
		f.Add(token + "\n")
		for i := range token {
			f.Add(token[:i+1])
			f.Add(token[:i] + string(token[i]^1) + token[i+1:])
		}
	}
	f.Fuzz(func(t *testing.T, token string) {
		link, err := links.Verify(token)
		want, genuine := signed[token]
		require.Equal(t, genuine, err == nil)
		require.Equal(t, want, link)
	})
}

func TestALinkGivesNoAuthorityAndExplainsItselfWhenItCannotBeFollowed(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	ann, agent := p.Approver("ann", "approver"), p.Client("agent")
	id := agent.Open(`{"tool":"drop_table","on_behalf_of":"dana@example.com"}`)
	a, err := p.Notify.Approval(t.Context(), id)
	require.NoError(t, err)
	link := strings.TrimPrefix(p.Notify.Links.Action(a, approval.Deny), p.URL)

	require.Contains(t, ann.Get(link).Want(http.StatusOK).Body, "To deny this request")
	ann.Do(http.MethodHead, link, "").Want(http.StatusOK)
	ann.Post(link, "").Want(http.StatusMethodNotAllowed)
	require.Contains(t, p.Nobody().Get(link).Want(http.StatusFound).Header.Get("Location"), url.QueryEscape(link))
	require.NotContains(t, p.Person("stranger").Get(link).Want(http.StatusNotFound).Body, "drop_table")
	dana := p.Person("dana").With("Content-Type", "application/x-www-form-urlencoded")
	require.NotContains(t, dana.Get(link).Want(http.StatusOK).Body, `id="deny"`)
	dana.Post("/approvals/"+id+"/decisions", "decision=deny&operation_hash="+a.Hash).Want(http.StatusForbidden)
	require.Empty(t, agent.Approval(id).Decisions)

	a.Hash = strings.Repeat("0", 64)
	ofAnotherCall := strings.TrimPrefix(p.Notify.Links.Action(a, approval.Deny), p.URL)
	for _, damaged := range []string{link[:len(link)-1], link + "x", link + "/", notify.LinkPath, ofAnotherCall} {
		require.Contains(t, ann.Get(damaged).Want(http.StatusNotFound).Body, "cut short or altered")
	}
	p.Advance(time.Hour)
	expired := p.Nobody().Get(link).Want(http.StatusGone).Body
	require.Contains(t, expired, `href="/approvals/`+id+`"`)
	require.NotContains(t, expired, "drop_table")
}
