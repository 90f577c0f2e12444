package admintest

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/policy/starter"
)

const editor = "/admin/policy"

func (d desk) inForce() client.Policy {
	d.t.Helper()
	current, err := d.api.Policy(d.t.Context(), 0)
	require.NoError(d.t, err)
	return current
}

func TestMistakesAreShownAtTheirLineAndTheDraftIsKept(t *testing.T) {
	d := staffedDesk(t)
	draft := "\n" + edited("effect: allow", "efect: allow", "name: desk", "name: desk # </textarea><b>")
	shown := d.submit(editor, d.read(editor).form("do", "review", "source", strings.ReplaceAll(draft, "\n", "\r\n")), http.StatusOK)
	require.Contains(t, shown.text("mistakes"), "Line 10")
	require.Contains(t, shown.text("mistakes"), "efect: allow")
	require.NotNil(t, shown.find("line-10"))
	require.Nil(t, shown.find("publish"))
	require.Equal(t, draft, shown.form().Get("source"))

	d.submit(editor, shown.form("do", "review", "source", "\uFEFF"+deskPolicy+"\n\n"), http.StatusConflict)
	require.Contains(t, d.submit(editor, shown.form("do", "review", "source", ""), http.StatusOK).text("mistakes"), "Line 1")
	for _, field := range []string{"base", "restores"} {
		require.Equal(t, draft, d.submit(editor, shown.form("do", "publish", field, "x"), http.StatusUnprocessableEntity).form().Get("source"))
	}
	require.Equal(t, 2, d.inForce().Version)
}

func TestOnlyTheReviewedTextIsPublished(t *testing.T) {
	d := staffedDesk(t)
	stricter, laxer := edited("effect: allow", "effect: deny"), edited("effect: deny", "effect: allow")
	reviewed := d.submit(editor, d.read(editor).form("do", "review", "source", stricter), http.StatusOK)
	require.Contains(t, reviewed.text("forecast"), "Removed: effect: allow 9 + Added: effect: deny")

	again := d.submit(editor, reviewed.form("do", "publish", "source", laxer), http.StatusConflict)
	require.Equal(t, 2, d.inForce().Version)
	require.Contains(t, d.submit(editor, again.form("do", "publish"), http.StatusSeeOther).text("done"), "Version 3 is published")
	require.Equal(t, laxer, string(d.inForce().Source))

	// The same form, sent twice, makes one version.
	for _, form := range []url.Values{again.form("do", "publish"), again.form("do", "publish", "form_id", "")} {
		require.Contains(t, d.submit(editor, form, http.StatusSeeOther).text("done"), "Version 3 is published")
	}
	require.Equal(t, 3, d.inForce().Version)
}

func TestAnotherAdminsChangeIsMergedNotLost(t *testing.T) {
	d := staffedDesk(t)
	mine, theirs := []string{"name: desk", "name: front-desk"}, []string{`"delete_*"`, `"drop_*"`}
	reviewed := d.submit(editor, d.read(editor).form("do", "review", "source", edited(mine...)), http.StatusOK)
	d.Publish(edited(theirs...))

	merged := d.submit(editor, reviewed.form("do", "publish"), http.StatusPreconditionFailed)
	require.Contains(t, merged.text("overtaken"), "operator published version 3 while you were editing")
	require.Contains(t, merged.text("theirs"), `In rule "no-deletes"`)
	require.Contains(t, merged.text("theirs"), `Added: tool: "drop_*"`)
	require.Equal(t, 3, d.inForce().Version)
	d.submit(editor, merged.form("do", "publish"), http.StatusSeeOther)
	require.Equal(t, edited(append(mine, theirs...)...), string(d.inForce().Source))
}

func TestAClashIsPublishedOnlyOnceItIsAcknowledged(t *testing.T) {
	d := staffedDesk(t)
	mine := edited("name: desk", "name: mine")
	shown := d.submit(editor, d.read(editor).form("do", "review", "source", mine), http.StatusOK)
	d.Publish(edited("name: desk", "name: theirs"))
	for range 2 {
		shown = d.submit(editor, shown.form("do", "publish"), http.StatusPreconditionFailed)
		require.Contains(t, shown.text("overtaken"), "You both changed the same place")
		require.Nil(t, shown.find("publish"))
	}
	shown = d.submit(editor, shown.form("do", "review", "replace", "3"), http.StatusOK)
	require.Contains(t, shown.text("forecast"), "Removed: name: theirs")
	d.submit(editor, shown.form("do", "publish"), http.StatusSeeOther)
	require.Equal(t, client.Policy{Version: 4, Source: []byte(mine)}, d.inForce())
}

