package gate_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// waiting starts requests that wait on a replica, and returns once they all do.
func (d desk) waiting(on *portaltest.Portal, count int, send func(portaltest.Caller) portaltest.Reply) func() []portaltest.Reply {
	d.t.Helper()
	replies := inBackground(count, func(int) portaltest.Reply { return send(d.agent.At(on.Address)) })
	d.eventually("all are waiting", func() bool { return on.Lifecycle.Waiting() == count && on.DB.Pool().Stat().AcquiredConns() == 0 })
	return replies
}

// woken fails unless the waiters end long before their minute is up, which only a notification can bring about.
func (d desk) woken(on *portaltest.Portal) {
	d.t.Helper()
	require.Eventually(d.t, func() bool { return on.Lifecycle.Waiting() == 0 }, 40*time.Second, 5*time.Millisecond)
}

func TestWaiting(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	replica := d.Replica()
	checking := func(agent portaltest.Caller) portaltest.Reply {
		return agent.Post("/api/v1/check?wait=60", refundOf(100))
	}
	reading := func(id string) func(portaltest.Caller) portaltest.Reply {
		return func(agent portaltest.Caller) portaltest.Reply {
			return agent.Get("/api/v1/approvals/" + id + "?wait=60")
		}
	}
	d.run("holds no connection and ends with a decision on another replica", func(t *testing.T, d desk) {
		id := d.agent.Open(refundOf(100))
		replies := d.waiting(replica, 100, reading(id))
		d.lead.Approve(id)
		d.woken(replica)
		for _, reply := range replies() {
			require.Equal(t, client.StatusGranted, reply.Want(http.StatusOK).Approval().Status)
		}
	})
	d.run("releases one of three callers", func(t *testing.T, d desk) {
		id := d.agent.Open(refundOf(100))
		replies := d.waiting(replica, 3, checking)
		d.lead.Approve(id)
		require.Equal(t, map[string]int{"200": 1, "pending": 2}, tallied(replies()))
	})
	d.run("survives the loss of the listening connection", func(t *testing.T, d desk) {
		id := d.agent.Open(refundOf(100))
		replies := d.waiting(replica, 1, checking)
		require.Equal(t, 2, d.Count(`(SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND query LIKE 'LISTEN%approval_decided%') ended`))
		d.lead.Decide(id, client.Deny, "").Want(http.StatusOK)
		d.woken(replica)
		replies()[0].Refused(client.CodeDenied)
	})
	d.run("releases nothing to a key revoked meanwhile", func(t *testing.T, d desk) {
		key, err := d.Directory.CreateKey(t.Context(), identity.CommandLine, identity.NewKey{Client: "leaked"})
		require.NoError(t, err)
		d.agent.Bearer = key.Secret
		id := d.agent.Open(refundOf(100))
		replies := d.waiting(replica, 1, checking)
		require.NoError(t, d.Administration.RevokeKey(t.Context(), identity.CommandLine, key.ID))
		replies()[0].Problem(http.StatusUnauthorized, client.CodeUnauthenticated)
		d.wantStale(id, client.CodeKeyRevoked)
	})
	d.run("ends when its time or the request's is up", func(t *testing.T, d desk) {
		d.agent.Post("/api/v1/check?wait=1", refundOf(100)).Refused(client.CodePending)
		id := d.agent.Open(refundOf(200, `"ttl_seconds":1`))
		require.Equal(t, client.StatusExpired, reading(id)(d.agent).Approval().Status)
	})
}
