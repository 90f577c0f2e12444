package review_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	leadThenFinance = "stages: [{require: [{role: lead}]}, {require: [{role: finance}]}], decide_within: 4h, use_within: 1h"
	toDirector      = ", escalate: {after: 15m, to: director}"
)

func inboxOf(person portaltest.Caller) []string { return desk.ListedFor(person, "waiting_for_me=true") }

func wantOutOfTurn(t *testing.T, person portaltest.Caller, id, why string) {
	t.Helper()
	require.Empty(t, inboxOf(person))
	for _, choice := range []client.Choice{client.Approve, client.Deny} {
		require.Contains(t, person.Decide(id, choice, "").Problem(http.StatusForbidden, client.CodeNotEligible).Detail, why)
	}
	desk.CancelAs(person, id).Problem(http.StatusForbidden, client.CodeNotEligible)
}

func TestStagesGoInOrder(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(leadThenFinance))
	fay := d.Approver("fay", "finance")
	asked := d.Agent.Check(desk.RefundOf(900)).Refused(client.CodePending)
	require.Contains(t, asked.Detail, "1 lead, then 1 finance")
	id := asked.ApprovalID
	wantOutOfTurn(t, fay, id, "It is not your turn yet. This request first needs 1 lead.")

	lead, finance := []client.Seat{{Role: "lead", Count: 1}}, []client.Seat{{Role: "finance", Count: 1}}
	require.Equal(t, []client.Stage{
		{State: "complete", Require: lead, Missing: []client.Seat{}}, {State: "current", Require: finance, Missing: finance},
	}, d.Lead.Approve(id).Stages)
	require.Equal(t, []string{id}, inboxOf(fay))
	require.Empty(t, inboxOf(d.Lead))
	d.Agent.Check(desk.RefundOf(900)).Refused(client.CodePending)

	require.Equal(t, 2, fay.Approve(id).Decisions[1].Stage)
	d.Agent.Check(desk.RefundOf(900)).Released()
	require.Equal(t, []string{
		"tool_call_require_approval", "decision_recorded", "approval_stage_completed", "decision_recorded", "approval_granted", "approval_consumed",
	}, d.EventTypes(id))
}

func TestEscalationGoesByTheClockAndIsAnnouncedOnce(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(leadThenFinance+toDirector))
	dana, dirk := d.Approver("dana", "director"), d.Approver("dirk", "director")
	id := d.Agent.Open(desk.RefundOf(900))
	opened := d.Agent.Approval(id)
	require.Equal(t, opened.RequestedAt.Add(15*time.Minute), opened.Stages[0].Escalations[0].At)
	wantOutOfTurn(t, dana, id, "has not escalated to director yet")

	// The lock keeps the sweep from recording the escalation.
	lock, err := d.SQL.Pool().Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), "SELECT FROM approvals FOR NO KEY UPDATE")
	require.NoError(t, err)
	d.Advance(15 * time.Minute)
	require.Equal(t, []string{id}, inboxOf(dana))
	review := portaltest.Decode[client.Review](dana.Get("/api/v1/approvals/" + id + "/review"))
	require.True(t, review.You.Approve && review.Approval.Stages[0].Escalations[0].Passed)
	require.Equal(t, []string{"tool_call_require_approval"}, d.EventTypes(id))
	require.NoError(t, lock.Rollback(t.Context()))

	for range 2 {
		require.NoError(t, d.Lifecycle.Sweep(t.Context()))
		require.Equal(t, []string{"tool_call_require_approval", "approval_escalated"}, d.EventTypes(id))
	}
	require.Equal(t, "director", dana.Approve(id).Decisions[0].Role)
	require.Empty(t, inboxOf(dirk))
	dirk.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)

	d.Advance(15 * time.Minute)
	require.Empty(t, inboxOf(dana))
	require.Equal(t, client.StatusGranted, dirk.Approve(id).Status)
	require.Equal(t, 2, d.Count("events WHERE type = 'approval_escalated'"))
	d.Agent.Check(desk.RefundOf(900)).Released()
}

func TestAnEscalatedVoteIsCheckedAgainAtTheRelease(t *testing.T) {
	const escalating = desk.ByLead + ", decide_within: 4h, use_within: 1h"
	d := desk.Open(t, desk.RefundRule(escalating+toDirector))
	dana := d.Approver("dana", "director")
	granted := func(amount int) string {
		id := d.Agent.Open(desk.RefundOf(amount))
		d.Advance(20 * time.Minute)
		require.Equal(t, client.StatusGranted, dana.Approve(id).Status)
		return id
	}
	id := granted(1)
	d.Publish(desk.RefundRule(escalating + ", escalate: {after: 30m, to: director}"))
	d.WantStale(id, client.CodePolicyChanged)

	d.Publish(desk.RefundRule(escalating + toDirector))
	id = granted(2)
	d.Enrol("dana")
	d.Advance(desk.PastMaxAge)
	d.Agent.Consume(desk.RefundOf(2, desk.Naming(id))).Refused(client.CodeAuthorityRevoked)
}