func TestRollingBackRestoresTheVeryBytes(t *testing.T) {
	d := staffedDesk(t)
	const saved = "\uFEFFname: saved\r\n"
	d.Publish(saved)
	d.Publish("name: later\n")
	require.Contains(t, d.read(editor+"/versions").text("versions"), "Version 4 In force operator")
	require.Contains(t, d.read(editor+"/versions/4").text("changes"), "Removed: name: saved 1 + Added: name: later")
	require.Contains(t, d.read(editor+"/versions/4?from=2").text("changes"), "Removed: name: desk")
	d.ada.Get(editor + "/versions/5").Want(http.StatusNotFound)
	d.ada.Get(editor + "?restore=-1").Want(http.StatusUnprocessableEntity)

	d.submit(editor, d.read(editor+"?restore=3").form("do", "publish"), http.StatusSeeOther)
	require.Equal(t, client.Policy{Version: 5, Source: []byte(saved)}, d.inForce())
	require.Equal(t, 1, d.Count(`events WHERE payload -> 'details' ->> 'restores' = '3' AND actor_name = 'ada@example.com'`))

	changed := d.submit(editor, d.read(editor+"?restore=4").form("do", "review", "source", "name: latest"), http.StatusOK)
	d.submit(editor, changed.form("do", "publish"), http.StatusSeeOther)
	require.Equal(t, "name: latest\n", string(d.inForce().Source))
}

func TestHistoryOverTheAPI(t *testing.T) {
	d := staffedDesk(t)
	ctx := t.Context()
	_, err := d.api.RollBackPolicy(ctx, 1, 1)
	require.Equal(t, client.CodeVersionConflict, client.CodeOf(err))
	d.Admin.Post("/api/v1/policy/rollback", "{}").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	published, err := d.api.RollBackPolicy(ctx, 1, 2)
	require.NoError(t, err)
	diff, err := d.api.DiffPolicy(ctx, 0, 0)
	require.NoError(t, err)
	require.Equal(t, []int{2, 3, 3}, []int{diff.From, diff.To, published.Version})
	require.Contains(t, diff.Unified, "\n-name: desk\n")
	diff, err = d.api.DiffPolicy(ctx, 1, 3)
	require.NoError(t, err)
	require.Empty(t, diff.Unified)

	_, err = d.SQL.Pool().Exec(ctx, `INSERT INTO policies SELECT n, 'name: n', 'bulk' FROM generate_series(4, 60) n`)
	require.NoError(t, err)
	first, err := d.api.PolicyVersions(ctx, "")
	require.NoError(t, err)
	rest, err := d.api.PolicyVersions(ctx, *first.NextCursor)
	require.NoError(t, err)
	require.Len(t, append(first.Items, rest.Items...), 60)
	require.Nil(t, rest.NextCursor)
	require.NotContains(t, d.read(editor+"/versions?cursor="+*first.NextCursor).text("versions"), "In force")

	starters, err := d.api.StarterPolicies(ctx)
	require.NoError(t, err)
	require.Len(t, starters, len(starter.All()))
	require.Equal(t, starters[0].Source, d.read(editor+"?starter="+starters[0].Name).form().Get("source"))
	d.ada.Get(editor + "?starter=none").Want(http.StatusNotFound)
}

func TestASampleCallIsJudgedUnderTheDraft(t *testing.T) {
	d := staffedDesk(t)
	draft, events := edited("tool: get_order", "tool: get_order\n    client: shop\n    when: arguments.limit < 10"), d.Count("events")
	for want, call := range map[string][2]string{
		"It would run with no approval. Rule lookups on line 7": {"get_order", `{"limit":9}`},
		"It would wait for 1 lead. Rule default":                {"get_order", `{"limit":10}`},
		"Refusal policy_error":                                  {"get_order", `{"limit":"9"}`},
		"Refusal policy_denied":                                 {"delete_all", ""},
		"Shown as Refund ord_1":                                 {"issue_refund", `{"order":"ord_1"}`},
		"That is not a call yet. arguments:":                    {"get_order", `{"limit":`},
		"That is not a call yet. tool":                          {"", ""},
	} {
		shown := d.submit(editor, d.read(editor).form("do", "try", "source", draft, "client", " Shop ", "tool", call[0], "arguments", call[1]), http.StatusOK)
		require.Contains(t, shown.text("trial"), want)
		require.Equal(t, []string{draft, call[1]}, []string{shown.form().Get("source"), shown.form().Get("arguments")})
	}
	require.Equal(t, events, d.Count("events"))

	asked, err := d.api.TryPolicy(t.Context(), client.Trial{Call: client.Call{Tool: "get_order"}, RequireApproval: true})
	require.NoError(t, err)
	require.Equal(t, []client.Seat{{Role: "lead", Count: 1}}, asked.Require)
	denied, err := d.api.TryPolicy(t.Context(), client.Trial{Policy: "default: {effect: deny}", Call: client.Call{Tool: "get_order"}})
	require.NoError(t, err)
	require.Equal(t, client.OutcomeDeny, denied.Outcome)
}
