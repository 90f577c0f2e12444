package pages_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASeatListsOnlyWhoFillsItAndWhoStillCould(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish("default: {require: [{role: support_lead}, {role: treasury}]}")
	lou := d.Approver("lou", "support_lead")
	d.Approver("liz", "support_lead")
	id := d.sam.Approve(d.agent.Open(payout)).ApprovalID
	lou.Approve(id)
	d.MapGroup("treasury", "treasury")
	d.Person("lou", "support_lead", "treasury")

	b := d.browse(path(id))
	b.Inspect("seats")
	approvers := b.Text("#approvers")
	require.Regexp(t, `(?is)support_lead\s+1 of 1 approved.*sam.*treasury\s+0 of 1 approved.*lou.*May decide.*Fills no seat.*lou`, approvers)
	require.NotRegexp(t, `(?i)liz`, approvers)
	require.Contains(t, b.Text("#timeline"), "more people are asked. It still needs 1 treasury.")
}
