package admin_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const day = 24 * time.Hour

func clientNamed(d desk.Desk, name string) client.RegisteredClient {
	d.T.Helper()
	for _, listed := range portaltest.Decode[client.RegisteredClientList](d.Admin.Get("/api/v1/clients").Want(http.StatusOK)).Items {
		if listed.Name == name {
			return listed
		}
	}
	require.FailNow(d.T, "no client is named "+name)
	return client.RegisteredClient{}
}

func TestAKeyThatExpires(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead+slowly))
	d.Admin.Post("/api/v1/keys", `{"client":"late",`+endIn(d, -time.Second)+`}`).Problem(http.StatusUnprocessableEntity, client.CodeInvalidRequest)
	require.Zero(t, d.Count("clients WHERE name = 'late'"))

	ending, keyID := withKey(d, `{"client":"agent",`+endIn(d, time.Minute)+`}`)
	awaited, left := ending.Agent.Open(desk.RefundOf(1)), ending.Granted(desk.RefundOf(2))
	polls := ending.Waiting(d.Portal, 1, func(agent portaltest.Caller) portaltest.Reply {
		return agent.Post("/api/v1/check?wait=60", desk.RefundOf(1))
	})
	d.Advance(time.Minute)
	ending.Agent.Get("/api/v1/me").Want(http.StatusUnauthorized)
	d.Lead.Approve(awaited)
	polls()[0].Want(http.StatusUnauthorized)
	require.Equal(t, awaited, d.Agent.Consume(desk.RefundOf(1)).Released().ApprovalID, "another key of the client goes on with it")

	require.Contains(t, d.Admin.Post("/api/v1/keys/"+keyID+"/rotate", "").Want(http.StatusConflict).Body, "expired")
	revoke(d, keyID)
	d.WantStale(left, client.CodeKeyRevoked)
}

func TestARotationKeepsScopesAndTheEnd(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	rotate := func(key client.IssuedKey, body string) client.IssuedKey {
		return portaltest.Decode[client.IssuedKey](d.Admin.Post("/api/v1/keys/"+key.ID+"/rotate", body).Want(http.StatusCreated))
	}
	first := portaltest.Decode[client.IssuedKey](d.Admin.Post("/api/v1/keys", `{"client":"ci","scopes":["policy"],`+endIn(d, day)+`}`))
	d.Admin.Post("/api/v1/keys/"+first.ID+"/rotate", `{"scopes":["audit"]}`).Want(http.StatusUnprocessableEntity)
	second := rotate(first, `{"overlap_seconds":604800}`)
	require.Equal(t, []string{"policy"}, second.Scopes)
	require.Equal(t, first.ExpiresAt, second.ExpiresAt)
	third := rotate(second, `{"overlap_seconds":604800,`+endIn(d, 90*day)+`}`)

	d.Advance(day)
	for key, status := range map[string]int{first.Key: http.StatusUnauthorized, second.Key: http.StatusUnauthorized, third.Key: http.StatusOK} {
		d.Agent.Bearer = key
		d.Agent.Get("/api/v1/policy").Want(status)
	}
}

func TestKeysRememberWhoIsBehindThem(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	ada := d.Person("ada", portaltest.AdminGroup)
	terraform, _ := withIssued(d, ada.Post("/api/v1/keys", `{"client":"terraform","admin":true}`))
	_, madeID := withIssued(d, terraform.Agent.Post("/api/v1/keys", `{"client":"ci","scopes":["policy"]}`))
	ci, _ := rotated(d, madeID)
	siem, _ := withIssued(d, ada.Post("/api/v1/keys", `{"client":"siem","scopes":["audit","metrics"]}`))
	scraper, _ := withIssued(d, ada.Post("/api/v1/keys", `{"client":"scraper","scopes":["metrics"]}`))

	require.Equal(t, ada.Email, clientNamed(d, "terraform").Keys[0].CreatedBy)
	keys := clientNamed(d, "ci").Keys
	require.Equal(t, []string{"a key of operator", "a key of terraform"}, []string{keys[0].CreatedBy, keys[1].CreatedBy})
	require.Equal(t, []string{ada.Email}, keys[0].Creators)
	id := d.Agent.Open(desk.RefundOf(1))
	require.Equal(t, []string{id}, desk.ListedFor(siem.Agent, ""), "the scope audit reads other clients' requests")

	d.Admin.Post("/api/v1/people/"+portaltest.Decode[client.Me](ada.Get("/api/v1/me")).Person.ID+"/offboard", "").Want(http.StatusOK)
	ci.Agent.Get("/api/v1/policy").Want(http.StatusUnauthorized)
	siem.Agent.Get("/api/v1/audit").Want(http.StatusUnauthorized)
	scraper.Agent.Get("/metrics").Want(http.StatusOK)
}
