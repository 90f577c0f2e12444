package cli_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
)

func TestAClientIsRenamedAndRetired(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+", client: [agent]"))
	admin, id := terminalOf(t, d.Admin), d.Granted(desk.RefundOf(1))
	require.Contains(t, terminalOf(t, d.Agent).exits(1, "clients", "retire", "agent").Stderr, "Only an admin")
	require.Contains(t, admin.exits(1, "clients", "rename", "agent", "billing").Stderr, "the policy depends on this client's name")
	require.Regexp(t, `(?s)would rename agent to billing\.\n  .+\n1 open approval would go stale.*--accept 2\.\n$`,
		admin.prints("clients", "rename", " Agent ", "billing", "--dry-run"))
	d.WantStatus(id, client.StatusGranted)

	require.Equal(t, "Renamed agent to billing.\n", admin.prints("clients", "rename", "agent", "billing", "--accept", "2"))
	d.WantStale(id, client.CodePolicyChanged)
	require.Contains(t, admin.exits(1, "clients", "retire", "agent").Stderr, `No client is called "agent"`)

	d.Approver("sam", "security")
	d.Publish("changes: {require: [{role: security}]}")
	require.Contains(t, admin.exits(4, "clients", "rename", "billing", "payments").Stderr, "Nothing has changed yet")
	retired := parse[client.RegisteredClient](t, admin.prints("clients", "retire", "billing", "--json"))
	d.Agent.Get("/api/v1/approvals").Want(http.StatusUnauthorized)
	require.Contains(t, admin.exits(1, "clients", "rename", retired.ID, "payments").Stderr, "This client is retired")
}
