package scim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// whileAReleaseIsStuck keeps one release that approver granted waiting on its row while during runs, and then requires
// that another client's release finishes first. Whatever waited for the stuck release would make that one time out.
func (w *world) whileAReleaseIsStuck(approver portaltest.Caller, tool string, during func()) {
	w.t.Helper()
	other := w.Client("other")
	approver.Approve(other.Open(call(tool)))
	id := w.agent.Open(call(tool))
	approver.Approve(id)
	stuck := make(chan portaltest.Reply, 1)
	require.NoError(w.t, w.SQL.Transact(w.t.Context(), func(tx *database.Tx) error {
		require.NoError(w.t, tx.Query().Exec("SELECT FROM approvals WHERE id = ? FOR UPDATE", id).Error)
		go func() { stuck <- w.agent.Consume(call(tool)) }()
		pgtest.AwaitBackend(w.t, w.SQL, "wait_event = 'transactionid'")
		during()
		other.Consume(call(tool)).Released()
		require.Empty(w.t, stuck, tool)
		return nil
	}))
	(<-stuck).Released()
}

func (w *world) idOf(name string) string {
	w.t.Helper()
	people, _, err := w.People.List(w.t.Context(), identity.CommandLine, identity.PeopleFilter{Search: name + "@"})
	require.NoError(w.t, err)
	require.Len(w.t, people, 1)
	return people[0].PersonID
}

func TestAChangeThatTakesNothingAwayWaitsForNoRelease(t *testing.T) {
	w := start(t)
	dana := w.Person("dana", "Finance", "Chess")
	w.Person("lee", "Chess")
	var danasUser, kimsUser, group string
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"the same sign-in again", func() { w.Person("dana", "Finance", "Chess") }},
		{"a first sign-in", func() { w.Person("omar", "Finance") }},
		{"a sign-in that loses an unmapped group", func() { w.Person("dana", "Finance") }},
		{"a refresh that gains a role", func() {
			w.Provider.SetGroups("lee", "Finance")
			require.NoError(t, w.SQL.Query(t.Context()).Exec("UPDATE people SET groups_read_at = 'epoch' WHERE subject = 'lee'").Error)
			require.NoError(t, w.People.Refresh(t.Context(), w.idOf("lee")))
		}},
		{"new users", func() { danasUser, kimsUser = w.user("dana"), w.user("kim") }},
		{"a new title", func() { w.patchUser(danasUser, `{"op":"replace","path":"title","value":"Treasurer"}`) }},
		{"a new group", func() { group = w.finance(danasUser) }},
		{"a longer list of members", func() {
			w.patchGroup(group, `{"op":"replace","path":"members","value":`+members(danasUser, kimsUser)+`}`)
		}},
		{"a pushed user's first sign-in", func() { w.Person("kim") }},
		{"a new role for the approver of the stuck release", func() { w.MapGroup("Finance", "treasurer"); w.Client("newcomer") }},
	} {
		w.whileAReleaseIsStuck(dana, step.name, step.change)
	}
}

func TestAChangeThatTakesAuthorityAwayWaitsWithoutHoldingUpOthers(t *testing.T) {
	w := start(t)
	dana := w.Person("dana", "Finance")
	group := w.finance(w.user("dana"))
	for name, takeAway := range map[string]func(name, user string){
		"signs-in": func(name, _ string) { w.Person(name) },
		"leaves": func(_, user string) {
			w.patchGroup(group, `{"op":"remove","path":"members","value":`+members(user)+`}`)
		},
		"inactive": func(_, user string) { w.patchUser(user, deactivate) },
		"deleted":  func(_, user string) { w.directory.Do(http.MethodDelete, "/Users/"+user, "").Want(http.StatusNoContent) },
		"suspended": func(name, _ string) {
			w.Admin.Post("/api/v1/people/"+w.idOf(name)+"/suspend", "").Want(http.StatusNoContent)
		},
	} {
		user := w.user(name)
		theirGrant := w.agent.Open(call("by " + name))
		w.Person(name, "Finance").Approve(theirGrant)
		done := make(chan struct{})
		w.whileAReleaseIsStuck(dana, name, func() {
			go func() { defer close(done); takeAway(name, user) }()
			pgtest.AwaitHoldReleases(t, w.SQL)
			w.Person("dana", "Finance")
		})
		<-done
		require.Equal(t, client.StatusStale, w.agent.Get("/api/v1/approvals/"+theirGrant).Approval().Status, name)
	}
}

func TestARequestThatOpensDuringAFirstSignInIsThatPersons(t *testing.T) {
	w := start(t)
	opened := make(chan string, 1)
	require.NoError(t, w.SQL.Transact(t.Context(), func(signIn *database.Tx) error {
		// What a first sign-in writes. The request cannot see it until it commits.
		err := signIn.Query().Exec(`INSERT INTO people (issuer, subject, email, verified_email) VALUES ('idp', 'sam', ?, ?)`,
			"sam@example.com", "sam@example.com").Error
		go func() { opened <- w.agent.Open(`{"tool":"pay","on_behalf_of":"Sam@example.com"}`) }()
		pgtest.AwaitBackend(t, w.SQL, "wait_event = 'advisory'")
		return err
	}))
	require.Equal(t, 1, w.Count("approvals WHERE id = '"+<-opened+"' AND for_person_id = '"+w.idOf("sam")+"'"))
}
