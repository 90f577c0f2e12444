package scim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func callFor(tool, name string) string {
	return `{"tool":"` + tool + `","on_behalf_of":"` + name + `@example.com"}`
}

func renameTo(name string) string {
	return `{"op":"replace","path":"userName","value":"` + name + `@example.com"}`
}

func inboxOf(person portaltest.Caller) []client.Approval {
	return portaltest.Decode[client.ApprovalList](person.Get("/api/v1/approvals?waiting_for_me=true").Want(http.StatusOK)).Items
}

func TestARequestForTheDirectorysNewAddressIsThePersonsOwn(t *testing.T) {
	w := start(t)
	w.Publish("default: {require: [{role: approver}]}\nrules: [{name: own, tool: own, require: [{role: requester}]}]")
	id := w.user("dana")
	w.finance(id)
	dana := w.Person("dana")
	w.patchUser(id, renameTo("dana.new"))
	w.agent.Open(callFor("pay", "dana.new"))
	require.Empty(t, inboxOf(dana))
	own := w.agent.Open(callFor("own", "dana.new"))
	w.patchUser(id, renameTo("dana.newer"))
	require.Len(t, inboxOf(dana), 1)
	require.Equal(t, client.StatusGranted, dana.Approve(own).Status)
}

func TestARequestForAStandInPassesToTheAccountThatReplacesIt(t *testing.T) {
	w := start(t)
	w.Publish("default: {require: [{role: requester}]}")
	dana, misspelt := w.Person("dana"), w.user("dnaa")
	id := w.agent.Open(callFor("pay", "dnaa"))
	w.patchUser(misspelt, renameTo("dana"))
	require.Equal(t, client.StatusGranted, dana.Approve(id).Status)
	w.agent.Consume(callFor("pay", "dnaa")).Released()
	dana.Approve(w.agent.Open(callFor("pay", "dana")))
}

func TestNoCallIsMadeForSomeoneDeactivatedUntilTheirAddressHasANewHolder(t *testing.T) {
	w := start(t)
	lee, id := w.Person("lee", "Finance"), w.user("dana")
	w.Person("dana")
	lee.Approve(w.agent.Open(callFor("pay", "dana")))
	w.patchUser(id, deactivate)
	w.agent.Consume(callFor("pay", "dana")).Refused(client.CodePersonInactive)
	w.agent.Check(callFor("deploy", "dana")).Refused(client.CodePersonInactive)
	w.patchUser(id, reactivate)
	hers := w.agent.Open(callFor("deploy", "dana"))

	w.directory.Do(http.MethodDelete, "/Users/"+id, "").Want(http.StatusNoContent)
	w.agent.Check(callFor("restart", "dana")).Refused(client.CodePersonInactive)
	w.user("dana")
	theirs := w.agent.Open(callFor("restart", "dana"))
	w.agent.Consume(callFor("pay", "dana")).Refused(client.CodeAuthorityRevoked)
	newcomer, err := w.signIn(idp.Person{Subject: "newcomer", Email: "dana@example.com"})
	require.NoError(t, err)
	newcomer.Approval(theirs)
	newcomer.Get("/api/v1/approvals/" + hers).Want(http.StatusNotFound)
}
