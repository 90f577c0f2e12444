package gate_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// withKey is the desk with a new key as its agent, and that key's ID.
func (d desk) withKey(body string) (desk, string) {
	d.t.Helper()
	return d.withIssued(d.Admin.Post("/api/v1/keys", body))
}

func (d desk) withIssued(reply portaltest.Reply) (desk, string) {
	d.t.Helper()
	key := portaltest.Decode[client.IssuedKey](reply.Want(http.StatusCreated))
	d.agent.Bearer = key.Key
	return d, key.ID
}

func (d desk) rotated(keyID string) (desk, string) {
	d.t.Helper()
	return d.withIssued(d.Admin.Post("/api/v1/keys/"+keyID+"/rotate", ""))
}

func (d desk) revoke(keyID string) {
	d.t.Helper()
	d.Admin.Do(http.MethodDelete, "/api/v1/keys/"+keyID, "").Want(http.StatusNoContent)
}

func TestRevokingAKey(t *testing.T) {
	d := openDesk(t, refundRule(byLead)+"  - {name: lookups, tool: lookup, effect: allow}\n")
	d.run("voids what it asked for, and nothing else", func(t *testing.T, d desk) {
		leaked, keyID := d.withKey(`{"client":"two-keys"}`)
		other, _ := d.withKey(`{"client":"two-keys"}`)
		used := leaked.released(refundOf(1)).ApprovalID
		pending, granted, kept := leaked.agent.Open(refundOf(2)), leaked.granted(refundOf(3)), other.granted(refundOf(4))
		d.revoke(keyID)

		d.wantStale(pending, client.CodeKeyRevoked)
		d.wantStale(granted, client.CodeKeyRevoked)
		require.Contains(t, d.EventTypes(granted), "approval_stale")
		d.wantStatus(used, client.StatusConsumed)
		other.agent.Consume(refundOf(3)).Refused(client.CodeKeyRevoked)
		require.Equal(t, client.CodeKeyRevoked, other.agent.Check(refundOf(3)).Refused(client.CodePending).Previous.Code)
		require.Equal(t, kept, other.agent.Consume(refundOf(4)).Released().ApprovalID)
	})
	d.run("reaches back through rotations, which void nothing themselves", func(_ *testing.T, d desk) {
		first, firstID := d.withKey(`{"client":"rotating"}`)
		first.granted(refundOf(1))
		oldest := first.granted(refundOf(2))
		second, secondID := d.rotated(firstID)
		second.agent.Consume(refundOf(1)).Released()
		_, thirdID := d.rotated(secondID)
		d.wantStatus(oldest, client.StatusGranted)
		d.revoke(thirdID)
		d.wantStale(oldest, client.CodeKeyRevoked)
	})
	d.run("works after a rotation has ended it, and spares its successor", func(_ *testing.T, d desk) {
		first, firstID := d.withKey(`{"client":"late"}`)
		old := first.granted(refundOf(1))
		second, _ := d.rotated(firstID)
		second.granted(refundOf(2))
		d.revoke(firstID)
		d.wantStale(old, client.CodeKeyRevoked)
		second.agent.Consume(refundOf(2)).Released()
	})
	d.run("voids an approval that names no key, if it could have asked", func(t *testing.T, d desk) {
		shared, sharedID := d.withKey(`{"client":"upgraded"}`)
		_, samsID := d.withKey(`{"client":"upgraded","on_behalf_of":"sam@example.com"}`)
		id := shared.granted(refundOf(1, forDana))
		_, err := d.DB.Pool().Exec(t.Context(), `UPDATE approvals SET key_id = NULL WHERE id = $1`, id)
		require.NoError(t, err)
		_, laterID := d.withKey(`{"client":"upgraded"}`)
		d.revoke(samsID)
		d.revoke(laterID)
		d.wantStatus(id, client.StatusGranted)
		d.revoke(sharedID)
		d.wantStale(id, client.CodeKeyRevoked)
	})
	d.run("does the same when its creator is offboarded", func(t *testing.T, d desk) {
		ada := d.Person("ada", portaltest.AdminGroup).In(t)
		hers, _ := d.withIssued(ada.Post("/api/v1/keys", `{"client":"adas","admin":true}`))
		id := hers.granted(refundOf(1))
		var personID string
		require.NoError(t, d.DB.Pool().QueryRow(t.Context(), `SELECT id FROM people WHERE email = $1`, ada.Email).Scan(&personID))
		require.Contains(t, d.Admin.Post("/api/v1/people/"+personID+"/offboard", "").Want(http.StatusOK).Body, id)
		d.wantStale(id, client.CodeKeyRevoked)
	})
	d.run("stops a call that was already authenticated", func(t *testing.T, d desk) {
		leaked, keyID := d.withKey(`{"client":"in-flight"}`)
		caller, err := d.Directory.AuthenticateBearer(t.Context(), leaked.agent.Bearer)
		require.NoError(t, err)
		d.revoke(keyID)
		for _, tool := range []string{"refund", "lookup"} {
			attempt := &approval.Attempt{Request: approval.Request{Kind: approval.Single, Action: approval.Action{Tool: tool, Arguments: "{}"}}}
			_, err = d.Gate.Attempt(t.Context(), caller, attempt, 0)
			require.True(t, problem.Is(err, problem.Unauthenticated), "%s: %v", tool, err)
		}
	})
	d.run("leaves nothing open, however calls race with it", func(t *testing.T, d desk) {
		leaked, keyID := d.withKey(`{"client":"racing"}`)
		leaked.agent.Open(refundOf(100))
		replies := inBackground(20, func(i int) portaltest.Reply { return leaked.agent.Check(refundOf(i)) })
		d.revoke(keyID)
		replies()
		require.Zero(t, d.Count("approvals WHERE client_name = 'racing' AND status <> 'stale'"))
	})
}

