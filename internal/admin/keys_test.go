package admin_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// withKey is the desk with a new key as its agent, and that key's ID.
func withKey(d desk.Desk, body string) (desk.Desk, string) {
	d.T.Helper()
	return withIssued(d, d.Admin.Post("/api/v1/keys", body))
}

func withIssued(d desk.Desk, reply portaltest.Reply) (desk.Desk, string) {
	d.T.Helper()
	key := portaltest.Decode[client.IssuedKey](reply.Want(http.StatusCreated))
	d.Agent.Bearer = key.Key
	return d, key.ID
}

func rotated(d desk.Desk, keyID string) (desk.Desk, string) {
	d.T.Helper()
	return withIssued(d, d.Admin.Post("/api/v1/keys/"+keyID+"/rotate", ""))
}

func revoke(d desk.Desk, keyID string) {
	d.T.Helper()
	d.Admin.Do(http.MethodDelete, "/api/v1/keys/"+keyID, "").Want(http.StatusNoContent)
}

func TestRevokingAKey(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead)+"  - {name: lookups, tool: lookup, effect: allow}\n")
	d.Run("voids what it asked for, and nothing else", func(t *testing.T, d desk.Desk) {
		leaked, keyID := withKey(d, `{"client":"two-keys"}`)
		other, _ := withKey(d, `{"client":"two-keys"}`)
		used := leaked.Released(desk.RefundOf(1)).ApprovalID
		pending, granted, kept := leaked.Agent.Open(desk.RefundOf(2)), leaked.Granted(desk.RefundOf(3)), other.Granted(desk.RefundOf(4))
		revoke(d, keyID)

		d.WantStale(pending, client.CodeKeyRevoked)
		d.WantStale(granted, client.CodeKeyRevoked)
		require.Contains(t, d.EventTypes(granted), "approval_stale")
		d.WantStatus(used, client.StatusConsumed)
		other.Agent.Consume(desk.RefundOf(3)).Refused(client.CodeKeyRevoked)
		require.Equal(t, client.CodeKeyRevoked, other.Agent.Check(desk.RefundOf(3)).Refused(client.CodePending).Previous.Code)
		require.Equal(t, kept, other.Agent.Consume(desk.RefundOf(4)).Released().ApprovalID)
	})
	d.Run("reaches back through rotations, which void nothing themselves", func(_ *testing.T, d desk.Desk) {
		first, firstID := withKey(d, `{"client":"rotating"}`)
		first.Granted(desk.RefundOf(1))
		oldest := first.Granted(desk.RefundOf(2))
		second, secondID := rotated(d, firstID)
		second.Agent.Consume(desk.RefundOf(1)).Released()
		_, thirdID := rotated(d, secondID)
		d.WantStatus(oldest, client.StatusGranted)
		revoke(d, thirdID)
		d.WantStale(oldest, client.CodeKeyRevoked)
	})
	d.Run("works after a rotation has ended it, and spares its successor", func(_ *testing.T, d desk.Desk) {
		first, firstID := withKey(d, `{"client":"late"}`)
		old := first.Granted(desk.RefundOf(1))
		second, _ := rotated(d, firstID)
		second.Granted(desk.RefundOf(2))
		revoke(d, firstID)
		d.WantStale(old, client.CodeKeyRevoked)
		second.Agent.Consume(desk.RefundOf(2)).Released()
	})
	d.Run("voids an approval that names no key, if it could have asked", func(t *testing.T, d desk.Desk) {
		shared, sharedID := withKey(d, `{"client":"upgraded"}`)
		_, samsID := withKey(d, `{"client":"upgraded","on_behalf_of":"sam@example.com"}`)
		id := shared.Granted(desk.RefundOf(1, desk.ForDana))
		_, err := d.DB.Pool().Exec(t.Context(), `UPDATE approvals SET key_id = NULL WHERE id = $1`, id)
		require.NoError(t, err)
		_, laterID := withKey(d, `{"client":"upgraded"}`)
		revoke(d, samsID)
		revoke(d, laterID)
		d.WantStatus(id, client.StatusGranted)
		revoke(d, sharedID)
		d.WantStale(id, client.CodeKeyRevoked)
	})
	d.Run("does the same when its creator is offboarded", func(t *testing.T, d desk.Desk) {
		ada := d.Person("ada", portaltest.AdminGroup).In(t)
		hers, _ := withIssued(d, ada.Post("/api/v1/keys", `{"client":"adas","admin":true}`))
		id := hers.Granted(desk.RefundOf(1))
		var personID string
		require.NoError(t, d.DB.Pool().QueryRow(t.Context(), `SELECT id FROM people WHERE email = $1`, ada.Email).Scan(&personID))
		require.Contains(t, d.Admin.Post("/api/v1/people/"+personID+"/offboard", "").Want(http.StatusOK).Body, id)
		d.WantStale(id, client.CodeKeyRevoked)
	})
	d.Run("stops a call that was already authenticated", func(t *testing.T, d desk.Desk) {
		leaked, keyID := withKey(d, `{"client":"in-flight"}`)
		caller, err := d.Credentials.AuthenticateBearer(t.Context(), leaked.Agent.Bearer)
		require.NoError(t, err)
		revoke(d, keyID)
		for _, tool := range []string{"refund", "lookup"} {
			attempt := &approval.Attempt{Request: approval.Request{Kind: approval.Single, Call: approval.Call{Tool: tool, Arguments: "{}"}}}
			_, err = d.Gate.Attempt(t.Context(), caller, attempt, 0)
			require.True(t, problem.Is(err, problem.Unauthenticated), "%s: %v", tool, err)
		}
	})
	d.Run("leaves nothing open, however calls race with it", func(t *testing.T, d desk.Desk) {
		leaked, keyID := withKey(d, `{"client":"racing"}`)
		leaked.Agent.Open(desk.RefundOf(100))
		replies := desk.InBackground(20, func(i int) portaltest.Reply { return leaked.Agent.Check(desk.RefundOf(i)) })
		revoke(d, keyID)
		replies()
		require.Zero(t, d.Count("approvals WHERE client_name = 'racing' AND status <> 'stale'"))
	})
}

