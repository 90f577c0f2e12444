package client_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestArgumentsReachThePortalAsGiven(t *testing.T) {
	w := newWorld(t)
	ask := func(tool, arguments string) (client.Approval, error) {
		return w.agent.Ask(t.Context(), client.Request{Call: client.Call{Tool: tool, Arguments: json.RawMessage(arguments)}})
	}
	const exact = `{"ID":0.10000000000000000001,"id":9007199254740993,"note":"<a&b>"}`
	asked, err := ask("pay", exact)
	require.NoError(t, err)
	require.Equal(t, exact, string(asked.ArgumentsSummary))

	for _, refused := range []string{`{"amount":1,"amount":9000}`, `{"to":"\ud800"}`, "{\"to\":\"\xff\"}"} {
		_, err = ask("pay", refused)
		require.Equal(t, client.CodeMalformedRequest, client.CodeOf(err), refused)
	}
	_, err = ask("pay", `{},"tool":"other"`)
	require.ErrorIs(t, err, client.ErrMalformed)
	_, err = ask("pay\xff", `{}`)
	require.ErrorIs(t, err, client.ErrMalformed)
	require.Equal(t, 1, w.Count("approvals"))
}

func TestNewTidiesWhatWasPastedAndRefusesWhatCannotWork(t *testing.T) {
	w := newWorld(t)
	pasted, err := client.New(" "+w.key.URL+"/\n", w.key.Bearer+"\r\n", client.WithHTTPClient(w.key.HTTP))
	require.NoError(t, err)
	_, err = pasted.Approvals(t.Context(), client.Filter{})
	require.NoError(t, err)
	for _, bad := range [][2]string{{"", "key"}, {"portal.example.com", "key"}, {"https://a:hunter2@example.com", "key"}, {w.URL, "hunter2\nkey"}} {
		_, err := client.New(bad[0], bad[1])
		require.Error(t, err)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestApprovalsAreListedDeniedLiftedAndCanceled(t *testing.T) {
	w := newWorld(t)
	ctx, dana := t.Context(), w.as(w.dana)
	const run = "nightly/2026?#1 %"
	open := func(tool string) string {
		approval, err := w.agent.Ask(ctx, client.Request{Call: client.Call{Tool: tool, RunID: run}})
		require.NoError(t, err)
		return approval.ApprovalID
	}
	first, second, third := open("one"), open("two"), open("three")

	filter := client.Filter{Status: client.StatusPending, RunID: run, Limit: 2}
	page, err := dana.Approvals(ctx, filter)
	require.NoError(t, err)
	require.Len(t, page.Items, 2)
	filter.Cursor = *page.NextCursor
	page, err = dana.Approvals(ctx, filter)
	require.NoError(t, err)
	require.Equal(t, first, page.Items[0].ApprovalID)

	denied, err := dana.Decide(ctx, first, client.Vote{Decision: client.Deny, Reason: "No"})
	require.NoError(t, err)
	require.NotZero(t, denied.DeniedUntil)
	revealed, err := dana.Reveal(ctx, first)
	require.NoError(t, err)
	require.Equal(t, first, revealed.ApprovalID)
	lifted, err := dana.LiftDenial(ctx, first, "Misread")
	require.NoError(t, err)
	require.Zero(t, lifted.DeniedUntil)

	canceled, err := w.agent.Cancel(ctx, second, "Not needed")
	require.NoError(t, err)
	require.Equal(t, client.StatusCanceled, canceled.Status)
	ended, err := w.agent.CancelRun(ctx, client.Run{ID: run}, "")
	require.NoError(t, err)
	require.Equal(t, client.CanceledRun{RunID: run, ApprovalIDs: []string{third}}, ended)

	_, err = w.agent.Consume(ctx, deploy().Attempt)
	require.Equal(t, client.CodeNotApproved, client.CodeOf(err))
	_, err = w.agent.Approval(ctx, "")
	require.Equal(t, client.CodeNotFound, client.CodeOf(err))
}

func TestThePolicyIsPublishedAndReadBack(t *testing.T) {
	w := newWorld(t)
	ctx, admin, source := t.Context(), w.as(w.Admin), []byte("default:\n  effect: allow\n")
	published, err := admin.PublishPolicy(ctx, source, 1)
	require.NoError(t, err)
	current, err := admin.Policy(ctx, 0)
	require.NoError(t, err)
	require.Equal(t, client.Policy{Version: published.Version, Source: source}, current)
	_, err = w.agent.Check(ctx, deploy().Attempt)
	require.NoError(t, err)

	_, err = admin.PublishPolicy(ctx, source, 1)
	require.Equal(t, client.CodeVersionConflict, client.CodeOf(err))
	_, err = admin.PublishPolicy(ctx, []byte("default:\n  efect: allow\n"), 0)
	problem, ok := errors.AsType[*client.Problem](err)
	require.True(t, ok)
	require.Equal(t, 2, problem.Errors[0].Line)
	_, err = w.agent.Policy(ctx, 0)
	require.Equal(t, client.CodeForbidden, client.CodeOf(err))
}

func TestMappingsAndTokensAreAddedListedAndRemoved(t *testing.T) {
	w := newWorld(t)
	ctx, admin, dana := t.Context(), w.as(w.Admin), w.as(w.dana)
	mapping, err := admin.AddRoleMapping(ctx, client.NewRoleMapping{Role: "finance", Group: "accounts"})
	require.NoError(t, err)
	mappings, err := admin.RoleMappings(ctx)
	require.NoError(t, err)
	require.Contains(t, mappings, mapping)
	require.NoError(t, admin.RemoveRoleMapping(ctx, mapping.ID))
	require.Zero(t, w.Count("role_mappings WHERE role = 'finance'"))

	issued, err := dana.CreateToken(ctx, client.NewToken{Name: "laptop"})
	require.NoError(t, err)
	bearer := w.Nobody()
	bearer.Bearer = issued.Token
	tokens, err := w.as(bearer).Tokens(ctx)
	require.NoError(t, err)
	require.Equal(t, "laptop", tokens[0].Name)
	require.NoError(t, dana.RevokeToken(ctx, issued.ID))
	_, err = w.as(bearer).Tokens(ctx)
	require.Equal(t, client.CodeUnauthenticated, client.CodeOf(err))
}
