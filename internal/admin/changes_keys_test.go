package admin_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func collectAs(by portaltest.Caller, id string) portaltest.Reply {
	return by.Post("/api/v1/approvals/"+id+"/collect-key", "")
}

// approvedKey makes or rotates a key through a change, and returns its ID and its holder.
func (o office) approvedKey(by portaltest.Caller, path, body string) (string, portaltest.Caller) {
	o.T.Helper()
	id := o.applies(proposed(by.Post("/api/v1/keys"+path, body))).ApprovalID
	issued, holder := portaltest.Decode[client.IssuedKey](collectAs(by, id).Want(http.StatusOK)), o.Nobody()
	holder.Bearer = issued.Key
	return issued.ID, holder
}

func TestTheKeyThatPublishesCannotMintAdminKeys(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	_, scoped := o.approvedKey(o.ada, "", `{"client":"ci","scopes":["policy"]}`)
	scoped.Post("/api/v1/keys", `{"client":"ci","admin":true}`).Problem(http.StatusForbidden, client.CodeForbidden)
	publication := proposed(publishAs(scoped, bySecurity+allowAll))
	cannotApprove(o.ada, publication)
	require.Equal(t, "a key of ci", o.applies(publication).ProposedBy)

	keys := o.Count("client_keys")
	ci, err := client.New(o.URL, o.Admin.Bearer)
	require.NoError(t, err)
	issued, err := ci.CreateKey(t.Context(), client.NewKey{Client: "mine", Admin: true})
	require.Zero(t, issued)
	pending, waits := errors.AsType[*client.PendingChange](err)
	require.True(t, waits, err)
	require.Equal(t, []string{"Create an admin key for mine", o.URL + "/approvals/" + pending.ApprovalID}, []string{pending.Title, pending.ApprovalURL})
	require.Equal(t, keys, o.Count("client_keys"))
	require.Zero(t, o.Count("clients WHERE name = 'mine'"))
	_, err = ci.CollectKey(t.Context(), pending.ApprovalID)
	require.Equal(t, client.CodeConflict, client.CodeOf(err))
}

func TestWhoeverIsBehindAKeyCannotApproveWhatItProposes(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	bob, cy := o.Person("bob", portaltest.AdminGroup, "security"), o.Person("cy", "security")
	_, first := o.approvedKey(o.ada, "", `{"client":"ci","admin":true}`)
	childID, _ := o.approvedKey(first, "", `{"client":"other","admin":true,"on_behalf_of":"cy@example.com"}`)
	_, rotatedChild := o.approvedKey(bob, "/"+childID+"/rotate", "")

	id := proposed(publishAs(rotatedChild, allowAll))
	for _, behind := range []portaltest.Caller{o.ada, bob, cy} {
		cannotApprove(behind, id)
		require.Empty(t, desk.ListedFor(behind, inbox))
	}
	o.applies(id)
}

func TestAChangeEndsWithTheKeyThatProposedIt(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	revokedID, revoked := o.approvedKey(o.ada, "", `{"client":"ci","admin":true}`)
	id := proposed(publishAs(revoked, allowAll))
	revoke(o.Desk, revokedID)
	require.Equal(t, client.CodeKeyRevoked, o.Admin.Approval(id).StaleReason)

	oldID, old := o.approvedKey(o.ada, "", `{"client":"ci","admin":true}`)
	id = proposed(publishAs(old, allowAll))
	old.Post("/api/v1/keys/"+oldID+"/rotate", "").Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	o.approvedKey(old, "/"+oldID+"/rotate", `{"overlap_seconds":60}`)
	o.Advance(time.Minute)
	require.Equal(t, client.CodeKeyRevoked, o.sam.Approve(id).StaleReason)
}

