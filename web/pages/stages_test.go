package pages_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestThePageShowsThePath(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish(`default:
  stages: [{require: {role: team_lead}}, {require: {role: treasury, count: 2}}, {require: {role: legal}}]
  decide_within: 4h
  escalate: {after: 15m, to: support_lead}`)
	lou, tia := d.Approver("lou", "team_lead"), d.Approver("tia", "treasury")
	d.Approver("tom", "treasury")
	leo := d.Approver("leo", "legal")
	id := lou.Approve(d.agent.Open(`{"tool":"payout","arguments":{"amount":900}}`)).ApprovalID
	tia.Approve(id)
	require.Contains(t, leo.Get(path(id)).Body, "It is not your turn yet")

	b := d.browse(path(id))
	b.Inspect("path")
	require.Regexp(t, `(?is)Stage 1\s+Complete.*lou.*Stage 2\s+Their turn.*1 of 2 approved.*tia.*tom\s+May decide\s+Escalates to support_lead`+
		`.*Stage 3\s+Not asked yet.*leo\s+Escalates`, b.Text("#path"))

	// The open page learns of the escalation by itself.
	d.Advance(15 * time.Minute)
	b.MustElement("#approve")
	require.Regexp(t, `(?is)Escalated to support_lead after 15 minutes.*sam.*May decide.*Stage 3`, b.Text("#path"))
	d.sam.Approve(id)
	leo.Approve(id)
	b.inspectAt("path-complete", path(id))
	require.Regexp(t, `(?is)2 of 2 approved.*sam.*As support_lead.*Stage 3\s+Complete`, b.Text("#path"))
	require.Contains(t, b.Text("#timeline"), "so it escalated to support_lead")
}
