package admin_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	bySecurity  = "changes: {require: [{role: security}]}\n"
	allowAll    = "default: {effect: allow}\n"
	observeHour = `{"client":"agent","seconds":3600}`
)

// office is a desk whose policy has changes. Ada is an admin, and both she and Sam hold the role security.
type office struct {
	desk.Desk
	ada, sam portaltest.Caller
}

func openOffice(t *testing.T, policy string) office {
	d := desk.Open(t, readsRun)
	o := office{Desk: d, sam: d.Approver("sam", "security"), ada: d.Person("ada", portaltest.AdminGroup, "security")}
	d.Publish(policy)
	return o
}

func proposed(reply portaltest.Reply) string {
	return portaltest.Decode[client.PendingChange](reply.Want(http.StatusAccepted)).ApprovalID
}

func publishAs(by portaltest.Caller, source string) portaltest.Reply {
	return by.Do(http.MethodPut, "/api/v1/policy", source)
}

func (o office) applies(id string) client.Approval {
	o.T.Helper()
	applied := o.sam.Approve(id)
	require.Equal(o.T, client.StatusConsumed, applied.Status, applied.Summary)
	return applied
}

// grantedObservation is a change that is granted, and that the database fails to store until mend is called.
func (o office) grantedObservation(by portaltest.Caller) (id string, mend func()) {
	o.T.Helper()
	id = proposed(by.Post("/api/v1/observations", observeHour))
	o.Execute(`ALTER TABLE observations ADD CONSTRAINT out_of_order CHECK (false) NOT VALID`)
	require.Equal(o.T, client.StatusGranted, o.sam.Approve(id).Status)
	return id, func() { o.Execute(`ALTER TABLE observations DROP CONSTRAINT out_of_order`) }
}