func TestOnlyItsAuthorCollectsANewKeyAndOnlyOnce(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	const body = `{"client":"billing"}`
	id := proposed(o.ada.Post("/api/v1/keys", body))
	require.NotEqual(t, id, proposed(o.Admin.Post("/api/v1/keys", body)), "each author has a request of their own")
	keyID := o.applies(id).Executions[0].Reference
	for _, other := range []portaltest.Caller{o.sam, o.Admin, o.Person("bob", portaltest.AdminGroup)} {
		collectAs(other, id).Problem(http.StatusForbidden, client.CodeForbidden)
	}

	replies := desk.InBackground(4, func(int) portaltest.Reply { return collectAs(o.ada, id) })()
	replies = slices.DeleteFunc(replies, func(reply portaltest.Reply) bool { return reply.Status == http.StatusConflict })
	require.Len(t, replies, 1)
	issued, holder := portaltest.Decode[client.IssuedKey](replies[0].Want(http.StatusOK)), o.Nobody()
	holder.Bearer = issued.Key
	holder.Check(aRead).Released()
	require.Len(t, issued.Key, len(o.Agent.Bearer))
	require.Equal(t, 1, o.Count("client_keys WHERE id = $1 AND starts_with($2, prefix) AND created_by = 'ada@example.com'", keyID, issued.Key))
	require.Contains(t, o.EventTypes(id), "client_key_collected")
	for _, table := range []string{"client_keys", "approvals", "executions", "events", "river_job"} {
		require.Zero(t, o.Count(table+" stored WHERE strpos(stored::text, $1) > 0", issued.Key[10:]), table)
	}

	later := o.applies(proposed(o.ada.Post("/api/v1/keys", body))).ApprovalID
	collectAs(o.Person("ada"), later).Problem(http.StatusForbidden, client.CodeForbidden)
}

func TestApproversAreToldWhenNobodyIsBehindAKey(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	_, adas := o.approvedKey(o.ada, "", `{"client":"ci","admin":true}`)
	forecast := func(by portaltest.Caller) string {
		return o.sam.Approval(proposed(publishAs(by, allowAll))).Evidence[1].Text
	}
	require.Contains(t, forecast(o.Admin), "to no person")
	require.NotContains(t, forecast(adas), "to no person")
}

func TestAKeyOutlivesItsEndOnlyWithApproval(t *testing.T) {
	d := desk.Open(t, readsRun)
	o := office{Desk: d, sam: d.Approver("sam", "security")}
	issued := portaltest.Decode[client.IssuedKey](d.Admin.Post("/api/v1/keys", `{"client":"ci","admin":true,`+endIn(d, time.Hour)+`}`).Want(http.StatusCreated))
	brief, later := d.Nobody(), endIn(d, 2*time.Hour)
	brief.Bearer = issued.Key
	for _, refused := range []portaltest.Reply{
		brief.Post("/api/v1/keys", `{"client":"ci","admin":true}`),
		brief.Post("/api/v1/keys", `{"client":"ci","scopes":["policy"],`+later+`}`),
		brief.Post("/api/v1/keys/"+issued.ID+"/rotate", `{`+later+`}`),
	} {
		refused.Problem(http.StatusForbidden, client.CodeForbidden)
	}
	brief.Post("/api/v1/keys", `{"client":"gateway"}`).Want(http.StatusCreated)
	brief.Post("/api/v1/keys", `{"client":"ci","admin":true,`+endIn(d, time.Minute)+`}`).Want(http.StatusCreated)

	d.Publish(bySecurity)
	o.approvedKey(brief, "", `{"client":"ci","admin":true}`)
}

func TestAnAdminCannotResetTheirOwnPasskeysWithAKey(t *testing.T) {
	d := desk.Open(t, readsRun)
	ada, key := d.Person("ada", portaltest.AdminGroup), d.Nobody()
	key.Bearer = portaltest.Decode[client.IssuedKey](ada.Post("/api/v1/keys", `{"client":"mine","admin":true}`).Want(http.StatusCreated)).Key
	for _, by := range []portaltest.Caller{ada, key} {
		by.Post(personPath(ada)+"/passkeys/reset", "").Problem(http.StatusConflict, client.CodeConflict)
	}
	key.Post(personPath(d.Lead)+"/passkeys/reset", "").Want(http.StatusNoContent)
}
