package email_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestPeopleAreToldWhenTheirTurnComesAndNotBefore(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Publish("default: {stages: [{require: {role: lead}}, {require: {role: finance}}], decide_within: 4h, escalate: {after: 15m, to: director}}")
	d.Approver("fay", "finance")
	d.Approver("both", "lead", "finance")
	d.Approver("dirk", "director")
	id := d.agent.Open(`{"tool":"refund"}`)
	d.HurryJobs()
	asked, reminded := []string{"Approval needed"}, []string{"Approval needed", "Still waiting"}
	require.Equal(t, map[string][]string{"ann": reminded, "bob": reminded, "both": reminded}, d.labels())

	d.ann.Approve(id)
	want := map[string][]string{"ann": reminded, "bob": reminded, "both": append(reminded, asked...), "fay": asked}
	require.Equal(t, want, d.labels())
	require.Regexp(t, `(?s)Stage 2 of 2 is waiting for 1 finance\..*Approved by: ann@example.com as lead`, d.latest("fay").Text)

	d.Advance(15 * time.Minute)
	want["dirk"] = asked
	for range 2 {
		require.NoError(t, d.Lifecycle.Sweep(t.Context()))
		require.Equal(t, want, d.labels())
	}
	require.Contains(t, d.latest("dirk").Text, "It has escalated to director")
}