func TestAPublicationWaitsForSomeoneElseAndShowsWhatItWouldDo(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	o.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending)
	id := proposed(publishAs(o.ada, allowAll))
	require.Equal(t, id, proposed(publishAs(o.ada, allowAll)), "a repeat finds the same request")
	o.Agent.Check(`{"tool":"wipe"}`).Refused(client.CodePolicyDenied)

	shown := o.sam.Approval(id)
	require.Equal(t, []string{"Publish policy version 4", "ada@example.com", "changes"}, []string{shown.Title, shown.ProposedBy, shown.Rule})
	require.Contains(t, shown.Evidence[0].Text, "\n-"+bySecurity)
	require.Contains(t, shown.Evidence[1].Text, "any admin can change anything alone")
	require.Contains(t, shown.Evidence[1].Text, "1 of 1 recent calls would run without approval: refund from agent.")
	require.Equal(t, []string{id}, desk.ListedFor(o.sam, inbox))
	require.Empty(t, desk.ListedFor(o.ada, inbox))

	cannotApprove(o.ada, id)
	cannotApprove(o.ada.WithToken(), id)
	cannotApprove(o.Lead, id)
	o.ada.Decide(id, client.Override, "Urgent").Problem(http.StatusForbidden, client.CodeNotEligible)
	o.sam.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"amend","edits":{"/source":"name: x"}}`).Want(http.StatusUnprocessableEntity)

	applied := o.applies(id)
	require.Equal(t, "version 4", applied.Executions[0].Reference)
	require.Equal(t, 1, o.Count("policies WHERE version = 4 AND published_by = 'ada@example.com'"))
	require.Equal(t, []string{"tool_call_require_approval", "decision_recorded", "approval_granted", "approval_consumed", "execution_reported"}, o.EventTypes(id))
	o.Agent.Check(`{"tool":"wipe"}`).Released()
	o.Admin.Post("/api/v1/observations", observeHour).Want(http.StatusCreated)
}

func TestNothingButChangesBearsOnAChange(t *testing.T) {
	for name, rest := range map[string]string{
		"allow": allowAll, "deny": "default: {effect: deny}\n",
		"limit": allowAll + "limits: [{name: none, max: 1, per: 1h, sum: arguments.absent, over: deny}]\n",
	} {
		t.Run(name, func(t *testing.T) {
			o := openOffice(t, bySecurity+rest)
			pause := paused(o.Admin)
			id := proposed(resume(o.ada, pause))
			require.Len(t, pausesOf(o.Admin), 1)
			o.applies(id)
			require.Empty(t, pausesOf(o.Admin))
		})
	}
}

func TestNoKeyCanAskForOrSpendAChange(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id, _ := o.grantedObservation(o.Admin)
	change := o.Admin.Approval(id)
	body := fmt.Sprintf(`{"tool":%q,"client_profile":%q,"arguments":%s,"preconditions":%s}`, change.Tool, change.ClientProfile, change.ArgumentsSummary, change.Preconditions)
	namesake := o.Client(change.Client)
	for _, key := range []portaltest.Caller{namesake, o.Admin} {
		key.Consume(desk.Amended(body, desk.Naming(id))).Want(http.StatusNotFound)
	}
	imitation := namesake.Ask(body).Want(http.StatusCreated).Approval()
	require.Equal(t, []string{"default", ""}, []string{imitation.Rule, imitation.ProposedBy})
	namesake.Get("/api/v1/approvals/" + id).Want(http.StatusNotFound)
}

func TestAGrantedChangeOutlastsAFaultAndIsAppliedOnce(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id, mend := o.grantedObservation(o.ada)
	require.Error(t, o.Administration.ApplyChanges(t.Context()))
	require.Zero(t, o.Count("executions"), "the approval is spent only with the change")
	require.NoError(t, o.Stop())
	mend()

	o.Portal = o.Replica()
	o.Eventually("a portal applies it unasked", func() bool { return o.Count("observations") == 1 })

	second := o.Replica()
	o.sam, o.Agent = o.sam.At(o.Address), o.Agent.At(o.Address)
	o.Agent.Check(desk.RefundOf(1)).Released()
	o.Advance(time.Minute)
	later, mend := o.grantedObservation(o.Admin)
	mend()
	var racing sync.WaitGroup
	for _, portal := range []*portaltest.Portal{o.Portal, second, o.Portal, second} {
		racing.Go(func() { assert.NoError(t, portal.Administration.ApplyChanges(t.Context())) })
	}
	racing.Wait()
	require.Equal(t, 2, o.Count("observations"))
	require.Equal(t, 2, o.Count("executions WHERE approval_id IN ($1, $2)", id, later))
}

func TestTheJudgeChecksAChangeWhenItIsApplied(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(office)
		want      client.Code
	}{
		"the author is no longer an admin": {func(o office) { o.Person("ada", "security") }, client.CodeAuthorityRevoked},
		"the author has left the group unseen": {func(o office) {
			o.Provider.SetGroups("ada")
			o.Advance(desk.PastMaxAge)
		}, client.CodeAuthorityRevoked},
		"the author is suspended": {func(o office) { o.Admin.Post(personPath(o.ada)+"/suspend", "").Want(http.StatusNoContent) }, client.CodeAuthorityRevoked},
		"the approver has left the group unseen": {func(o office) {
			o.Provider.SetGroups("sam")
			o.Advance(desk.PastMaxAge)
		}, client.CodeAuthorityRevoked},
		"the client has another name": {func(o office) { o.Execute(`UPDATE clients SET name = 'payments' WHERE name = 'agent'`) }, client.CodePreconditionChanged},
		"the deadline has passed":     {func(o office) { o.Advance(25 * time.Hour) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			o := openOffice(t, bySecurity+readsRun)
			id, mend := o.grantedObservation(o.ada)
			test.meanwhile(o)
			mend()
			require.NoError(t, o.Administration.ApplyChange(t.Context(), id))
			ended := o.Admin.Approval(id)
			require.False(t, ended.Status == client.StatusGranted || ended.Status == client.StatusConsumed, ended.Status)
			require.Equal(t, test.want, ended.StaleReason)
			require.Zero(t, o.Count("observations"))
		})
	}
}

func TestAChangeWaitsWhileTheProviderCannotConfirmAnyone(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id, mend := o.grantedObservation(o.ada)
	o.Provider.SetBehaviour(idp.Behaviour{Down: true})
	o.Advance(desk.PastMaxAge)
	mend()
	require.Error(t, o.Administration.ApplyChanges(t.Context()))
	require.Equal(t, client.StatusGranted, o.Admin.Approval(id).Status)

	o.Provider.SetBehaviour(idp.Behaviour{})
	o.Person("ada", portaltest.AdminGroup)
	o.Person("sam", "security")
	require.NoError(t, o.Administration.ApplyChanges(t.Context()))
	require.Equal(t, 1, o.Count("observations"))
}

func TestAChangeEndsWithWhatItWasBasedOn(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	first, second := proposed(publishAs(o.ada, bySecurity+allowAll)), proposed(publishAs(o.Admin, allowAll))
	pause := paused(o.Admin)
	byAda, byKey := proposed(resume(o.ada, pause)), proposed(resume(o.Admin, pause))
	o.applies(first)
	require.Equal(t, client.CodePolicyChanged, o.Admin.Approval(second).StaleReason)

	cannotApprove(o.ada, byAda)
	require.Equal(t, "Lift a pause: All calls", o.applies(byAda).Title, "a new policy keeps its author and its title")
	require.Equal(t, client.CodePreconditionChanged, o.sam.Approve(byKey).StaleReason)

	lee := personPath(o.Lead)
	o.Admin.Post(lee+"/suspend", "").Want(http.StatusNoContent)
	reinstating := proposed(o.ada.Post(lee+"/reinstate", ""))
	offboard(o.Desk, lee)
	require.Equal(t, client.CodePreconditionChanged, o.sam.Approve(reinstating).StaleReason)
}

func TestAnotherAccountOfTheAuthorCannotApprove(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id := proposed(publishAs(o.ada, allowAll))
	cannotApprove(signInAt(o.Desk, "ada-again", "Ada@example.com", "security"), id)
	cannotApprove(signInAt(o.Desk, "ada", "lovelace@example.com", "security"), id)
}

func TestADeniedChangeIsNotProposedAgainUntilTheDenialEnds(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	id := proposed(publishAs(o.ada, allowAll))
	o.sam.Decide(id, client.Deny, "Too wide").Want(http.StatusOK)
	require.Equal(t, "sam@example.com denied this change: Too wide.", publishAs(o.ada, allowAll).Problem(http.StatusForbidden, client.CodeDenied).Detail)
	desk.LiftAs(o.ada, id).Problem(http.StatusForbidden, client.CodeNotEligible)
	desk.LiftAs(o.sam, id).Want(http.StatusOK)
	require.NotEqual(t, id, proposed(publishAs(o.ada, allowAll)))
}

func TestNobodyIsAskedAboutAChangeThatWouldBeRefused(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	publishAs(o.ada, "rules: 3").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	publishAs(o.ada.With("If-Match", `"1"`), allowAll).Problem(http.StatusPreconditionFailed, client.CodeVersionConflict)
	publishAs(o.ada, "changes: {require: [{role: security, count: 3}]}").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	publishAs(o.sam, allowAll).Want(http.StatusForbidden)
	require.Zero(t, o.Count("approvals"))
}

func TestChangesThatNobodyCouldMeetIsRefused(t *testing.T) {
	d := desk.Open(t, readsRun)
	refusal := publishAs(d.Admin, readsRun+bySecurity).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	require.Equal(t, 5, refusal.Errors[0].Line)
	require.Contains(t, refusal.Detail, "short of 1 security")

	d.MapGroup("security", "security")
	ada := d.Person("ada", portaltest.AdminGroup, "security")
	setup := func() client.Setup {
		return portaltest.Decode[client.Setup](ada.Get("/api/v1/setup").Want(http.StatusOK))
	}
	publishAs(ada, bySecurity).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	require.False(t, setup().ChangesRecommended)

	d.Person("bob", portaltest.AdminGroup)
	require.True(t, setup().ChangesRecommended)
	require.Contains(t, ada.Get("/admin/").Want(http.StatusOK).Body, "Each of your 2 admins")
	publishAs(ada, "changes: {require: [{role: security}], channels: [slack]}").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	publishAs(ada, bySecurity).Want(http.StatusOK)
	require.Equal(t, []bool{true, false}, []bool{setup().Changes, setup().ChangesRecommended})
}

func TestOffboardingTheLastApproverGoesAheadAndStopsChanges(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	bob, sam := o.Person("bob", portaltest.AdminGroup), personPath(o.sam)
	byAda := proposed(publishAs(o.ada, allowAll))
	offboard(o.Desk, sam)
	require.Equal(t, []string{byAda}, offboard(o.Desk, personPath(o.ada)).Canceled)
	require.Contains(t, bob.Get("/admin/").Want(http.StatusOK).Body, "Nobody can approve an admin’s change")
	cannotApprove(bob, proposed(bob.Post(sam+"/reinstate", "")))
}

func TestOnlyALongerObservationWaits(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	o.applies(proposed(tryObserving(o.Desk, "agent", 3600)))
	shorter := observe(o.Desk, "agent", 60)
	proposed(tryObserving(o.Desk, "agent", 120))
	stopObserving(o.Desk, shorter).Want(http.StatusNoContent)
	o.Agent.Check(desk.RefundOf(1)).Refused(client.CodePending)
}

func TestPeopleLiftTheirOwnPausesAlone(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	for _, person := range []portaltest.Caller{o.ada, o.Lead} {
		pause := paused(person, onBehalfOf("me"))
		proposed(resume(o.Admin, pause))
		resume(person, pause).Want(http.StatusNoContent)
	}
}

func TestAnAdminMakesNoRoomUnderALimitAlone(t *testing.T) {
	o := openOffice(t, bySecurity+allowAll+"limits: [{name: one, tool: refund, max: 1, per: 1h, over: deny}]")
	counted, free := o.Agent.Check(desk.RefundOf(1)).Released().ExecutionID, o.Agent.Check(aRead).Released().ExecutionID
	desk.ReportAs(o.ada, free, client.NotSubmitted).Want(http.StatusOK)
	id := proposed(desk.ReportAs(o.ada, counted, client.NotSubmitted))
	o.Agent.Check(desk.RefundOf(2)).Refused(client.CodeOverLimit)
	o.applies(id)
	o.Agent.Check(desk.RefundOf(2)).Released()
}

func TestNeitherAStageNorAnEscalationGivesTheAuthorAVote(t *testing.T) {
	o := openOffice(t, "changes: {stages: [{require: {role: lead}}, {require: {role: security}}], escalate: {after: 1h, to: security}}")
	id := proposed(publishAs(o.ada, allowAll))
	cannotApprove(o.sam, id)
	o.Advance(time.Hour)
	cannotApprove(o.ada, id)
	require.Equal(t, client.StatusPending, o.Lead.Approve(id).Status)
	cannotApprove(o.ada, id)
	o.applies(id)
}

func TestAProposedPolicyHidesNoRuleInAComment(t *testing.T) {
	o := openOffice(t, bySecurity+readsRun)
	for _, separator := range []string{"\u0085", "\u2028", "\u2029"} {
		refusal := publishAs(o.ada, bySecurity+"# tidy"+separator+allowAll).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
		require.Contains(t, refusal.Detail, "Line 2")
	}
}
