package evidence_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/evidence"
)

// failsAfter edits the database, and names the checks that a file then fails.
func (d desk) failsAfter(path, edit, id string) string {
	_, err := d.SQL.Pool().Exec(d.t.Context(), edit, id)
	require.NoError(d.t, err)
	return namesOf(verify(d.t, d.download(d.Admin, path), d.Chain.PublicKey()), evidence.Failed)
}

func TestEachReleaseOfAUsedUpBatchHolds(t *testing.T) {
	d := openDesk(t)
	id := d.agent.Open(`{"kind":"batch","members":[{"action_id":"a","tool":"refund","arguments":{"n":1}},{"action_id":"b","tool":"refund"}]}`)
	d.sam.Owner.Approve(id)
	first := d.agent.Check(`{"tool":"refund","action_id":"a","arguments":{"n":1},"approval_id":"` + id + `"}`).Released().ExecutionID
	d.agent.Check(`{"tool":"refund","action_id":"b","approval_id":"` + id + `"}`).Released()
	require.Equal(t, "consumed", d.holds(d.Admin, "/executions/"+first, "Passkeys, Call").Status)
	require.Equal(t, "Releases", d.failsAfter("/executions/"+first, `UPDATE batch_members SET arguments = '{"n":2}' WHERE approval_id = $1`, id))
}

func TestAUsedUpScopeHoldsUntilAReleaseIsEdited(t *testing.T) {
	d := openDesk(t)
	id := d.agent.Open(`{"kind":"scope","run_id":"r","scope":{"tools":["refund"],"max_count":51}}`)
	d.sam.Owner.Approve(id)
	for n := range 51 {
		d.agent.Check(fmt.Sprintf(`{"tool":"refund","run_id":"r","action_id":"a%d","arguments":{"n":%[1]d},"approval_id":%q}`, n, id)).Released()
	}
	file := d.holds(d.Admin, "/approvals/"+id, "Passkeys, Call")
	require.Equal(t, "consumed", file.Status)
	require.Equal(t, "Releases", d.failsAfter("/approvals/"+id, `UPDATE executions SET arguments = '{"n":99}' WHERE id = $1`, file.Releases[0].ExecutionID))
}

func TestAnEditedAllowedCallFails(t *testing.T) {
	d := openDesk(t)
	d.Client("other")
	for edit, failed := range map[string]string{
		`rule = 'payouts'`: "Policy", `policy_version = 1`: "Policy, Releases", `run_id = 'x'`: "Call",
		`client_id = (SELECT id FROM clients WHERE name = 'other')`: "Call",
	} {
		id := d.agent.Check(`{"tool":"read"}`).Released().ExecutionID
		require.Equal(t, failed, d.failsAfter("/executions/"+id, `UPDATE executions SET `+edit+` WHERE id = $1`, id), edit)
	}
}

func TestAReplacedVoteAndAQuietlyChangedPolicyHold(t *testing.T) {
	d := openDesk(t)
	const pair = "default: {require: [{role: lead, count: 2}]"
	d.Publish(pair + "}")
	id := d.sam.Owner.Approve(d.agent.Open(refund)).ApprovalID
	d.Publish(pair + "} # Reworded.")
	d.holds(d.Admin, "/approvals/"+id, "Passkeys, Policy, Releases")
	d.Publish(pair + ", step_up: passkey}")
	d.sign(d.sam, id, "approve")
	require.Len(t, d.holds(d.Admin, "/approvals/"+id, "Releases").Decisions, 1)
}

func TestASignedCallHoldsAfterItsClientIsRenamed(t *testing.T) {
	d := openDesk(t)
	id := d.agent.Open(refund)
	d.sign(d.sam, id, "approve")
	before := d.holds(d.Admin, "/approvals/"+id, "Releases")
	d.Admin.Post("/api/v1/clients/"+before.ClientID+"/rename", `{"name":"billing"}`).Want(http.StatusOK)
	require.JSONEq(t, string(before.Call), string(d.holds(d.Admin, "/approvals/"+id, "Releases").Call))
}
