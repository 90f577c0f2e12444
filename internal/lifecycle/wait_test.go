package lifecycle_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// woken fails unless the waiters end long before their minute is up, which only a notification can bring about.
func woken(d desk.Desk, on *portaltest.Portal) {
	d.T.Helper()
	require.Eventually(d.T, func() bool { return on.Lifecycle.Waiting() == 0 }, 40*time.Second, 5*time.Millisecond)
}

func TestWaiting(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	replica := d.Replica()
	checking := func(agent portaltest.Caller) portaltest.Reply {
		return agent.Post("/api/v1/check?wait=60", desk.RefundOf(100))
	}
	reading := func(id string) func(portaltest.Caller) portaltest.Reply {
		return func(agent portaltest.Caller) portaltest.Reply {
			return agent.Get("/api/v1/approvals/" + id + "?wait=60")
		}
	}
	d.Run("holds no connection and ends with a decision on another replica", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.RefundOf(100))
		replies := d.Waiting(replica, 100, reading(id))
		d.Lead.Approve(id)
		woken(d, replica)
		for _, reply := range replies() {
			require.Equal(t, client.StatusGranted, reply.Want(http.StatusOK).Approval().Status)
		}
	})
	d.Run("releases one of three callers", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.RefundOf(100))
		replies := d.Waiting(replica, 3, checking)
		d.Lead.Approve(id)
		require.Equal(t, map[string]int{"200": 1, "pending": 2}, desk.Tallied(replies()))
	})
	d.Run("survives the loss of the listening connection", func(t *testing.T, d desk.Desk) {
		id := d.Agent.Open(desk.RefundOf(100))
		replies := d.Waiting(replica, 1, checking)
		require.Equal(t, 2, d.Count(`(SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND query LIKE 'LISTEN%approval_decided%') ended`))
		d.Lead.Decide(id, client.Deny, "").Want(http.StatusOK)
		woken(d, replica)
		replies()[0].Refused(client.CodeDenied)
	})
	d.Run("releases nothing to a key revoked meanwhile", func(t *testing.T, d desk.Desk) {
		key, err := d.Credentials.CreateKey(t.Context(), identity.CommandLine, credential.NewKey{Client: "leaked"})
		require.NoError(t, err)
		d.Agent.Bearer = key.Secret
		id := d.Agent.Open(desk.RefundOf(100))
		replies := d.Waiting(replica, 1, checking)
		require.NoError(t, d.Administration.RevokeKey(t.Context(), identity.CommandLine, key.ID))
		replies()[0].Problem(http.StatusUnauthorized, client.CodeUnauthenticated)
		d.WantStale(id, client.CodeKeyRevoked)
	})
	d.Run("ends when its time or the request's is up", func(t *testing.T, d desk.Desk) {
		d.Agent.Post("/api/v1/check?wait=1", desk.RefundOf(100)).Refused(client.CodePending)
		id := d.Agent.Open(desk.RefundOf(200, `"ttl_seconds":1`))
		require.Equal(t, client.StatusExpired, reading(id)(d.Agent).Approval().Status)
	})
}