func TestALongPollChecksItsCallerAgain(t *testing.T) {
	d := openDesk(t, refundRule(byLead))
	// Shutting down ends a wait as its time running out does, and lets the test choose the moment.
	endings := map[string]func(d desk, on *portaltest.Portal, id string){
		"a decision": func(d desk, _ *portaltest.Portal, id string) {
			d.lead.Decide(id, client.Deny, "No").Want(http.StatusOK)
		},
		"time": func(d desk, on *portaltest.Portal, _ string) { require.NoError(d.t, on.Stop()) },
	}
	for ending, end := range endings {
		d.run("ended by "+ending, func(t *testing.T, d desk) {
			on := d.Replica()
			asker, _ := d.withKey(`{"client":"` + ending + `"}`)
			revoked, revokedID := d.withKey(`{"client":"` + ending + `"}`)
			id := asker.agent.Open(refundOf(100))
			session := d.Approver("lou", "lead").In(t)
			token := session.WithToken()
			poll := func(caller portaltest.Caller) portaltest.Reply {
				return caller.At(on.Address).Get("/api/v1/approvals/" + id + "?wait=60")
			}
			replies := inBackground(5, func(i int) portaltest.Reply {
				if routes := []string{"check", "consume"}; i < len(routes) {
					return revoked.agent.At(on.Address).Post("/api/v1/"+routes[i]+"?wait=60", refundOf(100))
				}
				return poll([]portaltest.Caller{revoked.agent, token, session}[i-2])
			})
			d.eventually("all are waiting", func() bool { return on.Lifecycle.Waiting() == 5 })

			d.revoke(revokedID)
			tokenID := portaltest.Decode[client.TokenList](session.Get("/api/v1/tokens")).Items[0].ID
			session.Do(http.MethodDelete, "/api/v1/tokens/"+tokenID, "").Want(http.StatusNoContent)
			session.Post("/auth/logout", "").Want(http.StatusSeeOther)
			end(d, on, id)
			for _, reply := range replies() {
				reply.Problem(http.StatusUnauthorized, client.CodeUnauthenticated)
			}
		})
	}
}

func TestAKeyWithAScopeDoesNothingElse(t *testing.T) {
	d := openDesk(t, refundRule("effect: allow"))
	_, keyID := d.withKey(`{"client":"scraper","scopes":[" Metrics ","metrics"]}`)
	scraper, _ := d.rotated(keyID)
	require.Contains(t, scraper.agent.Get("/metrics").Want(http.StatusOK).Body, "countersign_")
	scraper.agent.Check(refundOf(1)).Problem(http.StatusForbidden, client.CodeForbidden)
	for _, route := range d.Routes {
		if strings.HasPrefix(route.Path, "/api/v1/") && route.Method != echo.RouteNotFound {
			require.Contains(t, scraper.agent.Do(route.Method, route.Path, "{}").Want(http.StatusForbidden).Body, "scope metrics")
		}
	}
	require.Contains(t, d.Admin.Get("/api/v1/clients").Body, `"scopes":["metrics"]`)
	for _, members := range []string{`"scopes":["policy"]`, `"scopes":[""]`, `"admin":true`, forDana} {
		d.Admin.Post("/api/v1/keys", amended(`{"client":"scraper","scopes":["metrics"]}`, members)).
			Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	}
}
