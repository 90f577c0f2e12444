package upgrade_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestRevokingAKeyVoidsApprovalsThatNameNone(t *testing.T) {
	t.Parallel()
	u := upgrade(t)
	caller, err := u.Credentials.AuthenticateBearer(t.Context(), u.agent.Bearer)
	require.NoError(t, err)
	u.Admin.Do(http.MethodDelete, "/api/v1/keys/"+caller.Key.ID, "").Want(http.StatusNoContent)
	for _, name := range []string{"pending", "granted", "batch", "scope"} {
		require.Equal(t, client.CodeKeyRevoked, u.Admin.Approval(u.id(name)).StaleReason, name)
	}
}