func TestALongPollChecksItsCallerAgain(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	// Shutting down ends a wait as its time running out does, and lets the test choose the moment.
	endings := map[string]func(d desk.Desk, on *portaltest.Portal, id string){
		"a decision": func(d desk.Desk, _ *portaltest.Portal, id string) {
			d.Lead.Decide(id, client.Deny, "No").Want(http.StatusOK)
		},
		"time": func(d desk.Desk, on *portaltest.Portal, _ string) { require.NoError(d.T, on.Stop()) },
	}
	for ending, end := range endings {
		d.Run("ended by "+ending, func(t *testing.T, d desk.Desk) {
			on := d.Replica()
			asker, _ := withKey(d, `{"client":"`+ending+`"}`)
			revoked, revokedID := withKey(d, `{"client":"`+ending+`"}`)
			id := asker.Agent.Open(desk.RefundOf(100))
			session := d.Approver("lou", "lead").In(t)
			token := session.WithToken()
			poll := func(caller portaltest.Caller) portaltest.Reply {
				return caller.At(on.Address).Get("/api/v1/approvals/" + id + "?wait=60")
			}
			replies := desk.InBackground(5, func(i int) portaltest.Reply {
				if routes := []string{"check", "consume"}; i < len(routes) {
					return revoked.Agent.At(on.Address).Post("/api/v1/"+routes[i]+"?wait=60", desk.RefundOf(100))
				}
				return poll([]portaltest.Caller{revoked.Agent, token, session}[i-2])
			})
			d.Eventually("all are waiting", func() bool { return on.Lifecycle.Waiting() == 5 })

			revoke(d, revokedID)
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
	d := desk.Open(t, desk.RefundRule("effect: allow"))
	_, keyID := withKey(d, `{"client":"scraper","scopes":[" Metrics ","metrics"]}`)
	scraper, _ := rotated(d, keyID)
	require.Contains(t, scraper.Agent.Get("/metrics").Want(http.StatusOK).Body, "countersign_")
	scraper.Agent.Check(desk.RefundOf(1)).Problem(http.StatusForbidden, client.CodeForbidden)
	for _, route := range d.Routes {
		if strings.HasPrefix(route.Path, "/api/v1/") && route.Method != echo.RouteNotFound {
			reply := scraper.Agent.Do(route.Method, route.Path, "{}").Want(http.StatusForbidden)
			if route.Method != http.MethodHead {
				require.Contains(t, reply.Body, "scope metrics")
			}
		}
	}
	require.Contains(t, d.Admin.Get("/api/v1/clients").Body, `"scopes":["metrics"]`)
	for _, members := range []string{`"scopes":["roles"]`, `"scopes":[""]`, `"admin":true`, desk.ForDana} {
		d.Admin.Post("/api/v1/keys", desk.Amended(`{"client":"scraper","scopes":["metrics"]}`, members)).
			Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	}
}
