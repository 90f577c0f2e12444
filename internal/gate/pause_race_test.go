package gate_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAnAllowedCallInFlightDoesNotCommitAfterAPause(t *testing.T) {
	d := desk.Open(t, "default: {effect: allow}")
	d.Agent.Check(desk.RefundOf(1)).Released()
	var replies func() []portaltest.Reply
	require.NoError(t, d.SQL.Transact(t.Context(), func(tx *database.Tx) error {
		require.NoError(t, tx.HoldReleases())
		replies = desk.InBackground(1, func(int) portaltest.Reply { return d.Agent.Check(desk.RefundOf(2)) })
		pgtest.AwaitBackend(t, d.SQL, "wait_event = 'advisory'")
		return tx.Query().Exec(`INSERT INTO pauses (id, on_behalf_of, tool, reason, paused_by, by_admin)
			VALUES (gen_random_uuid(), '', '', 'Incident', 'root', true)`).Error
	}))
	replies()[0].Refused(client.CodePaused)
	require.Equal(t, 1, d.Count("executions"))
}

func TestAPausedReplayNamesItsRelease(t *testing.T) {
	d := desk.Open(t, "default: {effect: allow}")
	agent := d.Agent.With("Attempt-Id", "lost")
	first := agent.Check(desk.RefundOf(1)).Released()
	d.Admin.Post("/api/v1/pauses", `{"reason":"Incident"}`).Want(http.StatusCreated)
	require.Equal(t, first.ExecutionID, agent.Check(desk.RefundOf(1)).Refused(client.CodePaused).ExecutionID)
	require.Empty(t, agent.Check(desk.RefundOf(2)).Refused(client.CodePaused).ExecutionID)
}
