package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestAKeyFromTheDatabaseCanBeTiedToItsHolder(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	sam, ada := p.Approver("sam", "security"), p.Person("ada", portaltest.AdminGroup, "security")
	operator := terminal{t, []string{"PORTAL_DATABASE_URL=" + p.Settings.DatabaseURL}}
	fixed, rotated := p.Nobody(), p.Nobody()
	fixed.Bearer = strings.TrimSpace(operator.prints("keys", "create", "laptop", "--admin", "--for", ada.Email))
	operator.prints("keys", "create", "ci", "--scope", "policy")
	for _, registered := range portaltest.Decode[client.RegisteredClientList](ada.Get("/api/v1/clients")).Items {
		if registered.Name == "ci" {
			rotated.Bearer = portaltest.Decode[client.IssuedKey](ada.Post("/api/v1/keys/"+registered.Keys[0].ID+"/rotate", "")).Key
		}
	}
	const bySecurity = "changes: {require: [{role: security}]}\n"
	p.Publish(bySecurity)

	for effect, key := range map[string]portaltest.Caller{"allow": fixed, "deny": rotated} {
		proposal := key.Do(http.MethodPut, "/api/v1/policy", bySecurity+"default: {effect: "+effect+"}").Want(http.StatusAccepted)
		id := portaltest.Decode[client.PendingChange](proposal).ApprovalID
		ada.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
		require.Equal(t, client.StatusConsumed, sam.Approve(id).Status)
	}
}