func TestAStageReopensWhenItsVoterLosesTheRole(t *testing.T) {
	d := desk.Open(t, desk.RefundRule("stages: [{require: {role: lead}}, {require: {role: finance, count: 2}}]"))
	lou, fay, finn := d.Approver("lou", "lead"), d.Approver("fay", "finance"), d.Approver("finn", "finance")
	id := d.Lead.Approve(d.Agent.Open(desk.RefundOf(900))).ApprovalID
	fay.Approve(id)
	d.Person("lee")
	wantOutOfTurn(t, finn, id, "not your turn")
	require.Equal(t, []string{id}, inboxOf(lou))
	lou.Approve(id)
	require.Equal(t, client.StatusGranted, finn.Approve(id).Status, "the second stage kept its vote")
}

func TestAVoteStaysInItsStageUnderANewPolicy(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLeadAndFinance))
	fay := d.Approver("fay", "finance")
	pending, granted := d.Agent.Open(desk.RefundOf(1)), d.Agent.Open(desk.RefundOf(2))
	fay.Approve(pending)
	fay.Approve(granted)
	d.Lead.Approve(granted)
	d.Publish(desk.RefundRule(leadThenFinance))
	d.WantStale(granted, client.CodePolicyChanged)
	require.Equal(t, client.StatusPending, d.Lead.Approve(pending).Status)
	require.Equal(t, []string{pending}, inboxOf(fay))
	require.Equal(t, client.StatusGranted, fay.Approve(pending).Status)
	d.Agent.Check(desk.RefundOf(1)).Released()
}

func TestAnAmendmentStartsAtTheFirstStage(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(leadThenFinance+", editable: [/amount]"))
	fay := d.Approver("fay", "finance")
	amend := func(person portaltest.Caller, id, amount string) portaltest.Reply {
		return person.Post("/api/v1/approvals/"+id+"/decisions", `{"decision":"amend","edits":{"/amount":`+amount+`}}`)
	}
	id := d.Agent.Open(desk.RefundOf(900))
	amend(fay, id, "800").Problem(http.StatusForbidden, client.CodeNotEligible)
	byLead := amend(d.Lead, id, "700").Want(http.StatusOK).Approval()
	require.Equal(t, "current", byLead.Stages[1].State)

	byFinance := amend(fay, byLead.ApprovalID, "600").Want(http.StatusOK).Approval()
	require.Empty(t, byFinance.Decisions)
	require.Equal(t, []string{byFinance.ApprovalID}, inboxOf(d.Lead))
}

func TestBatchesAndScopesRefuseStagedRules(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", allow_scope: true"))
	requests := []string{desk.BatchOf(1, 2), desk.RefundScope(`"max_count":2`)}
	var granted []string
	for _, request := range requests {
		granted = append(granted, d.Lead.Approve(d.Agent.Ask(request).Approval().ApprovalID).ApprovalID)
	}
	d.Publish(desk.RefundRule(leadThenFinance + ", allow_scope: true"))
	for i, request := range requests {
		d.WantStale(granted[i], client.CodePolicyChanged)
		d.Agent.Ask(request).Problem(http.StatusForbidden, client.CodeOutOfScope)
	}
}

func TestPublishingWarnsOfStagesAndEscalationsThatNobodyCouldFill(t *testing.T) {
	d := desk.Open(t, `rules:
  - {name: twice, tool: a, stages: [{require: {role: lead}}, {require: {role: lead}}]}
  - {name: away, tool: b, require: {role: lead}, escalate: {after: 1m, to: directer}}
default: {effect: deny}`)
	rules := portaltest.Decode[client.RoleMap](d.Admin.Get("/api/v1/roles").Want(http.StatusOK)).Rules
	require.Len(t, rules[0].Stages, 2)
	require.Equal(t, []client.Seat{{Role: "lead", Count: 1}}, rules[0].Unfilled)
	require.Equal(t, []client.Seat{{Role: "directer", Count: 1}}, rules[1].Unfilled)
}

func TestAStageThatAPolicyBringsForwardStartsItsOwnWait(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(strings.Replace(leadThenFinance, "role: lead", "role: lead, count: 2", 1)+toDirector))
	dana := d.Approver("dana", "director")
	id := d.Agent.Open(desk.RefundOf(900))
	d.Lead.Approve(id)
	d.Advance(20 * time.Minute)
	d.Publish(desk.RefundRule(leadThenFinance + toDirector))
	wantOutOfTurn(t, dana, id, "has not escalated to director yet")
	require.Empty(t, inboxOf(dana))

	d.Advance(10 * time.Minute)
	d.Publish(desk.RefundRule(leadThenFinance + toDirector + ", risk: high"))
	d.Advance(5 * time.Minute)
	require.Equal(t, []string{id}, inboxOf(dana), "a publication that leaves the turn alone restarts nothing")
	require.Equal(t, client.StatusGranted, dana.Approve(id).Status)
}
